"""`[permissions.*]`: what the model may do, must ask about, or may not do."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from attrs import evolve

from aletheia.providers import kinds
from aletheia.providers.declarations import Permission
from aletheia.providers.desired import Desired, DesiredState
from aletheia.providers.kinds.kind import Found, Kind, Problem
from aletheia.providers.kinds.permissions import meaning
from aletheia.providers.kinds.permissions.form import Form
from aletheia.providers.kinds.permissions.secrets import has_secret
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.entry import KeyedValue
from aletheia.resources.hook import Handler
from aletheia.resources.member import Member
from aletheia.resources.resource import Resource


class PermissionKind(Kind[Permission]):
    name = "permissions"
    shape = "set"

    def check(self, name: str, entry: Permission, workspace: Workspace) -> Iterator[Problem]:
        for subject in meaning.SUBJECTS:
            for position, text in enumerate(getattr(entry, subject)):
                if flaw := meaning.flaw(meaning.Clause(entry.effect, subject, text)):
                    yield (subject, position), *flaw
        for host, override in entry.override.items():
            for key, value in override.items():
                if not isinstance(value, list if key == "rules" else bool):
                    remedy = "An override has `rules`, which is a list of the host's own rules."
                    yield ("override", host, key), "has the wrong type", remedy
        if not (any(meaning.clauses(entry)) or any(entry.override.values())):
            yield (), "names nothing", f"Give it one of {', '.join(meaning.SUBJECTS)}."

    def render_all(self, desired_state: DesiredState, entries: Mapping[str, Permission]) -> None:
        from aletheia.providers.kinds.permissions.render import HostPermissions

        for provider in desired_state.providers.values():
            HostPermissions(desired_state, provider, entries).add()
            for name, entry in entries.items():
                if entry.is_for(provider.id) and any(text.endswith("*") for text in entry.shell):
                    note = "has a command that ends in `*`, which is plain text there"
                    remedy = "The first words are enough."
                    desired_state.warn(provider.id, f"permissions.{name} {note}. {remedy}")

    def finish(self, desired_state: DesiredState) -> None:
        """A guard may have to go into a plugin, even if no hook is declared."""
        if any(isinstance(desired.resource, Handler) for desired in desired_state):
            kinds.named("hooks").finish(desired_state)

    def discover(self, workspace: Workspace, provider: Provider) -> Iterator[Found]:
        form, numbers = Form.of(workspace, provider), Counter[str]()
        for file in form.sources():
            with workspace.reading(file, form.syntax) as document:
                for rule in form.read(file, document.data):
                    numbers[rule.effect] += 1
                    name = f"{rule.effect}#{numbers[rule.effect]}"
                    found = Found(self.name, name, provider.id, file, rule.resource, rule.value)
                    said = rule.own if isinstance(rule.own, str) else rule.reach.stem.strip()
                    if said and not has_secret(found):
                        found = evolve(found, name=f"{rule.effect} {said}")
                    yield found

    def list_items(self, workspace: Workspace, provider: Provider, ours: Desired) -> list[Resource]:
        return [r.resource for r in Form.of(workspace, provider).present if r.file == ours.file]

    def may_be_in(self, workspace: Workspace, provider: Provider, path: Path) -> bool:
        form = Form.of(workspace, provider)
        if form.reads_folder and (path.parent, path.suffix) == (form.file.parent, form.file.suffix):
            return True
        others = (kinds.named(kind) for kind in ("hooks", "settings"))
        return super().may_be_in(workspace, provider, path) or any(
            kind.may_be_in(workspace, provider, path) for kind in others
        )

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        is_guard = kinds.named("hooks").may_be(provider, resource)
        return is_guard or isinstance(resource, Member | KeyedValue | Handler)

    def identity(self, name: str, resource: Resource, fields: Mapping[str, str]) -> object:
        """An entry's hook is still its hook when its lists change."""
        return name if isinstance(resource, Handler) else None


KIND = PermissionKind()
