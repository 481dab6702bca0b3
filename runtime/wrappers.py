"""Programs that start others, such as `sudo`, `xargs` and `sh -c`."""

from __future__ import annotations

import re

from aletheia.runtime import file_uses
from aletheia.runtime.arguments import Arguments, by_name, from_git_subcommand
from aletheia.runtime.outputs import fed, output
from aletheia.runtime.shell_syntax import Command, Word

#: A command with its words, or an empty one and the script that it stands for.
Start = tuple[Command, str]

#: Programs whose operands are a command, with their options that take a value.
#: A `:` joins a program to its subcommand.
_WRAPPERS = by_name(
    {
        "builtin busybox call caffeinate chronic command coproc nohup noglob setsid unbuffer winpty"
        " bundle:exec pipenv:run poetry:run pdm:run hatch:run rye:run direnv:exec chroot"
        " rbenv:exec pyenv:exec asdf:exec start corepack": "",
        "env": "-u --unset -C --chdir -S --split-string -P",
        "cross-env": "",
        "dotenv": "-e -f -v -c",
        "sudo doas": "-u --user -g --group -C -D --chdir -h --host -p --prompt -r -R -t -T -U",
        "timeout gtimeout": "-s --signal -k --kill-after",
        "nice ionice": "-n --adjustment -c --class",
        "taskset chrt": "",
        "time": "-f --format -o --output",
        "exec": "-a",
        "stdbuf": "-i -o -e --input --output --error",
        "strace ltrace": "-e -o -p -s -u",
        "flock": "-w --wait --timeout -E --conflict-exit-code",
        "xargs parallel": "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s"
        " -j --jobs",
        "watch": "-n --interval",
        "eval iex invoke-expression trap": "",
        "ssh": "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W",
        "xvfb-run": "-s --server-args -n -e -f",
        "wsl": "-d --distribution -u --user --cd",
        "npx bunx pnpx npm:exec pnpm:exec pnpm:dlx yarn:exec yarn:dlx": "-p --package -c --call -w",
        "uvx uv:run pipx:run": "--with --from --spec -p --python --project --directory --group"
        " --extra --package --env-file --with-requirements --index",
        "conda:run mamba:run micromamba:run pixi:run": "-n --name -p --prefix --cwd -e",
        "docker:exec podman:exec": "-e --env --env-file -u --user -w --workdir",
    }
)
#: Of those, the ones with an operand before the command, such as a duration or a host.
_ONE_BEFORE = "timeout gtimeout flock taskset chrt chroot ssh direnv:exec docker:exec podman:exec"
#: And the ones that join their operands and hand them to a shell.
_JOINERS = ("eval", "watch", "parallel", "ssh", "iex", "invoke-expression", "trap")
#: Each of their arguments that has a space is a script.
_SCRIPT_RUNNERS = ("concurrently", "entr", "hyperfine", "screen", "script", "tmux", "watchexec")
_SCRIPT_OPTIONS = "--run --command --cmd --exec"
_PROCESS = (
    r"\b(?:system|popen|Popen|run|call|check_call|check_output|exec|execSync)\(\s*"
    r"""(?:("[^"\n]{1,512}"|'[^'\n]{1,512}')|\[([^][]{1,512})\])"""
)
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "su", "runuser")


def started(command: Command) -> list[Start]:
    """What it starts, as far as its words tell."""
    program, args = command.program, command.words[1:]
    if program in SHELLS:
        return _of_shell(command, args)
    if program in ("powershell", "pwsh", "cmd"):
        return _of_windows_shell(command, args)
    if program == "find":
        return [
            (_child(command, _filled(words, "{}", output(command))), "") for words in _execs(args)
        ]
    if program.partition("-")[0] == "git":
        return _of_git(command, args)
    if program.startswith(file_uses.INTERPRETERS):
        return _of_interpreter(command, args)
    if args and f"{program}:{args[0]}" in _WRAPPERS:
        return _of_wrapper(command, f"{program}:{args[0]}", args[1:])
    if program in _WRAPPERS:
        return _of_wrapper(command, program, args)
    return [] if is_known(command) else _of_runner(command, args)


def is_known(command: Command) -> bool:
    """Do we know what its arguments are? If not, they may be a command that it starts."""
    program = command.program
    return program in _WRAPPERS or program in SHELLS or file_uses.is_listed(command)


def own_arguments(command: Command, starts: list[Start]) -> list[Word]:
    """Those that are no part of what it starts, which answers for its own."""
    if command.program in _JOINERS or (starts and command.program in ("cmd", "powershell", "pwsh")):
        return []
    if not starts or file_uses.is_listed(command):
        return command.words[1:]
    inner = {id(word) for child, _ in starts for word in child.words}
    scripts = {script for _, script in starts}
    return [word for word in command.words[1:] if id(word) not in inner and word not in scripts]


def _of_git(command: Command, args: list[Word]) -> list[Start]:
    if command.program != "git":  # git-push is git push
        return [(_child(command, [Word("git"), Word(command.program[4:]), *args]), "")]
    rest = from_git_subcommand(args)
    scripts: list[Word] = []
    if rest[:2] == ["submodule", "foreach"]:
        scripts = [Word(" ".join(Arguments(rest[2:], in_order=True).operands))]
    elif rest[:1] == ["rebase"]:
        scripts = Arguments(rest, "-x --exec").values("-x --exec")
    return [(_child(command, []), script) for script in scripts]


def _of_interpreter(command: Command, args: list[Word]) -> list[Start]:
    """A module, or what code on the line starts by literal words, as `os.system("ls")` does."""
    if args[:1] == ["-m"]:
        return [(_child(command, args[1:]), "")]
    code = " ".join([*args, fed(command)])
    starts: list[Start] = []
    if "(" in code:
        for script, items in re.findall(_PROCESS, code):
            words = [Word(item.strip("\"' \n")) for item in items.split(",") if item]
            starts.append((_child(command, words), script[1:-1]))
    return starts


def _of_runner(command: Command, args: list[Word]) -> list[Start]:
    """What any other program plainly starts: `tool sh -c X`, `tool run -- X`, `tool --run X`."""
    is_runner = "run" in args[:3] or "exec" in args[:3]
    for at, (word, following) in enumerate(zip(args, args[1:])):  # noqa: B905, RUF007 - Python 3.9
        if word.rpartition("/")[2] in SHELLS and following.startswith("-"):
            return [(_child(command, args[at:]), "")]
        if word == "--" and is_runner and following[:1].isalpha() and "/" not in following:
            return [(_child(command, args[at + 1 :]), "")]
    if command.program in _SCRIPT_RUNNERS:
        scripts = [word for word in args if " " in word]
    else:
        scripts = Arguments(args, _SCRIPT_OPTIONS).values(_SCRIPT_OPTIONS)
    return [(_child(command, []), script) for script in scripts]


def _child(parent: Command, words: list[Word], dialect: str = "") -> Command:
    child = Command(parent.folder, parent.program, dialect or parent.dialect)
    child.words = words
    if words:
        child.input, child.source = parent.input, parent.source
    return child


def _of_wrapper(command: Command, name: str, args: list[Word]) -> list[Start]:
    given = Arguments(args, _WRAPPERS[name], in_order=True)
    if name == "command" and given.has("-v -V"):
        return []
    words = given.operands[1:] if name in _ONE_BEFORE.split() else given.operands
    child = _child(command, [])
    for folder in given.values("-C --chdir" if name == "env" else "--chdir --directory --cwd"):
        child.folder = command.path(folder)
    if name in ("xargs", "parallel"):
        words = _with_input(command, given)
    if name in _JOINERS:
        return [(child, " ".join(words) or fed(command))]
    if name == "flock" and words and words[0] in ("-c", "--command"):
        return [(child, " ".join(words[1:]))]
    if script := given.values({"env": "-S --split-string", "npx": "-c"}.get(name, "--call")):
        return [(child, " ".join(script + words))]
    start = 0
    while start < len(words) and (words[start] in ("-", "--") or "=" in words[start]):
        start += 1
    child.assignments, child.words = command.assignments + words[:start], words[start:]
    child.input, child.source = command.input, command.source
    return [(child, "")] if child.words else []


def _with_input(command: Command, given: Arguments) -> list[Word]:
    """The command of `xargs`, with the names that are piped into it."""
    names = output(command.source) if command.source else list(map(Word, command.input.split()))
    if not (names and given.operands):
        return given.operands
    marks = given.values("-I -J") or ([Word("{}")] if "{}" in given.operands else [])
    return _filled(given.operands, marks[0], names) if marks else given.operands + names


def _filled(words: list[Word], mark: str, names: list[Word]) -> list[Word]:
    """With the names in place of the mark. A few stand for all, which bounds the work."""
    names = [name for name in names[:8] if len(name) < 256]
    filled: list[Word] = []
    for word in words:
        if names and word == mark:
            filled += names
        elif names and mark and word.count(mark) in (1, 2):
            filled.append(names[0].changed(word.replace(mark, names[0])))
        else:
            filled.append(word)
    return filled


def _of_shell(command: Command, args: list[Word]) -> list[Start]:
    if command.program in ("su", "runuser"):
        scripts = Arguments(args, "-c --command").values("-c --command")
        return [(_child(command, [], "posix"), script) for script in scripts]
    given = Arguments(args, "-o -O --rcfile --init-file", in_order=True)
    if given.has("-c"):
        child = _child(command, [], "posix")
        child.parameters = given.operands[2:]
        return [(child, script) for script in given.operands[:1]]
    if given.has("-n"):  # it only checks the syntax
        return []
    if given.has("-s") or not given.operands or given.operands[0] == "-":
        return [(_child(command, [], "posix"), fed(command))]
    return [(_child(command, given.operands), "")]


def _of_windows_shell(command: Command, args: list[Word]) -> list[Start]:
    dialect = "cmd" if command.program == "cmd" else "powershell"
    for at, word in enumerate(args, 1):
        option = word.lower()
        if option in ("-f", "-file"):
            return [(_child(command, args[at:], dialect), "")]
        if option in ("/c", "//c", "/k", "-c", "-command"):
            return [(_child(command, [], dialect), " ".join(args[at:]))]
    return [(_child(command, [], dialect), args[-1] if args else fed(command))]


def _execs(args: list[Word]) -> list[list[Word]]:
    """The commands among the arguments of `find`."""
    found: list[list[Word]] = []
    is_inside = False
    for word in args:
        if is_inside and word not in (";", "+"):
            found[-1].append(word)
        elif is_inside := word in ("-exec", "-execdir", "-ok", "-okdir"):
            found.append([])
    return found[:8]
