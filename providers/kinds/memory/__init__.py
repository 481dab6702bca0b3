"""`[memory]`: the built-in memory service. Its resources are a server, hooks and a skill."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from aletheia.providers import kinds
from aletheia.providers.declarations import Declaration, MemorySetup
from aletheia.providers.desired import Desired, DesiredState
from aletheia.providers.kinds.kind import Found, Kind, Problem
from aletheia.providers.kinds.memory import render
from aletheia.providers.kinds.wiring import IGNORED, MARK, NAME
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.document import Document
from aletheia.resources.hook import Handler
from aletheia.resources.resource import Resource
from aletheia.resources.values import lookup

_THEIR_SERVER = r"aletheia[.-](?:bundle|mem|mcp)|\bbun\b"


class MemoryKind(Kind[MemorySetup]):
    """There is at most one entry, and it has no name."""

    name = "memory"
    has_named_entries = False
    is_listed = False

    def entries(self, declaration: Declaration) -> Mapping[str, MemorySetup]:
        return {"": declaration.memory} if declaration.memory else {}

    def check(self, name: str, entry: MemorySetup, workspace: Workspace) -> Iterator[Problem]:
        if entry.override:
            yield ("override",), "does not go with `memory`", "Remove it."
        if entry.team and not workspace.scope.has_root:
            yield ("team",), "is for projects", "Move it to a project's aletheia.toml."

    def render_all(self, desired_state: DesiredState, entries: Mapping[str, MemorySetup]) -> None:
        render.render(desired_state.on_behalf_of((self.name, "")), entries[""])

    def discover(self, workspace: Workspace, provider: Provider) -> Iterator[Found]:
        servers = kinds.named("mcp").discover(workspace, provider)
        return (server for server in servers if server.name == NAME)

    def may_be_in(self, workspace: Workspace, provider: Provider, path: Path) -> bool:
        return path.parent == workspace.project and path.name in IGNORED

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        return resource.syntax == "ignore"

    def leftovers(self, desired: Desired, document: Document) -> Iterator[tuple[Resource, str]]:
        """The wiring of aletheia-mem, or of an install whose state is lost."""
        ours = desired.resource
        if isinstance(ours, Handler):
            for hook in ours.everywhere(document):
                if MARK in str(hook.command(lookup(document.data, hook.find(document) or ()))):
                    yield hook, f"memory.{hook.event}"
        elif desired.kind == "mcp":
            observed = ours.read(document)
            if re.search(_THEIR_SERVER, repr(observed)) and ours.diff(observed, desired.value):
                yield ours, desired.name


KIND = MemoryKind()
