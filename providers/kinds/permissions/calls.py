"""The calls that a rule matches, in one form for every host, so that rules can be compared."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Generic, TypeVar

from attrs import frozen

from aletheia.providers.kinds.permissions.meaning import Clause, Reach, stem

T = TypeVar("T")

#: In an example they stand for `*` and `?`. No rule has them, so only a wildcard matches them.
_ANY, _ONE = "\1", "\2"
_WORD = re.compile(r"\w+")
_WHOLE_WORD = re.compile(r"(?<![\w*?])\w+(?![\w*?])")


@frozen
class Call:
    subject: str
    #: A command ends in a space, so that `git push *` matches `git push`.
    text: str


@frozen
class CallPattern:
    """Those whose text matches a pattern, in which `*` is any text and `?` any character."""

    #: One of a declaration's, or else the host's name of a tool. "" stands for every subject.
    subject: str
    pattern: str = "*"
    #: Its wildcards stay within one name, and it covers what is in a folder that it names.
    is_glob: bool = False

    @staticmethod
    def of(clause: Clause) -> "CallPattern":
        if clause.subject == "shell":
            return CallPattern("shell", f"{clause.text} *")
        if clause.subject == "mcp" and "/" not in clause.text:
            return CallPattern("mcp", f"{clause.text}/*")
        return CallPattern(clause.subject, clause.text, clause.is_path)

    def __contains__(self, call: Call) -> bool:
        if self.subject not in ("", call.subject):
            return False
        pattern = self.pattern.replace("[", "[[]")
        if self.is_glob:
            return _covers(pattern.split("/"), call.text.split("/"))
        if self.subject == "shell" and not pattern.endswith("*"):
            pattern += " "
        return fnmatchcase(call.text, pattern)

    def examples(self, start: str = "") -> Iterator[Call]:
        """They are so general that a rule which matches them all covers this one."""
        text = self.pattern.replace("?", _ONE)
        if self.is_glob:
            deep = text.replace("**", f"{_ANY}/{_ANY}").replace("*", _ANY)
            texts = [deep, text.replace("**/", "").replace("**", _ANY).replace("*", _ANY)]
        elif self.subject == "shell":
            texts = [text.replace("*", any_text).strip() + " " for any_text in (_ANY, "")]
        else:
            texts = [text.replace("*", _ANY)]
        for example in dict.fromkeys(texts):
            if example.strip():
                yield Call(self.subject or _ANY, start + example)

    def covers(self, other: "CallPattern") -> bool:
        return all(call in self for call in other.examples())

    def meets(self, other: "CallPattern") -> bool:
        examples = (*self.examples(), *other.examples(), *self.shared_with(other))
        return any(call in self and call in other for call in examples)

    @property
    def reach(self) -> Reach:
        """Two patterns can meet only if these overlap. The glob `src/**` also matches `src`."""
        return Reach(self.subject, stem(self.pattern).rstrip("/"))

    @property
    def floats(self) -> bool:
        """Does it say how a call ends, and not how it starts?"""
        return self.pattern.startswith("*") and self.pattern != "*"

    def shared_with(self, other: "CallPattern") -> Iterator[Call]:
        """Examples that start as one of the two does, and end as the other."""
        for first, second in ((self, other), (other, self)):
            if first.subject == second.subject and second.floats:
                yield from second.examples(stem(first.pattern))


class Index(Generic[T]):
    """Finds the items that match a call without trying each: an item is under its rarest word."""

    def __init__(self, items: Iterable[tuple[CallPattern, T]]) -> None:
        worded = [(calls, item, _WHOLE_WORD.findall(calls.pattern)) for calls, item in items]
        counts = Counter(word for _, _, words in worded for word in words)
        self._by_word: dict[str, list[tuple[CallPattern, T]]] = {}
        for calls, item, words in worded:
            rarest = min(words, key=counts.__getitem__, default="")
            self._by_word.setdefault(rarest, []).append((calls, item))

    def matching(self, call: Call) -> Iterator[T]:
        for word in dict.fromkeys(["", *_WORD.findall(call.text)]):
            yield from (item for calls, item in self._by_word.get(word, ()) if call in calls)


def _covers(glob: list[str], names: list[str]) -> bool:
    """Does the glob match the path, or a folder above it?"""
    depths = {0}
    for part in glob:
        if part == "**":
            depths = set(range(min(depths), len(names) + 1))
        else:
            depths = {n + 1 for n in depths if n < len(names) and fnmatchcase(names[n], part)}
        if not depths:
            return False
    return True
