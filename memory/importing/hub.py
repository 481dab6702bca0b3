"""Reading `hub.db`, the database of aletheia-mem, up to its schema 3."""

import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from typing import Any, Final

from aletheia.memory import capture
from aletheia.memory.errors import RefusedError
from aletheia.memory.importing.source import MAX_BYTES, Incoming
from aletheia.memory.limits import MIB
from aletheia.memory.notices import typed_by_user
from aletheia.memory.records import TYPES, Memory, is_instant
from aletheia.memory.redaction import prints_secrets, without_private_lines
from aletheia.memory.wording import OPENING
from aletheia.runtime.host_table import ACTIONS
from aletheia.scanner.names import is_private_file

_NEWEST: Final = 3
_NEEDED: Final = {"id", "project", "kind", "title", "narrative", "created_at_epoch"}
_TABLES: Final = ("memories", "observations", "dismissals", "facts", "rules")
_Row = dict[str, Any]


def read(file: str) -> Incoming:
    """From a copy, since SQLite writes beside a database that it only reads."""
    with tempfile.TemporaryDirectory() as folder:
        copy, original = os.path.join(folder, "hub.db"), os.path.realpath(file)
        for suffix in ("", "-wal"):
            if os.path.exists(original + suffix):
                shutil.copyfile(original + suffix, copy + suffix)
        try:
            with closing(sqlite3.connect(copy)) as db:
                db.row_factory = sqlite3.Row
                db.text_factory = lambda raw: raw.decode(errors="replace")
                if sum(_size(db, table) for table in _TABLES) > MAX_BYTES:
                    cause = f"its memories are larger than {MAX_BYTES // MIB} MiB"
                    remedy = "Import a copy of it from which you have deleted the oldest."
                    raise RefusedError("too-large", cause, remedy, file=file)
                return _source(db)
        except sqlite3.Error as error:
            raise ValueError(f"the database cannot be read ({error})") from None


def _source(db: sqlite3.Connection) -> Incoming:
    if not {column["name"] for column in db.execute("PRAGMA table_info(memories)")} >= _NEEDED:
        raise ValueError("this is not a database of aletheia-mem")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > _NEWEST:
        raise ValueError(f"its schema is {version}, and Aletheia reads up to {_NEWEST}")
    if db.execute("PRAGMA quick_check(memories)").fetchone()[0] != "ok":
        raise ValueError("the database is damaged")
    dismissed = {(row["item_type"], row["item_id"]) for row in _rows(db, "dismissals")}
    rows = _rows(db, "memories")
    kept = [row for row in rows if ("memory", row["id"]) not in dismissed]
    # An observation is derived from memories, unless the user has made it their own.
    derived = [row for row in _rows(db, "observations") if row.get("status") == "active"]
    own = [
        row
        for row in derived
        if (row.get("pinned") or row.get("edited_at_epoch"))
        and ("observation", row["id"]) not in dismissed
    ]
    sessions: dict[tuple[str, str], int] = {}
    found = sorted([*kept, *own], key=_time)
    memories = [memory for row in found if (memory := _memory(row, sessions))]
    unowned = sum(not row.get("legacy_memory_id") for row in derived) - len(own)
    left_out = {
        "dismissed": len(rows) - len(kept),
        "notices of hosts and copies of recalled text": len(found) - len(memories),
        "facts and observations that aletheia-mem derived": len(_rows(db, "facts"))
        + max(unowned, 0),
        "rules, which `aletheia rules import --global` takes": len(_rows(db, "rules")),
    }
    return Incoming(memories, has_names=True, left_out=left_out)


def _size(db: sqlite3.Connection, table: str) -> int:
    """The bytes that a table's rows hold. The file is larger, by its indexes."""
    columns = (row["name"].replace('"', '""') for row in db.execute(f"PRAGMA table_info({table})"))
    sizes = " + ".join(f'total(length(CAST("{name}" AS BLOB)))' for name in columns)
    return int(db.execute(f"SELECT {sizes} FROM {table}").fetchone()[0]) if sizes else 0


def _rows(db: sqlite3.Connection, table: str) -> list[_Row]:
    """Earlier schemas lack some tables."""
    known = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?"
    if not db.execute(known, [table]).fetchone():
        return []
    return [dict(row) for row in db.execute(f"SELECT * FROM {table} ORDER BY rowid")]


def _time(row: _Row) -> float:
    stamp = row.get("created_at_epoch")
    if not (isinstance(stamp, int | float) and is_instant(stamp / 1000)):
        raise ValueError(f"its memory #{row.get('id')} has no valid time")
    return stamp / 1000


def _memory(row: _Row, sessions: dict[tuple[str, str], int]) -> Memory | None:
    project, key, title = (_text(row, name) for name in ("project", "session_id", "title"))
    kind = row["kind"] if row.get("kind") in ("prompt", "event", "summary") else "note"
    facts = [f"- {fact}" for fact in _items(row, "facts")]
    text = "\n".join(filter(None, [_text(row, "subtitle"), _text(row, "narrative"), *facts]))
    text, about, files = text or title, "", _items(row, "files")
    if kind == "prompt":
        title = text = typed_by_user(text)
    elif kind == "event":
        tool, _, subject = title.partition(": ")
        about = ACTIONS.get(tool.lower(), "")
        if OPENING in text or capture.is_own_call(tool, subject):
            return None
        files = files or ([subject] if about in ("read", "edit") else [])
        title = f"$ {subject}" if about == "shell" else title
        # The call is stored as JSON, and a secret could hide behind its escapes.
        text = text.replace("\\n", "\n").replace('\\"', '"')
        is_secret = (
            prints_secrets(subject) if about == "shell" else any(map(is_private_file, files))
        )
        text = title if is_secret or capture.names_env_file(title) else without_private_lines(text)
    elif kind == "note":
        about = row["type"] if row.get("type") in TYPES else "note"
    if not text:
        return None
    has_session = key and kind != "note"
    return Memory(
        id=0,
        project=project or "default",
        session=sessions.setdefault((project, key), len(sessions) + 1) if has_session else None,
        host=_text(row, "tool") or "aletheia-mem",
        kind=kind,
        type=about,
        failed=False,
        pinned=bool(row.get("pinned")),
        at=_time(row),
        title=title or text,
        files=tuple(files),
        text=text,
    )


def _text(row: _Row, column: str) -> str:
    return str(row.get(column) or "").strip()


def _items(row: _Row, column: str) -> list[str]:
    """A column that holds a JSON list, or else one item as it is."""
    text = _text(row, column)
    try:
        items = json.loads(text or "[]")
    except (ValueError, RecursionError):
        items = None
    return list(map(str, items)) if isinstance(items, list) else [text]
