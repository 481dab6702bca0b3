"""A JSON-lines log of every write, in the data folder. It names files and never their contents."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Final, TextIO

FORMAT: Final = 1
_ROTATE_BYTES = 4 * 1024 * 1024
#: What takes the events of the run in progress.
_emit: ContextVar[Callable[[dict[str, str]], None]] = ContextVar("emit")


def info(event: str, **details: str) -> None:
    """Log an event, with the context that `opened` was given."""
    _emit.get()({**details, "event": event})


@contextlib.contextmanager
def opened(data_folder: Path, echo: TextIO | None, **context: str) -> Iterator[None]:
    """Log one run. Each event gets a run id and `context`, and goes to `echo` for `--verbose`."""
    path, run = data_folder / "log.jsonl", os.urandom(4).hex()
    if path.exists() and path.stat().st_size > _ROTATE_BYTES:
        path.replace(path.with_suffix(".jsonl.1"))
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)

    def emit(details: dict[str, str]) -> None:
        event = {
            "run": run,
            **context,
            **details,
            "time": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}",
        }
        # A log that cannot be written must not stop a run halfway, least of all its undoing.
        with contextlib.suppress(OSError):
            if echo:
                echo.write(f"{_as_words(event)}\n")
        with contextlib.suppress(OSError):
            os.write(descriptor, f"{json.dumps({'format': FORMAT, **event})}\n".encode())

    previous = _emit.set(emit)
    try:
        yield
    finally:
        _emit.reset(previous)
        os.close(descriptor)


def _as_words(event: dict[str, str]) -> str:
    from structlog.processors import LogfmtRenderer  # its import takes a quarter of a small apply

    return LogfmtRenderer(key_order=["event"])(None, "info", dict(event))
