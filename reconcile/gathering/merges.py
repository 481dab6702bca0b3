"""A host's file that git has left with conflict markers.

If its two sides differ only in our resources, nothing of the user's is at stake. The run then goes
on with the first side, and the plan puts in whatever that lacks.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from attrs import frozen

from aletheia.providers.desired import Desired
from aletheia.resources import scaffold
from aletheia.resources.document import Document, decode
from aletheia.resources.errors import AletheiaError
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, Field, flatten, same
from aletheia.state.records import Record

#: Each marker, the parts that it may end, and the part that it starts.
_MARKERS = {
    "<<<<<<<": (("both",), "first"),
    "|||||||": (("first",), "base"),
    "=======": (("first", "base"), "second"),
    ">>>>>>>": (("second",), "both"),
}
#: Taking a resource out moves the spaces and commas around it.
_LAYOUT = re.compile(r"[\s,]+")


@frozen
class Line:
    number: int
    part: str
    text: str


@frozen
class Ours:
    """All that the declaration and both sides of the lock claim in the file."""

    desired: Mapping[Resource, Desired]
    records: Mapping[Resource, Record]
    scaffolds: Iterable[scaffold.Scaffold]


def first_side(syntax: str, raw: bytes, ours: Ours) -> Document | None:
    """None if the markers are no whole conflict, or are only the user's prose."""
    lines = list(_lines(decode(raw)))
    texts = [_side(lines, side) for side in ("first", "second")]
    if lines[-1].part != "both" or texts[0] == texts[1]:
        return None
    try:
        sides = [Document.load(syntax, text.encode()) for text in texts]
        first, second = (_without(side, ours) for side in sides)
    except AletheiaError:
        suspects = [line for line in lines if line.part in ("first", "second")]
    else:
        if _LAYOUT.sub("", first) == _LAYOUT.sub("", second):
            return sides[0]
        suspects = [
            *_lacking(lines, "first", first, second),
            *_lacking(lines, "second", second, first),
        ]
    if syntax == "markdown" and _is_in_prose(raw):
        return None
    raise _users_conflict(lines, suspects)


def _lines(text: str) -> Iterator[Line]:
    part = "both"
    for number, line in enumerate(re.findall(r"[^\n]*\n|[^\n]+|$", text.lstrip("\ufeff")), 1):
        ends, starts = _MARKERS.get(line.partition(" ")[0].rstrip(), ((), ""))
        if part in ends:
            part = starts
            yield Line(number, "marker", line)
        else:
            has_bom = number == 1 and text.startswith("\ufeff")
            yield Line(number, part, f"\ufeff{line}" if has_bom else line)


def _side(lines: list[Line], side: str) -> str:
    return "".join(line.text for line in lines if line.part in ("both", side))


def _without(document: Document, ours: Ours) -> str:
    """The user's part of one side. A resource to which they have added a field is theirs too."""
    for resource in {*ours.desired, *ours.records}:
        if fields := _our_fields(document, resource, ours):
            document = document.edited(resource.remove(document, fields))
    return scaffold.take_down(document, set(ours.scaffolds), vacated=True)[0].text


def _our_fields(document: Document, resource: Resource, ours: Ours) -> list[Field]:
    observed = resource.read(document)
    desired, record = ours.desired.get(resource), ours.records.get(resource)
    if observed is ABSENT:
        return []
    written = flatten(desired.initial) | flatten(desired.value) if desired else {}
    fields = flatten(observed)
    others = record.foreign(observed) if record else fields
    is_ours = all(same(fields[field], written.get(field, ABSENT)) for field in others)
    return list(fields) if is_ours else []


def _lacking(lines: list[Line], side: str, own: str, other: str) -> Iterator[Line]:
    """The lines of one side's user's part that the other side's has not."""
    counts = [Counter(_LAYOUT.sub("", line) for line in text.split("\n")) for text in (own, other)]
    extra = {text for text in counts[0] - counts[1] if any(map(str.isalnum, text))}
    return (line for line in lines if line.part == side and _LAYOUT.sub("", line.text) in extra)


def _is_in_prose(raw: bytes) -> bool:
    """Markers in Markdown do not stop us, unless they are in or around our block."""
    try:
        block = Document.load("markdown", raw).data.get("block", "")
    except AletheiaError:
        return False
    return not any(line.startswith(("<" * 7, ">" * 7)) for line in block.split("\n"))


def _users_conflict(lines: list[Line], suspects: list[Line]) -> AletheiaError:
    numbers = sorted(line.number for line in suspects)
    numbers = numbers or [next(line.number for line in lines if line.part == "marker")]
    shown = ", ".join(map(str, numbers[:10])) + (" and more" if numbers[10:] else "")
    noun = "lines" if numbers[1:] else "line"
    return AletheiaError(
        "merge-conflict",
        f"the file has a merge conflict in text of your own, on {noun} {shown}",
        "Resolve it by keeping what you want of that text. You can take either side for "
        "Aletheia's entries, since `aletheia apply` then puts them right.",
        line=numbers[0],
    )
