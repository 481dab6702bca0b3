"""Our own lock, and the locks that hosts take on their files."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from attrs import frozen

from aletheia.resources.errors import AletheiaError
from aletheia.state import disk, inputs, stored
from aletheia.state.journal import HELD_LOCKS

#: Claude Code takes over a lock folder of about this age, so a live holder's is never older.
_STALE_SECONDS = 15
#: Our lock folders get a modification time with this fraction, to tell them from a host's.
_SIGNATURE_NS = 471_100_000
_HOLDER_FORMAT = 1


@frozen
class LockHolder:
    """Who has our lock, so that a run that waits for it can say so."""

    pid: int
    operation: str
    since: str


@contextlib.contextmanager
def ours(data_folder: Path, operation: str, timeout: float) -> Iterator[None]:
    """One lock for all scopes, since two scopes can share a file. The system frees it on exit."""
    from filelock import FileLock, Timeout

    disk.make_folder(data_folder, 0o700)
    # The lock file is never deleted: that would admit a second holder.
    lock, holder = FileLock(data_folder / "apply.lock", mode=0o600), data_folder / "apply.holder"
    try:
        lock.acquire(timeout, poll_interval=0.02)
    except Timeout:
        raise _busy(data_folder / "apply.lock", _describe(holder), timeout) from None
    try:
        since = f"{datetime.now(UTC):%H:%M:%S} UTC"
        holder.write_bytes(stored.dump(LockHolder(os.getpid(), operation, since), _HOLDER_FORMAT))
        yield
    finally:
        lock.release()


def _describe(file: Path) -> str:
    with contextlib.suppress(OSError):
        if holder := stored.load(file.read_bytes(), LockHolder, _HOLDER_FORMAT):
            return f"`aletheia {holder.operation}` (process {holder.pid}, since {holder.since})"
    return "another run of Aletheia"  # it has the lock, but has not written its name yet


@contextlib.contextmanager
def of_hosts(
    data_folder: Path, folders: Iterable[Path], files: Iterable[Path], timeout: float
) -> Iterator[None]:
    """Hold hosts' own locks: `folders` to make, and `files` to flock. Call it only under `ours`.

    Those that a killed run may have left are taken too, and so cleared.
    """
    folders = sorted({*folders, *abandoned(data_folder)})
    flocked = {os.path.realpath(path) for path in [*files, *(folder.parent for folder in folders)]}
    with contextlib.ExitStack() as stack:
        # A host makes its lock file along with others, so one that we made might confuse it.
        if sys.platform != "win32":
            for path in sorted(filter(os.path.exists, flocked)):
                descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
                stack.callback(os.close, descriptor)
                _wait(Path(path), partial(_take_file, descriptor), timeout)
        if folders:
            stack.callback(_forget, data_folder, folders)
            (data_folder / HELD_LOCKS).write_text(json.dumps([str(folder) for folder in folders]))
        for folder in folders:
            if folder.parent.is_dir():
                _wait(folder, partial(_take_folder, folder), timeout)
                stack.callback(_release_folder, folder, _sign(folder))
        yield


def abandoned(data_folder: Path) -> list[Path]:
    """The lock folders that a run has set out to take, and not given back."""
    try:
        _, raw = inputs.current().file(data_folder / HELD_LOCKS)
        return [Path(name) for name in json.loads(raw or b"")]
    except (FileNotFoundError, NotADirectoryError, ValueError):  # no lock was taken yet
        return []


def _forget(data_folder: Path, folders: list[Path]) -> None:
    with contextlib.suppress(OSError):
        if not any(_is_signed(folder.stat()) for folder in folders if folder.exists()):
            disk.remove(data_folder / HELD_LOCKS)


def _wait(lock: Path, take: Callable[[], bool], timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while not take():
        if time.monotonic() >= deadline:
            raise _busy(lock, "the host that this file belongs to, or another run", timeout)
        time.sleep(0.02)


def _is_signed(status: os.stat_result) -> bool:
    return status.st_mtime_ns % 10**9 == _SIGNATURE_NS


def _take_folder(folder: Path) -> bool:
    # Every live run of ours holds the flock that we have, so a signed folder's holder is dead.
    with contextlib.suppress(OSError):
        status = folder.stat()
        if _is_signed(status) or time.time() - status.st_mtime > _STALE_SECONDS:
            folder.rmdir()
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True


def _sign(folder: Path) -> int:
    signed = int(time.time()) * 10**9 + _SIGNATURE_NS
    with contextlib.suppress(OSError):  # unsigned, it only takes longer to clear after a kill
        os.utime(folder, ns=(signed, signed))
    return folder.stat().st_mtime_ns


def _release_folder(folder: Path, modified: int) -> None:
    with contextlib.suppress(OSError):
        if folder.stat().st_mtime_ns == modified:  # else the host has taken it over
            folder.rmdir()


def _take_file(descriptor: int) -> bool:
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # a network file system may have no such locks, for the host either
        pass
    return True


def _busy(lock: Path, holder: str, timeout: float) -> AletheiaError:
    cause = f"still locked after {timeout:g} s by {holder}"
    return AletheiaError(
        "locked",
        cause,
        "Wait for it to finish and run again, or wait longer with --lock-timeout SECONDS.",
        file=str(lock),
    )
