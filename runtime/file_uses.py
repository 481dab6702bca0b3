"""Which of their arguments common programs read, write, remove or merely mention."""

from __future__ import annotations

import posixpath
import re

from aletheia.runtime.arguments import GIT_OPTIONS, GREP_OPTIONS, Arguments, by_name
from aletheia.runtime.outputs import fed, found_by
from aletheia.runtime.shell_syntax import Command, Word

#: They print a text or a name, or look at a file from the outside.
_MENTIONERS = frozenset(
    """: [ [[ alias apropos basename case cd chdir df dir dirname du echo exit export false gci
    get-childitem get-command get-help help info local logger ls man popd printf pushd pwd read
    readlink realpath rem return say set set-location stat test test-path tldr tree true type
    unset whatis whereis which write-error write-host write-output write-warning""".split()  # noqa: SIM905
)
#: Their first operand is a pattern or a script, unless an option gives that. The others are read.
_FILTERS = by_name(
    {
        "grep egrep fgrep zgrep": GREP_OPTIONS,
        "rg ag ack": f"{GREP_OPTIONS} -g --glob --iglob -t --type -T -r --replace -j --ignore",
        "sed gsed": "-e --expression -f --file",
        "awk gawk mawk": "-F -v -f --file -e -i",
        "jq yq": "-f --from-file --indent --arg --argjson",
        "findstr": "",
    }
)
#: For each other program: what it does to its operands, and its options that take a value.
_USES = by_name(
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
CMDLETS = by_name(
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
    "-o -out --output --out --outfile --out-file --output-file --outdir --outDir --out-dir"
    " --output-dir --target --target-dir --dest --destination"
)
INTERPRETERS = ("python", "node", "deno", "bun", "php")
_EXCLUSIONS = "--exclude --ignore --ignore-pattern --exclude-dir --skip"
_TEXTS = "--message --title --body --description --notes --label --grep"
_CALL = (
    r"\b(open|Path|\w{0,6}(?:File|dotenv)\w{0,4})"
    r"""\(\s?["']([^"'\n]{1,256})["'](, ?["'][wax]|\)\.write)?"""
)
_HEADER = r"(?m)^[ \t]*(?:\*\*\* (?:\w+ File|Move to): |(?:\+\+\+|---) (?:[ab]/)?)([^\t\r\n]+)"


def is_listed(command: Command) -> bool:
    name = _name(command)
    return name in _FILTERS or name in _USES or name in _SPECIAL or name in _MENTIONERS


def _name(command: Command) -> str:
    program = command.program
    if program == "type" and command.dialect != "posix":
        return "cat"
    return CMDLETS.get(program, program)


def note(command: Command, args: list[Word]) -> None:
    """Add the files that these arguments of it name to those of its redirections."""
    name = _name(command)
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
    elif name not in _MENTIONERS:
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
        if not mark and "/" in (mounted := value.partition(":")[0]) and ":/" in value:
            files.may_read.append(Word(mounted))  # a container's volume: ./data:/data
    files.writes += given.values(_OUTPUTS)
    is_formatter = name.endswith(("fmt", "format", "prettier", "imports", "pep8"))
    if (
        given.has("--write --fix --in-place --inplace")
        or (is_formatter and given.has("-w -i"))
        or (args and args[0] in ("format", "fmt") and not given.has("--check --diff"))
    ):
        files.writes += given.operands
    if name.startswith(INTERPRETERS):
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
        files.removes += found_by(args)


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
    files.writes += patched(fed(files))
    files.patches += diffs or [Word("-")]
    if files.source and files.source.program == "cat":
        files.patches += files.source.words[1:]


def _of_apply_patch(files: Command, args: list[Word]) -> None:
    files.writes += patched("\n".join([*args, fed(files)]))


def _of_git(files: Command, args: list[Word]) -> None:
    own = Arguments(args, GIT_OPTIONS, in_order=True)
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
    if name == "commit":
        found.reads += given.values("-F --file")
    files.patches += [word for word in found.patches if word == "-"]
    _add(inner, found)
    _add(files, inner)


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
