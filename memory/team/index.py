"""All the memories, read quickly. The files are the truth, and each call checks every one."""

import json
import os
from collections.abc import Iterator

from aletheia.memory.errors import RefusedError
from aletheia.memory.events import fingerprint
from aletheia.memory.team import scopes
from aletheia.memory.team.folder import Folder

#: In the order in which they are recalled.
LAYERS = ("area_context", "technical", "preferences", "guidelines")
CACHE = "cache/aletheia"
_INDEX = f"{CACHE}/index.v1.json"


class Note:
    """What hooks need of one memory. `file` is its path under `.aide/`."""

    __slots__ = ("always", "file", "id", "layer", "scope", "updated", "what", "words")

    def __init__(self, file: str, row: list[str]) -> None:
        self.file = file
        _, self.id, self.layer, self.scope, self.always, self.updated, self.what, self.words = row

    @property
    def line(self) -> str:
        return f"- [{self.id}] {self.what}{f' [{self.scope}]' if self.scope else ''}"

    def mentions(self, words: list[str]) -> int:
        text = f"{self.what} {self.words} {self.scope}".lower()
        return sum(word in text for word in words)


def id_of(uuid: str) -> str:
    """A number, as aide-memory's tools take, and the same on every teammate's machine."""
    return str(int(fingerprint(uuid), 16) % 2**31)


def load(folder: Folder, *, keep: bool = True) -> tuple[list[Note], dict[str, str]]:
    """The memories, and why each broken file is skipped. `keep` renews the cache."""
    try:
        cached = folder.read(_INDEX, 2**28)
    except (OSError, ValueError, RefusedError):
        cached = {}
    rows: dict[str, list[str]] = {}
    for file, stamp in _files(folder.path("memories"), "memories", 3):
        row = cached.get(file)
        rows[file] = (
            row if isinstance(row, list) and row[:1] == [stamp] else [stamp, *_row(folder, file)]
        )
    if keep and rows != cached:
        try:
            folder.keep_out_of_git(CACHE)
            folder.write(_INDEX, json.dumps(rows))
        except (OSError, RefusedError):
            pass  # a read-only checkout is only slower
    notes = [Note(file, row) for file, row in rows.items() if row[2:]]
    return notes, {file: row[1] for file, row in rows.items() if not row[2:]}


def _files(path: str, name: str, depth: int) -> Iterator[tuple[str, str]]:
    try:
        entries = list(os.scandir(path))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if entry.name.endswith(".json"):
            try:
                status = entry.stat(follow_symlinks=False)
            except FileNotFoundError:  # a `git pull` is at work
                continue
            yield (
                f"{name}/{entry.name}",
                f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}",
            )
        elif depth and entry.is_dir(follow_symlinks=False):
            yield from _files(entry.path, f"{name}/{entry.name}", depth - 1)


def _row(folder: Folder, file: str) -> list[str]:
    """The fields of a `Note`, or only what is wrong with the file."""
    try:
        data = folder.read(file)
    except OSError as error:
        return [str(error.strerror)]
    except (ValueError, RefusedError) as error:
        return [getattr(error, "cause", str(error))]
    what, layer, tags = data.get("what"), data.get("layer"), data.get("tags")
    if not (isinstance(what, str) and what.strip() and layer in LAYERS):
        return [f"it needs a `what`, and a `layer` out of {', '.join(LAYERS)}"]
    more = [data.get("why"), data.get("context_label")]
    if isinstance(tags, list):
        more += tags
    return [
        id_of(str(data.get("uuid") or os.path.basename(file).removesuffix(".json"))),
        str(layer),
        one_line(scopes.normal(data.get("scope"))),
        "always" if data.get("priority") == "always" else "",
        str(data.get("updated_at") or ""),
        one_line(what),
        " ".join(text for text in more if isinstance(text, str)),
    ]


def one_line(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())


def current(notes: list[Note]) -> list[Note]:
    """Newest first. Of two files with one uuid, as a merge can leave, only the newer."""
    newest = {note.id: note for note in sorted(notes, key=lambda note: (note.updated, note.file))}
    return sorted(newest.values(), key=lambda note: note.updated, reverse=True)
