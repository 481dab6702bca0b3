"""A value at a key path: an MCP server, or a setting."""

from collections.abc import Collection, Mapping, Sequence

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


def placed(document: Document, holder: KeyPath, followers: Mapping[str, Sequence[str]]) -> Document:
    """Move each key of a JSON table in turn to just before its first follower, or to the end."""
    from aletheia.resources.formats.json_format import inserted

    table = lookup(document.data, holder)
    keys, moving = list(table), set()
    for key, later in followers.items():
        follower, here = next(filter(set(later).__contains__, keys), None), keys.index(key)
        if follower != next(iter(keys[here + 1 : here + 2]), None):
            del keys[here]
            keys.insert(len(keys) if follower is None else keys.index(follower), key)
            moving.add(key)
    if not moving:
        return document
    # Each edit parses the whole text again, so the keys leave together and come back together.
    before: dict[str, Table] = {}
    run: Table = {}
    for key in keys:
        if key in moving:
            run[key] = table[key]
        elif run:
            before[key], run = run, {}
    rest = document.edited([Edit("drop", (*holder, key)) for key in table if key in moving])
    rest = rest.edited([Edit("put", (*holder, key), value) for key, value in run.items()])
    return document.checked(inserted(rest.text, holder, before), document.data, holder)
