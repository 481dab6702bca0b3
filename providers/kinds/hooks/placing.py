"""A hook's resources for one host: translated, run once, and with what is new since a release."""

import json
import re
from collections.abc import Iterator

from aletheia.providers import command_lines
from aletheia.providers.declarations import Hook
from aletheia.providers.desired import Desired, DesiredState, UnsupportedError
from aletheia.providers.dialects import Hooks
from aletheia.providers.differences import Correction
from aletheia.providers.kinds.hooks import rendering
from aletheia.providers.kinds.hooks.muting import muted
from aletheia.providers.kinds.hooks.translation import Translation
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.hook import Handler
from aletheia.resources.values import digest


def place(desired_state: DesiredState, provider: Provider, name: str, hook: Hook) -> list[Desired]:
    workspace, translation = desired_state.workspace, Translation(desired_state, provider, hook)
    guests: list[tuple[Hooks, Desired]] = []
    for guest, copy in _guests(desired_state, provider, name, hook):
        assert guest.hooks is not None
        # Both came from the hosts' own files, or the command is not a line for a POSIX shell.
        is_fixed = hook.protocol and "command" in hook.override.get(guest.id, {})
        if is_fixed or hook.override.get(provider.id, {}).keys() & {"args", "shell"}:
            files = (
                copy.file,
                provider.file(workspace, rendering.dialect_of(workspace, provider).files),
            )
            where = " and ".join(sorted(workspace.label(file) for file in files if file))
            warning = f"hooks.{name} fires twice in {guest.id}, which runs the hooks in {where}."
            how = f"runs it twice, from {where}"
            desired_state.differs("hooks", name, guest.id, how, warning=warning)
            continue
        guests.append((guest.hooks, copy))
        if not hook.protocol and workspace.holds(copy.file, copy.resource):
            desired_state.corrections.append(
                _ran_twice(workspace, provider, name, guest, translation)
            )
    native = translation.native(*muted(workspace, hook.command, translation.command, guests))
    resources = list(rendering.render(desired_state, provider, name, native))
    for how in translation.differences:
        desired_state.differs("hooks", name, provider.id, how)
    for secret in desired_state.secrets:
        if re.search(rf"\$\{{?{secret}\b", hook.command):
            how = f"takes ${{{secret}}} from its own variables, since only servers get secrets"
            warning = f"hooks.{name} differs in {provider.id}: it {how}."
            desired_state.differs("hooks", name, provider.id, how, warning=warning)
    if not hook.protocol:
        desired_state.corrections += _missed(workspace, provider, hook, translation, resources[0])
    return resources


def _guests(
    desired_state: DesiredState, owner: Provider, name: str, hook: Hook
) -> Iterator[tuple[Provider, Desired]]:
    """The hosts that run this one's hooks too, each with its own copy of the hook.

    They need that copy, since they read matchers and replies in their own way.
    """
    workspace = desired_state.workspace
    file = owner.file(workspace, rendering.dialect_of(workspace, owner).files)
    for guest in desired_state.providers.values():
        if (
            guest.hooks
            and hook.is_for(guest.id)
            and file in guest.paths(workspace, guest.hooks.files.also)
        ):
            try:
                translation = Translation(desired_state, guest, hook)
                native = translation.native(translation.command, {})
                yield guest, next(rendering.render(desired_state, guest, name, native))
            except UnsupportedError:
                continue


def _ran_twice(
    workspace: Workspace, owner: Provider, name: str, guest: Provider, translation: Translation
) -> Correction:
    assert guest.hooks is not None
    file = owner.file(workspace, rendering.dialect_of(workspace, owner).files)
    label, keys = workspace.label(file) if file else "", {f"/{key}" for key in guest.hooks.mute}
    bare = digest(translation.command), digest(translation.hook.command)
    return Correction(
        "hooks",
        name,
        f"{guest.id} also ran the copy in {label}",
        lambda record: (
            record.file == label
            and (not keys <= record.fields.keys() if keys else record.address[-1] in bare)
        ),
    )


def _missed(
    workspace: Workspace, provider: Provider, hook: Hook, translation: Translation, desired: Desired
) -> Iterator[Correction]:
    """The first release wrote the command as it was declared, and each matcher for one host."""
    dialect, label = rendering.dialect_of(workspace, provider), workspace.label(desired.file)
    old = command_lines.shell_line(workspace, hook.command, dialect.windows_shell)
    own = hook.override.get(provider.id, {})
    if (spelled := command_lines.shell_line(workspace, hook.command, "powershell")) != hook.command:
        yield from rendering.wrong_shell(workspace, dialect, desired, spelled)
    if translation.command != old and "command" not in own:
        is_in_plugin = bool(dialect.plugin) and f": {json.dumps(old)}" in workspace.peek(
            desired.file
        )
        yield Correction(
            "hooks",
            desired.name,
            "a host that was working in another folder did not find the script",
            lambda r: r.file == label and (is_in_plugin or r.address[-1:] == (digest(old),)),
        )
    assert isinstance(desired.resource, Handler)
    if desired.resource.matcher and not hook.tools and "matcher" not in own:
        yield Correction(
            "hooks",
            desired.name,
            "it ran for every tool in the hosts that its matcher was not written for",
            lambda r: r.file == label and r.address[-2:] == ("", digest(old)),
        )
