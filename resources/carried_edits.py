"""Carrying an edit over from a copy to its original, which is spelled differently in places."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, TypeAlias

from attrs import frozen

from aletheia.resources.formats.text import by_whole_lines, newline_of
from aletheia.resources.values import digest

Items: TypeAlias = Sequence[Any]
_BOM = "\ufeff"


class OverlapError(Exception):
    """The edit is in a part of the copy that the original does not have in that form."""


@frozen
class Hunk:
    """`items` take the place of those from `start` up to `end`."""

    start: int
    end: int
    items: Items


def hunks(old: Items, new: Items, key: Callable[[Any], str] = digest) -> Iterator[Hunk]:
    """Where as many items come as go, each has a hunk of its own."""
    first, second = [*map(key, old)], [*map(key, new)]
    # Ignoring frequent items keeps a long text from taking quadratic time.
    matcher = SequenceMatcher(None, first, second, autojunk=len(second) > 2000)
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag != "equal" and b - a == d - c:
            yield from (Hunk(a + n, a + n + 1, [new[c + n]]) for n in range(b - a))
        elif tag != "equal":
            yield Hunk(a, b, new[c:d])


def patched(items: Items, changes: Sequence[Hunk], start: int, end: int) -> list[Any]:
    """The items from `start` up to `end`, after these changes."""
    result = []
    for hunk in changes:
        result += [*items[start : hunk.start], *hunk.items]
        start = max(start, hunk.end)
    return [*result, *items[start:end]]


def carried(
    copy: Items,
    edited: Items,
    original: Items,
    overlap: Callable[[Items, Items, Items], Items],
    key: Callable[[Any], str] = digest,
) -> list[Any]:
    """`original`, changed as `copy` was. `overlap` is asked where both differ from `copy`."""
    sides = [(hunk, True) for hunk in hunks(copy, edited, key)]
    sides += [(hunk, False) for hunk in hunks(copy, original, key)]
    # What only the original has, such as front matter, stays at the outer ends.
    sides.sort(key=lambda side: (side[0].start, side[0].end, side[1] == (side[0].start == 0)))
    groups: list[list[tuple[Hunk, bool]]] = []
    for side in sides:
        if not groups or side[0].start >= max(hunk.end for hunk, _ in groups[-1]):
            groups.append([])
        groups[-1].append(side)
    changes, shift = [], 0
    for group in groups:
        start, end = group[0][0].start, max(hunk.end for hunk, _ in group)
        edits, others = ([h for h, is_edit in group if is_edit is side] for side in (True, False))
        new, old = patched(copy, edits, start, end), patched(copy, others, start, end)
        if edits:
            items = overlap(copy[start:end], new, old) if others else new
            changes.append(Hunk(start + shift, start + shift + len(old), items))
        shift += len(old) - (end - start)
    return patched(original, changes, 0, len(original))


def lines(text: str, newline: str = "\n") -> list[str]:
    return [line + newline for line in re.split(r"\r?\n", text.removesuffix("\n").rstrip("\r"))]


def carried_text(copy: str, edited: str, original: str) -> str:
    """The original keeps its line ends, its byte-order mark, and its lack of a last newline."""
    body = original.removeprefix(_BOM)
    old, new = (lines(text.removeprefix(_BOM), newline_of(body)) for text in (copy, edited))

    def edit(text: str) -> str:
        own = re.findall(r"[^\n]*\n", text)
        return "".join(carried(old, new, own, _by_words, lambda line: line.rstrip("\r\n")))

    return original[: len(original) - len(body)] + by_whole_lines(body, edit)


def carried_words(copy: str, edited: str, original: str) -> str:
    old, new, own = (re.findall(r"\w+|\r\n|\W", text) for text in (copy, edited, original))
    return "".join(carried(old, new, own, _refuse, str))


def _by_words(copy: Items, edited: Items, original: Items) -> Items:
    """A line may differ from its original by a link, and have been edited somewhere else."""
    return [carried_words(*map("".join, (copy, edited, original)))] if edited else []


def _refuse(copy: Items, edited: Items, original: Items) -> Items:
    if edited != original:
        raise OverlapError
    return edited
