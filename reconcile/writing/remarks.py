"""What a plan tells the user besides its changes."""

from collections.abc import Collection, Iterable, Sequence

from aletheia.providers import kinds
from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.planning.steps import Step
from aletheia.reconcile.reporting.changes import Change

_RESTART = "Restart to load the changes: "


def affected(inventory: Inventory, changing: Iterable[Step]) -> frozenset[str]:
    """The entries with a difference that this plan changes, or that reach no host."""
    entries = {entry for step in changing if step.desired for entry in step.desired.entries}
    reached = {entry for desired in inventory.desired for entry in desired.entries}
    differences = inventory.differences
    return frozenset(d.title for d in differences if d.entry in entries or d.entry not in reached)


def next_steps(inventory: Inventory, changes: Sequence[Change]) -> tuple[str, ...]:
    written = [c for c in changes if c.action in ("create", "update", "delete", "restore")]
    changed = {(c.kind, host) for c in written if c.action != "delete" for host in c.hosts}
    steps = [
        f"{provider.title} skips a new or changed {approval.noun} until you {approval.action}."
        for kind, host in sorted(changed)
        for provider in inventory.providers([host])
        if (approval := kinds.named(kind).approval(inventory.workspace, provider))
    ]
    titles = [p.title for p in inventory.providers({h for c in written for h in c.hosts})]
    return (*steps, *_restart(titles))


def joined(steps: Iterable[str]) -> tuple[str, ...]:
    """The next steps of several plans, with one line for all the restarts."""
    steps = dict.fromkeys(steps)
    lists = (step[len(_RESTART) : -1] for step in steps if step.startswith(_RESTART))
    titles = dict.fromkeys(title for listed in lists for title in listed.split(", "))
    return (*(step for step in steps if not step.startswith(_RESTART)), *_restart(titles))


def _restart(titles: Collection[str]) -> list[str]:
    return [f"{_RESTART}{', '.join(titles)}."] if titles else []
