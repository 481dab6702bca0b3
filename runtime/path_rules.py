"""Does the glob of a `read` or an `edit` permission cover a path that a call names?"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property

from aletheia.runtime import globs
from aletheia.runtime.shell import Word

_HOMES = ("$home", "${home}", "$env:userprofile", "$env:home", "%userprofile%")
_HERES = ("$pwd", "${pwd}", "%cd%")
#: No system opens a longer path.
_LONGEST = 4096


class PathRule:
    """`cwd` is the session's folder, and `folder` the one in which the call's paths start."""

    def __init__(self, glob: str, cwd: str, folder: str, platform: str) -> None:
        self._glob, self._cwd, self._folder = glob, _usable(cwd), _usable(folder)
        self._ignores_case = platform in ("win32", "darwin")
        self._parts = self._folded(glob.removeprefix("~/")).split("/")
        self._pattern = [part.replace("[", "[[]") for part in self._parts]
        self._judged: set[tuple[str, bool]] = set()

    def covers(self, path: Word) -> bool:
        """Is it a file of the glob, or in a folder of it?"""
        if not path or len(path) > _LONGEST or (path, path.is_glob) in self._judged:
            return False
        if any(map(self._covers, self._meanings(path))):
            return True
        self._judged.add((str(path), path.is_glob))
        return False

    def lies_in(self, folder: Word) -> bool:
        """Does the glob name something that is there, and would go with this folder?"""
        if "**" in self._parts[0] or len(folder) > _LONGEST:
            return False
        fixed = self._glob.removeprefix("~/")
        if "*" in fixed or "?" in fixed:
            fixed = globs.fixed(fixed).rpartition("/")[0]
        places = [os.path.join(base, fixed) for base in self._bases]
        places = [self._folded(place) + "/" for place in places if os.path.lexists(place)]
        folders = (self._folded(os.path.abspath(path)) for path in self._on_disk(folder))
        return any(place.startswith(f"{f.rstrip('/')}/") for f in folders for place in places)

    def located(self, path: str) -> str:
        """The full path, with the names for the home and the current folder filled in."""
        first, slash, rest = _usable(path).partition("/")
        if first.lower() in _HOMES:
            first = "~"
        elif first.lower() in _HERES:
            first = "."
        elif os.name == "nt" and not first and rest[1:2] == "/":  # Git Bash's /c/Users
            first, rest = f"{rest[0]}:", rest[2:]
        return os.path.join(self._folder, os.path.expanduser(first + slash + rest))

    def _meanings(self, path: Word) -> Iterator[str]:
        """Each file that the word may stand for."""
        for text in globs.alternatives(path) if path.is_glob and "${" not in path else [path]:
            yield from self._on_disk(path.changed(text))
            if path.is_glob:
                yield self.located("/".join(map(self._as_in_rule, text.split("/"))))
        first, _, rest = path.partition("/")
        is_unknown = first.startswith(("$", "%")) and first.lower() not in _HOMES + _HERES
        if is_unknown and rest and not re.search("(?i)te?mp", first):
            yield from (
                os.path.join(base, _usable(rest)) for base in self._bases
            )  # it may be the root

    def _on_disk(self, path: Word) -> Iterator[str]:
        full = self.located(path)
        yield full
        if path.is_glob:
            from glob import escape, iglob

            start = self._folder if full.startswith(self._folder) else ""
            yield from iglob(escape(start) + full[len(start) :])

    def _as_in_rule(self, name: str) -> str:
        """`.env*` is meant for `.env`, there or not. A name such as `*` is left to the disk."""
        if not globs.fixed(name).strip("."):
            return name
        return next((part for part in self._parts if globs.fits(self._folded(name), part)), name)

    def _covers(self, path: str) -> bool:
        for file in map(self._folded, {os.path.abspath(path), os.path.realpath(path)}):
            for base in self._bases:
                inside = self._folded(base).rstrip("/") + "/"
                is_inside = file.startswith(inside) or self._parts[0] == "**"
                if is_inside and globs.reach(self._pattern, file.removeprefix(inside).split("/")):
                    return True
        return False

    @cached_property
    def _bases(self) -> set[str]:
        """A hook is not told the project's root, so each folder that may be it counts as one."""
        folders = [os.path.expanduser("~")] if self._glob.startswith("~/") else _roots(self._cwd)
        return {way(folder) for folder in folders for way in (os.path.abspath, os.path.realpath)}

    def _folded(self, path: str) -> str:
        path = path.replace(os.sep, "/")
        return path.lower() if self._ignores_case else path


def _usable(path: str) -> str:
    """JSON can carry what no call to the file system takes: a NUL, or half a character."""
    return path.replace("\0", "").encode(errors="replace").decode()


def _roots(folder: str) -> list[str]:
    roots = [folder]
    while folder != (folder := os.path.dirname(folder)):
        if any(os.path.exists(os.path.join(folder, name)) for name in ("aletheia.toml", ".git")):
            roots.append(folder)
    return roots
