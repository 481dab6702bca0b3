"""Markdown, seen as three things: `front` matter, the managed `block`, and the `rest`."""

import re
from functools import lru_cache

from aletheia.resources.edits import Patch
from aletheia.resources.errors import AletheiaError
from aletheia.resources.formats import front_matter
from aletheia.resources.formats.block import Markers
from aletheia.resources.formats.text import line_number, spliced
from aletheia.resources.values import Table
from aletheia.runtime import markdown

BEGIN = "<!-- aletheia:rules:begin -->"
END = "<!-- aletheia:rules:end -->"

_MARKER = re.compile(rf"^(?P<marker>{BEGIN}|{END})[ \t\r]*+(?:\n|\Z)", re.MULTILINE)


def _markers(text: str, position: int) -> list[re.Match[str]]:
    """The marker lines outside code fences."""
    markers: list[re.Match[str]] = []
    if not _MARKER.search(text, position):
        return markers  # finding the fences takes a while
    for fence in markdown.fences(text, position):
        markers += _MARKER.finditer(text, position, fence.start)
        position = fence.end or len(text)
    return [*markers, *_MARKER.finditer(text, position)]


def _open_fence(text: str, position: int) -> markdown.Fence | None:
    return next((fence for fence in markdown.fences(text, position) if not fence.end), None)


_MARKERS = Markers(BEGIN, END, lambda text: _markers(text, front_matter.find(text).end))
locate = _MARKERS.locate
without_block = _MARKERS.drop


@lru_cache(maxsize=256)
def as_body(text: str) -> str:
    """Make any text safe inside the block: it cannot end the block or hide the end marker."""
    # An escaped marker is no longer a comment, which can change where the fences after it are.
    while markers := _markers(text, 0):
        text = spliced(text, [(marker.start(), marker.start(), "\\") for marker in markers])
    fence = ("```" in text or "~~~" in text) and _open_fence(text, 0)
    return f"{text}\n{fence.mark}" if fence else text


def parse(text: str) -> Table:
    front = front_matter.find(text)
    data = _MARKERS.parse(text, front.end)
    if front.keys:
        data["front"] = front_matter.values(front)
    return data


def write(text: str, data: Table, patch: Patch) -> str:
    added = patch.added.get((), {})
    front = {path[1]: value for path, value in patch.replaced.items() if path[0] == "front"}
    front |= added.get("front", {}) | patch.added.get(("front",), {})
    if front:
        text = front_matter.put(text, {str(key): value for key, value in front.items()})
    body = added.get("block", patch.replaced.get(("block",)))
    if body is None:
        return text
    if "block" not in data and (fence := _open_fence(text, front_matter.find(text).end)):
        raise AletheiaError(
            "unparsable",
            "this code fence is never closed, so rules after it would be read as code",
            "Close the fence and run again.",
            line=line_number(text, fence.start),
            column=1,
        )
    return _MARKERS.put(text, body)


def erase(text: str, patch: Patch) -> str:
    top = patch.dropped.get((), set())
    if "block" in top:
        text = _MARKERS.drop(text)
    keys = front_matter.find(text).keys if "front" in top else patch.dropped.get(("front",), ())
    return front_matter.drop(text, set(map(str, keys))) if keys else text
