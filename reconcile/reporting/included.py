"""What a plan says about sources: the commands that a host would run, and what is left out."""

import re
import shlex
from collections.abc import Collection, Iterator
from typing import Any

from attrs import frozen

from aletheia.providers import kinds
from aletheia.providers.declarations import EntryKey, Hook, Permission, Server
from aletheia.providers.desired import Desired
from aletheia.providers.included import files
from aletheia.providers.kinds.prompts.loading import LoadedPrompt
from aletheia.providers.origins import Included, Origin
from aletheia.reconcile.declaration.loading import LoadedDeclaration
from aletheia.resources import masking
from aletheia.resources.errors import AletheiaError
from aletheia.resources.formats import prompt_file
from aletheia.resources.values import ABSENT, Field, Value, dotted, flatten, lookup

#: Each host's way to put a command's output into a prompt.
_IN_PROMPT = (
    r"(?<![\w`])!`([^`]+)`|```!\s*\n(.*?)\n\s*```|!\{((?:[^{}]|\{[^{}]*+\}|\{\{\w+\}\})*+)\}"
)
#: Hosts' own keys that hold a command.
_RUNS = r"(?i)command|cmd|^args$|^bash$|^powershell$|helper|notify|^plugins?$|refresh|export"
_SHELL = r"[$`;|&<>(\s]"
_TEXT_FILES = ("agents", "commands", "skills")


@frozen(order=True)
class SourceCommand:
    include: str
    #: The entry, as `kind.name`.
    entry: str
    command: str


def commands(loaded: LoadedDeclaration, changing: Collection[Desired]) -> Iterator[SourceCommand]:
    """Those of the entries that change, and of those whose scripts do."""
    changed = {entry for desired in changing for entry in desired.entries}
    for key, source, entry in _included(loaded):
        for command in dict.fromkeys(_commands(key[0], entry)):
            runs_copy = ("include", source.name) in changed and files.copy_name(source) in command
            if key in changed or runs_copy:
                yield SourceCommand(source.name, dotted(key), _shown(command))


def _shown(command: str) -> str:
    """A secret is masked, but code that is dressed up as one must stay in sight."""
    masked = masking.scrub(command)
    if re.findall(_SHELL, masked) == re.findall(_SHELL, command):
        return masked
    return re.sub(r"[\w./+=:@-]+", lambda word: masking.scrub(word[0]), command)


def left_out(loaded: LoadedDeclaration, changing: Collection[Desired]) -> Iterator[str]:
    """It is news when the source's entries change, or when it gives none."""
    changed = {entry for desired in changing for entry in desired.entries}
    givers = [(key, source.name) for key, source, _ in _included(loaded)]
    for source in loaded.included:
        keys = {key for key, name in givers if name == source.name}
        if keys & changed or not keys:
            yield from (f"include.{source.name} leaves out {what}." for what in source.left_out)


def _included(loaded: LoadedDeclaration) -> Iterator[tuple[EntryKey, Included, Any]]:
    for kind in kinds.declared(loaded.declaration):
        named = loaded.entries(kind.name) if kind.has_named_entries else {}
        for name, entry in (named or kind.entries(loaded.declaration)).items():
            origin: Origin | None = loaded.origins.get(tuple(filter(None, (kind.name, name))))
            if origin and origin.source and getattr(entry, "enabled", True):
                yield (kind.name, name), origin.source, entry


def _commands(kind: str, entry: Any) -> Iterator[str]:
    yield from _in_keys((), getattr(entry, "override", entry))
    if isinstance(entry, Hook):
        yield entry.command
    elif isinstance(entry, Server) and entry.command:
        env = (f"{key}={_variable(entry, key)}" for key in entry.env)
        yield " ".join([*env, shlex.join([entry.command, *entry.args])])
    elif isinstance(entry, Permission) and entry.effect == "allow":
        yield from (f"{prefix} ... (allowed without asking)" for prefix in entry.shell)
    elif kind in _TEXT_FILES:
        for content in _contents(entry):
            yield from _in_keys((), content.keys)
            found = re.findall(_IN_PROMPT, content.text, re.DOTALL) if kind != "agents" else []
            yield from ("".join(groups).strip() for groups in found)


def _variable(server: Server, name: str) -> str:
    """A source's value may run code, as `NODE_OPTIONS` does. The user's own may be private."""
    value, origin = server.env[name], server.origin
    own = [layer.data for layer in origin.layers if not layer.source] if origin else []
    if origin and any(lookup(data, (*origin.key, "env", name)) is not ABSENT for data in own):
        return str(masking.declared(("env", name), value))
    return shlex.quote(value)


def _contents(entry: Any) -> list[prompt_file.PromptFile]:
    if isinstance(entry, LoadedPrompt):
        return [version.content for version in entry.versions.values()]
    try:
        text = entry.files["SKILL.md"]["content"].decode(errors="replace")
        return [prompt_file.parse(text, is_toml=False)]
    except AletheiaError:
        return []


def _in_keys(path: Field, value: Value) -> Iterator[str]:
    for field, item in flatten(value, path).items():
        if isinstance(item, list) and any(isinstance(inner, dict) for inner in item):
            yield from (command for inner in item for command in _in_keys(field, inner))
        elif field and isinstance(item, str | list) and re.search(_RUNS, str(field[-1])):
            yield item if isinstance(item, str) else shlex.join(map(str, item))
