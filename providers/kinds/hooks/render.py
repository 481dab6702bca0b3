"""A declared hook, in one host's dialect."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from aletheia.providers.declarations import Hook, Tool
from aletheia.providers.desired import Desired, DesiredState, UnsupportedError
from aletheia.providers.dialects import Hooks
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources import hook as resources
from aletheia.resources.document import Document
from aletheia.resources.titles import joined_name
from aletheia.resources.values import Table, merged
from aletheia.resources.whole_file import WholeFile


def dialect_of(workspace: Workspace, provider: Provider) -> Hooks:
    if provider.hooks is None or not provider.hooks.files.of(workspace):
        raise UnsupportedError(
            f"has no hooks that Aletheia can write in {workspace.scope.level} scope"
        )
    return provider.hooks


def render(
    desired_state: DesiredState, provider: Provider, name: str, hook: Hook
) -> Iterator[Desired]:
    """The command is written as it is. `translation` has made it right for the host."""
    dialect = dialect_of(desired_state.workspace, provider)
    override = dict(hook.override.get(provider.id, {}))
    native, pattern = override.pop("event", None), override.pop("matcher", None)
    if pattern is None:
        pattern = "" if hook.event in dialect.tool_events else matcher(dialect, hook.tools or ())
    for event in [native] if native else events(dialect, hook):
        fields = dialect.resource.handler(name, event, pattern, hook.command)
        handler = merged({**dialect.handler, **fields, **_timeout(dialect, hook)}, override)
        yield _placed(desired_state, provider, dialect, name, (event, pattern, handler))


def _placed(
    desired_state: DesiredState,
    provider: Provider,
    dialect: Hooks,
    name: str,
    hook: tuple[str, str, Table],
) -> Desired:
    event, pattern, handler = hook

    def resource(file: Path) -> resources.Handler:
        return dialect.resource.of((*dialect.key_in(file), event), pattern, handler)

    file = provider.home_of(desired_state.workspace, dialect.files, resource, ("hooks", name))
    if file is None:
        raise UnsupportedError(f"has no hooks on {desired_state.workspace.machine.platform}")
    if dialect.hides_by_event:
        from aletheia.providers.kinds.hooks import event_files

        file = event_files.file_for(desired_state, provider, file, resource(file))
    there = desired_state.workspace.read(file, resource(file))
    if isinstance(there, dict) and "bash" in there and "command" not in there:
        # Copilot takes the line under either name, and people mostly write this one.
        handler = {"bash" if key == "command" else key: value for key, value in handler.items()}
    for key in dialect.clashes:
        if key in desired_state.workspace.data(file, "json"):
            label = desired_state.workspace.label(file)
            raise UnsupportedError(f"takes no hook of ours beside the key `{key}` in {label}")
    return Desired(
        "hooks",
        name,
        (provider.id,),
        file,
        resource(file),
        handler,
        dialect.initial,
        dialect.header,
    )


def shell_fields(workspace: Workspace, dialect: Hooks) -> Table:
    """What a handler needs beside a command line that Aletheia has spelled for this machine."""
    is_needed = workspace.machine.platform == "windows" and not workspace.scope.is_portable
    return dialect.powershell if is_needed else {}


def events(dialect: Hooks, hook: Hook) -> list[str]:
    if hook.event is None:
        raise UnsupportedError("is given no event, since the hook has only another host's own")
    if by_tool := dialect.tool_events.get(hook.event):
        _require(hook.tools or (), list(by_tool))
        return list(dict.fromkeys(by_tool[tool] for tool in hook.tools or by_tool))
    if hook.event not in dialect.events:
        raise UnsupportedError(f"has no {hook.event} event")
    return [dialect.events[hook.event]]


def _require(tools: Sequence[Tool], known: Sequence[Tool]) -> None:
    if missing := [tool for tool in tools if tool not in known]:
        raise UnsupportedError(f"cannot limit a hook to the {missing[0]} tool")


def _timeout(dialect: Hooks, hook: Hook) -> Table:
    if hook.timeout is None:
        return {}
    if dialect.timeout is None:
        raise UnsupportedError("has no timeout for hooks")
    units = math.ceil(round(hook.timeout * dialect.units_per_second, 6))
    return {dialect.timeout: units * 1000 if units >= dialect.milliseconds_from else units}


def matcher(dialect: Hooks, tools: Sequence[Tool], more: Sequence[str] = ()) -> str:
    _require(tools, list(dialect.tools))
    parts = [*(dialect.tools[tool] for tool in tools), *more]
    pattern = "|".join(dict.fromkeys(parts))
    # Beside a pattern, plain names would be searched for too, and Write would match TodoWrite.
    mixed = dialect.exact_names and len(parts) > 1 and re.search(r"[^\w|]", pattern)
    return f"^({pattern})$" if mixed else pattern


def fold_plugins(desired_state: DesiredState) -> None:
    """For a host that runs only plugins, turn all its hooks into the data of one."""
    for provider in desired_state.providers.values():
        plugin = provider.hooks and provider.hooks.plugin
        hooks = desired_state.take(resources.Handler, provider.id) if plugin else []
        if not (plugin and hooks):
            continue
        table: Table = {}
        for desired in hooks:
            table.setdefault(str(desired.resource.holder[-1]), []).append(desired.value)
        template = desired_state.workspace.disk.package_data(f"providers/hosts/{plugin}").decode()
        # ASCII JSON is a JavaScript literal, whatever the commands hold.
        code = template.replace("HOOKS = {}", f"HOOKS = {json.dumps(table, indent=2)}", 1)
        kind = hooks[0].kind  # a permission's guard may be in it too, or alone
        name = joined_name(desired.name for desired in hooks if desired.kind == kind)
        value = WholeFile.value(code.encode())
        whole = Desired(kind, name, (provider.id,), hooks[0].file, WholeFile(()), value)
        entries = tuple(dict.fromkeys(entry for hook in hooks for entry in hook.entries))
        desired_state.add(evolve(whole, display_value=table, entries=entries))


def unfolded(plugin: Document) -> Document:
    """The hooks in a plugin's code, as the file that another host would have."""
    table = re.search(
        r"(?ms)HOOKS = (\{$.*?^\})", plugin.raw.decode(errors="replace").replace("\r", "")
    )
    return Document("json", f'{{"hooks": {table[1]}}}' if table else "")
