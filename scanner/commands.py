"""Secrets that are known by the program and the flag that take them.

A program counts wherever it stands in a command, so it is found behind `sudo`, `env`, `npx`,
`ssh host` or `docker run`, and in a sentence.
"""

import re

from aletheia.scanner import names, programs, values
from aletheia.scanner.values import Span

_WORD = (
    r"(?:(?<=\w)'(?:[stdm]|re|ll|ve)\b|\"(?:\\.|[^\"\n])*+\"|'[^'\n]*'|\\.|[^\s;|&`\\])++"
    r"|[;|&`]+|(?<![\\,\[\r])\r?\n"
)
_PIPED = (
    r"\b(?:echo|printf) +(?:-n +)?[\"']?([^\n|]{1,200}?)[\"']? ?\|"
    r"[^\n|]{0,200}?(?:--password-stdin|--with-token|sudo -S|chpasswd)"
)
_HERE_STRING = r"(?:--password-stdin|--with-token|sudo -S)[^\n<]{0,200}<<< *[\"']?([^\s\"']+)"
_SEPARATORS = frozenset(";|&`\r\n")
_INNOCENT, _LAUNCHERS = frozenset(programs.INNOCENT.split()), frozenset(programs.LAUNCHERS.split())


def _by_program() -> dict[str, dict[str, str]]:
    """For each program, the form in which each of its flags takes a secret."""
    forms: dict[str, dict[str, str]] = {}
    tables = [
        ("next", programs.FLAGS),
        ("joined", programs.JOINED),
        ("user", programs.USERS),
        ("pair", programs.PAIRS),
        ("last", programs.LAST),
        *((str(count), {group: word}) for group, (word, count) in programs.POSITIONS.items()),
    ]
    for form, table in tables:
        for group, flags in table.items():
            for program in group.split(","):
                forms.setdefault(program.split()[0], {})
                forms.setdefault(program, {}).update(dict.fromkeys(flags.split(), form))
    return forms


_FORMS = _by_program()
_SETTERS = ("set", "setx", "setenv", "config", "--global", "-x", "-gx", "-Ux")
_ORACLE = ("sqlplus", "expdp", "impdp")
_PROGRAMS = {*_FORMS, *_ORACLE, "sudo", "chpasswd"}
#: After these, a command goes on in the next line.
_GOES_ON = ("\\", ",", "[")
#: A command that takes a secret holds a flag, or one of the words that stand for one.
_CLUES = {" -", '"-', "'-", "\t-", "set", "config", *_ORACLE, "chpasswd"}
_CLUES |= {flag for forms in _FORMS.values() for flag in forms if flag[0] != "-"}


def find(text: str) -> list[Span]:
    spans: list[Span] = []
    start = end = 0
    for line in text.split("\n"):
        end += len(line) + 1
        if not line.rstrip("\r").endswith(_GOES_ON) or end > len(text):
            if _is_suspect(whole := text[start:end]):
                spans += [(start + a, start + b, "") for a, b, _ in _in_line(whole)]
            start = end
    return spans


def _is_suspect(line: str) -> bool:
    """Most lines of a tool's output need not be taken apart, which is slow."""
    if not line.startswith("-") and not any(clue in line for clue in _CLUES):
        return False
    lower = line.lower()
    words = set(re.findall(r"[\w-]+", lower))
    if not words.isdisjoint(_PROGRAMS) or any(word[:2] in ("-p", "-k") for word in words):
        return True
    takes_name = not words.isdisjoint(_SETTERS) or any(word[0] == "-" for word in words)
    return takes_name and any(clue in lower for clue in names.CLUES)


def _in_line(text: str, depth: int = 3) -> list[Span]:
    spans: list[Span] = []
    if "|" in text and ("echo" in text or "printf" in text):
        spans += [(*found.span(1), "") for found in re.finditer(_PIPED, text)]
    if "<<<" in text:
        spans += [(*found.span(1), "") for found in re.finditer(_HERE_STRING, text)]
    for places in _commands(text):
        words = [text[start:end] for start, end in places]
        for index, offset in _Command(words, listed=False).secrets():
            spans.append((*_unquoted(text, places[index][0] + offset, places[index][1]), ""))
        for (start, _), word in zip(places, words, strict=True):
            if depth and " " in word:  # a command for `sh -c`, or one in a JSON string
                opening = re.match(r"[^\"' ]*[\"'](?=.*[\"']$)", word)
                skip, inner = (opening.end(), word[opening.end() : -1]) if opening else (0, word)
                spans += [
                    (start + skip + a, start + skip + b, "")
                    for a, b, _ in _in_line(inner, depth - 1)
                ]
    return [span for span in spans if values.is_literal(text[span[0] : span[1]])]


def in_arguments(words: list[str]) -> dict[int, int]:
    """For a program and its arguments as a list: the words that end in a secret, and its start."""
    found = _Command(words, listed=True).secrets()
    return {index: offset for index, offset in found if values.is_literal(words[index][offset:])}


def _commands(text: str) -> list[list[tuple[int, int]]]:
    """Where each word of each command is, inside its quotes."""
    commands: list[list[tuple[int, int]]] = [[]]
    for found in re.finditer(_WORD, text):
        if found[0][0] in _SEPARATORS:
            commands.append([])
        else:
            commands[-1].append(_unquoted(text, *found.span()))
    return commands


def _unquoted(text: str, start: int, end: int) -> tuple[int, int]:
    word = text[start:end]
    opened = word.lstrip("[(")
    inner = opened.rstrip(",])}:")
    if len(inner) > 1 and inner[0] == inner[-1] and inner[0] in "\"'":
        start += len(word) - len(opened)
        return start + 1, start + len(inner) - 1
    return start, end


class _Command:
    """One command's words. In a list of arguments no word is prose, so more is suspect there."""

    def __init__(self, words: list[str], *, listed: bool) -> None:
        self.words, self.listed = words, listed
        self.programs: set[str] = set()
        self.forms: dict[str, str] = {}
        self.is_innocent = self.is_launching = False
        self.has_user = not {"-u", "-U", "--user", "--username"}.isdisjoint(words)

    def secrets(self) -> list[tuple[int, int]]:
        """The index of each word that ends in a secret, and where in the word that starts."""
        found: list[tuple[int, int]] = []
        for index, word in enumerate(self.words):
            if not word or (found and found[-1][0] == index):
                continue
            if word[0] != "-":
                self._notice(word, self.words[index - 1] if index else "")
            place = self._by_table(index) or self._by_name(index) or self._by_habit(index)
            if place:
                found.append(place)
        return found

    def _notice(self, word: str, before: str) -> None:
        name = word.rpartition("/")[2].rpartition("\\")[2].rpartition("(")[2]
        name = name.partition("@")[0].partition(":")[0].lower().removesuffix(".exe")
        if "sshpass" in self.programs and name in ("ssh", "scp", "sftp", "rsync"):
            self.programs.remove("sshpass")
            self.forms.pop("-p", None)
        if before != "--name" and "://" not in word:
            for key in (name, *(f"{program} {word}" for program in self.programs)):
                if key in _FORMS:
                    self.programs.add(key)
                    self.forms |= _FORMS[key]
        self.is_innocent |= name in _INNOCENT and not before.startswith("-")
        self.is_innocent |= name in _INNOCENT and before in ("-m", "--")
        goes_on = self.is_launching and (word in programs.SUBCOMMANDS.split() or before == "-p")
        self.is_launching = name in _LAUNCHERS or goes_on

    def _value(self, index: int, flag: str) -> tuple[int, int] | None:
        """Where the value of the flag that starts this word is."""
        word = self.words[index]
        if word != flag:
            return index, len(flag) + 1 if word[len(flag)] == "=" else len(flag)
        following = self.words[index + 1] if index + 1 < len(self.words) else "-"
        is_flag = following.startswith("-") and not values.is_opaque(following.lstrip("-"))
        is_prose = not self.listed and values.is_prose(following) and index + 2 < len(self.words)
        return None if is_flag or is_prose or following[:1] in "<>" else (index + 1, 0)

    def _by_table(self, index: int) -> tuple[int, int] | None:
        if not self.forms:
            return None
        word = self.words[index]
        starts = [word]
        if word[0] == "-":
            starts = [word.partition("=")[0], word[:3], word[:2]]
        elif word[0] == "/":
            starts = [word[: word.find(":") + 1] or word]
        flag = next((start for start in starts if start in self.forms), "")
        if "curl" in self.programs and re.fullmatch(r"-[sSfLkvi]+u", word):
            flag, form = word, "user"
        else:
            form = self.forms.get(flag, "")
        if form == "last":
            return len(self.words) - 1, 0
        if form.isdigit():
            return self._by_position(index, int(form))
        # Where long flags have one dash, as in `openssl req -keyout`, none is joined to a value.
        is_longer = word != flag and not self.programs.isdisjoint(("openssl", "nuget", "influx"))
        if not form or is_longer or (form == "joined" and word == flag):
            return None
        place = self._value(index, flag)
        value = self.words[place[0]][place[1] :] if place else ""
        if place and form in ("user", "pair"):
            user = re.match(r"[^:%,]*[:%,](?=.)" if form == "user" else r"[^=]*=(?=.)", value)
            return (place[0], place[1] + user.end()) if user else None
        is_sentence = flag.isalpha() and value.isalpha() and index + 2 < len(self.words)
        is_other = re.fullmatch(r"[\d.]+(?::\d+)+|(?:env|file|fd):.*|stdin", value)
        return None if is_sentence or is_other else place

    def _by_position(self, index: int, count: int) -> tuple[int, int] | None:
        near = list(enumerate(self.words[index + 1 : index + 9], index + 1))
        plain = [(at, word) for at, word in near if not word.startswith(("-", "/"))][:count]
        if len(plain) < count or any(values.is_prose(word) for _, word in plain[-1:] + plain[:1]):
            return None
        is_open = "pulumi" in self.programs and all(word != "--secret" for _, word in near)
        return None if is_open else (plain[-1][0], 0)

    def _by_name(self, index: int) -> tuple[int, int] | None:
        """`--token SECRET`, `config set api_key SECRET` and `sqlplus user/SECRET`."""
        word, before = self.words[index], self.words[index - 1] if index else ""
        if before in _ORACLE and "/" in word[1:]:
            return index, word.index("/") + 1
        name = word.partition("=")[0]
        is_set = before in _SETTERS and not word.isalpha()
        if " " in name or not (word[0] == "-" or (is_set and name == word)):
            return None
        level = names.certainty(name)
        place = self._value(index, name) if level else None
        value = self.words[place[0]][place[1] :] if place else ""
        if level == 1 and self.listed and not values.is_path(value):
            return None if re.fullmatch(r"[a-z_-]{0,19}|\d{1,5}", value) else place
        return place if names.is_secret(name, value) else None

    def _by_habit(self, index: int) -> tuple[int, int] | None:
        """`-p` and `-k` of a program that no table knows."""
        word = self.words[index]
        if word[:2] not in ("-p", "-k", "-P") or self.is_innocent or self.is_launching:
            return None
        place = self._value(index, word[:2])
        value = self.words[place[0]][place[1] :] if place else ""
        is_port = re.fullmatch(r"\d{1,5}|[\d.]+(?::[\d-]+)+(?:/\w+)?|\d+\.[\d.]+", value)
        is_place = values.is_path(value) or re.fullmatch(r"[\w@.:-]*(?:[/\\]+[a-z_.-]+)+/?", value)
        if is_port or is_place or " " in value or value.startswith("$"):
            return None
        if len(word) > 2:  # it may as well be a long flag with one dash, such as `-print`
            is_odd = len(value) > 3 and re.search(r"[\dA-Z]", value) and "=" not in value
            return place if is_odd and word[1] == "p" and (self.listed or self.has_user) else None
        return place if self.listed or self.has_user or values.is_opaque(value) else None
