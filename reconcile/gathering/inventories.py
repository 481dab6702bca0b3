"""A run has an inventory for its scope, and one for each scope that joins it."""

from collections.abc import Iterator

from attrs import evolve

from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.request import Request, Selection


def every(request: Request) -> Iterator[Inventory]:
    """The scope's own, and then those of its companions."""
    return map(Inventory, (request, *request.with_companions().joined))


def with_repeated_limits(request: Request, inventory: Inventory) -> Request:
    """The personal files may have to repeat a rule of the home, although nothing is declared."""
    scope, loaded = request.scope, inventory.loaded
    is_whole = request.desired is None and request.selection == Selection(request.hosts)
    if request.joined or not (is_whole and scope.personal and scope.machine.has_data_folder):
        return request
    if not (loaded and loaded.declaration.permissions):
        return request
    from aletheia.reconcile.declaration import home_limits

    is_needed = home_limits.tables(loaded, inventory.workspace)
    return evolve(request, joined=(request.for_scope(scope.personal),)) if is_needed else request
