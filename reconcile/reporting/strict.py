"""What hosts have and nobody declared."""

import contextlib
from collections.abc import Iterator, Set
from functools import lru_cache
from pathlib import Path

from aletheia.providers import kinds
from aletheia.providers.kinds.kind import Found
from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.planning import disposal
from aletheia.reconcile.reporting.findings import Finding
from aletheia.reconcile.request import Request
from aletheia.resources.errors import AletheiaError
from aletheia.resources.resource import Resource
from aletheia.resources.values import dotted, flatten, lookup
from aletheia.resources.whole_file import WholeFile


def unmanaged(inventory: Inventory, hosts: set[str], *, strict: bool = False) -> Iterator[Found]:
    for found in kinds.discover(inventory.workspace, inventory.providers(hosts), strict=strict):
        if is_unmanaged(inventory, found):
            yield found


def is_unmanaged(inventory: Inventory, found: Found) -> bool:
    return not (is_source(inventory, found) or is_managed(inventory, found))


def is_importable(inventory: Inventory, found: Found) -> bool:
    """Is it unmanaged, or has it lost its entry without the user removing that?"""
    if is_unmanaged(inventory, found):
        return True
    managed = inventory.managed_files.get(inventory.reader.real(found.file))
    record = managed.records.get(found.resource) if managed else None
    authorship = inventory.authorship
    if not (managed and record and authorship) or found.resource in managed.desired:
        return False
    if is_source(inventory, found) or disposal.is_generated(record):
        return False
    if record.adopted:
        return not (authorship.is_removed_by_user(record) or authorship.is_declared(record))
    # A generated copy would only stand beside its source, which is found too.
    return authorship.is_replaced and not kinds.named(record.kind).source_key


def is_source(inventory: Inventory, found: Found) -> bool:
    return not inventory.sources.isdisjoint(
        map(inventory.reader.real, (found.file, found.file.parent))
    )


def is_managed(inventory: Inventory, found: Found) -> bool:
    real = inventory.reader.real(found.file)
    managed = inventory.managed_files.get(real)
    if managed is None and (inventory.is_others(real) or _is_personal(inventory, real)):
        return True
    if managed is None or found.repeat:
        return False
    ours = {found.resource, WholeFile(())}  # a plugin of ours holds hooks
    return not (managed.desired.keys().isdisjoint(ours) and managed.records.keys().isdisjoint(ours))


def _is_personal(inventory: Inventory, real: Path) -> bool:
    return not _excluded(inventory).isdisjoint((real, real.parent))


@lru_cache(maxsize=1)
def _excluded(inventory: Inventory) -> Set[Path]:
    """What is kept out of git for the project's personal file, such as its sources."""
    found: set[Path] = set()
    for scope in inventory.scope.companions:
        request = Request(scope, pinning=inventory.request.pinning)
        with contextlib.suppress(AletheiaError):  # its own run reports that
            found |= Inventory(request, inventory.reader).excluded
    return found


def undeclared(inventory: Inventory, broken: set[str]) -> Iterator[Finding]:
    """For `verify --strict`: entries and fields that nobody declared.

    `broken` are the hosts that have a file which is reported as unreadable already.
    """
    assert inventory.loaded is not None
    workspace = inventory.workspace
    found: dict[tuple[Path, Resource, str], list[Found]] = {}
    hosts = (
        set(filter(inventory.request.selection.has, inventory.loaded.declaration.hosts)) - broken
    )
    for host in sorted(hosts):
        try:
            for entry in unmanaged(inventory, {host}, strict=True):
                found.setdefault((entry.file, entry.resource, entry.name), []).append(entry)
        except AletheiaError as error:
            yield Finding("unreadable", "host", host, (host,), error.file, error.line, error.cause)
    for (file, resource, _), entries in found.items():
        about = entries[0].kind, entries[0].name, tuple(entry.host for entry in entries)
        line = 1
        with contextlib.suppress(AletheiaError):  # a plugin's hooks are in its code
            document = workspace.disk.document(file, resource.syntax)
            line = document.line(resource.find(document) or ())
        yield Finding("undeclared", *about, workspace.label(file), line, "not in the declaration")
    yield from _extra_fields(inventory, broken)


def _extra_fields(inventory: Inventory, broken: set[str]) -> Iterator[Finding]:
    for managed in inventory.selected():
        if managed.hosts & broken:
            continue
        for resource, desired in managed.desired.items():
            is_strict = kinds.named(desired.kind).is_strict
            if not (is_strict and (path := resource.find(managed.document))):
                continue
            known = flatten(desired.value) | flatten(desired.initial)
            fields = flatten(lookup(managed.document.data, path))
            # Hosts add empty fields at will, and those do nothing.
            if extra := [
                field
                for field, value in fields.items()
                if not (field in known or value in ([], {}) or (*field, value) in desired.implied)
            ]:
                yield Finding(
                    "undeclared",
                    *(desired.kind, desired.name, desired.hosts, managed.label),
                    managed.document.line((*path, *extra[0])),
                    f"not in the declaration: {', '.join(map(dotted, extra))}",
                )
