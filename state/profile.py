"""The profile that this machine was last given with `--profile`."""

from pathlib import Path
from typing import Final

from attrs import frozen

from aletheia.resources.errors import AletheiaError
from aletheia.state import stored
from aletheia.state.reader import Reader
from aletheia.state.write import Write

FORMAT: Final = 1
FILE: Final = "profile.json"


@frozen
class Remembered:
    profile: str


def read(reader: Reader, data_folder: Path) -> str:
    """It is empty if there is none."""
    raw = reader.snapshot(data_folder / FILE).raw
    if raw is None:
        return ""
    if found := stored.load(raw, Remembered, FORMAT):
        return found.profile
    raise AletheiaError(
        "unreadable-state",
        "the remembered profile is damaged, or from a newer Aletheia",
        "Upgrade Aletheia, or delete this file and give the profile again with --profile.",
        file=str(data_folder / FILE),
    )


def write(reader: Reader, data_folder: Path, name: str) -> Write:
    raw = stored.dump(Remembered(name), FORMAT) + b"\n" if name else None
    return Write(reader.snapshot(data_folder / FILE), raw, 0o600, backup="")
