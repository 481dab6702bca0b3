"""Work that only reads, done on all cores. What a worker cannot do is left to the caller.

These are plain forks. A process pool would outlive a killed command, and needs `/dev/shm`.
"""

import contextlib
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, BinaryIO, TypeVar

from aletheia.resources.errors import AletheiaError
from aletheia.state import inputs

S = TypeVar("S")
R = TypeVar("R")

#: A worker imports the engine's later modules itself, which pays only for this many items.
SHARE = 16
#: A container may see far more cores than it is allowed to use.
MOST = 8


def results(items: Sequence[S], work: Callable[[S], R]) -> Iterator[R | None]:
    """What `work` gives for each item, in order, or None where there is no answer.

    Read it to its end. Only then does the cache learn what the workers have read.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    count = min(cores, len(items) // SHARE, MOST)
    workers: dict[int, BinaryIO] = {}
    try:
        with contextlib.suppress(OSError):  # the caller does the share of one that cannot start
            for number in range(count if count > 1 else 0):
                process, pipe = _start(items[number::count], work, workers.values())
                workers[process] = pipe
        turns = [*workers.values(), *[None] * (count - len(workers))] or [None]
        for turn in islice(cycle(turns), len(items)):
            yield _receive(turn) if turn else None
        for pipe in workers.values():
            inputs.current().absorb(_receive(pipe))
    finally:
        for process, pipe in workers.items():
            pipe.close()  # a worker that is still busy ends at its next answer
            with contextlib.suppress(ChildProcessError):
                os.waitpid(process, 0)


def _start(
    items: Sequence[S], work: Callable[[S], R], earlier: Iterable[BinaryIO]
) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    if process := os.fork():
        os.close(writing)
        return process, open(reading, "rb")
    try:
        for descriptor in (reading, *(pipe.fileno() for pipe in earlier)):
            os.close(descriptor)
        with open(writing, "wb") as pipe:
            for item in items:
                pickle.dump(_attempt(work, item), pipe)
                pipe.flush()
            pickle.dump(inputs.current().taken(), pipe)
    finally:
        os._exit(0)


def _attempt(work: Callable[[S], R], item: S) -> R | None:
    try:
        return work(item)
    except (AletheiaError, OSError):
        return None
    finally:
        inputs.current().forget()


def _receive(pipe: BinaryIO) -> Any:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):  # the worker has died
        return None
