"""What one session has recalled and done. Hooks run side by side, so they only append to it."""

import os
import time

from aletheia.memory.events import fingerprint
from aletheia.memory.team.folder import Folder
from aletheia.memory.team.index import CACHE

TURN, CORRECTED, SETTLED = "turn", "corrected", "settled"
_KEPT_SECONDS = 14 * 86_400


class Tracker:
    """Its marks are those three words, and the ids of recalled memories."""

    def __init__(self, folder: Folder, session: str) -> None:
        self._folder = folder
        self._path = folder.path(f"{CACHE}/{fingerprint(session) if session else 'default'}.v1.log")

    def marks(self) -> list[str]:
        if not os.path.isfile(self._path):
            return []
        with open(self._path, encoding="ascii", errors="replace") as file:
            return file.read().split()

    def add(self, *marks: str) -> None:
        if marks:
            self._folder.keep_out_of_git(CACHE)
            with open(self._path, "ab", buffering=0) as file:
                file.write(f"{' '.join(marks)}\n".encode())

    def clear(self) -> None:
        """Forget this session's marks, and those of sessions long over."""
        folder = os.path.dirname(self._path)
        if not os.path.isdir(folder):
            return
        for entry in list(os.scandir(folder)):
            is_old = (
                entry.name.endswith(".log") and time.time() - entry.stat().st_mtime > _KEPT_SECONDS
            )
            if is_old or entry.path == self._path:
                os.remove(entry.path)
