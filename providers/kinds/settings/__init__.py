"""`[settings.*]`: a host's own settings. Each key is a resource, and so is each item of a list."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from attrs import astuple, evolve

from aletheia.providers.desired import Desired, DesiredState, EntryError
from aletheia.providers.dialects import Settings
from aletheia.providers.kinds import checks
from aletheia.providers.kinds.kind import Found, Kind, Problem
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.entry import KeyedValue
from aletheia.resources.hook import Handler
from aletheia.resources.member import Member
from aletheia.resources.resource import Resource
from aletheia.resources.values import (
    Field,
    KeyPath,
    Table,
    Value,
    digest,
    dotted,
    flatten,
    lookup,
    nested,
)

if TYPE_CHECKING:
    from aletheia.providers.kinds.pull_draft import Copy, PullDraft

#: Lists that are command lines, where order and repetition mean something.
_COMMAND_LINES = ("args", "command", "notify")


class SettingKind(Kind[Table]):
    """An entry is all the settings of one host, and has that host's id for its name."""

    name = "settings"
    has_named_entries = False
    is_listed = False
    is_native = True

    def check(self, name: str, entry: Table, workspace: Workspace) -> Iterator[Problem]:
        return checks.native((), entry)

    def render(
        self, desired_state: DesiredState, provider: Provider, name: str, entry: Table
    ) -> Iterator[Desired]:
        workspace, dialect = desired_state.workspace, provider.settings
        file = provider.file(workspace, dialect.files) if dialect else None
        if dialect is None or file is None:
            cause = f"{name} has no settings file in {workspace.scope} scope"
            raise EntryError((self.name, name), "unsupported", cause, "Remove this table.")
        others = [desired for desired in desired_state if desired.file == file]
        for path, value in flatten(entry).items() if entry else ():
            for resource, item in _resources(dialect, path, value):
                setting = Desired(self.name, dotted(path), (name,), file, resource, item)
                for other in others:
                    _refuse_clash(name, path, setting, other)
                yield evolve(setting, entries=((self.name, name),))

    def render_all(self, desired_state: DesiredState, entries: Mapping[str, Table]) -> None:
        for host, table in entries.items():
            if provider := desired_state.providers.get(host):
                for desired in self.render(desired_state, provider, host, table):
                    desired_state.add(desired)
            else:
                note = f"settings.{host} is for a host that is not in the top-level `hosts`."
                desired_state.warn(host, note)

    def discover(self, workspace: Workspace, provider: Provider) -> Iterator[Found]:
        """Every key of the settings file that is not another kind's."""
        dialect = provider.settings
        if not (dialect and (file := provider.file(workspace, dialect.files))):
            return
        others = {getattr(part, "key", ())[:1] for part in astuple(provider, recurse=False)}
        with workspace.reading(file, dialect.entry.syntax) as document:
            for path, value in flatten(document.data).items():
                if path[:1] not in others:
                    yield Found(
                        self.name, dotted(path), provider.id, file, dialect.entry(path), value
                    )

    def parse(self, workspace: Workspace, provider: Provider, found: Sequence[Found]) -> Table:
        return dict(nested({item.resource.address: item.value for item in found}))

    def pull(self, draft: "PullDraft", provider: Provider, copies: Sequence["Copy"]) -> None:
        from aletheia.providers.kinds.settings import pulling

        pulling.pull(draft, copies)

    def beside(
        self, workspace: Workspace, provider: Provider, ours: Desired
    ) -> list[Resource] | None:
        member = ours.resource
        if not isinstance(member, Member):
            return None
        items = lookup(workspace.data(ours.file, member.syntax), member.holder)
        return [member.of(member.holder, item) for item in items] if type(items) is list else []

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        return isinstance(resource, KeyedValue | Member)


def _refuse_clash(host: str, path: Field, setting: Desired, other: Desired) -> None:
    """Refuse a setting that would stand inside another entry, or in the place that holds one."""
    title, holder = f"{other.kind}.{other.name}", other.resource.holder
    is_list = isinstance(other.resource, Member | Handler)
    if isinstance(other.resource, KeyedValue) and path[: len(holder) + 1] == other.resource.address:
        cause = f"`{dotted(path)}` is part of {title}"
        remedy = f"Put it under {title}.override.{host}."
    elif _displaces(path, setting, holder, is_list=is_list):
        cause = f"`{dotted(path)}` would take the place of {title}"
        remedy = "Remove one of the two."
    else:
        return
    raise EntryError(("settings", host, *path), "clash", cause, remedy)


def _displaces(path: Field, setting: Desired, holder: KeyPath, *, is_list: bool) -> bool:
    if is_list and path[: len(holder)] == holder:
        return path != holder or not isinstance(setting.resource, Member)
    return holder[: len(path)] == path and not (
        setting.value == {} and setting.resource.address == path
    )


def _resources(dialect: Settings, path: Field, value: Value) -> Iterator[tuple[Resource, Value]]:
    is_list = isinstance(value, list) and path[-1] not in _COMMAND_LINES
    if is_list and len(set(map(digest, value))) == len(value):
        yield from ((dialect.member.of(path, item), item) for item in value)
    else:
        yield dialect.entry(path), value


KIND = SettingKind()
