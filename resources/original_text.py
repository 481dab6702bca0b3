"""Giving resources that come back into a file the text and the place that they had there.

An edit writes a value in our style, at the end of its container. So the file is made again from an
earlier version that has those resources, and that result is used only if nothing else differs.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from aletheia.resources import carried_edits
from aletheia.resources.document import Document
from aletheia.resources.edits import Edit
from aletheia.resources.errors import AletheiaError
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, KeyPath, Value, digest, flatten, same


def as_in(earlier: Document, now: Document, meanwhile: Mapping[Resource, Value]) -> Document:
    """`now`, with these resources as `earlier` spells them.

    `meanwhile` has the value that each had in between, or ABSENT if it was out of the file.
    """

    def away(document: Document) -> Document:
        return _with_values(document, meanwhile)

    def has_values(document: Document) -> bool:
        return all(same(resource.read(document), resource.read(now)) for resource in meanwhile)

    with suppress(AletheiaError):
        rest, earlier_rest = away(now), away(earlier)
        if earlier_rest.raw == rest.raw and has_values(earlier):
            return earlier
        with suppress(AletheiaError):  # only edits of ours may have happened since
            edited = earlier.edited(list(_edits(earlier.data, now.data, ())))
            if away(edited).raw == rest.raw and has_values(edited):
                return edited
        # Where both add lines at one place, only one order may keep a key in its table.
        for sides in ((rest, earlier), (earlier, rest)):
            with suppress(AletheiaError, carried_edits.OverlapError):
                merged = _merged(earlier_rest, *sides)
                is_same = same(away(merged).data, rest.data) and merged.bom == now.bom
                if is_same and has_values(merged):
                    return merged
    for resource, value in meanwhile.items():
        if value is ABSENT:  # one that stayed may have got a comment
            with suppress(AletheiaError):
                now = _spelled(earlier, now, resource)
    return now


def _with_values(document: Document, values: Mapping[Resource, Value]) -> Document:
    edits = []
    for resource, value in values.items():
        if value is ABSENT:
            edits += resource.remove(document)
        else:
            edits += resource.apply(document, value, flatten(resource.read(document)))
    return document.edited(edits)


def _edits(old: Value, new: Value, path: KeyPath) -> Iterator[Edit]:
    """Those that turn one value into another, but for the order in lists."""
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (Edit("drop", (*path, key)) for key in old if key not in new)
        for key, value in new.items():
            yield from _edits(old.get(key, ABSENT), value, (*path, key))
    elif isinstance(old, list) and isinstance(new, list):
        yield from (Edit("drop", (*path, position)) for position in _only_in(old, new))
        yield from (Edit("append", path, new[position]) for position in _only_in(new, old))
    elif not same(old, new):
        yield Edit("put", path, new)


def _only_in(items: list[Value], others: list[Value]) -> Iterator[int]:
    left = Counter(map(digest, others))
    for position, known in enumerate(map(digest, items)):
        left[known] -= 1
        if left[known] < 0:
            yield position


def _merged(base: Document, one: Document, other: Document) -> Document:
    def by_words(*sides: Sequence[str]) -> list[str]:
        return [carried_edits.carried_words(*map("".join, sides))]

    old, first, second = (d.text.splitlines(keepends=True) for d in (base, one, other))
    text = "".join(carried_edits.carried(old, first, second, by_words, str))
    return Document(base.syntax, text, bom=base.bom)


def _spelled(earlier: Document, now: Document, resource: Resource) -> Document:
    """The old text of one value, in the place that it has now."""
    was, path = resource.find(earlier), resource.find(now)
    spelling = earlier.spelling(was) if was else None
    if not (path and spelling and now.spelling(path)):
        return now
    start, end = now.span(path)
    return now.checked(now.text[:start] + spelling + now.text[end:], now.data, path)
