"""Scaffolds: files and tables made only to hold our entries, and removed with the last one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from attrs import frozen

from aletheia.resources.document import Document
from aletheia.resources.edits import Edit, Patch
from aletheia.resources.hook import PLACEHOLDER
from aletheia.resources.values import ABSENT, KeyPath, lookup


@frozen
class Scaffold:
    """One thing that was not there before.

    - `folder`, `file`: the path `file` itself.
    - `container`: the table or list at `path`.
    - `spelling`: the contents of a container that was there, empty and spelled `spelling`.
    - `list`: the list at `path`, where its first item stood alone.
    - `placeholder`: the empty hook group at `path`.
    - `header`: a key that the host demands beside our entries, such as `version` or an empty list.
    """

    file: str
    made: Literal["folder", "file", "container", "spelling", "list", "placeholder", "header"]
    path: KeyPath = ()
    spelling: str = ""


def erected(
    file: str, document: Document, holders: Iterable[KeyPath], edits: Sequence[Edit]
) -> Iterator[Scaffold]:
    """The scaffolds that these edits make, when they create resources in these containers."""
    for path in {holder[:depth] for holder in holders for depth in range(len(holder) + 1)}:
        value = lookup(document.data, path)
        if value is ABSENT:
            yield Scaffold(file, "container", path)
        elif isinstance(value, str):
            yield Scaffold(file, "list", path)
        elif not value:
            spelling = document.spelling(path)
            if spelling is None and document.syntax == "json":
                yield Scaffold(file, "container", path)
            elif spelling is not None and _is_worth_keeping(document, spelling):
                yield Scaffold(file, "spelling", path, spelling)
    yield from (Scaffold(file, "placeholder", e.path) for e in edits if e.value is PLACEHOLDER)


def take_down(
    document: Document, scaffolds: Iterable[Scaffold], *, vacated: bool
) -> tuple[Document, set[Scaffold]]:
    """Remove the scaffolds that hold nothing; give the result, and those that still stand.

    `vacated` says that no resource of ours is left in the file.
    """
    standing = set(scaffolds)
    while True:
        standing = {s for s in standing if lookup(document.data, s.path) is not ABSENT}
        idle = _idle(document, standing, vacated=vacated)
        if not idle:
            break
        document = document.edited([Edit("drop", scaffold.path) for scaffold in idle])
        standing -= idle
    for scaffold in [s for s in standing if s.made in ("container", "spelling")]:
        if _is_empty(document, scaffold.path):
            document = _restore(document, scaffold)
            standing.remove(scaffold)
    for scaffold in [s for s in standing if s.made == "list"]:
        items = lookup(document.data, scaffold.path)
        if not isinstance(items, list) or len(items) < 2:
            document = _unlist(document, scaffold.path)
            standing.remove(scaffold)
    return document, standing


def _idle(document: Document, standing: set[Scaffold], *, vacated: bool) -> set[Scaffold]:
    containers = {s for s in standing if s.made == "container" and s.path}
    idle = {scaffold for scaffold in containers if _is_empty(document, scaffold.path)}
    # A header stays while others use the containers that came with it.
    headers = {scaffold for scaffold in standing if scaffold.made == "header"}
    if vacated and not any(len(scaffold.path) == 1 for scaffold in containers):
        idle |= {scaffold for scaffold in headers if len(scaffold.path) == 1}
    # Lists that the host demands together go together.
    lists = {scaffold for scaffold in headers if len(scaffold.path) > 1}
    if vacated and all(_is_empty(document, scaffold.path) for scaffold in lists):
        idle |= lists
    # Only the placeholders at the end of a list hold no other group in its position.
    placeholders = {s.path: s for s in standing if s.made == "placeholder"}
    for event in {path[:-1] for path in placeholders}:
        groups = lookup(document.data, event)
        for position in reversed(range(len(groups))):
            if (*event, position) not in placeholders or groups[position] != PLACEHOLDER:
                break
            idle.add(placeholders[*event, position])
    return idle


def _is_empty(document: Document, path: KeyPath) -> bool:
    """It has no member, and no comment that someone would miss."""
    return lookup(document.data, path) in ({}, []) and _is_hollow(document.spelling(path) or "")


def _is_hollow(spelling: str) -> bool:
    return spelling.strip("{}[] \t\r\n") in ("", "~", "null", "Null", "NULL")


def _is_worth_keeping(document: Document, spelling: str) -> bool:
    """Erasing a container's last member would not give this spelling back."""
    usual = (" {}", " []") if document.syntax == "yaml" else ("{}", "[]", "")
    return spelling not in usual and _is_hollow(spelling)


def _unlist(document: Document, path: KeyPath) -> Document:
    items = lookup(document.data, path)
    if document.syntax != "yaml" or not isinstance(items, list) or [*map(type, items)] != [str]:
        return document
    from aletheia.resources.formats.yaml_format import unlisted

    text = unlisted(document.text, path)
    expected = Patch(document.data, [Edit("put", path, items[0])]).result()
    return document if text is None else document.checked(text, expected, path)


def _restore(document: Document, scaffold: Scaffold) -> Document:
    if scaffold.made == "spelling" and _is_hollow(scaffold.spelling):
        return document.respelled(scaffold.path, scaffold.spelling)
    if document.syntax == "json" and document.spelling(()):
        from aletheia.resources.formats.json_format import erase_root

        return document.checked(erase_root(document.text), document.data)
    return document
