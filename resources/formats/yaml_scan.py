"""The data of a YAML text, and where each of its nodes stands.

It is built from the parser's events, since a composed tree forgets where its aliases were.
"""

import contextlib
import re
from collections.abc import Generator
from functools import lru_cache
from typing import Any

from attrs import frozen
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.scanner import Scanner

from aletheia.resources.errors import AletheiaError, unparsable
from aletheia.resources.formats import MAX_DEPTH
from aletheia.resources.formats.text import line_number, line_start, skip
from aletheia.resources.formats.yaml_scalars import resolve
from aletheia.resources.values import Key, KeyPath, Value

_TRIVIA = re.compile(r"(?:[ \t\r\n]++|#[^\r\n]*+)*+")
_PROPERTY = re.compile(r"!<[^>]*+>|[&!][^\s,\[\]{}]*+")
_KEEPS_BLANK_LINES = re.compile(r"[|>]\d?\+")
_MAX_ALIASED = 1_000_000  # characters that aliases may stand for, all together


class Node:
    """A value. `head` is the end of what introduces it: a colon or dash, an anchor, a tag."""

    def __init__(self, head: int, start: int, *, in_flow: bool) -> None:
        self.head = head
        self.start = start
        self.end = start
        self.in_flow = in_flow
        self.value: Value = None
        #: `block` or `flow` for a collection that is spelled out here, and so can be edited.
        self.layout = ""
        self.members: dict[Key, YamlItem] = {}


@frozen
class YamlItem:
    start: int  # of its key or its dash
    node: Node
    comma: int | None


class YamlLayout:
    def __init__(self, text: str) -> None:
        if text.startswith("\ufeff"):
            raise refusal("the file has two byte-order marks", text, 0)
        self.text = text
        self._anchors: dict[str, tuple[Value, int]] = {}
        self._aliased = 0
        self._events = _events(text)
        self.root = Node(0, 0, in_flow=False)
        #: Where the document ends: at its `...`, or with the text.
        self.end = len(text)
        with contextlib.closing(self._events):
            next(self._events)
            if isinstance(opening := next(self._events), events.DocumentStartEvent):
                self._document(opening)

    def _document(self, opening: Any) -> None:
        head = opening.end_mark.index if opening.explicit else 0
        self.root = self._node(next(self._events), head, in_flow=False)
        closing = next(self._events)
        if closing.explicit:
            self.end = closing.start_mark.index
        if isinstance(second := next(self._events), events.DocumentStartEvent):
            raise refusal("the file holds several YAML documents", self.text, _start(second))

    def member(self, path: KeyPath) -> YamlItem | None:
        """The node that is written at a path. A value from an alias or a merge has no node."""
        member: YamlItem | None = YamlItem(self.root.start, self.root, None)
        for key in path:
            member = member.node.members.get(key) if member else None
        return member

    def _next(self, position: int) -> int:
        return skip(_TRIVIA, self.text, position)

    def _node(self, event: Any, head: int, *, in_flow: bool) -> Node:
        is_alias, aliased = isinstance(event, events.AliasEvent), self._aliased
        if not is_alias:
            for _ in filter(None, (event.anchor, event.ctag)):
                head = skip(_PROPERTY, self.text, self._next(head))
        node = Node(head, self._next(head), in_flow=in_flow)
        if is_alias:
            node.value, node.end = self._alias(event), event.end_mark.index
            return node
        if isinstance(event, events.ScalarEvent):
            self._scalar(node, event)
        else:
            self._anchors.pop(event.anchor, None)  # an alias inside it means it, not a namesake
            self._collection(node, event)
        if event.anchor:
            size = node.end - node.start + 1 + self._aliased - aliased
            self._anchors[event.anchor] = node.value, size
        return node

    def _alias(self, event: Any) -> Value:
        if event.anchor not in self._anchors:
            raise refusal(
                "this alias does not refer to a complete anchor above it", self.text, _start(event)
            )
        value, size = self._anchors[event.anchor]
        self._aliased += size
        if self._aliased > _MAX_ALIASED:
            raise AletheiaError(
                "too-large",
                "the file's aliases expand to too much data",
                "Use fewer aliases inside anchors, and run again.",
                line=line_number(self.text, _start(event)),
            )
        return value

    def _scalar(self, node: Node, event: Any) -> None:
        node.value = resolve(event.value, event.tag, plain=not event.style)
        node.end = event.end_mark.index
        if not event.style and not event.value:
            node.start = node.end = node.head
        elif event.style in ("|", ">"):
            spelled = self.text[node.start : node.end]
            if _KEEPS_BLANK_LINES.match(spelled):
                spelled = spelled.removesuffix("\n").removesuffix("\r")
            else:
                spelled = spelled.rstrip(" \r\n")
            node.end = node.start + len(spelled)

    def _collection(self, node: Node, opening: Any) -> None:
        is_table, flow = isinstance(opening, events.MappingStartEvent), bool(opening.flow_style)
        # The pair in `[a: b]` is a table with no brackets of its own.
        bracketed = flow and opening.end_mark.index > node.start
        position = node.start + bracketed
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            start = self._next(position)
            key: Key = len(node.members)
            head = start if flow else start + 1
            if is_table:
                key, head = self._key(event, start, in_flow=flow)
                if key in node.members:
                    raise refusal("this key appears twice in its table", self.text, start)
                event = next(self._events)
            child = self._node(event, head, in_flow=flow)
            after = self._next(child.end) if bracketed else child.end
            comma = after if bracketed and self.text.startswith(",", after) else None
            node.members[key] = YamlItem(start, child, comma)
            position = child.end if comma is None else comma + 1
        node.end = event.end_mark.index if bracketed else position
        node.layout = "flow" if bracketed else "" if flow else "block"
        values = {key: member.node.value for key, member in node.members.items()}
        node.value = self._merged(node, values) if is_table else list(values.values())

    def _key(self, event: Any, start: int, *, in_flow: bool) -> tuple[str, int]:
        """A key as a string, whatever its type, and the end of its colon."""
        explicit = self.text.startswith("?", start) and (
            _start(event) > start or (isinstance(event, events.ScalarEvent) and not event.value)
        )
        if getattr(event, "tag", None):
            raise refusal(
                "this is a key with a tag, so Aletheia cannot tell which key it stands for",
                self.text,
                start,
            )
        key = self._node(event, start + explicit, in_flow=in_flow)
        colon = self._next(key.end)
        name = key.value if isinstance(key.value, str) else self.text[key.start : key.end]
        return name, colon + 1 if self.text.startswith(":", colon) else key.end

    def _merged(self, node: Node, values: dict[Key, Value]) -> dict[Key, Value]:
        merge = node.members.get("<<")
        if merge is None or not self.text.startswith("<<", merge.start):
            return values
        sources = values.pop("<<")
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, dict):
                raise refusal("only tables can be merged with `<<`", self.text, merge.start)
            for key, value in source.items():
                values.setdefault(key, value)
        return values


scan = lru_cache(maxsize=2)(YamlLayout)


def refusal(cause: str, text: str, position: int) -> AletheiaError:
    return unparsable(cause, line_number(text, position), position - line_start(text, position) + 1)


def _start(event: Any) -> int:
    return int(event.start_mark.index)


class _ShallowScanner(Scanner):
    """Each token costs a look at every open bracket, so deep text is stopped before it is read."""

    def fetch_more_tokens(self) -> Any:
        if self.flow_level > MAX_DEPTH:
            raise RecursionError
        return super().fetch_more_tokens()


def _events(text: str) -> Generator[Any, None, None]:
    position, yaml = 0, YAML(typ="safe", pure=True)
    yaml.Scanner = _ShallowScanner
    try:
        for event in yaml.parse(text):
            position = event.end_mark.index
            yield event
    except ReaderError as error:
        raise refusal("not valid YAML: a control character", text, error.position) from None
    except MarkedYAMLError as error:
        # A parser's message with more than letters in it quotes the file, which may be secret.
        words = (said for said in (error.problem, error.context) if said)
        cause = next((f": {said}" for said in words if re.fullmatch("[a-z -]+", said)), "")
        mark = error.problem_mark or error.context_mark
        raise refusal(f"not valid YAML{cause}", text, mark.index if mark else position) from None
    except (AssertionError, ValueError, OverflowError):  # `%YAML 1.3`, or an escape past Unicode
        raise refusal("not valid YAML", text, position) from None
