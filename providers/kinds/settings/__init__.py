"""`[settings.*]`: a host's own settings. Each key is a resource, and so is each item of a list."""

from collections.abc import Iterator, Mapping

from attrs import astuple

from aletheia.providers.desired import Desired, DesiredState
from aletheia.providers.kinds import checks
from aletheia.providers.kinds.kind import Found, Kind, Problem
from aletheia.providers.kinds.settings import render
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.entry import KeyedValue
from aletheia.resources.member import Member
from aletheia.resources.resource import Resource
from aletheia.resources.values import (
    Table,
    dotted,
    flatten,
    lookup,
)


class SettingKind(Kind[Table]):
    """An entry is all the settings of one host, and has that host's id for its name."""

    name = "settings"
    shape = "native"

    def check(self, name: str, entry: Table, workspace: Workspace) -> Iterator[Problem]:
        return checks.native((), entry)

    def render_all(self, desired_state: DesiredState, entries: Mapping[str, Table]) -> None:
        for host, table in entries.items():
            if provider := desired_state.providers.get(host):
                for desired in render.resources(desired_state, provider, host, table):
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

    def list_items(
        self, workspace: Workspace, provider: Provider, ours: Desired
    ) -> list[Resource] | None:
        member = ours.resource
        if not isinstance(member, Member):
            return None
        items = lookup(workspace.data(ours.file, member.syntax), member.holder)
        return [member.of(member.holder, item) for item in items] if type(items) is list else []

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        return isinstance(resource, KeyedValue | Member)


KIND = SettingKind()
