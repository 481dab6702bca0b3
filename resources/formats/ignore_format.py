"""A file in the style of `.gitignore`, seen as the managed `block` and the `rest`."""

import re

from aletheia.resources.edits import Patch
from aletheia.resources.formats.block import Markers
from aletheia.resources.values import Table

BEGIN = "# aletheia:begin"
END = "# aletheia:end"

_MARKER = re.compile(rf"^(?P<marker>{BEGIN}|{END})[ \t\r]*+(?:\n|\Z)", re.MULTILINE)
_MARKERS = Markers(BEGIN, END, lambda text: list(_MARKER.finditer(text)))

parse = _MARKERS.parse
locate = _MARKERS.locate


def write(text: str, data: Table, patch: Patch) -> str:
    return _MARKERS.put(text, patch.result()["block"])


def erase(text: str, patch: Patch) -> str:
    return _MARKERS.drop(text)
