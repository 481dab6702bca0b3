"""Edits to a document's data, and the patch that a batch of them adds up to."""

import copy
from collections.abc import Iterable
from typing import Literal

from attrs import frozen

from aletheia.resources.values import ABSENT, Key, KeyPath, Table, Value, lookup


@frozen
class Edit:
    """One change. Every edit of a batch counts list positions as they were before the batch."""

    verb: Literal["put", "append", "drop"]
    path: KeyPath
    value: Value = None


class Patch:
    """A batch of edits sorted by container, so that a format needs one pass for any number."""

    def __init__(self, data: Table, edits: Iterable[Edit]) -> None:
        self._data = data
        self.replaced: dict[KeyPath, Value] = {}
        #: For each container that exists, its new members: a dict or a list, as it is itself.
        self.added: dict[KeyPath, Value] = {}
        self.dropped: dict[KeyPath, set[Key]] = {}
        for edit in edits:
            if edit.verb == "drop":
                self.dropped.setdefault(edit.path[:-1], set()).add(edit.path[-1])
            else:
                self._write(edit.verb, edit.path, copy.deepcopy(edit.value))

    def _write(self, verb: str, path: KeyPath, value: Value) -> None:
        depth = len(path)
        while lookup(self._data, path[:depth]) is ABSENT:
            depth -= 1
        if depth < len(path):
            table = self.added.setdefault(path[:depth], {})
            for key in path[depth:-1]:
                table = table.setdefault(key, {})
            if verb == "put":
                table[path[-1]] = value
            else:
                table.setdefault(path[-1], []).append(value)
        elif verb == "put":
            self.replaced[path] = value
        else:
            self.added.setdefault(path, []).append(value)

    def _opened(self, path: KeyPath, value: Value) -> Value:
        """A copy to edit. In YAML a null can stand for an empty container, a string for a list."""
        if value is None:
            return type(self.added[path])()
        return [value] if isinstance(value, str) else copy.copy(value)

    def result(self) -> Table:
        """The data that the edited text must parse to. Untouched branches are not copied."""
        copies: dict[KeyPath, Value] = {(): dict(self._data)}

        def container(path: KeyPath) -> Value:
            if path not in copies:
                parent = container(path[:-1])
                parent[path[-1]] = copies[path] = self._opened(path, parent[path[-1]])
            return copies[path]

        for path, value in self.replaced.items():
            container(path[:-1])[path[-1]] = value
        for path, members in self.added.items():
            target = container(path)
            (target.update if isinstance(target, dict) else target.extend)(members)
        for target, keys in [(container(path), keys) for path, keys in self.dropped.items()]:
            for key in sorted(keys, reverse=True):
                del target[key]
        result: Table = copies[()]
        return result
