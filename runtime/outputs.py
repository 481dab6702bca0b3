"""What a command prints, where its words tell: it may feed a pipe or a substitution."""

from __future__ import annotations

import posixpath

from aletheia.runtime.arguments import GREP_OPTIONS, Arguments
from aletheia.runtime.shell_syntax import UNKNOWN, Command, Word


def output(command: Command) -> list[Word]:
    """The words that it prints, as far as its own tell: a text, or the names of files."""
    for _ in range(4):
        if command.source and command.program in ("sort", "uniq", "head", "tail", "tee"):
            command = command.source
    program, args = command.program, command.words[1:]
    if program == "find":
        return found_by(args)
    if program in ("echo", "printf", "write-output") and not command.writes:
        start = 1 if args and (args[0] in ("-n", "-e") or args[0].startswith("%")) else 0
        return [word.changed(word.replace("\\n", "\n")) for word in args[start:]]
    if program == "mktemp":
        return [Word("$TMPDIR")]
    if program == "cat" and not args and command.input:
        return [Word(command.input)]
    if program in ("ls", "which", "realpath") or command.words[:2] == ["command", "-v"]:
        return Arguments(args).operands
    if command.words[:2] == ["git", "ls-files"]:
        return Arguments(args[1:]).operands
    if program in ("grep", "rg") and (given := Arguments(args, GREP_OPTIONS)).has("-l"):
        return given.operands[1:]
    return []


def fed(command: Command) -> str:
    """The text on its standard input."""
    return (
        " ".join(output(command.source)) if command.source and not command.input else command.input
    )


def found_by(args: list[Word]) -> list[Word]:
    """A path that `find` may print, for each of its folders and each name that it looks for."""
    folders: list[Word] = []
    for word in args:
        if word.startswith(("-", "(", "!")) and word not in ("-L", "-H", "-P"):
            break
        if not word.startswith("-"):
            folders.append(word)
    paths, names = [], []
    for at, word in enumerate(args[1:], 1):
        is_excluded = args[max(at - 2, 0)] in ("!", "-not") or "-prune" in args[at + 1 : at + 3]
        if args[at - 1] in ("-name", "-iname") and not is_excluded:
            names.append(word)
        elif args[at - 1] in ("-path", "-ipath") and not is_excluded:
            paths.append(Word(word))
    for folder in folders[:8] or [Word(".")]:
        paths += [Word(posixpath.join(folder, name)) for name in names[:8] or [Word(UNKNOWN)]]
    for path in paths:
        path.is_glob = True
    return paths
