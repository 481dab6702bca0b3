"""A project's `.aide/`: the only place that team memory reads or writes."""

import json
import os

from aletheia.memory import places
from aletheia.memory.errors import RefusedError

MAX_BYTES = 1024 * 1024


class Folder:
    def __init__(self, start: str) -> None:
        """That of the nearest project at or above `start`."""
        folders = places.upward(start)
        marked = (
            folder
            for folder in folders
            for mark in (".aide", "aletheia.toml")
            if os.path.exists(os.path.join(folder, mark))
        )
        self.root = next(marked, folders[-1])
        self._base = os.path.join(self.root, ".aide", "")

    @property
    def exists(self) -> bool:
        return os.path.isdir(self._base)

    def path(self, name: str) -> str:
        """A cloned repository may hold any link, so none is followed out of the folder."""
        real = os.path.realpath(os.path.join(self._base, name))
        if not real.startswith(self._base):
            cause = "this leads outside .aide/"
            raise RefusedError(
                "outside-project",
                cause,
                "Remove the symbolic link, or replace it with a real file or folder.",
                file=f".aide/{name}",
            )
        return real

    def read(self, name: str, limit: int = MAX_BYTES) -> dict[str, object]:
        """A file's JSON object. Raises OSError or ValueError, which say what is wrong."""
        path = self.path(name)
        if os.stat(path).st_size > limit or not os.path.isfile(path):
            raise ValueError("not a regular file of at most 1 MiB")
        with open(path, "rb") as file:
            raw = file.read()
        try:
            data = json.loads(raw)
        except RecursionError:
            raise ValueError("nested too deep") from None
        except ValueError as error:
            conflict = "it has merge-conflict markers" if b"\n=======" in raw else ""
            line = f" on line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise ValueError(conflict or f"not valid JSON in UTF-8{line}") from None
        if not isinstance(data, dict):
            raise ValueError("not a JSON object")
        return data

    def write(self, name: str, text: str) -> None:
        path = self.path(name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        staged = f"{path}.{os.urandom(4).hex()}.tmp"
        try:
            with open(staged, "xb") as file:
                file.write(text.encode(errors="backslashreplace"))
            os.replace(staged, path)
        finally:
            if os.path.lexists(staged):
                os.remove(staged)

    def keep_out_of_git(self, folder: str) -> None:
        """Unlike the project's `.gitignore` block, this outlasts `destroy`."""
        if not os.path.exists(self.path(f"{folder}/.gitignore")):
            self.write(f"{folder}/.gitignore", "*\n")
