"""Whether the shell lines in the text of a command or a skill may run unasked."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from aletheia.providers.desired import DesiredState
from aletheia.providers.kinds import carried_limits
from aletheia.resources.values import Value

#: With one of these a line is more than the command that it starts with.
_OPERATORS = r"[;&|<>(`\n]"


def are_allowed(lines: Iterable[str], allowed: Value) -> bool:
    """`allowed` is the value of Claude Code's `allowed-tools`."""
    text = ",".join(map(str, allowed)) if isinstance(allowed, list) else str(allowed)
    rules = [found[1] or "*" for found in re.finditer(r"\bBash\b(?:\((.+?)\)|(?![\w(-]))", text)]
    return all(any(_allows(rule, line.strip()) for rule in rules) for line in lines)


def are_stopped(lines: Sequence[str], state: DesiredState) -> bool:
    """Does a declared deny or ask cover one of them? It wins over `allowed-tools`."""
    if not (lines and state.permissions):
        return False
    from aletheia.providers.kinds.permissions import stopped_lines

    return stopped_lines.stops_any(state.workspace, state.permissions, lines)


def withheld(runner: str) -> str:
    """Completes "it ...", for each host that reads such a copy."""
    how = f"gets its shell lines as text, since {runner} would run them without asking"
    return carried_limits.refusal(runner, how)


def _allows(rule: str, line: str) -> bool:
    if rule in ("*", line):
        return True
    pattern = re.sub(r":\*$", " *", rule)
    is_match = fnmatchcase(line, re.sub(r"[?\[]", r"[\g<0>]", pattern)) or f"{line} *" == pattern
    return is_match and not re.search(_OPERATORS, line)
