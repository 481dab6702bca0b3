"""A declaration's desired state, together with all else that it was made from."""

from pathlib import Path

from attrs import evolve

from aletheia.providers.workspace import Workspace
from aletheia.reconcile.declaration.loader import LoadedDeclaration
from aletheia.resources.resource import Resource
from aletheia.resources.values import KeyPath
from aletheia.state.reader import Reader
from aletheia.state.witness import Witness


class Rendering:
    """Kinds read the hosts' files, and through the workspace what the state says about those."""

    def __init__(self, loaded: LoadedDeclaration, workspace: Workspace, disk: Reader) -> None:
        self._loaded, self._workspace, self._disk = loaded, workspace, Witness(disk)
        self._made: dict[Path, set[Resource | KeyPath]] = {}
        watched = evolve(workspace, disk=self._disk, made_in=self._made_in)
        self.desired_state = loaded.desired_state(watched)

    def _made_in(self, file: Path) -> set[Resource | KeyPath]:
        if file not in self._made:
            self._made[file] = set(self._workspace.made_in(file))
        return self._made[file]

    def holds_for(self, loaded: LoadedDeclaration, workspace: Workspace, disk: Reader) -> bool:
        """Would rendering these give the same result?"""
        return (
            loaded is self._loaded
            and workspace.adopted == self._workspace.adopted
            and self._disk.holds_on(disk)
            and all(set(workspace.made_in(file)) == made for file, made in self._made.items())
        )
