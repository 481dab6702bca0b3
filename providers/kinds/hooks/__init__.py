"""`[hooks.*]`: shell commands that hosts run on an event."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial

from aletheia.providers.declarations import Hook
from aletheia.providers.desired import Desired, DesiredState
from aletheia.providers.kinds.hooks import host_copies, render
from aletheia.providers.kinds.kind import Approval, Found, Kind, Problem
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.resource import Resource
from aletheia.resources.values import digest
from aletheia.resources.whole_file import WholeFile


class HookKind(Kind[Hook]):
    name = "hooks"

    def check(self, name: str, entry: Hook, workspace: Workspace) -> Iterator[Problem]:
        if entry.event is None and not any("event" in native for native in entry.override.values()):
            yield ("event",), "is missing", "Add that key."
        if not entry.command.strip():
            yield ("command",), "is empty", "Give the command to run."
        if entry.tools is not None and entry.event not in ("before_tool", "after_tool"):
            yield ("tools",), "goes only with the events before_tool and after_tool", "Remove it."
        if entry.tools == ():
            yield (
                ("tools",),
                "is empty",
                "Name at least one tool, or leave the key out to mean all.",
            )
        if entry.timeout is not None and not 0 < entry.timeout < math.inf:
            yield ("timeout",), "is not a positive number", "Give it in seconds."
        for host, override in entry.override.items():
            for key in ("event", "matcher", "command"):
                if not isinstance(override.get(key, ""), str):
                    yield (
                        ("override", host, key),
                        "has the wrong type",
                        "Make it a string, in quotes.",
                    )

    def render(
        self, desired_state: DesiredState, provider: Provider, name: str, entry: Hook
    ) -> Iterable[Desired]:
        return host_copies.place(desired_state, provider, name, entry)

    def finish(self, desired_state: DesiredState) -> None:
        render.fold_plugins(desired_state)

    def discover(self, workspace: Workspace, provider: Provider) -> Iterator[Found]:
        hooks, numbers = provider.hooks, Counter[str]()
        if not hooks:
            return
        for file in provider.loaded(workspace, hooks.files):
            syntax = "bytes" if hooks.plugin else hooks.resource.syntax
            with workspace.reading(file, syntax) as document:
                table = render.unfolded(document) if hooks.plugin else document
                for hook in hooks.resource((*hooks.key_in(file), "", "", "")).everywhere(table):
                    for copy in range(hook.count(table)):
                        numbers[hook.event] += 1
                        name, value = f"{hook.event}#{numbers[hook.event]}", hook.read(table)
                        yield Found(self.name, name, provider.id, file, hook, value, copy > 0)

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        hooks = provider.hooks
        return bool(hooks and isinstance(resource, WholeFile if hooks.plugin else hooks.resource))

    def identity(self, name: str, resource: Resource, fields: Mapping[str, str]) -> object:
        """A hook whose command or matcher has changed still has its name."""
        return name

    def resembles(self, entry: Hook, digests: Collection[str]) -> bool:
        return digest(entry.command) in digests

    def approval(self, workspace: Workspace, provider: Provider) -> Approval | None:
        action = provider.hooks and provider.hooks.approval
        if not action:
            return None
        return Approval("hook", action, partial(_is_approved, workspace, provider))


def _is_approved(workspace: Workspace, provider: Provider, found: Found) -> bool:
    if not (provider.hooks and provider.hooks.trusted):
        return True
    document = workspace.disk.document(found.file, found.resource.syntax)
    path = found.resource.find(document)
    return not path or provider.hooks.trusted(workspace, found.file, path, document.data)


KIND = HookKind()
