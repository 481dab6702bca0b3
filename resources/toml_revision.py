"""Changing a value in a TOML file that a person wrote, with as little else as can be."""

import contextlib
import re

from aletheia.resources import carried_edits, member
from aletheia.resources.document import Document
from aletheia.resources.edits import Edit, Patch
from aletheia.resources.errors import AletheiaError
from aletheia.resources.formats.text import newline_of, spliced
from aletheia.resources.values import ABSENT, KeyPath, Value, lookup, same


def revised(document: Document, path: KeyPath, value: Value) -> Document:
    """ABSENT removes. A text keeps its kind of quotes, and a list its layout and comments."""
    present, spelled = lookup(document.data, path), document.spelling(path) or ""
    if same(present, value):
        return document
    if isinstance(present, list) and isinstance(value, list) and spelled.startswith("["):
        return _revised_list(document, path, present, value)
    quotes = re.match(r"('''|\"\"\"|')(\r?\n)?", spelled)
    if quotes and isinstance(value, str):
        text = value.replace("\\", "\\\\").replace('"""', '""\\"') if '"' in quotes[1] else value
        text = quotes[0] + text.replace("\n", newline_of(document.text)) + quotes[1]
        expected = Patch(document.data, [Edit("put", path, value)]).result()
        with contextlib.suppress(AletheiaError):  # those quotes cannot hold it
            return document.checked(
                spliced(document.text, [(*document.span(path), text)]), expected
            )
    return document.edited([Edit("drop" if value is ABSENT else "put", path, value)])


def _revised_list(
    document: Document, path: KeyPath, old: list[Value], new: list[Value]
) -> Document:
    """Each edit parses the text again, so there is one for all changes of a sort."""
    changed: dict[KeyPath, Value] = {}
    dropped: list[Edit] = []
    added: list[tuple[int, Value]] = []
    for hunk in carried_edits.hunks(old, new):
        for position, item in zip(range(hunk.start, hunk.end), hunk.items, strict=False):
            changed[*path, position] = item
        dropped += (Edit("drop", (*path, n)) for n in range(hunk.start + len(hunk.items), hunk.end))
        added += ((hunk.end - len(dropped), item) for item in hunk.items[hunk.end - hunk.start :])
    plain = {place for place in changed if re.match('"(?!"")', document.spelling(place) or "")}
    document = document.edited([Edit("put", p, item) for p, item in changed.items() if p in plain])
    for place, item in changed.items():
        if place not in plain:
            document = revised(document, place, item)
    document = document.edited(dropped).edited([Edit("append", path, item) for _, item in added])
    kept = len(old) - len(dropped)
    moves = {kept + n: before for n, (before, _) in enumerate(added) if before < kept}
    return member.moved(document, path, moves) if moves else document
