"""`update`: the same run as `apply`, with pins that move."""

from collections.abc import Iterable

from aletheia.reconcile.declaration.includes.pins import is_under
from aletheia.reconcile.request import Pinning
from aletheia.reconcile.writing.plan import Plan
from aletheia.resources.errors import AletheiaError, suggest


def check_names(pinning: Pinning, plans: Iterable[Plan]) -> None:
    """Each name must be, or lead to, a git source of one of the projects."""
    pinned = {pin.include for plan in plans for pin in plan.work.pins}
    for name in pinning.update or ():
        if not any(is_under(other, name) for other in pinned):
            remedy = suggest(name, sorted(pinned)) if pinned else "No include here has `git`."
            raise AletheiaError("not-found", f"include.{name} is not a git source here", remedy)
