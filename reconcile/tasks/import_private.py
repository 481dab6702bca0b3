"""What `import` finds in files that git ignores. None of it may reach a committed file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from aletheia.providers import kinds
from aletheia.providers.kinds.import_draft import ImportDraft, LeftOut
from aletheia.providers.kinds.kind import Found
from aletheia.reconcile.declaration import private_sources
from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.request import Amendment, Request
from aletheia.reconcile.tasks.import_hosts import Reach

_EXPOSED = "git ignores that file, and would commit another host's"


def among(inventory: Inventory, found: Sequence[Found]) -> list[Found]:
    """A home has no personal file, and what its dotfiles leave out is no more private for that."""
    if not inventory.scope.is_committed:
        return []
    ignored = private_sources.ignored(inventory.workspace, {item.file for item in found})
    return [item for item in found if item.file in ignored]


def split(inventory: Inventory, found: Sequence[Found]) -> tuple[list[Found], list[Found]]:
    """What the team's declaration may have, and what not. One that git ignores may have all."""
    private = among(inventory, found)
    if not (private and inventory.workspace.committed([_declaration(inventory)])):
        return list(found), []
    files = {item.file for item in private}
    return [item for item in found if item.file not in files], private


def flows(inventory: Inventory, found: Iterable[Found]) -> tuple[tuple[Path, Path], ...]:
    """For `Request.taken`."""
    declaration = _declaration(inventory)
    return tuple((file, declaration) for file in dict.fromkeys(item.file for item in found))


def hold_back(
    inventory: Inventory, draft: ImportDraft, found: Sequence[Found], reach: Reach, amend: Amendment
) -> bool:
    """An ignored declaration may hold a private server. It must not spread to a committed file."""
    inline = [item for item in found if not kinds.named(item.kind).source_key]
    files = {(item.kind, item.host): item.file for item in among(inventory, inline)}
    private = {
        key: files[key[0], host]
        for key in draft.tables
        for host in sorted(draft.holders[key])
        if (key[0], host) in files
    }
    if not private:
        return False
    after = Inventory(Request(inventory.scope, amend=amend), inventory.reader)
    exposing = private_sources.exposing(after.workspace, after.desired, private)
    exposed = sorted({key for desired in exposing for key in desired.entries if key in private})
    for key in exposed:
        reach[key] = sorted(draft.holders[key])
        draft.tied.add(LeftOut(*key, after.workspace.label(private[key]), "", _EXPOSED))
    return bool(exposed)


def _declaration(inventory: Inventory) -> Path:
    return inventory.reader.real(inventory.scope.declaration)
