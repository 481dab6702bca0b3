"""Backups: finding those of a scope, and putting one back."""

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from attrs import evolve

from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.request import NO_RESOURCE, Request
from aletheia.reconcile.scope import Scope
from aletheia.reconcile.writing import plans, writes
from aletheia.reconcile.writing.plan import Plan
from aletheia.resources.errors import AletheiaError, suggest
from aletheia.state import backups
from aletheia.state.reader import Reader
from aletheia.state.write import Write


def find(scope: Scope) -> dict[Path, list[Path]]:
    """For each real file that has backups, those, oldest first."""
    inventory = Inventory(Request(scope, NO_RESOURCE, desired=()))
    files = {inventory.reader.real(file) for file in _known_files(inventory)}
    existing = scope.backups.existing
    found = {file: existing(file) for file in sorted(files)}
    return {file: copies for file, copies in found.items() if copies}


def _known_files(inventory: Inventory) -> Iterator[Path]:
    scope, workspace = inventory.scope, inventory.workspace
    yield from (scope.declaration, scope.state_file, *inventory.managed_files)
    for provider in inventory.providers(inventory.known_hosts):
        for files in provider.config_files():
            yield from provider.candidates(workspace, files)
        if instructions := provider.instructions(workspace):
            yield from provider.paths(workspace, instructions.places)
    yield from _logged_files(inventory)


def _logged_files(inventory: Inventory) -> Iterator[Path]:
    """The log knows files that are gone, such as a removed skill's, by the paths that they had."""
    scope, key = inventory.scope, inventory.scope.key
    earlier = [Path(path) for path in key.earlier] if key else []
    states = {str(scope.state_file)}
    if scope.is_committed:
        states |= {str(root / scope.state_file.name) for root in earlier}
    for line in inventory.reader.peek(scope.machine.data_folder / "log.jsonl").splitlines():
        try:
            event = json.loads(line)
        except ValueError:  # cut short by a kill
            continue
        if event.get("backup") and event.get("state") in states:
            file = Path(event["file"])
            root = next(filter(file.is_relative_to, earlier), None)
            yield scope.path(os.fspath(file.relative_to(root))) if root else file


def owner(scope: Scope, file: Path) -> Scope:
    """The user's scope for a file that is not the project's, so that its host's lock is taken."""
    root = scope.root
    if scope.personal and file == scope.personal.declaration:
        return scope.personal
    is_own = root is None or (root != scope.machine.home and file.is_relative_to(root))
    return scope if is_own else Scope.user(machine=scope.machine)


def choose(scope: Scope, file: Path, name: str = "") -> Path:
    """A file's backup by its path, its name or its time stamp. By default the newest."""
    copies = scope.backups.existing(Path(os.path.realpath(file)))
    if not copies:
        remedy = "`aletheia backups` lists them."
        raise AletheiaError("not-found", "it has no backup", remedy, file=str(file))
    named = [copy for copy in copies if Path(name).name in (copy.name, backups.stamp(copy))]
    if name and not named:
        remedy = suggest(name, map(backups.stamp, copies))
        raise AletheiaError("not-found", f'it has no backup "{name}"', remedy, file=str(file))
    return (named or copies)[-1]


def plan(scope: Scope, file: Path, backup: Path) -> Plan:
    return plans.make(
        Request(scope, NO_RESOURCE, desired=(), extra_write=partial(_write, scope, file, backup))
    )


def changes(plan: Plan, file: Path) -> bool:
    return any(write.path == Path(os.path.realpath(file)) for write in plan.work.writes)


def _write(scope: Scope, file: Path, backup: Path, reader: Reader) -> Write:
    inventory = Inventory(Request(scope, NO_RESOURCE, desired=()), reader)
    try:
        raw = inventory.reader.snapshot(backup).raw
        if raw is None:
            raise AletheiaError("not-found", "its backup has gone", "Choose another.")
        # A file that comes back from nothing has no known mode, and may hold secrets.
        write = evolve(writes.of(inventory, file, raw), mode=0o600)
        write.check()
    except AletheiaError as error:
        raise error.at(inventory.workspace.label(file)) from None
    return write
