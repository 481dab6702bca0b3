"""Lines of ours: a block in someone else's file, or a rules file of our own."""

from collections.abc import Collection

from aletheia.resources.document import Document
from aletheia.resources.edits import Edit
from aletheia.resources.formats import formatter_guards
from aletheia.resources.resource import Resource, droppable
from aletheia.resources.values import ABSENT, Field, KeyPath, Value


class _Shielded(Resource):
    """Its Markdown block is written inside a shield against formatters, and read without it."""

    def read(self, document: Document) -> Value:
        value = super().read(document)
        if value is ABSENT or "block" not in document.data or self.syntax != "markdown":
            return value
        body = formatter_guards.removed(document.data["block"])
        return value | {"block": body} if isinstance(value, dict) else body

    def apply(
        self,
        document: Document,
        value: Value,
        stale: Collection[Field] = (),
        previous: Resource | None = None,
    ) -> list[Edit]:
        if self.syntax == "markdown":
            is_file = isinstance(value, dict)
            value = (
                value | {"block": formatter_guards.around(value["block"])}
                if is_file
                else formatter_guards.around(value)
            )
        return super().apply(document, value, stale, previous)


class ManagedBlock(_Shielded):
    """The lines between the markers. A file has at most one, so its address is empty."""

    type = "block"
    syntax = "markdown"
    protect_if_edited = True

    def find(self, document: Document) -> KeyPath | None:
        return ("block",) if "block" in document.data else None

    def create(self, value: Value) -> list[Edit]:
        return [Edit("put", ("block",), value)]


class IgnoreBlock(ManagedBlock):
    """A managed block in a file like `.gitignore`, where the markers are `#` comments."""

    type = "ignore-block"
    syntax = "ignore"


class ExcludeBlock(Resource):
    """One of the named blocks in git's `info/exclude`. Its address is that name."""

    type = "exclude-block"
    syntax = "exclude"
    shortest_address = 1
    protect_if_edited = True

    def find(self, document: Document) -> KeyPath | None:
        return self.address if self.address[0] in document.data else None

    def create(self, value: Value) -> list[Edit]:
        return [Edit("put", self.address, value)]


class RulesFile(_Shielded):
    """`{"front": {...}, "block": ...}`. Other keys, and text around the block, are the user's."""

    type = "rules-file"
    syntax = "markdown"
    protect_if_edited = True

    def find(self, document: Document) -> KeyPath | None:
        return () if document.data else None

    def create(self, value: Value) -> list[Edit]:
        return [Edit("put", (key,), item) for key, item in value.items()]

    def remove(self, document: Document, fields: Collection[Field] = ()) -> list[Edit]:
        ours = (droppable((key,), item, fields) for key, item in document.data.items())
        return [Edit("drop", field) for found in ours for field in found]
