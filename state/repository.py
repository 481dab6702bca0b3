"""What git says about the repository that a folder is in."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from attrs import frozen

from aletheia.resources.errors import AletheiaError
from aletheia.state.reader import Reader, is_work_tree, repository_of

#: After so many folders of a project, git is asked about the whole of it at once.
_MOST_LISTINGS = 6


@frozen
class Sharing:
    """What git does with some paths. One that is outside every worktree is in neither set."""

    #: Git neither tracks them nor would add them.
    ignored: set[Path]
    #: Git tracks them, or `git add` would take them. They need not be there yet.
    committed: set[Path]


class Ignores:
    """What git ignores, in whichever repositories the paths lie."""

    def __init__(self, reader: Reader, git: str) -> None:
        self._reader, self._git = reader, git
        self._tops: dict[Path, Path | None] = {}
        #: The folders that git has been asked about as a whole, each with its worktree.
        self._listed: set[tuple[Path, Path]] = set()
        #: From those answers, the ignored names in each folder.
        self._names: dict[Path, set[str]] = {}
        self._top_names: dict[Path, set[str]] = {}

    def sharing(self, paths: Iterable[Path]) -> Sharing:
        """Git is started for each repository, and not for each path. A link counts as itself."""
        found = Sharing(set(), set())
        names: dict[Path, dict[Path, str]] = {}
        for path in paths:
            # Git refuses the whole question if one path is behind a link.
            if top := self.top(folder := self._reader.real(path.parent)):
                parts = (*folder.parts[len(top.parts) :], path.name)
                if ".git" not in parts and ".." not in parts:
                    names.setdefault(top, {})[path] = "/".join(parts)
        for top, inside in names.items():
            ignored = self._reader.inputs.ignored_by_git(self._git, top, inside.values())
            if ignored is not None:
                for path, name in inside.items():
                    (found.ignored if name in ignored else found.committed).add(path)
        return found

    def names_in(self, folder: Path, project: Path | None) -> set[str]:
        """The ignored names in a real folder, with `.` if it is ignored as a whole.

        One answer of git's serves for the folders below and beside it, as for many skills.
        """
        top = self.top(folder)
        if top is None:
            return set()
        way = [folder, *folder.parents][: len(folder.parts) - len(top.parts) + 1]
        if folder == top:
            return self._at_top(top)
        if self._listed.isdisjoint((top, step) for step in way):
            is_many = project in way and len(self._listed) >= _MOST_LISTINGS
            beside = folder if len(way) <= 2 else folder.parent
            self._list(top, project if project and is_many else beside)
        if any(step.name in self._names.get(step.parent, ()) for step in way[:-1]):
            return {".", *self._reader.names(folder)}
        return self._names.get(folder, set())

    def _at_top(self, top: Path) -> set[str]:
        """For a listing, git would go through the whole worktree."""
        if top not in self._top_names:
            ignored = self.sharing(top / name for name in self._reader.names(top)).ignored
            self._top_names[top] = {path.name for path in ignored}
        return self._top_names[top]

    def _list(self, top: Path, folder: Path) -> None:
        self._listed.add((top, folder))
        words = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        only = [] if folder == top else [f":(literal){folder.relative_to(top).as_posix()}"]
        said = self._reader.inputs.git(self._git, top, *words, "--", *only)
        if said is None and only:  # some versions fail on a folder inside an ignored one
            said = self._reader.inputs.git(self._git, top, *words)
        for path in (top / name for name in (said or "").split("\0") if name):
            # Git also names a folder in which it has seen only ignored files. Of one above the
            # folder that it was asked about, it has not seen all.
            if path not in folder.parents or self.sharing([path]).ignored:
                self._names.setdefault(path.parent, set()).add(path.name)

    def top(self, folder: Path) -> Path | None:
        """The nearest worktree. A submodule has its own rules, and so has a clone in a home."""
        if folder not in self._tops:
            if is_work_tree(folder, self._reader.inputs):
                self._tops[folder] = folder
            else:
                self._tops[folder] = None if folder.parent == folder else self.top(folder.parent)
        return self._tops[folder]


@frozen
class Repository:
    """All paths are real paths."""

    reader: Reader
    git: str
    #: The top of the worktree.
    top: Path
    #: Git's folder for this worktree, and the one that all worktrees share.
    own: Path
    common: Path

    @classmethod
    def around(cls, reader: Reader, folder: Path, git: str | None) -> "Repository | None":
        """None outside a repository, without git, or where git refuses to answer."""
        # Git is asked at the top. A clone can make any folder below it look like a repository.
        top = repository_of(folder)
        if not (top and git) or reader.stays_within(Path(git), [folder]):
            return None
        said = reader.inputs.git(
            git, top, "rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"
        )
        paths = [reader.real(top / line) for line in (said or "").splitlines()]
        return cls(reader, git, *paths) if len(paths) == 3 and paths[0] == top else None

    @property
    def main(self) -> Path:
        """The top of the first worktree."""
        return self.common.parent if self.common.name == ".git" else self.top

    @property
    def exclude_file(self) -> Path:
        return self.reader.real(self.common / "info" / "exclude")

    def name_of(self, folder: Path) -> str:
        """One word for a folder of this worktree, which stays when the repository is moved."""
        worktree = "" if self.own == self.common else f"{self.own.name}:"
        return quote(os.fsencode(worktree + folder.relative_to(self.top).as_posix()), safe="/:")

    def pattern(self, file: Path) -> str:
        """The line of an ignore file that matches this file."""
        escaped = re.sub(r"[\\*?\[]| $", r"\\\g<0>", file.relative_to(self.top).as_posix())
        return "/" + "".join(letter if letter.isprintable() else "*" for letter in escaped)

    def file_of(self, line: str) -> Path | None:
        """The inverse of `pattern`. None for any other line."""
        file = self.top / re.sub(r"\\(.)", r"\1", line).lstrip("/")
        is_plain = ".." not in file.parts and self.top in file.parents
        return file if is_plain and self.pattern(file) == line else None

    def beyond_exclusion(self, files: Collection[Path]) -> set[Path]:
        """Those that git would commit even if they were listed in the exclude file."""
        ignores = self.reader.ignores(self.git)
        committed = ignores.sharing(files).committed
        ours = {
            f.relative_to(self.top).as_posix(): f
            for f in committed
            if ignores.top(f.parent) == self.top
        }
        taken = self.reader.inputs.taken_back_by_git(self.git, self.top, ours) if ours else ()
        return committed.difference(ours.values()) | {ours[name] for name in taken}

    def tracked(self, files: Collection[Path]) -> set[Path]:
        """A folder counts if it holds such a file. Case does not, as on macOS and Windows."""
        names = {f: f.relative_to(self.top) for f in files if f.is_relative_to(self.top)}
        if not names:
            return set()
        # A skill has many files, and a command line on Windows has little room.
        asked = sorted({f":(icase,literal){'/'.join(name.parts[:4])}" for name in names.values()})
        said = self.reader.inputs.git(self.git, self.top, "ls-files", "-z", "--", *asked)
        if said is None:
            cause, remedy = "git cannot say which files it tracks", "See what `git status` says."
            raise AletheiaError("unreadable", cause, remedy, file=str(self.top))
        found = set(said.lower().split("\0"))
        found.update([str(folder) for name in found for folder in PurePosixPath(name).parents])
        return {file for file, name in names.items() if name.as_posix().lower() in found}
