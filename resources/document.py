"""A file's text together with its data. Every edit of it is checked by parsing the result."""

import codecs
import re
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from aletheia.resources import formats
from aletheia.resources.edits import Edit, Patch
from aletheia.resources.errors import AletheiaError, unparsable
from aletheia.resources.values import ABSENT, KeyPath, Table, Value, dotted, identical, lookup

MAX_PROSE = 8 * 1024 * 1024
_BOM = "\ufeff"


def decode(raw: bytes) -> str:
    """UTF-8 text with its byte-order mark, if it has one, or an error that names the cause."""
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        is_utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        raise AletheiaError(
            "encoding",
            "the file is UTF-16, not UTF-8" if is_utf16 else "the file is not UTF-8",
            "Save it as UTF-8 and run again.",
            line=raw.count(b"\n", 0, error.start) + 1,
        ) from None


def prose(raw: bytes) -> str:
    """The text of an agent, a command or a rule. Its copies are written anew, with LF."""
    return verbatim(raw if b"\n" in raw else raw.replace(b"\r", b"\n"))


def verbatim(raw: bytes) -> str:
    """A text that hosts get as it is, such as a skill's, with its byte-order mark if it has one.

    Hosts and Aletheia would both take UTF-16, or lines that end in CR, for one odd line.
    """
    if len(raw) > MAX_PROSE:
        remedy = "No model can take that much. Move most of it to a file that the text points to."
        raise AletheiaError("too-large", "the text is larger than 8 MiB", remedy)
    text = decode(raw)
    if b"\0" in raw[:2] and b"\0" in raw[2:4]:
        cause, remedy = "the file is UTF-16, not UTF-8", "Save it as UTF-8 and run again."
        raise AletheiaError("encoding", cause, remedy, line=1)
    if stray := re.search(r"(?<!\r)\r++(?!\n)", text) if "\r" in text else None:
        before = text[: stray.start()].removeprefix(_BOM)
        in_front_matter = before.startswith("---") and "\n---" not in before
        # One in the midst of a text, as in a pasted progress bar, does no harm.
        if in_front_matter or text.count("\r") - text.count("\r\n") > text.count("\n"):
            cause = "its lines end in CR alone, not in LF or CRLF"
            remedy = "Save it with LF or CRLF line ends and run again."
            raise AletheiaError("encoding", cause, remedy, line=before.count("\n") + 1)
    return text


class Document:
    """Immutable: an edit gives a new document."""

    #: The file should be deleted. An empty text does not mean that: it may be the user's.
    absent = False
    #: Whether the file is to be executable, or None if its mode is not ours.
    executable: bool | None = None

    def __init__(self, syntax: str, text: str = "", *, bom: bool = False) -> None:
        self.syntax = syntax
        self.text = text
        self.bom = bom
        self.data = formats.parse(syntax, text)
        #: Indexes over `data` that resources build once and share.
        self.indexes: dict[object, Value] = {}

    @classmethod
    def load(cls, syntax: str, raw: bytes | None, *, executable: bool = False) -> "Document":
        if syntax == Blob.syntax:
            return Blob(raw, executable=executable)
        text = decode(raw or b"")
        return cls(syntax, text.removeprefix(_BOM), bom=text.startswith(_BOM))

    @property
    def _format(self) -> formats.Format:
        return formats.named(self.syntax)

    @property
    def raw(self) -> bytes:
        return (_BOM + self.text if self.bom else self.text).encode()

    def container(self, path: KeyPath, expected: type) -> Value:
        """The table or list at a path, or ABSENT. Anything else in its way is refused."""
        value: Value = self.data
        for depth, key in enumerate(path, 1):
            value = value.get(key, ABSENT)
            if value is ABSENT or (value is None and self.syntax == "yaml"):
                return ABSENT
            needed = expected if depth == len(path) else dict
            if not isinstance(value, needed):
                noun = "a list" if needed is list else "a table of keys and values"
                raise unparsable(
                    f"`{dotted(path[:depth])}` must be {noun}", self.line(path[:depth])
                )
        return value

    def line(self, path: KeyPath) -> int:
        """The line of the value at a path, or of the nearest thing around it that exists."""
        spans = (self._format.locate(self.text, path[:n]) for n in range(len(path), -1, -1))
        return next((bisect(self._line_starts, span[0]) for span in spans if span), 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def span(self, path: KeyPath) -> tuple[int, int]:
        """Where the value at a path starts and ends in the text."""
        return self._format.locate(self.text, path) or (0, 0)

    def spelling(self, path: KeyPath) -> str | None:
        """The text of the value at a path."""
        span = self._format.locate(self.text, path)
        return self.text[span[0] : span[1]] if span else None

    def edited(self, edits: Sequence[Edit]) -> "Document":
        if not edits:
            return self
        patch, text = Patch(self.data, edits), self.text
        # Additions go at the end of their container, so they shift nothing that is then erased.
        if patch.replaced or patch.added:
            text = self._format.write(text, self.data, patch)
        if patch.dropped:
            text = self._format.erase(text, patch)
        result = self.checked(text, expected := patch.result(), edits[0].path)
        _share(result.data, self.data, expected)
        return result

    def respelled(self, path: KeyPath, spelling: str) -> "Document":
        """The same data, with one empty container spelled another way: in YAML, even as null."""
        is_null = path and self.syntax == "yaml" and not spelling.endswith(("}", "]"))
        start, end = self.span(path)
        if is_null and not spelling:  # the space after the colon came with the value
            start = len(self.text[:start].rstrip(" "))
        expected = Patch(self.data, [Edit("put", path, None)] if is_null else []).result()
        return self.checked(self.text[:start] + spelling + self.text[end:], expected, path)

    def checked(self, text: str, expected: Table, path: KeyPath = ()) -> "Document":
        """The document for a new text, but only if it holds exactly the expected data."""
        try:
            result = Document(self.syntax, text, bom=self.bom)
        except AletheiaError:
            pass
        else:
            if identical(result.data, expected) or (
                # Where an empty table need not be spelled out, it goes with its last key.
                self.syntax in ("toml", "markdown", "starlark")
                and identical(_filled(result.data), _filled(expected))
            ):
                return result
        known = next(
            n for n in range(len(path), -1, -1) if lookup(self.data, path[:n]) is not ABSENT
        )
        raise AletheiaError(
            "unsafe-edit",
            "the file is laid out so that Aletheia cannot edit it without changing something else",
            "Make this change by hand, or write that part of the file in a plainer form.",
            line=self.line(path[:known]),
        )


class Blob(Document):
    """Bytes that are never decoded. Its data is a `WholeFile`'s value, or `{}` with no file."""

    syntax = "bytes"

    def __init__(self, raw: bytes | None, *, executable: bool = False) -> None:
        self.text, self.bom, self.indexes = "", False, {}
        self.absent = raw is None
        self.executable = executable
        self.data = {} if raw is None else {"content": raw}
        if executable:
            self.data["executable"] = True

    @property
    def raw(self) -> bytes:
        return bytes(self.data.get("content", b""))

    def line(self, path: KeyPath) -> int:
        return 1

    def spelling(self, path: KeyPath) -> str | None:
        return None

    def edited(self, edits: Sequence[Edit]) -> Document:
        data = Patch(self.data, edits).result()
        return Blob(data.get("content"), executable="executable" in data)


def _share(new: Table, old: Table, expected: Table) -> None:
    """Let the branches that no edit touched be held once. They may be most of a very large file."""
    for key, value in new.items():
        before = old.get(key)
        if isinstance(before, dict) and isinstance(value, dict) and key in expected:
            if expected[key] is before:
                new[key] = before
            else:
                _share(value, before, expected[key])


def _filled(value: Value) -> Value:
    if not isinstance(value, dict):
        return value
    items = ((key, _filled(item)) for key, item in value.items())
    return {key: item for key, item in items if item not in ({}, [])}
