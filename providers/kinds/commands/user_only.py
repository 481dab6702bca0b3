"""Who may start a command, and whether the shell lines in its text may run unasked."""

import re

from attrs import evolve

from aletheia.providers.desired import DesiredState
from aletheia.providers.dialects import USER_ONLY
from aletheia.providers.kinds import carried_limits, shell_lines
from aletheia.providers.kinds.prompts.loader import LoadedPrompt
from aletheia.providers.kinds.prompts.meaning import Meaning
from aletheia.providers.prompt_dialects import Prompts
from aletheia.resources.values import Table


def is_user_only(keys: Table, dialect: Prompts) -> bool:
    """A host that has no key for it never lets the model start a command."""
    return keys.get(USER_ONLY, USER_ONLY not in dialect.keys) in (True, "true")


def is_for_the_user(meant: Meaning, entry: LoadedPrompt, host: str) -> bool:
    """One host's `override` limits it in all, and only a host's own lifts that."""
    if USER_ONLY in (own := carried_limits.native(entry, host)):
        return is_user_only(own, meant.dialect)
    is_declared = any(keys.get(USER_ONLY) is True for keys in entry.override.values())
    return is_declared or is_user_only(meant.keys, meant.dialect)


def marked(meant: Meaning, entry: LoadedPrompt, host: str, dialect: Prompts) -> Meaning:
    """With the key that says who may start it, if the host needs that, and else without."""
    keys = dict(meant.keys)
    if USER_ONLY not in dialect.keys:
        keys.pop(USER_ONLY, None)
    elif is_for_the_user(meant, entry, host):
        keys[USER_ONLY] = True
    return meant if keys == meant.keys else evolve(meant, keys=keys)


def allows_its_lines(state: DesiredState, meant: Meaning, entry: LoadedPrompt) -> bool:
    """Does the source's own host run every shell line unasked, and no permission stop one?"""
    syntax, key = meant.dialect.syntax, meant.dialect.allowed_by
    if "shell" not in syntax.placeholders:
        return True
    lines = re.findall(syntax.placeholders["shell"][1], meant.text)
    if shell_lines.are_stopped(lines, state):
        return False
    allowed = (meant.keys | carried_limits.native(entry, meant.host)).get(key, "")
    return syntax.runs_unasked or shell_lines.are_allowed(lines, allowed)


def without_shell(dialect: Prompts) -> Prompts:
    """To this dialect a shell line is text, which a copy escapes if its host would run it."""
    syntax = dialect.syntax
    kept = {role: found for role, found in syntax.placeholders.items() if role != "shell"}
    return evolve(dialect, syntax=evolve(syntax, placeholders=kept), like=dialect.like or dialect)
