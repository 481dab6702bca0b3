"""One item of a list that others add to as well: a permission, or a file to read."""

from collections.abc import Collection, Mapping
from typing import Self

from aletheia.resources.document import Document
from aletheia.resources.edits import Edit, Patch
from aletheia.resources.formats.text import indent_at, leads_line, line_start, newline_of, spliced
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, Field, KeyPath, Value, digest, flatten, lookup


class Member(Resource):
    """Its address is its list's key path and its own digest."""

    shortest_address = 2

    @classmethod
    def of(cls, list_path: tuple[str, ...], item: Value) -> Self:
        return cls((*list_path, digest(item)))

    @property
    def holder(self) -> tuple[str, ...]:
        return self.address[:-1]

    def _items(self, document: Document) -> list[Value]:
        items = document.container(self.holder, list)
        return [] if items is ABSENT else items

    def positions(self, document: Document) -> list[int]:
        key = (self.type, self.holder)
        if key not in document.indexes:
            found: dict[str, list[int]] = {}
            for position, item in enumerate(self._items(document)):
                found.setdefault(digest(item), []).append(position)
            document.indexes[key] = found
        positions: list[int] = document.indexes[key].get(self.address[-1], [])
        return positions

    def find(self, document: Document) -> KeyPath | None:
        positions = self.positions(document)
        return (*self.holder, positions[0]) if positions else None

    def create(self, value: Value) -> list[Edit]:
        return [Edit("append", self.holder, value)]

    def apply(
        self,
        document: Document,
        value: Value,
        stale: Collection[Field] = (),
        previous: Resource | None = None,
    ) -> list[Edit]:
        # The whole item is its address, so nothing of an earlier one may stay.
        return super().apply(document, value, flatten((previous or self).read(document)), previous)

    def remove(self, document: Document, fields: Collection[Field] = ()) -> list[Edit]:
        # Remove duplicates too: a permission that is left behind would still be granted.
        return [Edit("drop", (*self.holder, position)) for position in self.positions(document)]


class JsonMember(Member):
    type = "json-member"
    syntax = "json"


class TomlMember(Member):
    type = "toml-member"
    syntax = "toml"


class StarlarkMember(Member):
    """One call of a function. It is never changed in place, since all of it is its address."""

    type = "starlark-member"
    syntax = "starlark"


class YamlMember(Member):
    """A lone string counts as a list of one, as it does in many programs that read YAML."""

    type = "yaml-member"
    syntax = "yaml"

    def _is_lone(self, document: Document) -> bool:
        return isinstance(lookup(document.data, self.holder), str)

    def _items(self, document: Document) -> list[Value]:
        if self._is_lone(document):
            return [lookup(document.data, self.holder)]
        return super()._items(document)

    def find(self, document: Document) -> KeyPath | None:
        path = super().find(document)
        return self.holder if path and self._is_lone(document) else path


def moved(document: Document, holder: KeyPath, moves: Mapping[int, int]) -> Document:
    """Move items of a list, each from its position to just before another, as it is spelled."""
    text, items = document.text, lookup(document.data, holder)
    has_brackets = (document.spelling(holder) or "").startswith("[")
    copies = []
    arriving: dict[int, list[Value]] = {}
    for position, before in moves.items():
        arriving.setdefault(before, []).append(items[position])
        start, end = document.span((*holder, position))
        point = document.span((*holder, before))[0]
        if has_brackets:
            gap = newline_of(text) + indent_at(text, point) if leads_line(text, point) else " "
            copies.append((point, point, f"{text[start:end]},{gap}"))
        else:
            point = line_start(text, point)
            copies.append((point, point, text[line_start(text, start) : end] + newline_of(text)))
    doubled, originals = [], []
    for position, item in enumerate(items):
        doubled += arriving.get(position, [])
        if position in moves:
            originals.append(Edit("drop", (*holder, len(doubled))))
        doubled.append(item)
    expected = Patch(document.data, [Edit("put", holder, doubled)]).result()
    return document.checked(spliced(text, copies), expected, holder).edited(originals)
