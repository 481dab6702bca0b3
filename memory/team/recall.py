"""Finding team memories, and setting them out for a reader."""

import re
from collections.abc import Sequence

from aletheia.memory import places
from aletheia.memory.team import index, scopes, settings
from aletheia.memory.team.folder import Folder
from aletheia.memory.team.index import LAYERS, Note
from aletheia.memory.unspaced import spaced


def matching(folder: Folder, layers: Sequence[str] = (), contributor: str = "") -> list[Note]:
    notes = [n for n in index.current(index.load(folder)[0]) if not layers or n.layer in layers]
    return [
        n for n in notes if not contributor or folder.read(n.file).get("contributor") == contributor
    ]


def for_paths(
    folder: Folder, notes: list[Note], paths: Sequence[str], query: str = "", limit: int = 0
) -> list[Note]:
    """Scoped before project-wide, then by layer, by the query's words, and by depth."""
    if paths:
        inside = [places.relative(path, folder.root, folder.root) for path in paths]
        notes = [
            note for note in notes if not note.scope or any(_is_about(note, p) for p in inside)
        ]
    words = _words(query)
    ranked = sorted(
        notes,
        key=lambda n: (
            not n.scope,
            LAYERS.index(n.layer),
            -n.mentions(words),
            -scopes.depth(n.scope),
        ),
    )
    limit = limit or settings.TeamSettings(folder).number("recall.limit")
    # One busy layer must not push out all the others.
    leaders = {note.layer: note.id for note in reversed(ranked)}.values() if limit >= 5 else ()
    chosen = {note.id for note in sorted(ranked, key=lambda note: note.id not in leaders)[:limit]}
    return [note for note in ranked if note.id in chosen]


def _is_about(note: Note, path: str | None) -> bool:
    return path is not None and (
        scopes.covers(note.scope, path) or scopes.lies_under(note.scope, path)
    )


def search(notes: list[Note], keyword: str) -> list[Note]:
    """Those with any of its words, and those with most of them first."""
    words = _words(keyword)
    return sorted(
        (note for note in notes if note.mentions(words)), key=lambda n: -n.mentions(words)
    )


def _words(text: str) -> list[str]:
    words = re.findall(r"\w+", text.lower())
    return [word for word in words if len(word) > 2 or spaced(word)] or words or text.split()


def shown(folder: Folder, notes: Sequence[Note]) -> str:
    lines = []
    for layer in LAYERS:
        for number, note in enumerate(note for note in notes if note.layer == layer):
            data = folder.read(note.file)
            author, why = (
                index.one_line(str(data.get(key) or "")) for key in ("contributor", "why")
            )
            if number == 0:
                lines.append(f"## {layer}")
            origin = f" (from {author})" if author else ""
            if note.scope:
                origin += f" [{note.scope}]"
            lines.append(f"- [{note.id}] {note.what}{origin}")
            if why:
                lines.append(f"  Why: {why}")
    return "\n".join(lines) or "No memories."


def checks(start: str) -> list[tuple[str, bool, str]]:
    """For `doctor`: each check's name, whether it passed, and what was found."""
    folder = Folder(start)
    if not folder.exists:
        return []
    notes, broken = index.load(folder, keep=False)
    failures = [("team memory", False, text) for text in _problems(folder, broken)]
    return [("team memory", True, f"{len(notes):,} memories in .aide/"), *failures]


def problems(start: str) -> list[str]:
    """What hooks pass over in silence: broken files, and settings with wrong values."""
    folder = Folder(start)
    return _problems(folder, index.load(folder, keep=False)[1])


def _problems(folder: Folder, broken: dict[str, str]) -> list[str]:
    chosen = settings.TeamSettings(folder)
    if chosen.problem:
        broken = {**broken, settings.FILE: chosen.problem}
    skipped = [f".aide/{file} is skipped: {broken[file]}" for file in sorted(broken)]
    return [*skipped, *(f".aide/{settings.FILE}: {text}" for text in chosen.mistakes())]
