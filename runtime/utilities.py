"""What common programs do with their arguments: what they start, print, read and write."""

from __future__ import annotations

import posixpath
import re

from aletheia.runtime.shell_syntax import UNKNOWN, Command, Word


class Arguments:
    """A program's options and operands. `valued` names the options that take a value."""

    def __init__(self, words: list[Word], valued: str = "", *, in_order: bool = False) -> None:
        """With `in_order`, the first operand ends the options."""
        self.options: dict[str, list[Word]] = {}
        self.operands: list[Word] = []
        self._valued = valued.split()
        self._rest = iter(words)
        for word in self._rest:
            if word == "--":
                self.operands += self._rest
            elif word.startswith("-") and word != "-":
                self._take(word)
            else:
                self.operands.append(word)
                if in_order:
                    self.operands += self._rest

    def _take(self, word: Word) -> None:
        name, equals, value = word.partition("=")
        if word.startswith("--") or name in self._valued:
            self._note(name, word.changed(value) if equals else None)
            return
        for at in range(1, len(word)):
            name = f"-{word[at]}"
            if name in self._valued:
                self._note(name, word.changed(word[at + 1 :]) if word[at + 1 :] else None)
                return
            self._note(name, None)

    def _note(self, name: str, value: Word | None) -> None:
        if value is None and name in self._valued:
            value = next(self._rest, None)
        values = self.options.setdefault(name, [])
        if value is not None:
            values.append(value)

    def has(self, names: str) -> bool:
        return any(name in self.options for name in names.split())

    def values(self, names: str) -> list[Word]:
        return [value for name in names.split() for value in self.options.get(name, ())]


def _by_name(table: dict[str, str]) -> dict[str, str]:
    return {name: value for names, value in table.items() for name in names.split()}


# What a program starts

#: Programs whose operands are a command, with their options that take a value.
#: A `:` joins a program to its subcommand.
_WRAPPERS = _by_name(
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
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "su", "runuser")
_GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"


def started(command: Command) -> list[tuple[Command, str]]:
    """What it starts: each a command with words, or an empty one and the script that fills it."""
    program, args = command.program, command.words[1:]
    if program in SHELLS:
        return _of_shell(command, args)
    if program in ("powershell", "pwsh", "cmd"):
        return _of_windows_shell(command, args)
    if program == "find":
        return [
            (_child(command, _filled(words, "{}", output(command))), "") for words in _execs(args)
        ]
    if program == "git":
        rest = Arguments(args, _GIT_OPTIONS, in_order=True).operands
        if rest[:2] == ["submodule", "foreach"]:
            script = " ".join(Arguments(rest[2:], in_order=True).operands)
            return [(_child(command, []), script)]
        scripts = Arguments(rest, "-x --exec").values("-x --exec") if "rebase" in rest[:1] else []
        return [(_child(command, []), script) for script in scripts]
    if program.startswith("python") and args[:1] == ["-m"]:
        return [(_child(command, args[1:]), "")]
    if args and f"{program}:{args[0]}" in _WRAPPERS:
        return _of_wrapper(command, f"{program}:{args[0]}", args[1:])
    if program in _WRAPPERS:
        return _of_wrapper(command, program, args)
    return [] if is_known(command) else _of_runner(command, args)


def _of_runner(command: Command, args: list[Word]) -> list[tuple[Command, str]]:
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


def _of_wrapper(command: Command, name: str, args: list[Word]) -> list[tuple[Command, str]]:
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
        return [(child, " ".join(words) or _fed(command))]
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


def _of_shell(command: Command, args: list[Word]) -> list[tuple[Command, str]]:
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
        return [(_child(command, [], "posix"), _fed(command))]
    return [(_child(command, given.operands), "")]


def _of_windows_shell(command: Command, args: list[Word]) -> list[tuple[Command, str]]:
    dialect = "cmd" if command.program == "cmd" else "powershell"
    for at, word in enumerate(args, 1):
        option = word.lower()
        if option in ("-f", "-file"):
            return [(_child(command, args[at:], dialect), "")]
        if option in ("/c", "//c", "/k", "-c", "-command"):
            return [(_child(command, [], dialect), " ".join(args[at:]))]
    return [(_child(command, [], dialect), args[-1] if args else _fed(command))]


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


# What a program prints


def output(command: Command) -> list[Word]:
    """The words that it prints, as far as its own tell: a text, or the names of files."""
    for _ in range(4):
        if command.source and command.program in ("sort", "uniq", "head", "tail", "tee"):
            command = command.source
    program, args = command.program, command.words[1:]
    if program == "find":
        return _found(args)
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
    if program in ("grep", "rg") and (given := Arguments(args, _FILTERS[program])).has("-l"):
        return given.operands[1:]
    return []


def _fed(command: Command) -> str:
    """The text on its standard input."""
    return (
        " ".join(output(command.source)) if command.source and not command.input else command.input
    )


def _found(args: list[Word]) -> list[Word]:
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


# What a program reads and writes

#: They print a text or a name, or look at a file from the outside.
_MENTIONERS = (
    ": [ [[ alias apropos basename case cd chdir df dir dirname du echo exit export false gci"
    " get-childitem get-command get-help help info local logger ls man popd printf pushd pwd read"
    " readlink realpath rem return say set set-location stat test test-path tldr tree true type"
    " unset whatis whereis which write-error write-host write-output write-warning"
)
_GREP = (
    "-e --regexp -f --file -A -B -C -m -d -D --include --exclude --exclude-dir --max-count"
    " --context --after-context --before-context"
)
#: Their first operand is a pattern or a script, unless an option gives that. The others are read.
_FILTERS = _by_name(
    {
        "grep egrep fgrep zgrep": _GREP,
        "rg ag ack": f"{_GREP} -g --glob --iglob -t --type -T --type-not -r --replace -j --ignore",
        "sed gsed": "-e --expression -f --file",
        "awk gawk mawk": "-F -v -f --file -e -i",
        "jq yq": "-f --from-file --indent --arg --argjson",
        "findstr": "",
    }
)
#: For each other program: what it does to its operands, and its options that take a value.
_USES = _by_name(
    {
        "cat tac nl less more bat base64 xxd od hexdump strings wc source . diff cmp comm paste rev"
        " zcat md5sum sha1sum sha256sum shasum": "reads",
        "head tail": "reads -n -c",
        "cut": "reads -d -f -c -b",
        "sort": "reads -o --output -k -t",
        "tee mkdir dos2unix unix2dos sponge": "writes",
        "touch truncate": "writes -r --reference -d --date -t -s --size",
        "chmod chown chgrp": "writes",
        "black isort rustfmt vi vim nvim nano ed ex gzip gunzip": "edits",
        "rm rmdir unlink shred trash del erase rd": "removes",
        "cp ln copy": "copies -t --target-directory -S",
        "install": "copies -t --target-directory -m --mode -o --owner -g --group",
        "rsync scp": "copies -e --rsh --exclude --include --filter -i",
        "mv move ren": "moves -t --target-directory -S",
    }
)
#: PowerShell's commands, each as the program that does the same.
CMDLETS = _by_name(
    {
        "get-content gc import-csv": "cat",
        "select-string sls": "grep",
        "set-content add-content ac out-file new-item ni clear-content tee-object": "tee",
        "remove-item ri": "rm",
        "copy-item cpi": "cp",
        "move-item mi rename-item": "mv",
        "invoke-webrequest iwr invoke-restmethod irm": "curl",
    }
)
_OUTPUTS = (
    "-o --output --out --outfile --out-file --output-file --outdir --outDir --out-dir --output-dir"
    " --target --target-dir --dest --destination"
)
_EXCLUSIONS = "--exclude --ignore --ignore-pattern --exclude-dir --skip"
_TEXTS = "--message --title --body --description --notes --label --grep"
_CALL = (
    r"\b(open|Path|\w{0,6}(?:File|dotenv)\w{0,4})"
    r"""\(\s?["']([^"'\n]{1,256})["'](, ?["'][wax]|\)\.write)?"""
)
_HEADER = r"(?m)^[ \t]*(?:\*\*\* (?:\w+ File|Move to): |(?:\+\+\+|---) (?:[ab]/)?)([^\t\r\n]+)"


def is_known(command: Command) -> bool:
    """Do we know what its arguments are? If not, they may be a command that it starts."""
    name = _name(command)
    tables = _FILTERS, _USES, _SPECIAL, _WRAPPERS, SHELLS, _MENTIONERS.split()
    return any(name in table for table in tables)


def _name(command: Command) -> str:
    program = command.program
    if program == "type" and command.dialect != "posix":
        return "cat"
    return CMDLETS.get(program, program)


def note_files(command: Command, started: list[tuple[Command, str]]) -> None:
    """Add the files that its arguments name to those of its redirections."""
    name, args = _name(command), command.words[1:]
    if command.program in CMDLETS:
        args = _as_operands(name, args)
    files = Command("", "", command.dialect)
    files.input, files.source = command.input, command.source
    redirected = list(command.reads)
    if name in _SPECIAL:
        _SPECIAL[name](files, args)
    elif name in _FILTERS:
        _of_filter(files, name, args)
    elif name in _USES:
        use, _, valued = _USES[name].partition(" ")
        _of_use(files, use, Arguments(args, valued))
        if name == "ln":
            files.reads = []
    elif started:
        # What it starts answers for its own words.
        inner = {id(word) for child, _ in started for word in child.words}
        scripts = {script for _, script in started}
        if name not in _JOINERS:
            _of_unknown(files, name, [w for w in args if id(w) not in inner and w not in scripts])
    elif name not in _MENTIONERS.split():
        _of_unknown(files, name, args)
    if "-" in files.patches:
        command.patches += redirected
    _add(command, files)


def _add(command: Command, files: Command) -> None:
    for kept, found in (
        (command.reads, files.reads),
        (command.may_read, files.may_read),
        (command.writes, files.writes),
        (command.removes, files.removes),
        (command.patches, files.patches),
    ):
        kept += [command.path(word) for word in found if word not in ("", "-")]


def _as_operands(name: str, args: list[Word]) -> list[Word]:
    """A cmdlet's named parameters, as the arguments of the program that does the same."""
    first, operands, last = [], [], []
    rest = iter(args)
    for word in rest:
        option = word.lower()
        if option == "-pattern":
            first.append(next(rest, word))
        elif option in ("-destination", "-newname"):
            last.append(next(rest, word))
        elif option == "-outfile":
            last += [Word("-o"), next(rest, word)]
        elif option in ("-value", "-encoding", "-itemtype", "-exclude", "-inputobject", "-tail"):
            next(rest, None)
        elif not option.startswith("-"):
            operands += [word.changed(part) for part in word.split(",") if part]
    return first + (operands[:1] if name == "tee" else operands) + last


def _of_use(files: Command, use: str, given: Arguments) -> None:
    operands = given.operands
    if use in ("reads", "edits"):
        files.reads += operands
        files.writes += given.values("-o --output")
    if use == "writes" or (use == "edits" and not given.has("--check --diff -c -l -t -R")):
        files.writes += operands
    elif use == "removes":
        files.removes += operands
    elif use in ("copies", "moves"):
        folders = given.values("-t --target-directory")
        sources, targets = (operands, folders[:1]) if folders else (operands[:-1], operands[-1:])
        files.reads += sources
        files.writes += operands if given.has("-d") and not sources else targets
        for target in targets:
            if len(target) < 256:  # it may be a folder, into which each source goes by its name
                names = (posixpath.basename(source.rstrip("/")) for source in sources)
                files.writes += [Word(posixpath.join(target, name)) for name in names]
        if use == "moves":
            files.removes += sources


def _of_filter(files: Command, name: str, args: list[Word]) -> None:
    given = Arguments(args, _FILTERS[name])
    operands = given.operands
    is_editor = name in ("sed", "gsed", "yq")
    if is_editor and operands[:1] == [""]:  # macOS: sed -i '' SCRIPT FILE
        operands = operands[1:]
    if not given.has("-e --regexp --expression -f --file --from-file --files") or name == "jq":
        operands = operands[1:]
    if given.has("--files"):
        return
    is_recursive = name in ("rg", "ag", "ack") or (name == "grep" and given.has("-r -R"))
    if is_recursive and not operands and not files.source:
        operands = [Word(".")]
    files.reads += operands + given.values("-f --file --from-file")
    for value in given.values("--include -g --glob"):
        files.reads += [Word(posixpath.join(folder, value[:256])) for folder in operands[:8]]
    if (is_editor and given.has("-i --in-place --inplace")) or "inplace" in given.values("-i"):
        files.writes += operands


def _of_unknown(files: Command, name: str, args: list[Word]) -> None:
    given = Arguments(args, f"{_OUTPUTS} {_EXCLUSIONS} {_TEXTS}")
    skipped = set(given.values(f"{_OUTPUTS} {_EXCLUSIONS} {_TEXTS}"))
    for word in args:
        # The value of `--key=FILE`, `if=FILE` and `@FILE`.
        before, mark, after = word.partition("://")
        value = before.rpartition("=")[2] + mark + after
        if skipped.isdisjoint((word, word.partition("=")[2])) and not value.startswith("-"):
            files.may_read.append(word.changed(value.removeprefix("@")))
    files.writes += given.values(_OUTPUTS)
    is_formatter = name.endswith(("fmt", "format", "prettier", "imports", "pep8"))
    if (
        given.has("--write --fix --in-place --inplace")
        or (is_formatter and given.has("-w -i"))
        or (args and args[0] in ("format", "fmt") and not given.has("--check --diff"))
    ):
        files.writes += given.operands
    if name.startswith(("python", "node", "deno", "bun", "php")):
        _of_code(files, " ".join([*args, files.input]))


def _of_code(files: Command, code: str) -> None:
    """The files that a script on the line opens by their literal names."""
    if "(" in code:
        files.may_read += map(Word, re.findall(r"https?://[^\s\"']+", code))
        for function, path, mode in re.findall(_CALL, code):
            is_written = mode or function.startswith(("write", "append"))
            (files.writes if is_written else files.may_read).append(Word(path))


def _of_perl(files: Command, args: list[Word]) -> None:
    # What follows `-i` in its word is a suffix for backups, and no further option.
    args = [Word(word.partition(".")[0]) if word.startswith("-") else word for word in args]
    given = Arguments(args, "-e -E -I -M")
    files.reads += given.operands
    if given.has("-i"):
        files.writes += given.operands if given.has("-e -E") else given.operands[1:]


def _of_dd(files: Command, args: list[Word]) -> None:
    files.reads += [word.changed(word[3:]) for word in args if word.startswith("if=")]
    files.writes += [word.changed(word[3:]) for word in args if word.startswith("of=")]


def _of_curl(files: Command, args: list[Word]) -> None:
    sent = "-d --data --data-binary --data-urlencode --json -F --form -H --header"
    read = "-T --upload-file -K --config --key --cert"
    given = Arguments(args, f"-o --output --output-dir -X -u -A -w -m {sent} {read}")
    files.writes += given.values("-o --output --output-dir")
    if given.has("-O --remote-name") and not given.has("--output-dir"):
        files.writes += [Word(posixpath.basename(url)) for url in given.operands]
    files.reads += given.values(read)
    files.reads += [Word(text.partition("@")[2].partition(";")[0]) for text in given.values(sent)]
    files.may_read += [_address(url) for url in given.operands + given.values("--url")]


def _of_wget(files: Command, args: list[Word]) -> None:
    written = "-O --output-document -P --directory-prefix -o"
    given = Arguments(args, f"{written} -i --post-file --header")
    files.writes += given.values(written) or [Word(posixpath.basename(u)) for u in given.operands]
    files.reads += given.values("-i --post-file")
    files.may_read += map(_address, given.operands)


def _address(url: Word) -> Word:
    if url.startswith("file://"):
        return Word(url[7:])
    return url if "://" in url else Word(f"http://{url}")


def _of_tar(files: Command, args: list[Word]) -> None:
    if args and not args[0].startswith("-"):  # the old form: tar czf
        args = [Word(f"-{args[0].replace('f', '')}{'f' if 'f' in args[0] else ''}"), *args[1:]]
    given = Arguments(args, "-f --file -C --directory --exclude -X -T")
    archives, folders = given.values("-f --file"), given.values("-C --directory")
    folder = folders[0][:256] if folders else ""
    members = [word.changed(posixpath.join(folder, word)) for word in given.operands]
    if given.has("-c --create -r -u"):
        files.reads += members
        files.writes += archives
    else:
        files.reads += archives
        if given.has("-x --extract"):
            files.writes += members or folders


def _of_zip(files: Command, args: list[Word]) -> None:
    operands = Arguments(args[: args.index(Word("-x"))] if "-x" in args else args).operands
    files.writes += operands[:1]
    files.reads += operands[1:]


def _of_unzip(files: Command, args: list[Word]) -> None:
    given = Arguments(args, "-d")
    files.reads += given.operands[:1]
    files.writes += given.values("-d")


def _of_find(files: Command, args: list[Word]) -> None:
    if "-delete" in args:
        files.removes += _found(args)


def patched(diff: str) -> list[Word]:
    """The files that a unified diff or one of Codex's patches changes."""
    return [Word(path.strip()) for path in re.findall(_HEADER, diff)]


def _of_patch(files: Command, args: list[Word]) -> None:
    given = Arguments(args, "-p -i --input -o --output -d --directory -F")
    if given.has("--dry-run"):
        return
    files.writes += given.operands[:1] + given.values("-o --output -d --directory")
    _of_diffs(files, given.operands[1:] + given.values("-i --input"))


def _of_diffs(files: Command, diffs: list[Word]) -> None:
    files.writes += patched(_fed(files))
    files.patches += diffs or [Word("-")]
    if files.source and files.source.program == "cat":
        files.patches += files.source.words[1:]


def _of_apply_patch(files: Command, args: list[Word]) -> None:
    files.writes += patched("\n".join([*args, _fed(files)]))


def _of_git(files: Command, args: list[Word]) -> None:
    own = Arguments(args, _GIT_OPTIONS, in_order=True)
    name, rest = own.operands[0] if own.operands else "", own.operands[1:]
    inner = Command("/".join(own.values("-C"))[:256], "", files.dialect)
    found = Command("", "", files.dialect)
    found.input, found.source = files.input, files.source
    valued = "-m --message -F --file -b -B --source -S -G --grep --author --format --pretty"
    given = Arguments(rest, f"{valued} -e" if name == "clean" else valued)
    if name == "grep":
        _of_filter(found, "grep", rest)
    elif name == "mv":
        _of_use(found, "moves", given)
    elif name in ("rm", "clean") and not given.has("--cached -n --dry-run"):
        (found.removes if name == "rm" else found.writes).extend(given.operands)
    elif name in ("checkout", "restore") and (given.has("--worktree") or not given.has("--staged")):
        found.writes += given.operands
    elif name in ("apply", "am") and not given.has("--check --stat"):
        _of_diffs(found, given.operands)
    elif name in ("show", "diff", "blame", "cat-file") or (name == "log" and given.has("-p")):
        shown = [word for word in given.operands if not word.startswith((":!", ":^", ":(ex"))]
        found.reads += [word.changed(word.rpartition(":")[2]) for word in shown]
    elif name in ("clone", "submodule", "fetch", "pull", "push", "ls-remote"):
        found.may_read += [word for word in given.operands if "://" in word]
        if name == "clone" or rest[:1] == ["add"]:
            found.writes += given.operands[1:][-1:]
    found.reads += given.values("-F --file") if name == "commit" else []
    files.patches += [word for word in found.patches if word == "-"]
    _add(inner, found)
    _add(files, inner)


def without_git_options(args: list[Word]) -> list[Word]:
    """Git's arguments from its subcommand on."""
    return Arguments(args, _GIT_OPTIONS, in_order=True).operands


_SPECIAL = {
    "perl": _of_perl,
    "ruby": _of_perl,
    "dd": _of_dd,
    "curl": _of_curl,
    "wget": _of_wget,
    "tar": _of_tar,
    "zip": _of_zip,
    "unzip": _of_unzip,
    "find": _of_find,
    "patch": _of_patch,
    "apply_patch": _of_apply_patch,
    "git": _of_git,
}
