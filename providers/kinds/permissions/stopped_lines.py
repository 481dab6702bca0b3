"""Whether permissions stop a shell line. The text alone decides, so that all machines agree."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from aletheia.providers import hosts
from aletheia.providers.declarations import Permission
from aletheia.providers.kinds.permissions import meaning
from aletheia.providers.kinds.permissions.calls import Call, CallPattern
from aletheia.providers.kinds.permissions.form import Form
from aletheia.providers.workspace import Workspace
from aletheia.runtime import command_rules, shell


def stops_any(workspace: Workspace, entries: Iterable[Permission], lines: Sequence[str]) -> bool:
    """A limit for one host counts for all, since it may be the host that the line was meant for."""
    limits = [entry for entry in entries if entry.effect != "allow"]
    patterns = [pattern for entry in limits for pattern in _patterns(workspace, entry)]
    texts = [text for entry in limits for text in entry.shell]
    for line in lines:
        commands = shell.commands(line)
        if any(command_rules.covers(t, commands) or _may_become(line, t) for t in texts):
            return True
        if any(call in pattern for call in _calls(line) for pattern in patterns):
            return True
    return False


def _may_become(line: str, command: str) -> bool:
    """`git $ARGUMENTS` is `git push` with the right argument."""
    start, *rest = re.split(r"\$(?:ARGUMENTS|\d)", line.strip())
    return bool(rest) and command.startswith(start)


def _patterns(workspace: Workspace, entry: Permission) -> Iterator[CallPattern]:
    yield from map(CallPattern.of, meaning.clauses(entry))
    for host in entry.override.keys() & set(hosts.IDS):
        form = Form.of(workspace, hosts.built_in(host))
        for spelled in entry.override[host].get("rules", ()):
            rule = form.own(entry.effect, spelled)
            # To ask about every command is a default, to which `allowed-tools` is an exception.
            if rule and not (rule.is_default and entry.effect == "ask"):
                yield from [rule.calls] if rule.calls else map(CallPattern.of, rule.clauses)


def _calls(line: str) -> Iterator[Call]:
    for command in shell.commands(line):
        yield Call("shell", " ".join(command.words) + " ")
        for path in command.reads + command.may_read:
            yield Call("read", posixpath.normpath(path))
        for path in command.writes + command.removes:
            yield Call("edit", posixpath.normpath(path))
