"""A shell's grammar: from a text to its simple commands. `shell.py` is the way in.

It reads each character once and keeps its own stack, so neither length nor depth can hurt it.
It refuses nothing: what is left open ends with the text.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable

from aletheia.runtime import globs

#: Stands in a word for the output of a command, where only running it would tell.
UNKNOWN = "$()"
_LONGEST_FOLDER = 512
_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}"}
_DECLARERS = ("export", "local", "declare", "readonly", "typeset")
_CHANGERS = ("cd", "chdir", "pushd", "set-location", "sl", "push-location")
#: For each dialect: its escape, and the other characters that end a run of plain ones.
_DIALECTS = {
    "posix": ("\\", ";&|<>()\"'$`"),
    "powershell": ("`", ";&|<>(){}\"'$"),
    "cmd": ("^", '&|<>()"'),
}
_OPERATOR = re.compile(r";;&?|;&|&&|\|[|&]?|&>>?|<<<|<<-?|[<>][(&]|<>|>[>|]|.", re.S)
_VARIABLE = re.compile(r"\$(?:(\w+|@)|\{(\w+)(?:\[[@*]\])?\}|\{[^{}$`\"'\n]*\})")
_ASSIGNMENT = re.compile(r"(\w+)(?:\[\w*\])?\+?=")
_END_OF_QUOTED = re.compile(r'["$`\\]')
# Rare, so compiled only when they are met.
_ARITHMETIC = r"\(\([^()]*(?:\([^()]*\)[^()]*)*\)\)"
_ANSI_QUOTES = r"(?s)\$'([^'\\]*(?:\\.[^'\\]*)*)'?"


class Word(str):
    """A word without its quotes. A variable that the line does not set stays as it is written."""

    #: Has it a wildcard that the shell expands?
    is_glob = False
    #: Where it stands in the line, quotes included. None if it is not written there as one word.
    span: tuple[int, int] | None = None

    def changed(self, text: str) -> Word:
        word = Word(text)
        word.is_glob = self.is_glob
        return word


class Command:
    """One program with its arguments. It has no words if it only assigns or redirects."""

    def __init__(self, folder: str, via: str, dialect: str) -> None:
        self.words: list[Word] = []
        self.assignments: list[Word] = []
        #: The `$1` and so on of the script that it stands for.
        self.parameters: list[Word] = []
        #: The files after its `<` and `>`, as they are written.
        self.redirections: list[Word] = []
        #: Where it runs, after any `cd`. "" is where the line starts.
        self.folder = folder
        #: The program that starts it, `UNKNOWN` in a substitution, or "" for the line itself.
        self.via = via
        self.dialect = dialect
        #: Its here-document, and the command whose output is piped into it.
        self.input = ""
        self.source: Command | None = None
        #: Paths from where the line starts. `may_read` has the arguments of an unknown program,
        #: `removes` what goes with all that is in it, and `patches` the diffs that it applies.
        self.reads: list[Word] = []
        self.may_read: list[Word] = []
        self.writes: list[Word] = []
        self.removes: list[Word] = []
        self.patches: list[Word] = []
        #: It starts something that is wrapped too deeply to follow.
        self.is_opaque = False

    @property
    def program(self) -> str:
        """`git` for `/usr/bin/git`, `Git.exe` and `${GIT:-git}`."""
        name = self.words[0] if self.words else ""
        if name.startswith("${") and name.endswith("}"):
            name = name[:-1].replace(":=", ":-").partition(":-")[2] or name
        name = name.replace("\\", "/").rpartition("/")[2].lower()
        return name[:-4] if name.endswith((".exe", ".cmd", ".bat")) else name

    def path(self, word: Word) -> Word:
        """The path that a word of this command names, from where the line starts."""
        text = word if self.dialect == "posix" else word.replace("\\", "/")
        if self.folder and not text.startswith(("/", "~", "$", "%")) and not _has_drive(text):
            text = posixpath.join(self.folder, text)
        return word.changed(text)


class Allowance:
    """How much text may be made from a line. Without a limit, each `a=$a$a` doubles the work."""

    def __init__(self, line: str) -> None:
        self._spare = 16 * len(line) + 100_000

    def affords(self, words: list[Word], extra: int = 0) -> bool:
        if self._spare > 0:
            self._spare -= sum(map(len, words)) + (extra + 1) * len(words)
        return self._spare > 0


class Expansions(Allowance):
    """What variables and substitutions stand for, in a line and in the scripts inside it."""

    def __init__(self, line: str, output: Callable[[Command], list[Word]]) -> None:
        super().__init__(line)
        self.variables: dict[str, list[Word]] = {}
        #: What a command prints, as far as its words tell.
        self.output = output


class _Level:
    """The line itself, or what is open inside it: a subshell, a substitution or an array."""

    def __init__(self, opener: str, command: Command, *, is_data: bool = False) -> None:
        self.opener = opener
        #: In an array or in arithmetic, words are no commands.
        self.is_data = is_data
        self.command = command
        self.last: Command | None = None
        self.former_folders: list[str] = []
        self.redirection = ""
        self.open_cases = 0
        self.in_pattern = False
        self.in_quotes = False
        self.clear_word()

    def clear_word(self) -> None:
        self.pieces: list[str] = []
        self.start = -1
        self.open_braces = 0
        self.is_glob = self.is_quoted = self.is_expanded = False
        #: A piece that has several values, each of which makes a word.
        self.choice: tuple[int, list[Word]] | None = None

    @property
    def in_test(self) -> bool:
        words = self.command.words
        return bool(words) and words[0] == "[[" and words[-1] != "]]"


class ShellParser:
    def __init__(
        self, text: str, first: Command, expansions: Expansions, *, is_document: bool = False
    ) -> None:
        """`first` is an empty command, which says where and how the text is run.

        In the body of a here-document, only the substitutions are commands.
        """
        self._text, self._at, self._expansions = text, 0, expansions
        self._dialect, self._is_line = first.dialect, not first.via
        self._escape, self._special = _DIALECTS[first.dialect]
        self._plain = re.compile(f"[^ \t\r\n{re.escape(self._escape + self._special)}]+")
        self._level = _Level("", first)
        self._outer: list[_Level] = []
        self._awaited: list[tuple[Command, str, str, bool]] = []
        self._commands: list[Command] = []
        self._is_document = self._level.in_quotes = is_document
        #: The here-documents in which the shell runs substitutions, with their folders.
        self.documents: list[tuple[str, str]] = []

    def commands(self) -> list[Command]:
        while self._at < len(self._text):
            if self._level.in_quotes:
                self._read_quoted()
            else:
                self._read_bare()
        while self._outer:
            self._close()
        if not self._is_document:
            self._end_command()
        return self._commands

    # Characters

    def _read_bare(self) -> None:
        text, at, level = self._text, self._at, self._level
        char = text[at]
        if level.start < 0 and char in "#@" and self._read_comment_or_text():
            return
        if found := self._plain.match(text, at):
            piece = found[0]
            level.is_glob = level.is_glob or globs.fixed(piece) != piece
            self._add(piece, found.end())
        elif char == self._escape:
            self._read_escape()
        elif char in "\"'":
            self._open_quotes(char)
        elif char in "$`":
            self._read_expansion()
        elif level.open_braces and char != "\n":
            self._add(char, at + 1)
        elif char == "(" and (found := self._pattern_list()):
            self._add(found[0], found.end())
        elif char in " \t\r":
            self._end_word()
            self._at += 1
        else:
            self._read_operator()

    def _pattern_list(self) -> re.Match[str] | None:
        """The parentheses of a glob such as `*.@(js|ts)`."""
        level = self._level
        is_argument = level.in_pattern or level.command.words
        if is_argument and level.pieces and level.pieces[-1].endswith(tuple("?*+@!")):
            return re.compile(r"\([^()\n]*\)").match(self._text, self._at)
        return None

    def _read_comment_or_text(self) -> bool:
        text, at = self._text, self._at
        if text[at] == "#" and self._dialect != "cmd":
            ends = "[`\n]" if self._level.opener == "`" else "\n"
            found = re.compile(ends).search(text, at)
            self._at = found.start() if found else len(text)
        elif self._dialect == "powershell" and text.startswith(("@'", '@"'), at):
            end = self._find(f"\n{text[at + 1]}@", at)
            self._add(text[at + 2 : end].strip(), end + 3)
        return self._at != at

    def _read_escape(self) -> None:
        after = self._text[self._at + 1 : self._at + 3]
        if after.startswith(("\n", "\r\n")):
            self._at += 2 + after.index("\n")
            return
        is_kept = self._level.in_quotes and after[:1] not in ("$", "`", '"', self._escape)
        self._level.is_quoted = True
        self._add(self._escape + after[:1] if is_kept else after[:1], self._at + 2)

    def _open_quotes(self, quote: str) -> None:
        self._level.is_quoted = True
        if quote == '"' and self._dialect != "cmd":
            self._level.in_quotes = True
            self._add("", self._at + 1)
        else:
            end = self._find(quote, self._at + 1)
            self._add(self._text[self._at + 1 : end], end + 1)

    def _read_quoted(self) -> None:
        text, at = self._text, self._at
        char = text[at]
        if char == '"':
            self._level.in_quotes = self._is_document and not self._outer
            self._at += 1
        elif char == self._escape:
            self._read_escape()
        elif char in "$`":
            self._read_expansion()
        else:
            found = _END_OF_QUOTED.search(text, at + 1)
            end = found.start() if found else len(text)
            self._add(text[at:end], end)

    def _read_expansion(self) -> None:
        text, at, level = self._text, self._at, self._level
        if text[at] == "`" and level.opener == "`":
            self._close()
            self._at += 1
        elif text.startswith(("`", "$("), at):
            opener = "`" if text[at] == "`" else "$("
            is_data = self._is_arithmetic(at + 1)
            self._add("", at + len(opener))
            self._open(opener, is_data=is_data)
        elif found := _VARIABLE.match(text, at):
            self._add("", found.end())
            name = found[1] or found[2]
            values = self._here() if name == "PWD" else self._expansions.variables.get(name)
            self._expand(values or [], found[0])
        elif text.startswith("$'", at) and not level.in_quotes:
            found = re.compile(_ANSI_QUOTES).match(text, at)
            assert found is not None
            level.is_quoted = True
            self._add(found[1].replace("\\n", "\n").replace("\\'", "'"), found.end())
        else:
            level.open_braces += text.startswith("${", at)
            self._add("" if text.startswith('$"', at) and not level.in_quotes else "$", at + 1)

    def _is_arithmetic(self, at: int) -> bool:
        return self._text.startswith("((", at) and bool(
            re.compile(_ARITHMETIC).match(self._text, at)
        )

    def _find(self, end: str, at: int) -> int:
        found = self._text.find(end, at)
        return len(self._text) if found < 0 else found

    # Words

    def _add(self, piece: str, end: int) -> None:
        level = self._level
        if level.start < 0:
            level.start = self._at
        if level.open_braces:
            level.open_braces = max(level.open_braces - piece.count("}"), 0)
        level.pieces.append(piece)
        self._at = end

    def _here(self) -> list[Word]:
        """`$PWD` always stands for the folder in which the line starts."""
        path = self._level.command.path(Word(".")).removesuffix("/.")
        if path == ".":
            return [Word("$PWD")]
        return [Word(path if path.startswith(("/", "~", "$")) else f"$PWD/{path}")]

    def _expand(self, values: list[Word], written: str) -> None:
        level = self._level
        if not values or not self._expansions.affords(values):
            level.pieces.append(written)
            return
        level.is_expanded = True
        level.is_glob = level.is_glob or any(value.is_glob for value in values)
        if not level.in_quotes and not _ASSIGNMENT.match(level.pieces[0], 0, 256):
            values = [Word(part) for value in values for part in value.split()]
        if len(values) > 1:
            level.choice = len(level.pieces), values
        level.pieces.append(values[0] if values else "")

    def _spellings(self) -> list[Word]:
        """The words that the pieces make: one, or one for each value or alternative in braces."""
        level = self._level
        text = "".join(level.pieces)
        texts = [text]
        if level.choice and self._expansions.affords(level.choice[1], len(text)):
            index, values = level.choice
            before, after = "".join(level.pieces[:index]), "".join(level.pieces[index + 1 :])
            texts = [before + value + after for value in values]
        elif level.is_glob and "," in text and "{" in text and "${" not in text:
            texts = globs.alternatives(text)
        words = [Word(text) for text in texts]
        if level.is_glob:
            for word in words:
                word.is_glob = True
        if self._is_line and len(words) == 1 and not level.is_expanded:
            words[0].span = level.start, self._at
        return words

    def _end_word(self) -> None:
        level = self._level
        if level.start < 0:
            return
        words, is_quoted, first = self._spellings(), level.is_quoted, level.pieces[0]
        level.clear_word()
        command = level.command
        if level.redirection:
            self._redirect(words, is_quoted=is_quoted)
        elif level.is_data:
            command.words += words
        elif not is_quoted and self._takes_keyword(words[0]):
            pass
        elif (not command.words or command.words[0] in _DECLARERS) and (
            found := _ASSIGNMENT.match(first)
        ):
            command.assignments.append(words[0])
            self._expansions.variables[found[1]] = [w.changed(w[found.end() :]) for w in words]
        elif not level.in_pattern:
            command.words += words

    def _takes_keyword(self, word: str) -> bool:
        level = self._level
        words = level.command.words
        if not words:
            if word == "esac":
                level.open_cases, level.in_pattern = max(level.open_cases - 1, 0), False
            return word == "esac" or word in _KEYWORDS
        if word == "in" and words[0] == "case":
            level.open_cases, level.in_pattern = level.open_cases + 1, True
        elif not (
            (word in _KEYWORDS and words == ["time"])
            or (word == "{" and words[0] in ("function", "coproc"))
            or (word == "do" and words[0] == "for" and len(words) <= 2)
            or (word == "=" and self._dialect == "powershell" and words[0].startswith("$"))
        ):
            return False
        words.clear()
        return True

    def _redirect(self, words: list[Word], *, is_quoted: bool) -> None:
        sign, command = self._level.redirection, self._level.command
        self._level.redirection = ""
        if sign == "<<<":
            command.input = " ".join(words)
        elif sign.startswith("<<"):
            self._awaited.append((command, words[0], "\t" if sign == "<<-" else "", is_quoted))
        elif not (sign.endswith("&") and (words[0].isdigit() or words[0] == "-")):
            command.redirections += words
            if "<" in sign:
                command.reads += map(command.path, words)
            if ">" in sign:
                command.writes += map(command.path, words)

    # Operators

    def _read_operator(self) -> None:
        level, at = self._level, self._at
        if self._dialect == "powershell" and self._text.startswith("<#", at):
            self._at = self._find("#>", at) + 2
            return
        found = _OPERATOR.match(self._text, at)
        assert found is not None
        sign = found[0]
        is_redirection = "<" in sign or ">" in sign
        if is_redirection and not level.is_quoted and _is_descriptor("".join(level.pieces)):
            level.clear_word()
        is_array = sign == "(" and bool(level.pieces) and level.pieces[-1].endswith("=")
        self._end_word()
        self._at = found.end()
        if level.in_test and sign != ";":
            return
        if sign.endswith("("):
            self._read_opener(sign, is_array=is_array)
        elif sign == ")":
            self._read_closer()
        elif not level.is_data and is_redirection:
            level.redirection = sign
        elif not level.is_data:
            self._separate(sign)
        if sign == "\n":
            self._read_documents()

    def _separate(self, sign: str) -> None:
        level = self._level
        self._end_command()
        if sign in ("|", "|&"):
            level.command.source = level.last
        elif sign.startswith((";;", ";&")):
            level.in_pattern = level.open_cases > 0

    def _read_opener(self, sign: str, *, is_array: bool) -> None:
        level = self._level
        if level.in_pattern:
            return
        if sign != "(":
            self._add("", self._at)
            self._open("<(")
        elif is_array and self._dialect == "posix":
            self._open("=(", is_data=True)
        elif self._text.startswith(")", self._at) and self._dialect == "posix":
            level.command.words.clear()  # the name of a function that is being defined
            self._at += 1
        else:
            self._open("(", is_data=level.is_data or self._is_arithmetic(self._at - 1))

    def _read_closer(self) -> None:
        if self._level.in_pattern:
            self._level.in_pattern = False
        elif self._outer:
            self._close()
        else:
            self._end_command()

    def _open(self, opener: str, *, is_data: bool = False) -> None:
        outer = self._level.command
        first = Command(outer.folder, outer.via if opener == "(" else UNKNOWN, self._dialect)
        self._outer.append(self._level)
        self._level = _Level(opener, first, is_data=is_data)

    def _close(self) -> None:
        inner = self._level
        self._end_word()
        if not inner.is_data:
            self._end_command()
        self._level = level = self._outer.pop()
        if inner.opener == "=(":
            for assignment in level.command.assignments[-1:]:
                self._expansions.variables[assignment.rstrip("+=")] = inner.command.words
        elif inner.opener == "(":
            level.last = inner.last
        elif inner.last is None or inner.opener == "<(":
            level.pieces.append(UNKNOWN)
        else:
            is_here = inner.last.words == ["pwd"] and inner.last.folder == level.command.folder
            self._expand(self._here() if is_here else self._expansions.output(inner.last), UNKNOWN)

    def _read_documents(self) -> None:
        text = self._text
        for command, mark, indent, is_quoted in self._awaited:
            start = end = self._at
            while self._at < len(text):
                stop = self._find("\n", end)
                line = text[end:stop].lstrip(indent).rstrip("\r")
                self._at = stop + 1
                if self._outer and line.startswith(mark) and line.startswith(")", len(mark)):
                    self._at = text.index(mark, end) + len(mark)
                    break
                if line == mark:
                    break
                end = self._at
            command.input = body = text[start:end]
            if not is_quoted and ("$(" in body or "`" in body):
                self.documents.append((body, command.folder))
        self._awaited = []

    # Commands

    def _end_command(self) -> None:
        self._end_word()
        level = self._level
        command, level.redirection = level.command, ""
        words = command.words
        if not (words or command.assignments or command.redirections):
            return
        level.command = Command(self._folder_after(command), command.via, self._dialect)
        if words[2:3] == ["in"] and words[0] in ("for", "select"):
            self._expansions.variables[words[1]] = words[3:]
            return
        if words[:1] == ["read"]:
            printed = self._expansions.output(command.source) if command.source else []
            self._expansions.variables[words[-1]] = printed
        level.last = command
        self._commands.append(command)

    def _folder_after(self, command: Command) -> str:
        program, former = command.program, self._level.former_folders
        if program in ("popd", "pop-location") or command.words == ["cd", "-"]:
            return former.pop() if former else command.folder
        if program not in _CHANGERS:
            return command.folder
        former.append(command.folder)
        targets = [word for word in command.words[1:] if not word.startswith("-")]
        folder = command.path(targets[-1]) if targets else "~"
        return folder if len(folder) <= _LONGEST_FOLDER else UNKNOWN


def _is_descriptor(text: str) -> bool:
    """The `2` of `2>`, or the `*` of PowerShell's `*>`."""
    return text.isdigit() or text == "*"


def _has_drive(text: str) -> bool:
    """Does it start as `C:` does, or as an address?"""
    return text[1:2] == ":" or "://" in text
