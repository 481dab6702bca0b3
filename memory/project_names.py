"""Which project the user means by a folder or a name, and the user's word that two are one."""

import os
import sqlite3
from contextlib import suppress

from aletheia.memory import database, places, projects
from aletheia.memory.errors import RefusedError
from aletheia.memory.redaction import storable


def path_of(db: sqlite3.Connection, given: str) -> str:
    if given in (os.curdir, os.pardir):
        return _project_in(given)
    if is_known(db, given):  # an imported project may have a name and no path
        return given
    if os.sep not in given and "/" not in given:
        paths = [path for (path,) in db.execute("SELECT path FROM projects WHERE memories")]
        named = [path for path in paths if projects.name_of(path) == given]
        if len(named) > 1:
            cause = f'several projects are named "{given}"'
            raise RefusedError("ambiguous", cause, f"Give one of: {', '.join(named)}.")
        if named:
            return str(named[0])
    folder = os.path.expanduser(given)
    return folder if is_known(db, folder) else _project_in(folder)  # its folder may be gone


def is_known(db: sqlite3.Connection, path: str) -> bool:
    return bool(db.execute("SELECT 1 FROM projects WHERE path = ?", [path]).fetchone())


def move(db: sqlite3.Connection, project: str, folder: str) -> tuple[str, str, int]:
    """Give a project's memories to the one in a folder. Gives both paths, and how many moved."""
    target = projects.locate(db, _project_in(os.path.expanduser(storable(folder))))
    source = projects.locate(db, path_of(db, storable(project)))
    remedy = "`aletheia memory projects` lists the projects."
    if source == target:
        raise RefusedError("usage", f'"{project}" and "{folder}" are one project', remedy)
    with database.writing(db):
        if not is_known(db, source):
            raise RefusedError("not-found", f"{source} has no memories", remedy)
        return source, target, projects.move(db, source, target)


def _project_in(folder: str) -> str:
    with suppress(FileNotFoundError):  # a current folder that was deleted still passes for one
        if os.path.isdir(folder):
            return storable(places.project_of(folder))
    cause = f'there is no project "{folder}"'
    raise RefusedError("not-found", cause, "Give the path of the project's folder.")
