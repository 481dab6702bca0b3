"""What a permission means, whatever the host."""

import re
import shlex
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar, get_args

from attrs import frozen

from aletheia.providers.declarations import Effect, Permission, Subject

T = TypeVar("T")

SUBJECTS: tuple[Subject, ...] = get_args(Subject)
STRICTNESS: dict[Effect, int] = {"allow": 0, "ask": 1, "deny": 2}

_SERVER = re.compile(r"(?a)[\w.-]+(/[\w.-]+)?")
_DOMAIN = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_OPERATORS = ("&&", "||", "|", ";", "&", ">", ">>", "<")


@frozen
class Reach:
    """All that a rule may match, and maybe more: whatever starts with `stem`."""

    #: "" stands for every subject.
    subject: str
    stem: str = ""

    def overlaps(self, other: "Reach") -> bool:
        if self.subject and other.subject and self.subject != other.subject:
            return False
        return self.stem.startswith(other.stem) or other.stem.startswith(self.stem)


class ReachIndex(Generic[T]):
    """Finds the items whose reach overlaps another, without trying each."""

    def __init__(self, items: Iterable[tuple[Reach, T]] = ()) -> None:
        self._items: list[T] = []
        #: For each subject and stem, the positions of the items that have them.
        self._positions: dict[str, dict[str, list[int]]] = {}
        self._sorted_stems: dict[str, list[str]] = {}
        for reach, item in items:
            self.add(reach, item)

    def add(self, reach: Reach, item: T) -> None:
        by_stem = self._positions.setdefault(reach.subject, {})
        if reach.stem not in by_stem:
            insort(self._sorted_stems.setdefault(reach.subject, []), reach.stem)
        by_stem.setdefault(reach.stem, []).append(len(self._items))
        self._items.append(item)

    def overlapping(self, reach: Reach) -> list[T]:
        """In the order in which they were added."""
        found: list[int] = []
        for subject, by_stem in self._positions.items():
            if subject and reach.subject and subject != reach.subject:
                continue
            for length in range(len(reach.stem)):
                found += by_stem.get(reach.stem[:length], ())
            stems = self._sorted_stems[subject]
            for longer in range(bisect_left(stems, reach.stem), len(stems)):
                if not stems[longer].startswith(reach.stem):
                    break
                found += by_stem[stems[longer]]
        return [self._items[position] for position in sorted(found)]


@frozen
class Clause:
    """One item of one list of an entry."""

    effect: Effect
    subject: Subject
    text: str

    def __str__(self) -> str:
        return f"{self.subject} `{self.text}`"

    @property
    def is_path(self) -> bool:
        return self.subject in ("read", "edit")

    @property
    def reach(self) -> Reach:
        if self.subject == "shell":
            return Reach("shell", f"{self.text} ")
        return Reach(self.subject, stem(f"{self.text}/"))


def clauses(entry: Permission) -> Iterator[Clause]:
    for subject in SUBJECTS:
        yield from (Clause(entry.effect, subject, t) for t in getattr(entry, subject))


def stem(pattern: str) -> str:
    """A pattern up to its first wildcard."""
    return pattern.partition("*")[0].partition("?")[0]


def flaw(clause: Clause) -> tuple[str, str] | None:
    """Why the text is not one of its subject, and the remedy."""
    text = clause.text
    if not text or not text.isprintable() or text != text.strip():
        return "is empty, or has white space around it or a control character", "Correct it."
    if clause.subject == "shell":
        return _of_command(text)
    if clause.is_path:
        return _of_glob(text)
    if clause.subject == "mcp" and not _SERVER.fullmatch(text):
        return "is not a server or a server's tool", 'Write it like "db" or "db/drop".'
    if clause.subject == "web" and not _DOMAIN.fullmatch(text):
        return "is not a domain", 'Write it like "docs.example.com", in lower case, with no path.'
    return None


@lru_cache(maxsize=8192)  # the declaration and each host's file have the same commands
def words_of(command: str) -> tuple[str, ...]:
    return tuple(shlex.split(command))


def _of_command(text: str) -> tuple[str, str] | None:
    try:
        words = words_of(text)
    except ValueError:
        return "has a quotation that is not closed", "Write the words as a shell takes them."
    if "  " in text or not all(words):
        return "has an empty word, or two spaces in a row", "Put one space between words."
    if any(word in _OPERATORS for word in text.split()):
        return "is more than the first words of one command", "Hosts judge each command by itself."
    return None


def _of_glob(text: str) -> tuple[str, str] | None:
    parts = text.split("/")
    if {"", ".", ".."} & set(parts) or "\\" in text or text == "~" or text[1:3] == ":/":
        remedy = 'Write it like "secrets/**", "**/.env" or "~/.ssh/**", with `/` between folders.'
        return "is not a glob from the project's root or from `~/`", remedy
    if re.search(r"\{.*,.*\}", text) or text.startswith("!"):
        return "has braces or a `!`, which hosts read differently", "Write one glob for each case."
    if any("**" in part and part != "**" for part in parts):
        return "has `**` inside a name", 'Put it between slashes, as in "src/**/*.ts".'
    return None
