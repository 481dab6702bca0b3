"""Keeping each project's row with its repository, when that moves or another takes its place."""

import _sqlite3 as sqlite3
import os

from aletheia.runtime import repositories

_EARLIER = " (earlier"


def id_of(db: sqlite3.Connection, path: str, mark: str) -> int:
    """The project's row, which is made if need be. Call it inside a transaction."""
    path = settle(db, path, mark)
    db.execute("INSERT OR IGNORE INTO projects (path, repository) VALUES (?, ?)", [path, mark])
    found: int = db.execute("SELECT id FROM projects WHERE path = ?", [path]).fetchone()[0]
    return found


def locate(db: sqlite3.Connection, path: str) -> str:
    """`settle` for a reader. It takes the write lock only if a row has to change."""
    recorded = _recorded(db, path)
    mark = repositories.mark_of(path, create=recorded == "")
    if recorded == mark or (recorded is None and not _marked(db, mark)):
        return path
    db.execute("BEGIN IMMEDIATE")
    with db:
        return settle(db, path, mark)


def settle(db: sqlite3.Connection, path: str, mark: str) -> str:
    """The path under which the memories of the repository at `path` are now kept."""
    recorded = _recorded(db, path)
    if recorded == mark:
        return path
    others = _marked(db, mark)
    if mark != repositories.mark_of(path):  # it has moved while its event was in the spool
        return others[0] if others else _vacant(db, path) if mark else path
    if not (os.path.isabs(path) and os.path.isdir(path)):
        return path
    for other in others:
        if repositories.are_one(path, other):
            return other
    # If the mark is still at the other path, this is a copy, and so a project of its own.
    left = [other for other in others if repositories.mark_of(other) != mark]
    # A repository and its copy may both have moved. Only their names can tell them apart then.
    origin = max(left, key=lambda other: name_of(other) == name_of(path), default=None)
    if recorded == "" and not origin:
        db.execute("UPDATE projects SET repository = ? WHERE path = ?", [mark, path])
        return path
    rename = "UPDATE projects SET path = ? WHERE path = ?"
    if recorded is not None:
        db.execute(rename, [_vacant(db, path), path])
    if origin:
        db.execute(rename, [path, origin])
    return path


def move(db: sqlite3.Connection, source: str, target: str) -> int:
    """Give all of one project's memories to another, and give their number."""
    new = id_of(db, target, repositories.mark_of(target, create=True))
    known = "SELECT id, memories, updated FROM projects WHERE path = ?"
    old, total, updated = db.execute(known, [source]).fetchone()
    row = {"old": old, "new": new, "total": total, "updated": updated}
    for statement in (
        "UPDATE OR IGNORE sessions SET project = :new WHERE project = :old",
        # These are the sessions that worked in both projects.
        "UPDATE sessions SET project = :new, key = key || ' ' || id WHERE project = :old",
        "UPDATE memories SET project = :new WHERE project = :old",
        """UPDATE projects SET memories = memories + :total, updated = max(updated, :updated)
            WHERE id = :new""",
        "DELETE FROM projects WHERE id = :old",
    ):
        db.execute(statement, row)
    return int(total)


def namesakes(db: sqlite3.Connection, path: str) -> list[str]:
    """Projects that may be this one from before a new clone or an import. Only the user knows."""
    name = os.path.basename(path)
    return [
        other
        for (other,) in db.execute("SELECT path FROM projects WHERE memories AND path != ?", [path])
        if name_of(other).partition(_EARLIER)[0] == name
        and not (os.path.isabs(other) and os.path.isdir(other))
    ]


def name_of(path: str) -> str:
    """An imported path may have another platform's separator."""
    return path.replace("\\", "/").rpartition("/")[2]


def _recorded(db: sqlite3.Connection, path: str) -> str | None:
    row = db.execute("SELECT repository FROM projects WHERE path = ?", [path]).fetchone()
    return row[0] if row else None


def _marked(db: sqlite3.Connection, mark: str) -> list[str]:
    select = "SELECT path FROM projects WHERE repository = ? ORDER BY id"
    return [path for (path,) in db.execute(select, [mark])] if mark else []


def _vacant(db: sqlite3.Connection, path: str) -> str:
    """A name for a project whose path now belongs to another."""
    name, number = f"{path}{_EARLIER})", 1
    while _recorded(db, name) is not None:
        number += 1
        name = f"{path}{_EARLIER} {number})"
    return name
