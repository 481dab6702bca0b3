"""The copy of a source's scripts, for the included entries that run them."""

from collections.abc import Iterable
from pathlib import Path

from aletheia.providers.included import files
from aletheia.providers.kinds.kind import Kind
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.resource import Resource
from aletheia.resources.whole_file import WholeFile


class IncludeKind(Kind[None]):
    """No host has such a thing, so it is only ever written and removed."""

    name = "include"
    shape = "single"
    copies_files = True

    def may_be_in(self, workspace: Workspace, provider: Provider, path: Path) -> bool:
        return files.copies(workspace) in path.parent.parents

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        return isinstance(resource, WholeFile)

    def may_lead_to(self, workspace: Workspace, providers: Iterable[Provider], real: Path) -> bool:
        folder = workspace.disk.real(files.copies(workspace))
        return folder != workspace.project and folder in real.parent.parents


KIND = IncludeKind()
