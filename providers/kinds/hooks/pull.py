"""An edited handler, as a change of its hook. Its matcher counts as one of its fields."""

import contextlib
import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from aletheia.providers.declarations import Hook
from aletheia.providers.desired import Desired, DesiredState, UnsupportedError
from aletheia.providers.kinds import puller
from aletheia.providers.kinds.hooks import KIND, render
from aletheia.providers.kinds.hooks.import_ import IMPORTER
from aletheia.providers.kinds.pull_draft import Copy, PullDraft, as_text
from aletheia.providers.kinds.puller import Puller
from aletheia.providers.provider import Provider
from aletheia.resources import carried_edits
from aletheia.resources.document import Blob
from aletheia.resources.hook import Handler, NestedHook
from aletheia.resources.resource import Resource
from aletheia.resources.values import (
    ABSENT,
    Fields,
    Table,
    Value,
    digest,
    flatten,
    lookup,
    nested,
    pick,
    same,
)
from aletheia.resources.whole_file import WholeFile

_COMMANDS = ("command", "bash", "powershell", "commandWindows")


class HookPuller(Puller):
    def pull(self, draft: PullDraft, provider: Provider, copies: Sequence[Copy]) -> None:
        handlers = [copy for copy in copies if not isinstance(copy.resource, WholeFile)]
        for plugin in (c for c in copies if isinstance(c.resource, WholeFile) and c.is_edited):
            with draft.attempt(plugin, plugin.entry):
                handlers += list(_in_plugin(draft, provider, plugin))
        for copy in puller.edited(draft, handlers):
            with draft.attempt(copy, copy.entry):
                _pull_handler(draft, provider, copy)


def _pull_handler(draft: PullDraft, provider: Provider, copy: Copy) -> None:
    declared = draft.declared(copy.entry)
    old, new = _flat(copy.desired.resource, copy.desired.value), _flat(copy.resource, copy.value)
    lines = [field for field in flatten(old) if field[-1] in _COMMANDS]
    edits = {field: lookup(new, field) for field in lines if field in copy.changed}
    if not all(isinstance(line, str) and line.strip() for line in edits.values()):
        raise UnsupportedError("it has lost its command")
    own = declared.override.get(provider.id, {})
    if not any(field[0] in own for field in edits):
        if edits:
            command = _command(draft, provider, copy, edits)
            if copy.is_contested and _was_declared(copy, edits, command, declared.command):
                copy = evolve(copy, is_contested=False)
            draft.put(copy, copy.entry, ("command",), command)
        # The other fields are read beside a command that needs no wrapping.
        old, new = (nested(flatten(side) | dict.fromkeys(lines, "true")) for side in (old, new))

    def parse(flat: Value) -> Hook:
        hook = _read(draft, provider, copy, flat)
        fields = {k: v for k, v in hook.override.get(provider.id, {}).items() if k not in _COMMANDS}
        # A matcher that only this host knows must not take the filter from the others.
        tools = hook.tools or (declared.tools if "matcher" in fields else None)
        return evolve(hook, protocol=None, tools=tools, override={provider.id: fields})

    flat = evolve(copy, desired=evolve(copy.desired, value=old), value=new)
    puller.by_fields(draft, provider, flat, parse, respelled=("matcher",))


def _flat(resource: Resource, handler: Table) -> Table:
    is_grouped = isinstance(resource, NestedHook) and resource.matcher
    return handler | {"matcher": resource.address[-2]} if is_grouped else handler


def _read(draft: PullDraft, provider: Provider, copy: Copy, flat: Table) -> Hook:
    form = copy.resource
    assert isinstance(form, Handler)
    handler = {k: v for k, v in flat.items() if k != "matcher" or not isinstance(form, NestedHook)}
    resource = form.of(form.address[:-2], str(flat.get("matcher") or ""), handler)
    found = evolve(copy, resource=resource).found(provider.id, handler)
    return IMPORTER.parse(draft.workspace, provider, [found])


def _command(draft: PullDraft, provider: Provider, copy: Copy, edits: Fields) -> str:
    declared = draft.declared(copy.entry).command
    command = _with_same_edit(draft, provider, copy, edits)
    if command is None:
        # A host may have a line for each shell, and the one that was edited counts.
        fields, line = flatten(copy.value), next(iter(edits.values()))
        value = nested(fields | {field: line for field in fields if field[-1] in _COMMANDS})
        command = _read(draft, provider, copy, _flat(copy.resource, value)).command
    if command == declared or ("aletheia run" in command and "aletheia run" not in declared):
        raise UnsupportedError("the edit is in the part of the command that Aletheia adds")
    if reason := puller.objection(("command",), declared, command):
        raise UnsupportedError(reason)
    return command


def _was_declared(copy: Copy, edits: Fields, command: str, declared: str) -> bool:
    """An adopted hook has the user's spelling. That it is now desired in ours is no change."""
    with contextlib.suppress(carried_edits.OverlapError):
        lines = (carried_edits.carried_words(command, declared, line) for line in edits.values())
        return all(digest(line) in copy.applied for line in lines)
    return False


def _with_same_edit(draft: PullDraft, provider: Provider, copy: Copy, edits: Fields) -> str | None:
    """The declared command, if with that edit it comes to these lines, however it is wrapped."""
    hook, (field, line) = draft.declared(copy.entry), next(iter(edits.items()))
    state, old = DesiredState(draft.workspace, [provider]), lookup(copy.desired.value, field)
    with contextlib.suppress(carried_edits.OverlapError, UnsupportedError):
        command = carried_edits.carried_words(old, line, hook.command)
        for desired in KIND.render(state, provider, copy.entry[1], evolve(hook, command=command)):
            if pick(desired.value, edits) == edits:
                return command
    return None


def _in_plugin(draft: PullDraft, provider: Provider, plugin: Copy) -> Iterator[Copy]:
    """A copy for each handler in the plugin's table. Each stands for the whole file."""
    state, hooks = DesiredState(draft.workspace, [provider]), draft.loaded("hooks")
    ours: dict[str, list[Desired]] = {}
    for entry in (entry for entry in plugin.desired.entries if entry[0] == "hooks"):
        for desired in KIND.render(state, provider, entry[1], hooks[entry[1]]):
            event = str(desired.resource.holder[-1])
            ours.setdefault(event, []).append(evolve(desired, entries=(entry,)))
    if plugin.value is not ABSENT and _code(plugin.value) != _code(plugin.desired.value):
        raise UnsupportedError("the edit is in the plugin's code, which Aletheia writes")
    table = {} if plugin.value is ABSENT else _table(plugin.value)
    for event, rendered in _table(plugin.desired.value).items():
        now = table.pop(event, [])
        gone = [handler for handler in rendered if handler not in now]
        come = [handler for handler in now if handler not in rendered]
        if come and len(come) != len(gone):
            raise UnsupportedError("hooks were added to the plugin or taken out, and edited")
        for old, new in zip(gone, come or [ABSENT] * len(gone), strict=True):
            own = next((d for d in ours.get(event, ()) if same(d.value, old)), None)
            if own is None or not (new is ABSENT or isinstance(new, dict)):
                raise UnsupportedError("the edit is not that of a declared hook")
            yield evolve(
                plugin, desired=own, resource=own.resource, value=new, within=plugin.resource
            )
    if table:
        raise UnsupportedError("a hook was added to the plugin")


def _table(plugin: Table) -> Table:
    table: Table = render.unfolded(Blob(plugin["content"])).data.get("hooks", {})
    return table


def _code(plugin: Table) -> str:
    return re.sub(r"(?ms)HOOKS = \{$.*?^\}", "", as_text(plugin["content"]).replace("\r", ""))


PULLER = HookPuller()
