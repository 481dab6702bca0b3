"""What a plan says about sources: the commands that a host would run, and what is left out."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from attrs import frozen

from aletheia.providers import kinds
from aletheia.providers.declarations import EntryKey
from aletheia.providers.desired import Desired
from aletheia.providers.included import files
from aletheia.providers.origins import Included, Origin
from aletheia.providers.packages import commands as entry_commands
from aletheia.reconcile.declaration.loader import LoadedDeclaration
from aletheia.resources import masking
from aletheia.resources.values import dotted

_SHELL = r"[$`;|&<>(\s]"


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
        for command in dict.fromkeys(entry_commands.of(key[0], entry)):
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
