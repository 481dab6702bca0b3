"""Deleting memories for good: from digests, the index, the file's free pages and the backup."""

import os
import sqlite3
from contextlib import closing

from aletheia.memory import compress, database, forgotten, migration
from aletheia.memory.records import Memory


def forget(db: sqlite3.Connection, memories: list[Memory]) -> None:
    """Call it inside a transaction."""
    for memory in memories:
        row = {"id": memory.id, "session": memory.session, "identity": memory.identity}
        row |= forgotten.traces(memory.text)
        if memory.kind in ("event", "digest"):
            row["opening"] = ""  # Another session may well run the same command.
        db.execute(
            """INSERT INTO forgotten (id, session, identity, text, opening, length, words)
            VALUES (:id, :session, :identity, :text, :opening, :length, :words)""",
            row,
        )
        db.execute("UPDATE sessions SET dropped = digested WHERE digest = :id", row)
        db.execute("DELETE FROM memories WHERE id = :id", row)
    for session in {memory.session for memory in memories if memory.session}:
        if db.execute("SELECT digest FROM sessions WHERE id = ?", [session]).fetchone()[0]:
            compress.digest(db, session)


def quoting(db: sqlite3.Connection, memories: list[Memory]) -> list[int]:
    """The other memories that hold the whole text of one of these."""
    # Any other digest loses the text along with the event that has it.
    select = """SELECT id FROM memories WHERE instr(text, ?)
        AND (kind != 'digest' OR session IN (SELECT id FROM sessions WHERE pruned != ''))"""
    texts = {memory.text for memory in memories if forgotten.traces(memory.text)["opening"]}
    return sorted({number for text in texts for (number,) in db.execute(select, [text])})


def digests(db: sqlite3.Connection, project: str | None) -> dict[str, int]:
    """For each session whose digest was forgotten, the last of its events that is still stored."""
    select = """SELECT s.id, max(m.id) FROM sessions AS s
        JOIN memories AS m ON m.session = s.id AND m.id <= s.dropped AND m.kind != 'digest'
        WHERE s.dropped
            AND (:path IS NULL OR s.project = (SELECT id FROM projects WHERE path = :path))
        GROUP BY s.id"""
    return {str(session): last for session, last in db.execute(select, {"path": project})}


def scrub(db: sqlite3.Connection) -> None:
    _rewrite(db)
    backup = migration.backup_of(database.file_of(db))
    if not os.path.exists(backup):
        return
    gone = db.execute("SELECT id, session FROM forgotten").fetchall()
    delete = "DELETE FROM memories WHERE id = ? OR session = ? AND kind = 'digest'"
    try:
        with closing(sqlite3.connect(backup, timeout=5.0, isolation_level=None)) as old:
            old.execute("PRAGMA secure_delete = ON")
            with database.writing(old):
                deleted = old.executemany(delete, gone + _pruned(db, old)).rowcount
            if deleted > 0:
                _rewrite(old)
    except sqlite3.Error as error:
        raise database.refusal(error, backup) from error


def _pruned(db: sqlite3.Connection, old: sqlite3.Connection) -> list[tuple[int, None]]:
    """The events of forgotten digests that only the backup still has, where no id can name them."""
    return [
        (number, None)
        for session in db.execute("SELECT id FROM sessions WHERE dropped").fetchall()
        for (number,) in old.execute("SELECT id FROM memories WHERE session = ?", session)
        if not db.execute("SELECT 1 FROM memories WHERE id = ?", [number]).fetchone()
    ]


def _rewrite(db: sqlite3.Connection) -> None:
    """Deleted words linger in the index, in pages that a hook has freed, and in the log."""
    db.execute("INSERT INTO words (words) VALUES ('optimize')")
    db.execute("VACUUM")
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
