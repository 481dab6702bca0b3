"""What has joined our items in a list, as opposed to what was there before them.

One record of each list keeps the digests of the items that were there first, and its own, which
shows that it keeps them. Only `pull` reads that.
"""

from functools import cached_property

from aletheia.providers import kinds
from aletheia.providers.desired import Desired
from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.resources.hook import Handler
from aletheia.resources.resource import Resource
from aletheia.resources.values import digest
from aletheia.state.records import Record


class Newcomers:
    """Those of one file."""

    def __init__(self, inventory: Inventory, managed: ManagedFile) -> None:
        self._inventory, self._managed = inventory, managed
        self._foreign: dict[object, dict[str, Resource] | None] = {}
        self._kept: set[object] = set()
        self._new: dict[object, tuple[Resource, ...]] = {}

    def to_record(self, desired: Desired) -> tuple[str, ...]:
        foreign, key = self._beside(desired), _list_of(desired)
        if foreign is None or key in self._kept:
            return ()
        self._kept.add(key)
        first = foreign.keys() & self._known.get(key, foreign)
        return tuple(sorted({digest(desired.resource.address), *first}))

    def of(self, desired: Desired) -> tuple[Resource, ...]:
        foreign, key = self._beside(desired), _list_of(desired)
        if not foreign:
            return ()
        if key not in self._new:
            known = self._known.get(key, foreign)
            self._new[key] = tuple(item for mark, item in foreign.items() if mark not in known)
        return self._new[key]

    @cached_property
    def _known(self) -> dict[object, set[str]]:
        known: dict[object, set[str]] = {}
        for record in self._managed.records.values():
            if record.neighbours and not isinstance(record.resource, Handler):
                known.setdefault(_list_of(record), set()).update(record.neighbours)
        return known

    def _beside(self, desired: Desired) -> dict[str, Resource] | None:
        key, managed = _list_of(desired), self._managed
        if isinstance(desired.resource, Handler):  # a hook's are its `Neighbours`
            return None
        if key not in self._foreign:
            kind, workspace = kinds.named(desired.kind), self._inventory.workspace
            providers = self._inventory.providers(desired.hosts)  # git's exclude file has none
            found = kind.list_items(workspace, providers[0], desired) if providers else None
            others = (
                r for r in found or () if r not in managed.desired and r not in managed.records
            )
            self._foreign[key] = None if found is None else {digest(r.address): r for r in others}
        return self._foreign[key]


def _list_of(side: Desired | Record) -> object:
    return side.kind if kinds.named(side.kind).shape == "set" else (side.kind, side.name)
