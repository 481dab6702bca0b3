"""What git says about the repository that a folder is in."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from aletheia.resources.errors import AletheiaError
from aletheia.state.reader import Reader, is_work_tree, repository_of


class Sharing(NamedTuple):
    """What git does with some paths. One that is outside every worktree is in neither set."""

    #: Git neither tracks them nor would add them.
    ignored: set[Path]
    #: Git tracks them, or `git add` would take them. They need not be there yet.
    committed: set[Path]


def sharing(reader: Reader, paths: Iterable[Path], git: str | None) -> Sharing:
    """Git is started for each repository, and not for each path. A link counts as itself."""
    found = Sharing(set(), set())
    tops: dict[Path, Path | None] = {}
    names: dict[Path, dict[Path, str]] = {}
    for path in paths if git else ():
        # Git refuses the whole question if one path is behind a link.
        if top := _top(reader, folder := reader.real(path.parent), tops):
            parts = (*folder.parts[len(top.parts) :], path.name)
            if ".git" not in parts and ".." not in parts:
                names.setdefault(top, {})[path] = "/".join(parts)
    for top, inside in names.items():
        assert git is not None
        ignored = reader.inputs.ignored_by_git(git, top, inside.values())
        if ignored is not None:
            for path, name in inside.items():
                (found.ignored if name in ignored else found.committed).add(path)
    return found


def _top(reader: Reader, folder: Path, known: dict[Path, Path | None]) -> Path | None:
    """The nearest worktree. A submodule has its own rules, and so has a clone in a home."""
    if folder not in known:
        if is_work_tree(folder, reader.inputs):
            known[folder] = folder
        else:
            known[folder] = None if folder.parent == folder else _top(reader, folder.parent, known)
    return known[folder]


class Repository(NamedTuple):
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

    def tracked(self, files: Collection[Path]) -> set[Path]:
        """Case does not count, since it does not on macOS and Windows."""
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
        return {file for file, name in names.items() if name.as_posix().lower() in found}
