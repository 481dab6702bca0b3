"""Looking into a scope's state, and dropping records from it."""

from collections.abc import Sequence

from attrs import evolve

from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.request import NO_RESOURCE, Request, Selection, titles
from aletheia.reconcile.scope import Scope
from aletheia.reconcile.writing import plans
from aletheia.reconcile.writing.plan import Plan
from aletheia.resources.errors import AletheiaError, suggest
from aletheia.state.records import Record


def of(scope: Scope) -> tuple[Record, ...]:
    # Only the state is read, so it does not matter where its records point.
    return Inventory(
        Request(evolve(scope, allow_outside=True), NO_RESOURCE, desired=())
    ).state.records


def forget(scope: Scope, names: Sequence[str], hosts: Sequence[str] = ()) -> Plan:
    """The resources stay where they are, as someone else's."""
    known = sorted({title for record in of(scope) for title in titles(record)})
    for name in names:
        if name not in known:
            remedy = suggest(name, known) if known else "Nothing is recorded here."
            raise AletheiaError("not-found", f"{name} is not recorded", remedy)
    selection = Selection(tuple(hosts), entries=tuple(names), actions=("forget",))
    return plans.make(Request(scope, selection, desired=()))
