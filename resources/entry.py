"""A value at a key path: an MCP server, or a setting."""

from collections.abc import Collection, Sequence

from aletheia.resources.document import Document
from aletheia.resources.edits import Edit
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, Field, KeyPath, Table, Value, lookup, merged, without


class KeyedValue(Resource):
    """Its address is its key path."""

    shortest_address = 1

    @property
    def holder(self) -> KeyPath:
        return self.address[:-1]

    @staticmethod
    def all_in(document: Document, holder: KeyPath) -> Table:
        """The values that are held there, by name."""
        table = document.container(holder, dict)
        return {} if table is ABSENT else table

    def find(self, document: Document) -> KeyPath | None:
        table = document.container(self.holder, dict)
        return self.address if table is not ABSENT and self.address[-1] in table else None

    def create(self, value: Value) -> list[Edit]:
        return [Edit("put", self.address, value)]

    def apply(
        self,
        document: Document,
        value: Value,
        stale: Collection[Field] = (),
        previous: Resource | None = None,
    ) -> list[Edit]:
        if previous is None or previous == self:
            return super().apply(document, value, stale)
        # Under its new name it keeps what others have added to it.
        kept = without(previous.read(document), stale)
        return previous.remove(document) + self.create(merged(kept, value))


class JsonEntry(KeyedValue):
    type = "json-entry"
    syntax = "json"


class TomlTable(KeyedValue):
    type = "toml-table"
    syntax = "toml"


class NamedTomlTable(KeyedValue):
    """One of `[[tables]]`. Its address is their key path and its `name`."""

    type = "named-toml-table"
    syntax = "toml"
    shortest_address = 2

    @staticmethod
    def all_in(document: Document, holder: KeyPath) -> Table:
        items = document.container(holder, list)
        named = [] if items is ABSENT else [(lookup(item, ("name",)), item) for item in items]
        found: Table = {}
        for name, item in named:
            if isinstance(name, str):
                found.setdefault(name, item)
        return found

    def find(self, document: Document) -> KeyPath | None:
        table = self.all_in(document, self.holder).get(str(self.address[-1]))
        return table and (*self.holder, lookup(document.data, self.holder).index(table))

    def create(self, value: Value) -> list[Edit]:
        return [Edit("append", self.holder, value)]


class YamlEntry(KeyedValue):
    type = "yaml-entry"
    syntax = "yaml"


def placed(document: Document, path: Field, followers: Sequence[str]) -> Document:
    """Move a key of a JSON table to just before the first of these keys, or else to the end."""
    from aletheia.resources.formats.json_format import inserted

    keys, value = list(lookup(document.data, path[:-1])), lookup(document.data, path)
    follower = [key for key in keys if key in followers][:1]
    if keys[keys.index(path[-1]) + 1 :][:1] == follower:
        return document
    without_it = document.edited([Edit("drop", path)])
    if not follower:
        return without_it.edited([Edit("put", path, value)])
    text = inserted(without_it.text, (*path[:-1], *follower), path[-1], value)
    return document.checked(text, document.data, path)
