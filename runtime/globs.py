"""Globs over paths with `/`. `*` and `?` stay within one name, and `**` is any number of names."""

from __future__ import annotations

_MAX_ALTERNATIVES = 64


def fixed(glob: str) -> str:
    """What comes before its first wildcard."""
    for wildcard in "*?[{":
        glob = glob.partition(wildcard)[0]
    return glob


def alternatives(glob: str) -> list[str]:
    """`a.{js,ts}` as `a.js` and `a.ts`. Past a limit, the remaining braces stay as they are."""
    done: list[str] = []
    pending = [glob]
    for _ in range(2 * _MAX_ALTERNATIVES):
        if not pending or len(done) + len(pending) > _MAX_ALTERNATIVES:
            break
        glob = pending.pop()
        inner, closed, tail = glob.partition("}")
        head, opened, options = inner.rpartition("{")
        if opened and closed and options.count(",") < _MAX_ALTERNATIVES:
            pending += [head + option + tail for option in reversed(options.split(","))]
        else:
            done.append(glob)
    return done + pending[::-1]


def reach(glob: list[str], names: list[str]) -> set[int]:
    """Each number of leading names that the glob's parts match.

    It holds `len(names)` if they match the path, and less if they match a folder above it.
    """
    reached = {0}
    for part in glob:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and fits(part, names[n])}
        if not reached:
            break
    return reached


def fits(part: str, name: str) -> bool:
    if part == name:  # also a name with brackets in it, such as `[id]`
        return True
    if "*" not in part and "?" not in part and "[" not in part:
        return False
    from fnmatch import fnmatchcase

    return fnmatchcase(name, part)
