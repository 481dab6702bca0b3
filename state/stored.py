"""Small JSON files of our own, such as the journal: an attrs class, plus a `format` number."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from aletheia.resources.errors import AletheiaError
from aletheia.state import codec, exact
from aletheia.state.records import State

if TYPE_CHECKING:
    import cattrs

_Content = TypeVar("_Content")


@cache
def _converter() -> "cattrs.Converter":
    converter = codec.strict_converter()
    converter.register_structure_hook(State, lambda data, _: codec.from_data(data))
    return converter


def dump(content: object, version: int, *, indent: int | None = None) -> bytes:
    data = {"format": version, **exact.table(content)}
    return json.dumps(data, indent=indent, default=_table).encode()


def _table(content: object) -> object:
    return codec.to_data(content) if isinstance(content, State) else exact.table(content)


def load(text: str | bytes, kind: type[_Content], version: int) -> _Content | None:
    """The content, or None if the text is damaged or has another format number."""
    from cattrs.errors import CattrsError

    try:
        data = {**json.loads(text)}
        return _converter().structure(data, kind) if data.pop("format") == version else None
    except (ValueError, TypeError, KeyError, RecursionError, CattrsError, AletheiaError):
        return None


def name_for(path: Path | str) -> str:
    """What stands for a path in the data folder. Stored files have such names, so it is fixed."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
