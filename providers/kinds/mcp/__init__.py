"""`[mcp.*]`: MCP servers."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from aletheia.providers import references
from aletheia.providers.declarations import EXCLUDES, Server
from aletheia.providers.desired import Desired, DesiredState
from aletheia.providers.kinds.kind import Approval, Found, Kind, Problem
from aletheia.providers.kinds.mcp import render, shared_files, shell
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.resource import Resource
from aletheia.resources.values import digest


class Servers(Kind[Server]):
    name = "mcp"

    def check(self, name: str, entry: Server, workspace: Workspace) -> Iterator[Problem]:
        if bool(entry.command.strip()) == bool(entry.url):
            yield (
                (),
                "needs exactly one of `command` and `url`",
                "Give the program to start, or its address.",
            )
        for key in EXCLUDES["url" if entry.url else "command"]:
            if getattr(entry, key) != getattr(Server(), key):
                yield (
                    (key,),
                    f"does not go with `{'url' if entry.url else 'command'}`",
                    "Remove it.",
                )
        if entry.url and not entry.url.lower().startswith(("http://", "https://", "${")):
            yield ("url",), "is not an HTTP address", "Start it with https:// or http://."
        for path, text in entry.texts().items():
            if "${" in references.replace(text, lambda _: ""):
                remedy = (
                    "Write ${NAME}. For a folder, write ${dir:project}, ${dir:home} or "
                    "${dir:source}. A host's own syntax goes under `override.<host>`."
                )
                yield path, "has a `${` that is not a reference to a variable", remedy
            if entry.url and shell.has_folder(text):
                yield path, "names a folder, which a remote server cannot reach", "Remove it."
            if path[0] == "headers" and not text.isprintable():
                yield path, "has a line break or a control character", "Put the value on one line."

    def render(
        self, desired_state: DesiredState, provider: Provider, name: str, entry: Server
    ) -> Iterable[Desired]:
        if entry.included and entry.override:
            from aletheia.providers.kinds.mcp import native_fields

            native_fields.hold_to_source(entry, provider.id)
        return render.render(desired_state, provider, name, entry)

    def render_all(self, desired_state: DesiredState, entries: Mapping[str, Server]) -> None:
        shared = {name: shared_files.pooled(desired_state, name, e) for name, e in entries.items()}
        super().render_all(desired_state, shared)
        for name, entry in entries.items():
            shared_files.name_limits(desired_state, name, entry)

    def discover(self, workspace: Workspace, provider: Provider) -> Iterator[Found]:
        if mcp := provider.mcp:
            for file in provider.loaded(workspace, mcp.files):
                with workspace.reading(file, mcp.resource.syntax) as document:
                    table = mcp.resource.all_in(document, mcp.key)
                for name, value in table.items():
                    resource = mcp.resource((*mcp.key, name))
                    yield Found(self.name, name, provider.id, file, resource, value)

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        return bool(provider.mcp and resource.holder == provider.mcp.key)

    def identity(self, name: str, resource: Resource, fields: Mapping[str, str]) -> object:
        """A renamed server still starts or calls the same thing."""
        top = {key: known for key, known in fields.items() if key.count("/") == 1}
        return frozenset(top.items() - {("/name", digest(name))})

    def approval(self, workspace: Workspace, provider: Provider) -> Approval | None:
        if provider.mcp and provider.mcp.approval and workspace.scope.has_root:
            return Approval("server", provider.mcp.approval)
        return None

    def resembles(self, entry: Server, digests: Collection[str]) -> bool:
        spellings = entry.command or entry.url, [entry.command, *entry.args]
        return any(digest(spelling) in digests for spelling in spellings)


KIND = Servers()
