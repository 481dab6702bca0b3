"""Checks that several kinds share."""

import math
import re
from collections.abc import Iterator

from aletheia.providers.kinds.kind import Problem
from aletheia.resources.values import KeyPath, Value

_FILE_NAME = re.compile(r"\w[\w.-]{0,99}")


def file_name(name: str) -> Iterator[Problem]:
    if not _FILE_NAME.fullmatch(name):
        remedy = "Use letters, digits, `-`, `_` and `.` only."
        yield (), "has a name that cannot be a file's", remedy


def native(path: KeyPath, value: Value) -> Iterator[Problem]:
    """Values that TOML has and JSON has not."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from native((*path, key), item)
    elif not (isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))):
        yield path, "is a date, a time or not a finite number", "Put it in quotes."
