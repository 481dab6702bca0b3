"""What is code in Markdown, by CommonMark's rules, and what is an `@path` mention outside it.

Of HTML it knows only comments. Whoever writes a fence right under `<example>` means a fence,
although CommonMark takes it for part of the HTML.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

#: What follows the `@` of a mention. A space in it is written `\ `.
PATH = r"(?:[A-Za-z]:(?=[/\\]))?(?:\\ |[\w~./\\-])*[\w/]"
MENTION = rf"(?<!\S)@({PATH})"

_QUOTE = re.compile(r" {0,3}> ?")
_BULLET = re.compile(r" {0,3}(?:[-*+]|(?P<number>[0-9]{1,9})[.)])(?: {1,4}(?! )| |$)")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)")
_RULE = re.compile(r" {0,3}([-*_])(?: *+\1){2,}+$")
_HEADING = re.compile(r" {0,3}#{1,6}(?: |$)")
_UNDERLINE = re.compile(r" {0,3}(?:=++|-++)$")
_COMMENT = re.compile(r" {0,3}<!--")
_TICKS = re.compile(r"(?<!\\)(\\*+)(`++)")
_SIGN = re.compile("```|~~~|<!--")
#: Up to the last line that stands at the margin after an empty one, where every block has ended.
_FRESH_START = re.compile(r"(?s:.*)\n\r?\n(?=\S)")
_MAX_DEPTH = 32  # deeper quotes and lists count as text, which keeps the work for a line bounded


class Fence(NamedTuple):
    start: int
    #: Where the line after it starts, or None if it is never closed.
    end: int | None
    mark: str


def mentions(text: str) -> Iterator[re.Match[str]]:
    """Each `@path` outside code. Group 1 is the path."""
    return (found for found in re.finditer(MENTION, text) if not is_code(text, found.start()))


def is_code(text: str, position: int) -> bool:
    """Is it in a fence, in an indented block or between backticks?"""
    spans = _code(text)
    before = bisect_right(spans, (position, len(text)))
    return before > 0 and position < spans[before - 1][1]


def without_code(text: str, *, keep_spans: bool = False) -> str:
    """The text with a space for each piece of code. A block leaves an empty line."""
    pieces, position = [], 0
    for start, end in _blocks(text)[0] if keep_spans else _code(text):
        pieces += [text[position:start], "\n" if text[end - 1] == "\n" else " "]
        position = end
    return "".join([*pieces, text[position:]])


@lru_cache(maxsize=256)
def _code(text: str) -> list[tuple[int, int]]:
    blocks, paragraphs = _blocks(text)
    return sorted([*blocks, *(span for part in paragraphs for span in _spans(text, *part))])


def _blocks(text: str) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The lines of code, and the stretches of other text within which backticks pair up."""
    code: list[tuple[int, int]] = []
    paragraphs: list[tuple[int, int]] = []
    blocks = _Blocks()
    for line in re.finditer(r"[^\n]++\n?|\n", text):
        blocks.read(line[0])
        if blocks.is_code:
            code.append(line.span())
        elif blocks.goes_on and not line[0].lstrip().startswith("|"):  # a table's row stands alone
            paragraphs[-1] = paragraphs[-1][0], line.end()
        else:
            paragraphs.append(line.span())
    return code, paragraphs


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A run of backticks is closed by the next one of its length, or else is text."""
    runs = list(_TICKS.finditer(text, start, end))
    closers, latest = {}, dict[int, int]()
    for run in reversed(runs):
        escapes, ticks = map(len, run.groups())
        # A backslash takes one backtick from a run that opens, and none from one that closes.
        closers[run] = latest.get(ticks - escapes % 2)
        latest[ticks] = run.end()
    for run in runs:
        if run.start() >= start and (closed := closers[run]):
            yield run.start(2), closed
            start = closed


def fences(text: str, position: int = 0) -> Iterator[Fence]:
    """The fences in no list or quote. Only they can hold a line that starts at the margin."""
    if "```" not in text and "~~~" not in text:
        return
    blocks, start, mark, sign = _Blocks(), 0, "", -1
    while position < len(text):
        # Most lines make no difference, and reading each of them is slow.
        if mark:
            found = text.find(mark, position)
            position = max(position, text.rfind("\n", 0, found) + 1 if found >= 0 else len(text))
        elif position > sign and blocks.is_idle:
            if not (opening := _SIGN.search(text, position)):
                return
            sign = opening.start()
            if fresh := _FRESH_START.match(text, position, opening.end()):
                blocks, position = _Blocks(), fresh.end()
        end = text.find("\n", position) + 1 or len(text)
        blocks.read(text[position:end])
        if mark and not blocks.fence:
            yield Fence(start, end, mark)
            mark = ""
        elif blocks.fence and not mark and not blocks.containers:
            start, mark = position, blocks.fence
        position = end
    if mark:
        yield Fence(start, None, mark)


class _Blocks:
    """What is open after the lines read so far."""

    def __init__(self) -> None:
        #: The width of each list item's indentation, and 0 for each quote.
        self.containers: list[int] = []
        self.fence = ""
        #: Whether the last line was code, and whether it went on with a paragraph.
        self.is_code = self.goes_on = False
        self._in_comment = self._in_paragraph = self._in_empty_item = False

    @property
    def is_idle(self) -> bool:
        return not (self.fence or self._in_comment)

    def read(self, line: str) -> None:
        depth, line = self._continued(line.replace("\r", " ").rstrip(" \t\n").expandtabs(4))
        continues = depth == len(self.containers)
        self.is_code, self.goes_on = continues and bool(self.fence), False
        if continues and self.fence:
            closing = _FENCE.fullmatch(line)
            self.fence = "" if closing and closing[1].startswith(self.fence) else self.fence
        elif continues and self._in_comment:
            self._in_comment = "-->" not in line
        elif continues and self._in_paragraph and _UNDERLINE.match(line):
            self._in_paragraph = False
        else:
            self._start(depth, line, interrupts=continues and self._in_paragraph)

    def _continued(self, line: str) -> tuple[int, str]:
        """How many of the containers the line is in, and what it holds inside them."""
        for depth, width in enumerate(self.containers):
            if not width and (quote := _QUOTE.match(line)):
                line = line[quote.end() :]
            elif width and not line:
                if self._in_empty_item and depth == len(self.containers) - 1:
                    return depth, line
            elif width and not line[:width].strip(" "):
                line = line[width:]
            else:
                return depth, line
        return len(self.containers), line

    def _start(self, depth: int, line: str, *, interrupts: bool) -> None:
        opened: list[int] = []
        while depth + len(opened) < _MAX_DEPTH and not _RULE.match(line):
            found = _QUOTE.match(line) or _BULLET.match(line)
            if found is None or (interrupts and not opened and not _may_interrupt(found)):
                break
            line = line[found.end() :]
            indent = found.end() if line else found.end() + 1
            opened.append(0 if ">" in found[0] else indent)
        fence, comment = _FENCE.match(line), _COMMENT.match(line)
        is_text = bool(line) and not (fence or comment or _RULE.match(line) or _HEADING.match(line))
        if is_text and self._in_paragraph and not opened:
            self.goes_on = True  # even without its indentation
            return
        self.containers[depth:] = opened
        self.fence = fence[1] if fence else ""
        self._in_comment = bool(comment) and "-->" not in line
        self._in_paragraph = is_text and not line.startswith("    ")
        self.is_code = bool(fence) or (is_text and not self._in_paragraph)
        self._in_empty_item = bool(opened and opened[-1]) and not line


def _may_interrupt(marker: re.Match[str]) -> bool:
    """A list starts in the middle of a paragraph only with content, and only from 1."""
    if ">" in marker[0]:
        return True
    return marker.end() < len(marker.string) and int(marker["number"] or 1) == 1
