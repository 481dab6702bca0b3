"""Reading a file that the user names, which may be of any size."""

import os
from typing import BinaryIO

from aletheia.memory.errors import RefusedError

MIB = 1024 * 1024


def read(stream: BinaryIO, limit: int, remedy: str, file: str) -> bytes:
    """A file is refused by its size, unread. A pipe tells none, so it is read up to the limit."""
    pieces, size = [], 0
    if stream.seekable():
        start = stream.tell()
        size = stream.seek(0, os.SEEK_END) - start
        stream.seek(start)
    if size <= limit:
        size = 0
        while size <= limit and (piece := stream.read(MIB)):
            pieces.append(piece)
            size += len(piece)
    if size > limit:
        raise RefusedError("too-large", f"it is larger than {limit // MIB} MiB", remedy, file=file)
    return b"".join(pieces)
