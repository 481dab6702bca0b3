"""What every resource is: an address in a file, and four pure functions over that file."""

from collections.abc import Collection, Iterator
from typing import ClassVar

from attrs import frozen

from aletheia.resources.document import Document
from aletheia.resources.edits import Edit
from aletheia.resources.values import (
    ABSENT,
    Field,
    KeyPath,
    Value,
    flatten,
    identical,
    lookup,
    pick,
    same,
)


@frozen
class Resource:
    """A place in a file. It holds no value, so state can name it and a record can remove it.

    A new kind of resource says how it is found and created, and inherits the rest.
    """

    address: tuple[str, ...]

    #: The name that state knows this kind by.
    type: ClassVar[str]
    syntax: ClassVar[str]
    #: People write prose in it, so it is not deleted once it differs from its record.
    protect_if_edited: ClassVar[bool] = False
    #: The fewest keys that an address can have.
    shortest_address: ClassVar[int] = 0
    #: Fields that only say which entry it is for. Entries that differ in no other can share it.
    labels: ClassVar[tuple[Field, ...]] = ()

    @property
    def holder(self) -> KeyPath:
        """The container that it lives in."""
        return ()

    def find(self, document: Document) -> KeyPath | None:
        raise NotImplementedError

    def create(self, value: Value) -> list[Edit]:
        raise NotImplementedError

    def siblings(self, document: Document) -> list["Resource"]:
        """The resources that may be this one after an edit, such as a hook with a new command."""
        return []

    def read(self, document: Document) -> Value:
        """The observed value, with whatever others have added to it, or ABSENT."""
        path = self.find(document)
        return ABSENT if path is None else lookup(document.data, path)

    def diff(self, observed: Value, desired: Value, stale: Collection[Field] = ()) -> list[Field]:
        """The fields that `apply` would change. `stale` ones were ours and are no longer wanted."""
        after = flatten(desired)
        before = pick(observed, [*after, *stale])
        if before.keys() == after.keys() and identical([*before.values()], [*after.values()]):
            return []
        return [
            field
            for field in after | before
            if not same(before.get(field, ABSENT), after.get(field, ABSENT))
        ]

    def apply(
        self,
        document: Document,
        value: Value,
        stale: Collection[Field] = (),
        previous: "Resource | None" = None,
    ) -> list[Edit]:
        """The edits that give it this value, in the place of `previous` if there is one."""
        path = (previous or self).find(document)
        if path is None:
            return self.create(value)
        return list(_reconcile(path, (), lookup(document.data, path), value, stale))

    def remove(self, document: Document, fields: Collection[Field] = ()) -> list[Edit]:
        """The edits that take it out. `fields` are those that are recorded as ours."""
        path = self.find(document)
        return [] if path is None else [Edit("drop", path)]


def _reconcile(
    root: KeyPath, field: Field, observed: Value, desired: Value, stale: Collection[Field]
) -> Iterator[Edit]:
    if not (isinstance(observed, dict) and isinstance(desired, dict)):
        if not same(observed, desired):
            yield Edit("put", root + field, desired)
        return
    for key, value in desired.items():
        yield from _reconcile(root, (*field, key), observed.get(key, ABSENT), value, stale)
    for key, value in observed.items():
        if key not in desired:
            yield from (
                Edit("drop", root + gone) for gone in droppable((*field, key), value, stale)
            )


def droppable(field: Field, observed: Value, stale: Collection[Field]) -> list[Field]:
    """The stale fields at or under `field`. A table goes too when nothing else is left in it."""
    if field in stale:
        return [field]
    if not isinstance(observed, dict) or not observed:
        return []
    inner = [(*field, key) for key in observed]
    gone = [found for child in inner for found in droppable(child, observed[child[-1]], stale)]
    return [field] if gone == inner else gone
