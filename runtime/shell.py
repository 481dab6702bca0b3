"""The one reader of shell lines: which programs a line starts, and which files they touch.

    >>> [(c.program, c.reads) for c in commands("cd app && timeout 5 cat .env # it's small")]
    [('cd', []), ('timeout', []), ('cat', ['app/.env'])]

It runs nothing, opens no file and raises nothing. Its time is linear in the line's length.
"""

from __future__ import annotations

from aletheia.runtime import utilities
from aletheia.runtime.shell_syntax import UNKNOWN, Command, Parser, Session, Word

__all__ = ["UNKNOWN", "Command", "Word", "commands"]

#: Each wrapper has its arguments read again, so the depth bounds the work.
_DEEPEST = 16


def commands(line: str, dialect: str = "posix") -> list[Command]:
    """Every command of the line, each followed by those that it starts.

    `dialect` is `posix`, `powershell` or `cmd`. The commands in every branch and function count.
    """
    session = Session(line, utilities.output)
    found: list[Command] = []
    _read(Parser(line, Command("", "", dialect), session), session, found, 0)
    return found


def _read(parser: Parser, session: Session, found: list[Command], depth: int) -> None:
    for command in parser.commands():
        _follow(command, session, found, depth)
    for body, folder in parser.documents:
        first = Command(folder, UNKNOWN, "posix")
        if depth < _DEEPEST:
            _read(Parser(body, first, session, is_document=True), session, found, depth + 1)
        else:
            first.is_opaque = True
            found.append(first)


def _follow(command: Command, session: Session, found: list[Command], depth: int) -> None:
    found.append(command)
    started = utilities.started(command)
    utilities.note_files(command, is_wrapper=bool(started))
    for child, script in started:
        if depth >= _DEEPEST or not session.affords([*child.words, Word(script)]):
            command.is_opaque = True
        elif child.words:
            _follow(child, session, found, depth + 1)
        else:
            _read(Parser(script, child, session), session, found, depth + 1)
