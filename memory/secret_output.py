"""What a tool printed of secrets that look like any other text, and are known only by their source.

The hook loads this only when `redaction.py` has found a sign of such a source.
"""

import re
import shlex
from fnmatch import fnmatchcase

from aletheia.runtime import arguments, shell, wrappers
from aletheia.scanner import names, programs

_INTERPRETERS = ("python", "node", "deno", "bun", "ruby", "perl", "php", "awk", "gawk", "jq")
_ENVIRONMENT = r"(?i:environ|getenv|dotenv|keyring)|(?:process|Deno|Bun)\.env|\bENV\b|^env\b"
_ECHOES = ("", "echo", "printf", "print", "cat", "write-host", "write-output")
_VARIABLE = r"(?i)\$\{?!?(?:env:)?(\w+)|%(\w+)%"
_PUBLIC_VARIABLES = {"PATH", "HOME", "PWD", "OLDPWD", "SHELL", "USER", "LANG", "TERM", "TMPDIR"}
#: After one of these, a program that the shell's reader does not know may start a command.
_STARTS = {"exec", "run", "ssh", "debug", "--"}
#: With one of these, a vault's arguments hold what it is to keep.
_SETTING = {"set", "put", "write", "create", "edit", "add", "patch", "config:set"}
_LONGEST_START = 40
#: A wildcard is tried on these.
_PRIVATE_NAMES = (".env", ".env.local", ".netrc", "id_rsa", "credentials")

_MATCH = r"\s*+((?:[A-Za-z]:)?[^:]{1,300}+):(?:([^:\s]{1,300}+):)?"
_HEADING = (
    r"\s*+(?:==> (.+) <==|--- (.+) ---|diff --git .* b/(.+)|(?i:file|path|filename): (.+))\s*$"
    r"""|.{0,40}?\b(?:path|file|filename)["']?[:=] ?(?:\{"text":)?["']([^"']+)"""
)
_NUMBERED = r"\s*+(?:(?:L|Line )?\d++[:-]|--$)"


def is_printed_by(line: str, dialects: tuple[str, ...], *, is_inner: bool = False) -> bool:
    """May any part of this shell line print a secret? Its parts' output cannot be told apart."""
    for dialect in dialects:
        for command in shell.commands(line, dialect):
            if command.is_opaque or _prints(command):
                return True
            inner = [] if is_inner else _started(command)
            if any(is_printed_by(text, dialects, is_inner=True) for text in inner):
                return True
    return False


def outline(line: str) -> str:
    """Of a line that may put its own text into a private file or a vault, the programs and files.

    For any other line, "".
    """
    commands = shell.commands(line)
    if not any(map(_keeps_secret, commands)):
        return ""
    words = [command.program for command in commands if "$" not in command.program]
    words += [path for command in commands for path in command.writes if _is_private(path)]
    return " ".join([*filter(None, dict.fromkeys(words)), "[private]"])


def _keeps_secret(command: shell.Command) -> bool:
    is_fed = bool(command.input or (command.source and command.source.program in _ECHOES))
    if any(map(_is_private, command.writes)):
        return is_fed or command.program in ("echo", "printf", "sed", "perl")
    args = command.words[1:]
    is_setting = not _SETTING.isdisjoint(args[:3])
    return (is_fed or is_setting) and programs.prints_secrets(command.program, args)


def _prints(command: shell.Command) -> bool:
    program, args = command.program, command.words[1:]
    # An unknown program's argument is a file only if it looks like one.
    paths = [word for word in command.may_read if "." in word or "/" in word]
    if any(map(_is_private, [*command.reads, *paths])):
        return True
    if programs.prints_secrets(program, args) or _lists_variables(command):
        return True
    if program.startswith(_INTERPRETERS):
        code = [word for word in args if "(" in word or " " in word or program == "jq"]
        return any(re.search(_ENVIRONMENT, text) for text in [*code, command.input])
    if program in _ECHOES or program.startswith("$") or command.input:
        found = re.findall(_VARIABLE, " ".join([*command.words, command.input]))
        if any(_is_secret_variable("".join(groups)) for groups in found):
            return True
    return _searches_without_names(command)


def _is_private(path: shell.Word) -> bool:
    name = path.rpartition("/")[2]
    if path.is_glob and name.strip("*") and any(fnmatchcase(n, name) for n in _PRIVATE_NAMES):
        return True
    return names.is_private_file(path.rstrip("*"))


def _is_secret_variable(name: str) -> bool:
    """A loop's `$key` is no secret, and `$DEPLOY_AUTH` may be one."""
    return name not in _PUBLIC_VARIABLES and names.certainty(name) >= (1 if name.isupper() else 2)


def _lists_variables(command: shell.Command) -> bool:
    program, args = command.program, command.words[1:]
    operands = [word for word in args if not word.startswith(("-", "+"))]
    if program == "printenv":
        return not (operands and _PUBLIC_VARIABLES.issuperset(operands))
    if program == "env":
        return not wrappers.started(command)
    if program == "set":
        return not args or (command.dialect == "cmd" and "=" not in "".join(args))
    if program in ("export", "declare", "typeset", "readonly"):
        return "-p" in args or not operands
    is_drive = any(word.lower().startswith("env:") for word in args)  # PowerShell's
    return is_drive or "getenvironmentvariable" in program


def _searches_without_names(command: shell.Command) -> bool:
    """Then a private file's lines cannot be told from the others."""
    if command.program not in ("grep", "egrep", "fgrep", "rg"):
        return False
    given = arguments.Arguments(command.words[1:], "-e -f -g -t -A -B -C -m")
    if command.program == "rg":
        return given.has("-I --no-filename") and given.has("-. -u --hidden --no-ignore")
    return given.has("-h --no-filename") and given.has("-r -R --recursive")


def _started(command: shell.Command) -> list[str]:
    """The lines that `kubectl exec`, `op run` and their like may start. Any word may begin one."""
    words = command.words[:_LONGEST_START]
    first = next((n for n, word in enumerate(words) if word in _STARTS), 0)
    if not first or wrappers.is_known(command):
        return []
    tails = (shlex.join(words[start:]) for start in range(first + 1, len(words)))
    return [*tails, *(word for word in words[first:] if " " in word)]


def without_private_lines(output: str) -> str:
    """A search or a diff, without the lines that it says are from a private file."""
    lines = output.split("\n")
    private = {path for line in lines if (path := _private_lead(line))}
    kept, under = [], ""
    for line in lines:
        if heading := re.match(_HEADING, line):
            under = "heading" if names.is_private_file(heading[heading.lastindex or 0]) else ""
            kept.append(heading[0] + "\n[private]" if under else line)
        elif under == "heading" or (under == "name" and _is_content(line)):
            continue
        elif path := _context_of(line, private) or _private_lead(line):
            is_alone = line.strip() == f"{path}:"
            under = "name" if is_alone else ""
            kept.append(line if is_alone else f"{path}: [private]")
        else:
            under = "name" if names.is_private_file(line.strip(" \t\r#*`")) else ""
            kept.append(line)
    return "\n".join(kept)


def _private_lead(line: str) -> str:
    """The private file in `PATH:text`, or in git's `COMMIT:PATH:text`."""
    found = re.match(_MATCH, line)
    if found and names.is_private_file(found[1]):
        return found[1]
    if found and found[2] and " " not in found[1] and names.is_private_file(found[2]):
        return f"{found[1]}:{found[2]}"
    return ""


def _context_of(line: str, private: set[str]) -> str:
    """The lines around a match start with `PATH-`."""
    ends = (dash.start() for dash in re.finditer("-", line[:300]))
    return next((line[:end] for end in ends if line[:end] in private), "")


def _is_content(line: str) -> bool:
    """Under a file's name alone on its line, a word alone is the next name of a list."""
    text = line.strip().removesuffix(":")
    return bool(re.match(_NUMBERED, line)) or any(sign in text for sign in "=: ")
