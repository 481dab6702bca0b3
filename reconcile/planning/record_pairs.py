"""Which record belongs to which desired resource, when its address may have changed."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from aletheia.providers import kinds
from aletheia.providers.desired import Desired
from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.reconcile.planning import disposal
from aletheia.reconcile.planning.steps import Step
from aletheia.resources.entry import KeyedValue
from aletheia.resources.hook import Handler
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, flatten
from aletheia.state.records import Record, digests


def pairs(
    inventory: Inventory, managed: ManagedFile, recorded: Mapping[Resource, Record]
) -> Iterator[tuple[Desired | None, Record | None]]:
    records = dict(recorded)

    def is_there(resource: Resource) -> bool:
        return resource.find(managed.document) is not None

    former = {
        identity: at
        for at, record in records.items()
        if at not in managed.desired and (identity := _identity(record, record.fields))
        if isinstance(at, Handler) or record.disabled or _is_partly_foreign(managed, record)
    }
    # A host may keep personal servers under the project's path, and the project may have moved.
    elsewhere = {
        (record.kind, record.name, record.hosts, at.address[-1]): at
        for at, record in records.items()
        if inventory.scope.is_personal and isinstance(at, KeyedValue) and at not in managed.desired
        if kinds.named(record.kind).shape not in ("native", "set")
    }
    for resource, desired in managed.desired.items():
        old = None
        if former and resource not in records:
            old = former.pop(_identity(desired, digests(flatten(desired.value))), None)
        if isinstance(resource, KeyedValue) and not old and resource not in records:
            old = elsewhere.get((desired.kind, desired.name, desired.hosts, resource.address[-1]))
        if old and not (old in records and _may_become(inventory, managed, records[old], desired)):
            old = None
        if old and not (is_there(old) and is_there(resource)):
            yield desired, records.pop(old)
        else:
            yield desired, records.pop(resource, None)
    yield from ((None, record) for record in records.values())


def _may_become(
    inventory: Inventory, managed: ManagedFile, record: Record, desired: Desired
) -> bool:
    """A source that renames a server, or gives a hook another command, does not take the user's."""
    if not record.adopted or disposal.is_generated(record):
        return True
    if not (inventory.authorship and inventory.authorship.is_given(desired)):
        return True
    old, new = record.resource, desired.resource
    if not isinstance(old, Handler):
        return old.address[-1] == new.address[-1]
    observed = old.read(managed.document)
    if observed is ABSENT:
        return False
    from aletheia.providers.kinds.hooks.guest_mutes import unmuted_handler

    # Its command also changes when other hosts get copies of it.
    return old.address[:-1] == new.address[:-1] and not old.diff(
        unmuted_handler(observed), unmuted_handler(desired.value)
    )


def guarded(leaving: Sequence[Step], staying: Sequence[Step]) -> Iterator[Step]:
    """Stop at an entry that may have been renamed and edited at once, if it has foreign fields.

    Deleting it could lose a token, and pairing the two could hand it to another program.
    """
    new: dict[tuple[object, ...], set[str]] = {}
    for step in staying:
        if (desired := step.desired) and step.action == "create" and not step.recorded:
            for field in digests(flatten(desired.value)).items():
                new.setdefault((desired.kind, field), set()).add(desired.name)
    for step in leaving:
        record = step.recorded
        is_deleted = step.action == "delete" and not step.disabled
        if record and is_deleted and isinstance(step.observed, dict):
            alike = (new.get((record.kind, field), set()) for field in record.fields.items())
            is_named = kinds.named(record.kind).has_named_entries
            if (
                is_named
                and any(names - {record.name} for names in alike)
                and record.foreign(step.observed)
            ):
                yield evolve(step, action="conflict", obstacle="renamed")
                continue
        yield step


def _identity(side: Desired | Record, fields: Mapping[str, str]) -> tuple[object, ...]:
    """What stays the same when a hook gets another command, or a server another name."""
    resource = side.resource
    own = kinds.named(side.kind).identity(side.name, resource, fields)
    return () if own is None else (side.kind, resource.type, resource.holder, own)


def _is_partly_foreign(managed: ManagedFile, record: Record) -> bool:
    observed = record.resource.read(managed.document)
    return isinstance(observed, dict) and (record.adopted or bool(record.foreign(observed)))
