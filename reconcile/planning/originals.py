"""Keeping what was the user's when a run takes it out of a file, or writes over it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.reconcile.planning import disposal
from aletheia.reconcile.planning.steps import Step
from aletheia.resources.errors import AletheiaError
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, Value
from aletheia.state import aside
from aletheia.state.write import Write


def read(inventory: Inventory, managed: ManagedFile, resource: Resource, why: aside.Why) -> Value:
    return aside.read(inventory.reader, _path(inventory, managed, resource, why), resource)


def _path(inventory: Inventory, managed: ManagedFile, resource: Resource, why: aside.Why) -> Path:
    scope = inventory.scope
    return aside.path_for(scope.machine.data_folder, scope.stored_as(managed.real), resource, why)


def writes(inventory: Inventory, managed: ManagedFile, steps: Sequence[Step]) -> Iterator[Write]:
    """Set values aside, and clear away those that no record will ask for again."""
    for step in steps:
        resource = step.recorded.resource if step.recorded else step.found
        for why, value in _set_aside(step):
            path = _path(inventory, managed, resource, why)
            if value is not ABSENT or inventory.reader.is_file(path):
                yield aside.write(inventory.reader, path, resource, value)


def _set_aside(step: Step) -> Iterator[tuple[aside.Why, Value]]:
    recorded, desired = step.recorded, step.desired
    if step.action == "conflict" or disposal.is_generated(step.subject):
        return
    if step.disabled and step.action == "delete":
        yield "disabled", step.observed
    elif recorded and recorded.disabled and not step.disabled:
        yield "disabled", ABSENT
    if recorded is None and step.action in ("adopt", "update"):
        yield "replaced", step.observed if step.changed and not step.parts else ABSENT
    elif recorded and recorded.adopted and not step.disabled:
        is_kept = desired and desired.resource == step.found and not step.parts
        if not is_kept:
            yield "replaced", ABSENT


def warnings(inventory: Inventory, managed: ManagedFile, steps: Sequence[Step]) -> Iterator[str]:
    """Say where the user's value is, if this run cannot put it back."""
    for step in steps:
        record = step.recorded
        if record is None:
            continue
        title = f"{record.kind}.{record.name}"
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
