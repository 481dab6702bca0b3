"""A copy of each file from before it was changed."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Final

from attrs import frozen

from aletheia.state import disk, inputs
from aletheia.state.keys import Key
from aletheia.state.stored import name_for

MARK: Final = ".aletheia-bak-"
KEPT: Final = 10


def stamp(backup: Path) -> str:
    return backup.name.rpartition(MARK)[2]


@frozen
class Backups:
    """Those of one scope. `key` is None for the user's."""

    data_folder: Path
    key: Key | None

    def existing(self, file: Path) -> list[Path]:
        """A file's backups in both places, oldest first."""
        view = inputs.current()
        found = [
            folder / name
            for folder in (file.parent, self._vault(file))
            if view.is_dir(folder)
            for name in view.names(folder)
            if name.startswith(file.name + MARK)
        ]
        return sorted(found, key=lambda backup: backup.name)

    def next_path(self, file: Path, *, beside: bool) -> Path:
        taken = {backup.name for backup in self.existing(file)}
        moment = datetime.now(UTC)
        while (name := f"{file.name}{MARK}{moment:%Y-%m-%dT%H-%M-%S-%fZ}") in taken:
            moment += timedelta(microseconds=1)
        return (file.parent if beside else self._vault(file)) / name

    def prune(self, file: Path) -> None:
        """Keep the first, which is the file as it was before Aletheia, and the last ten."""
        for backup in self.existing(file)[1:-KEPT]:
            disk.remove(backup)

    def _vault(self, file: Path) -> Path:
        """The folder for a file's backups when they must not lie beside it."""
        name = self.key.stored_as(file) if self.key else file
        return self.data_folder / "backups" / name_for(name)
