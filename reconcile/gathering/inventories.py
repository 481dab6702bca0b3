"""A project may have two inventories: the team's, and that of its personal file."""

from collections.abc import Iterator

from attrs import evolve

from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.request import Request, Selection
from aletheia.state.reader import Reader


def of(request: Request, reader: Reader | None = None, ahead: Reader | None = None) -> Inventory:
    if not request.scope.is_personal:
        return Inventory(request, reader, ahead)
    from aletheia.reconcile.gathering.personal import PersonalInventory

    return PersonalInventory(request, reader, ahead)


def both(request: Request) -> Iterator[Inventory]:
    """The scope's own, and that of its personal file if it has one."""
    return map(of, filter(None, (request, personal(request))))


def with_personal(request: Request) -> Request:
    return evolve(request, personal=personal(request))


def personal(request: Request) -> Request | None:
    """The same request for the project's personal file, if there is or was one."""
    if not request.scope.companions:
        return None
    return _personal(request)


def with_repeated_limits(request: Request, inventory: Inventory) -> Request:
    """The personal files may have to repeat a rule of the home, although nothing is declared."""
    scope, loaded = request.scope, inventory.loaded
    is_whole = request.desired is None and request.selection == Selection(request.hosts)
    if request.personal or not (is_whole and scope.is_committed and scope.machine.has_data_folder):
        return request
    if not (loaded and loaded.declaration.permissions):
        return request
    from aletheia.reconcile.declaration import home_limits

    is_needed = home_limits.tables(loaded, inventory.workspace)
    return evolve(request, personal=_personal(request)) if is_needed else request


def _personal(request: Request) -> Request:
    assert request.scope.personal is not None
    return evolve(request, scope=request.scope.personal, amend=None, sources=(), extra_write=None)
