"""Does the text of a `shell` permission, such as `git push --force`, cover a command?

It does if the command has the text's program, begins with its operands, and has its flags
in any place and spelling.
"""

from __future__ import annotations

import posixpath

from aletheia.runtime import arguments, file_uses, shell, wrappers
from aletheia.runtime.shell import Command, Word

#: Flags that mean the same, for the commands that people most often deny.
_SYNONYMS = {
    "rm": {"-R": "-r", "--recursive": "-r", "--force": "-f"},
    "git": {"--force": "-f", "--delete": "-d"},
    "chmod": {"--recursive": "-R"},
    "chown": {"--recursive": "-R"},
    "docker": {"--force": "-f", "--all": "-a"},
    "npm": {"--global": "-g"},
}
#: The same for `rm` in PowerShell and cmd, where case does not count and a name may be cut short.
_WINDOWS_FLAGS = {"-recurse": "-r", "-force": "-f", "/s": "-r", "/q": "-f", "/f": "-f"}
_WINDOWS_REMOVERS = ("del", "erase", "rd", "rmdir")
#: One dash starts a long option there, and no group of short ones.
_LONG_OPTIONS = ("find", "go", "java", "openssl", "terraform", "tofu", "xcodebuild")
#: An unknown program is searched for a command at no more places than this.
_MOST_STARTS = 8


def covers(text: str, commands: list[Command]) -> bool:
    rule = next((command for command in shell.commands(text) if command.words), None)
    if rule is None:  # a word of the shell's own, which starts nothing
        return False
    for command in commands:
        if command.words and _is_instance(command, rule):
            return True
        if rule.words[1:] and any(_is_instance(inner, rule) for inner in _inside(command, rule)):
            return True
    return False


def _inside(command: Command, rule: Command) -> list[Command]:
    """`retry 3 git push` most likely pushes, whatever `retry` is."""
    if rule.words[0] not in command.words[1:] or wrappers.is_known(command):
        return []
    starts = [at for at, word in enumerate(command.words) if at and word == rule.words[0]]
    found = []
    for at in starts[:_MOST_STARTS]:
        found.append(Command(command.folder, command.program, command.dialect))
        found[-1].words = command.words[at:]
    return found


def _is_instance(command: Command, rule: Command) -> bool:
    name = _name(command)
    if name != _name(rule) or not set(rule.assignments) <= set(command.assignments):
        return False
    if not _is_same_file(command, rule):
        return False
    args, wanted = command.words[1:], rule.words[1:]
    if args[: len(wanted)] == wanted:
        return True
    if not _flags(name, rule) <= _flags(name, command):
        return False
    operands = [word for word in wanted if not _is_flag(word, rule)]
    if name == "git" and not wanted[0].startswith("-"):
        args = arguments.from_git_subcommand(args)
    return _begins_with(args, operands, command)


def _name(command: Command) -> str:
    if command.dialect != "posix" and command.program in _WINDOWS_REMOVERS:
        return "rm"
    return "rm" if file_uses.CMDLETS.get(command.program) == "rm" else command.program


def _is_same_file(command: Command, rule: Command) -> bool:
    """A text that names a script of the project means that one, and no other of its name."""
    wanted = rule.words[0]
    if "/" not in wanted or wanted.startswith(("/", "~", "$")):
        return True
    path = posixpath.normpath(command.path(command.words[0]))
    return f"/{path}".endswith(f"/{posixpath.normpath(wanted)}")


def _is_flag(word: str, command: Command) -> bool:
    if command.dialect != "posix" and len(word) == 2 and word.startswith("/"):
        return True
    return word.startswith("-") and word != "-"


def _flags(name: str, command: Command) -> set[str]:
    is_windows = name == "rm" and (command.dialect != "posix" or command.program != "rm")
    flags: set[str] = set()
    for word in command.words[1:]:
        if not _is_flag(word, command):
            continue
        meant = [flag for long, flag in _WINDOWS_FLAGS.items() if long.startswith(word.lower())]
        if is_windows and meant:
            flags.update(meant)
        elif word[1:].isalnum() and len(word) <= 6 and name not in _LONG_OPTIONS:
            flags.update(f"-{letter}" for letter in word[1:])
        else:
            flags.update((word, word.partition("=")[0]))
        if word == "--":
            break
    return {_SYNONYMS.get(name, {}).get(flag, flag) for flag in flags}


def _begins_with(args: list[Word], operands: list[Word], command: Command) -> bool:
    """A word after an option may be that option's value, as in `kubectl -n shop delete`."""
    matched, may_be_value = 0, False
    for word in args:
        if matched == len(operands):
            break
        if _is_flag(word, command):
            may_be_value = "=" not in word
            continue
        if word == operands[matched]:
            matched += 1
        elif not (may_be_value or word.startswith("+")):  # cargo +nightly publish
            return False
        may_be_value = False
    return matched == len(operands)
