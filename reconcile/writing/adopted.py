"""The outcome check's rule that what was there first stays.

It looks at the files as the writes leave them, whatever the planner meant to do. An adopted thing
may be missing there only if the user removed its entry, or if it is somewhere else: under a new
address, or set aside.
"""

from collections.abc import Sequence

from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.reconcile.planning import disposal, originals
from aletheia.reconcile.planning.steps import Step
from aletheia.reconcile.writing.plan import Work
from aletheia.resources.errors import AletheiaError
from aletheia.resources.hook import Handler
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT
from aletheia.state.reader import Reader
from aletheia.state.records import Record


def check(inventory: Inventory, work: Work, ahead: Reader) -> None:
    """`ahead` is the disk after the writes."""
    written = {write.path for write in work.writes}
    for managed, steps in work.steps.items():
        if managed.real in written:
            with managed.blamed():
                _check_file(inventory, managed, steps, ahead)


def _check_file(
    inventory: Inventory, managed: ManagedFile, steps: Sequence[Step], ahead: Reader
) -> None:
    by_record = {step.recorded.resource: step for step in steps if step.recorded}
    reshaped = [step.found.address for step in steps if step.parts]

    def is_there(resource: Resource) -> bool:
        is_file = ahead.is_file(managed.real)
        return is_file and resource.find(ahead.document(managed.real, resource.syntax)) is not None

    for resource, record in managed.records.items():
        if not record.adopted or disposal.is_generated(record):
            continue
        # A value that changes its shape is updated as a whole, and the plan shows that.
        if any(resource.address[: len(root)] == root for root in reshaped):
            continue
        step = by_record.get(resource)
        if (step and step.observed is ABSENT) or is_there(resource):
            continue
        if step is None and resource.find(managed.document) is None:
            continue
        if step and is_there(_address_after(step)):
            continue
        if originals.is_set_aside(inventory, managed, resource, ahead):
            continue
        if not (inventory.authorship and inventory.authorship.is_removed_by_user(record)):
            raise _refusal(record)


def _address_after(step: Step) -> Resource:
    """A hook is found by its command, which changes when the user's own is put back."""
    if step.desired:
        return step.desired.resource
    if isinstance(step.found, Handler) and isinstance(step.put_back, dict):
        return step.found.of(step.found.address[:-2], step.found.matcher, step.put_back)
    return step.found


def _refusal(record: Record) -> AletheiaError:
    title = record.title
    return AletheiaError(
        "unsafe-outcome",
        f"{title} was there before Aletheia, and would be deleted although you did not remove it",
        f"Nothing was changed. `aletheia state forget {title}` leaves it where it is. "
        "Aletheia should have done that, so please report this.",
    )
