"""Keeping what was the user's when a run takes it out of a file, or writes over it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from aletheia.providers.desired import Desired
from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.reconcile.planning import disposal
from aletheia.reconcile.planning.steps import Step
from aletheia.resources.document import Document
from aletheia.resources.entry import KeyedValue
from aletheia.resources.errors import AletheiaError
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, Value, same
from aletheia.state import aside
from aletheia.state.reader import Reader
from aletheia.state.records import OWN
from aletheia.state.write import Write

#: How many bytes of copies of one file a run sets aside. Past that it keeps the bare values.
_ROOM = 2**20
#: How many of those copies a run tries, since each takes a pass over the file.
_VERSIONS = 8


def read(inventory: Inventory, managed: ManagedFile, resource: Resource, why: aside.Why) -> Value:
    return aside.read(inventory.reader, _path(inventory, managed, resource, why), resource)


def is_set_aside(
    inventory: Inventory, managed: ManagedFile, resource: Resource, reader: Reader
) -> bool:
    """Does the data folder have it for its disabled entry, on the disk that `reader` shows?"""
    path = _path(inventory, managed, resource, "disabled")
    return aside.read(reader, path, resource) is not ABSENT


def respelled(
    inventory: Inventory, managed: ManagedFile, steps: Sequence[Step], document: Document
) -> Document:
    """The document, in which what these steps put back has the text that it had before."""
    back = {step.found: step for step in steps if step.put_back is not ABSENT}
    if not back or document.syntax == "bytes":
        return document
    from aletheia.resources import original_text

    versions: dict[bytes, tuple[Document, dict[Resource, Value]]] = {}
    for resource, step in back.items():
        why: aside.Why = "disabled" if step.observed is ABSENT else "replaced"
        path = _path(inventory, managed, resource, why)
        if aside.read(inventory.reader, path, resource) is ABSENT:
            continue
        earlier = inventory.reader.document(path, resource.syntax)
        if earlier.raw not in versions and len(versions) < _VERSIONS:
            had = {r: s.observed for r, s in back.items() if same(r.read(earlier), s.put_back)}
            versions[earlier.raw] = earlier, had
    # The version that has the most of them knows their order, and so has the last word.
    for earlier, had in sorted(versions.values(), key=lambda version: len(version[1])):
        document = original_text.as_in(earlier, document, had)
    return document


def _path(inventory: Inventory, managed: ManagedFile, resource: Resource, why: aside.Why) -> Path:
    scope = inventory.scope
    return aside.path_for(scope.machine.data_folder, scope.stored_as(managed.real), resource, why)


def writes(inventory: Inventory, managed: ManagedFile, steps: Sequence[Step]) -> Iterator[Write]:
    """Set values aside, and clear away those that no record will ask for again."""
    reader, copied = inventory.reader, 0
    for step in steps:
        if step.action == "conflict" or step.is_shared or disposal.is_generated(step.subject):
            continue
        resource = step.recorded.resource if step.recorded else step.found
        for why, value in _set_aside(inventory, managed, step):
            path = _path(inventory, managed, resource, why)
            if value is not ABSENT and resource == step.found and copied < _ROOM:
                copied += len(managed.document.raw)
                yield aside.write(reader, path, resource, value, managed.document)
            elif value is not ABSENT or reader.is_file(path):
                yield aside.write(reader, path, resource, value)
        if step.recorded and step.recorded.adopted and step.desired and not step.parts:
            new = step.desired.resource
            if new != resource and isinstance(new, KeyedValue):  # its old value moves with it
                value = read(inventory, managed, resource, "replaced")
                if value is not ABSENT:
                    yield aside.write(
                        reader, _path(inventory, managed, new, "replaced"), new, value
                    )


def _set_aside(
    inventory: Inventory, managed: ManagedFile, step: Step
) -> Iterator[tuple[aside.Why, Value]]:
    recorded, desired = step.recorded, step.desired
    if step.disabled and step.action == "delete":
        yield "disabled", step.observed
    elif recorded and recorded.disabled and not step.disabled:
        yield "disabled", ABSENT
    if recorded is None and step.action in ("adopt", "update"):
        yield "replaced", step.observed if step.changed and not step.parts else ABSENT
    elif recorded and recorded.adopted and not step.disabled:
        is_kept = desired and desired.resource == step.found and not step.parts
        is_changed = step.changed and not step.drifted
        if not is_kept:
            yield "replaced", ABSENT
        elif desired and is_changed and _is_first_change_by_others(inventory, managed, desired):
            yield "replaced", step.observed


def _is_first_change_by_others(
    inventory: Inventory, managed: ManagedFile, desired: Desired
) -> bool:
    """A source may write over what the user had, as `--adopt` does."""
    if not inventory.authorship or inventory.authorship.origin(desired) == OWN:
        return False
    return read(inventory, managed, desired.resource, "replaced") is ABSENT


def warnings(inventory: Inventory, managed: ManagedFile, steps: Sequence[Step]) -> Iterator[str]:
    """Say where the user's value is, if this run cannot put it back, and why one stays."""
    is_forgotten = any(s.action == "forget" and s.recorded and s.recorded.adopted for s in steps)
    if is_forgotten and inventory.authorship and inventory.authorship.is_replaced:
        yield (
            f"The declaration has none of its earlier entries, so what {managed.label} had before "
            "Aletheia stays there. `aletheia import --write` declares it again."
        )
    for step in steps:
        record = step.recorded
        if record is None:
            continue
        title = record.title
        if record.disabled and step.action == "create" and step.put_back is ABSENT:
            yield (
                f"{title} was disabled on another machine or in another folder, so it comes back "
                f"in {managed.label} with its declared fields alone."
            )
        elif step.action == "forget" and inventory.request.selection.allows("delete"):
            for backup in inventory.scope.backups.existing(managed.real)[:1]:
                try:
                    before = step.found.read(inventory.reader.document(backup, step.found.syntax))
                except AletheiaError:  # it had another shape
                    before = None
                if before is not ABSENT and not record.matches(before):
                    yield (
                        f"{title} keeps its declared value in {managed.label}. What it was before "
                        f"is in the backup {inventory.workspace.label(backup)}."
                    )
