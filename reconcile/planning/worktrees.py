"""What other folders have in a file of the home.

A host may keep personal servers by repository. All worktrees and all projects of that repository
then share them, and each has a state of its own.
"""

from functools import cached_property
from pathlib import Path

from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.reconcile.scope import DECLARATION, ProjectScope
from aletheia.resources.resource import Resource
from aletheia.resources.scaffold import Scaffold
from aletheia.state.records import Record, State


class Worktrees:
    """Nothing is read until a resource comes or goes."""

    def __init__(self, inventory: Inventory, managed: ManagedFile) -> None:
        self._inventory, self._managed = inventory, managed

    def record(self, resource: Resource) -> Record | None:
        """Another folder's record of a resource that it still needs."""
        return self._records.get(resource)

    def scaffolds(self) -> list[Scaffold]:
        """Whichever folder lets go last takes these down."""
        return [s for state in self._states for s in state.scaffolds if self._is_here(s.file)]

    @cached_property
    def _records(self) -> dict[Resource, Record]:
        records = (record for state in self._states for record in state.records)
        return {r.resource: r for r in records if self._is_here(r.file) and not r.disabled}

    def _is_here(self, file: str) -> bool:
        return Path(file).is_absolute() and self._inventory.reader.real(Path(file)) == self._real

    @property
    def _real(self) -> Path:
        return self._managed.real

    @cached_property
    def _states(self) -> list[State]:
        scope, reader = self._inventory.scope, self._inventory.reader
        if not scope.is_personal or self._real.is_relative_to(scope.base):
            return []
        from aletheia.state import projects

        reader.inputs.repeatable = False
        roots = map(Path, sorted(projects.remembered(scope.machine.data_folder)))
        # A worktree that was deleted needs nothing.
        others = (
            ProjectScope(scope.machine, root, root / DECLARATION).personal
            for root in roots
            if reader.is_dir(root)
        )
        own = scope.state_file
        return [other.stored(reader)[0] for other in others if other.state_file != own]
