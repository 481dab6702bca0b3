"""The copies of sources in the data folder.

    sources/v1/<address>/<commit>/repository        what git fetched
    sources/v1/<address>/<commit>/<path>/files      one folder of it, as plain files
    sources/v1/<address>/<commit>/<path>/files.json their digests

A commit's folder and a path's are made elsewhere and renamed into place. So each is whole or
absent, whenever a run is killed and however many runs fetch at once.
"""

import hashlib
import json
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from aletheia.resources.errors import AletheiaError
from aletheia.state.fetched.addresses import Address
from aletheia.state.inputs import Inputs


@frozen
class StoredFolder:
    """The place for one folder of one commit."""

    place: Path

    @property
    def folder(self) -> Path:
        return self.place / "files"

    @property
    def listing(self) -> Path:
        return self.place / "files.json"

    def digest(self, view: Inputs, *, windows: bool) -> str:
        """The digest of its content, once every file is seen to be as it was fetched."""
        try:
            raw = view.file(self.listing)[1] or b""
            listed = {**json.loads(raw)}
            for name, found in _present(view, self.folder, ""):
                # Windows has no mode that says whether a file runs.
                if listed.pop(name, "")[windows:] != found[windows:]:
                    raise self.changed(name)
        except (OSError, ValueError, TypeError):
            raise self.changed("a file") from None
        if listed:
            raise self.changed(min(listed))
        return f"sha256:{hashlib.sha256(raw).hexdigest()}"

    def changed(self, what: str) -> AletheiaError:
        cause = f"{what} is not as it was fetched, in the copy of the source in the data folder"
        return AletheiaError("damaged-copy", cause, f"Delete {self.place}, and run again.")


def root(data_folder: Path) -> Path:
    return data_folder / "sources" / "v1"


def commit_folder(data_folder: Path, address: Address, commit: str) -> Path:
    """Kept apart by address, or a lock could name a commit of another repository of the user's."""
    return root(data_folder) / _short(address.shown) / commit


def copy(data_folder: Path, address: Address, commit: str, path: str) -> StoredFolder:
    return StoredFolder(commit_folder(data_folder, address, commit) / _short(path))


def entry(raw: bytes, *, runs: bool) -> str:
    """A file's value in `files.json`. Pins hold that file's digest, so its form is fixed."""
    return ("x" if runs else "-") + hashlib.sha256(raw).hexdigest()


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _present(view: Inputs, folder: Path, prefix: str) -> Iterator[tuple[str, str]]:
    for name in view.names(folder):
        path = os.path.join(folder, name)
        mode = view.mode(path, follow=False)
        if stat.S_ISDIR(mode):
            yield from _present(view, Path(path), f"{prefix}{name}/")
        else:
            raw = view.file(path)[1] if stat.S_ISREG(mode) else None
            runs = bool(mode & stat.S_IXUSR)
            yield prefix + name, "??" if raw is None else entry(raw, runs=runs)
