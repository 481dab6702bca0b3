"""What keeps a host from running a hook in another host's file, when it has a copy of its own.

Git may ignore that copy, by a rule that only one machine has. So a project's hook looks for it
when it runs, and in a clone that lacks it the host runs the one that is there.
"""

import re
import shlex
from collections.abc import Sequence

from aletheia.providers import command_lines, hosts
from aletheia.providers.desired import Desired
from aletheia.providers.dialects import Hooks
from aletheia.providers.workspace import Workspace
from aletheia.resources import masking
from aletheia.resources.hook import Handler
from aletheia.resources.values import Table, Value

#: Claude Code may inherit the variable of the host that it was started in.
_UNLESS_CLAUDE = '[ "$CLAUDECODE" ] || '
_TEST = re.compile(
    rf"""{re.escape(_UNLESS_CLAUDE)}(?:\[ -z "[^"]*" \]|! grep -qsF [^;]*) \|\| exit 0; (?=.)"""
)
_FIELD = re.compile(r"exit 0\Z|grep -qsF [^;]* && exit 0; |if \(Select-String -Quiet ")


def muted(
    workspace: Workspace, declared: str, line: str, guests: Sequence[tuple[Hooks, Desired]]
) -> tuple[str, Table]:
    """The line, and the fields beside it. Each guest comes with its own copy of the hook."""
    if not guests:
        return line, {}
    line, mark = unmuted(line), _mark(declared, [copy for _, copy in guests])
    fields: Table = {}
    variables: list[str] = []
    files: list[str] = []
    for dialect, copy in guests:
        file = workspace.label(copy.file)
        if not dialect.mute:
            variables.append(f"${dialect.root_variables[0]}")
            files.append(f'"{variables[-1]}/{file}"')
        elif workspace.scope.has_root:
            fields |= {key: _unless_found(key, mark, file, line) for key in dialect.mute}
        else:
            fields |= dialect.mute
    if not variables:
        return line, fields
    test = f'[ -z "{"".join(variables)}" ]'
    if workspace.scope.has_root:
        test = f"! grep -qsF {shlex.quote(mark)} {' '.join(files)}"
    return f"{_UNLESS_CLAUDE}{test} || exit 0; {line}", fields


def _mark(declared: str, copies: Sequence[Desired]) -> str:
    """The longest part of the command that each copy has, and that no file or shell escapes.

    That the file is there is not enough: an ignored one may have only its user's own hooks.
    """
    lines = [str(c.resource.command(c.value)) for c in copies if isinstance(c.resource, Handler)]
    shown = masking.declared(("command",), declared)  # a piece of a secret would escape its mask
    parts = re.findall(r"(?a)\w(?:[\w./ -]{0,78}\w)?", shown)
    return max((p for p in parts if all(p in line for line in lines)), key=len, default="")


def _unless_found(shell: str, mark: str, file: str, line: str) -> str:
    if shell != "powershell":
        return f"grep -qsF {shlex.quote(mark)} {shlex.quote(file)} && exit 0; {line}"
    found = f"Select-String -Quiet -SimpleMatch '{mark}' {command_lines.for_powershell(file)}"
    run = f"Invoke-Expression {command_lines.for_powershell(line)}"
    return f"if ({found} -ErrorAction Ignore) {{ exit 0 }}; {run}; exit $LASTEXITCODE"


def unmuted(line: str) -> str:
    found = _TEST.match(line)
    return line[found.end() :] if found else line


def is_only_for(line: str, guests: Sequence[Hooks]) -> bool:
    """Is the line muted, and for none but these guests?"""
    found = _TEST.match(line)
    known = {"CLAUDECODE", *(name for guest in guests for name in guest.root_variables)}
    return found is not None and known.issuperset(re.findall(r"\$(\w+)", found[0]))


def without_fields(handler: Table) -> Table:
    dialects = filter(None, (hosts.built_in(host).hooks for host in hosts.IDS))
    keys = {key for dialect in dialects for key in dialect.mute}
    if "command" not in handler:  # then one of those is its command
        return handler
    return {k: v for k, v in handler.items() if not (k in keys and _FIELD.match(str(v)))}


def unmuted_handler(handler: Value) -> Value:
    """A handler as it was before other hosts were kept from running it."""
    if not (isinstance(handler, dict) and isinstance(handler.get("command"), str)):
        return handler
    return without_fields(handler) | {"command": unmuted(handler["command"])}
