"""Lines and splices: what all the formats share."""

import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

#: Replace `text[start:end]` with the string.
Splice: TypeAlias = tuple[int, int, str]

_MARGIN = re.compile(r"[ \t]*")


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices, all measured on `text`. Cuts may overlap; insertions keep their order."""
    parts, position = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[0]):
        parts += [text[position:start], new]
        position = max(position, end)
    return "".join([*parts, text[position:]])


def newline_of(text: str) -> str:
    first = text.find("\n")
    return "\r\n" if first > 0 and text[first - 1] == "\r" else "\n"


def by_whole_lines(text: str, edit: Callable[[str], str]) -> str:
    """Run an edit that needs a final newline. A text that lacked one still lacks it after."""
    if text.endswith("\r"):  # half a line end, which a newline after it would complete
        whole = text.rstrip("\r")
        return by_whole_lines(whole, edit) + text[len(whole) :]
    if not text or text.endswith("\n"):
        return edit(text)
    return edit(text + newline_of(text)).removesuffix("\n").removesuffix("\r")


def line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def next_line(text: str, position: int) -> int:
    return text.find("\n", position) + 1 or len(text)


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def skip_spaces(text: str, position: int) -> int:
    return skip(_MARGIN, text, position)


def before_spaces(text: str, position: int) -> int:
    while position and text[position - 1] in " \t":
        position -= 1
    return position


def leads_line(text: str, position: int) -> bool:
    start = before_spaces(text, position)
    return start == 0 or text[start - 1] == "\n"


def indent_at(text: str, position: int) -> str:
    start = line_start(text, position)
    return text[start : skip_spaces(text, start)]


def with_blank_line_above(text: str, start: int) -> int:
    """Widen a cut that starts a line by the blank line that was written to set it apart."""
    above = line_start(text, max(start - 1, 0))
    return start if text[above:start].strip() else above
