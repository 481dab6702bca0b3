"""The one reader of shell lines: which programs a line starts, and which files they touch.

    >>> [(c.program, c.reads) for c in commands("cd app && timeout 5 cat .env # it's small")]
    [('cd', []), ('timeout', []), ('cat', ['app/.env'])]

It runs nothing, opens no file and raises nothing. Its time is linear in the line's length.
"""

from __future__ import annotations

from aletheia.runtime import file_uses, outputs, wrappers
from aletheia.runtime.shell_syntax import UNKNOWN, Allowance, Command, Expansions, ShellParser, Word

__all__ = ["UNKNOWN", "Command", "Word", "commands"]

#: Each wrapper has its arguments read again, so the depth bounds the work.
_DEEPEST = 16


def commands(line: str, dialect: str = "posix") -> list[Command]:
    """Every command of the line, each followed by those that it starts.

    `dialect` is `posix`, `powershell` or `cmd`. The commands in every branch and function count.
    """
    walk = _LineWalk(line)
    walk.read(line, Command("", "", dialect), 0)
    return walk.found


class _LineWalk:
    def __init__(self, line: str) -> None:
        self.found: list[Command] = []
        self._expansions = Expansions(line, outputs.output)
        self._scripts = Allowance(line)

    def read(self, text: str, first: Command, depth: int, *, is_document: bool = False) -> None:
        given = first.parameters
        self._expansions.variables["@"] = given
        self._expansions.variables |= {str(n + 1): given[n : n + 1] for n in range(9)}
        parser = ShellParser(text, first, self._expansions, is_document=is_document)
        for command in parser.commands():
            self._follow(command, depth)
        for body, folder in parser.documents:
            inner = Command(folder, UNKNOWN, "posix")
            if depth < _DEEPEST:
                self.read(body, inner, depth + 1, is_document=True)
            else:
                inner.is_opaque = True
                self.found.append(inner)

    def _follow(self, command: Command, depth: int) -> None:
        self.found.append(command)
        started = wrappers.started(command)
        file_uses.note(command, wrappers.own_arguments(command, started))
        for child, script in started:
            if depth >= _DEEPEST or not self._scripts.affords([*child.words, Word(script)]):
                command.is_opaque = True
            elif child.words:
                self._follow(child, depth + 1)
            else:
                self.read(script, child, depth + 1)
