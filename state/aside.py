"""Values of the user's that are out of their file for a while, and will go back.

State is committed and holds no value, so each lies in the data folder, as a file in the host's own
syntax that holds this one resource. If that is a copy of the whole file, it also shows how the
resource was spelled and where it stood.
"""

import hashlib
from pathlib import Path
from typing import Literal, TypeAlias

from aletheia.resources.document import Document
from aletheia.resources.errors import AletheiaError
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, Value
from aletheia.state.reader import Reader
from aletheia.state.write import Write

#: `--adopt` wrote over it, or its entry is disabled.
Why: TypeAlias = Literal["replaced", "disabled"]


def path_for(data_folder: Path, file: Path, resource: Resource, why: Why) -> Path:
    name = hashlib.sha256(ascii((str(file), resource.type, resource.address)).encode()).hexdigest()
    return data_folder / "aside" / f"{name[:24]}.{why}.v1.{resource.syntax}"


def read(reader: Reader, path: Path, resource: Resource) -> Value:
    try:
        return resource.read(reader.document(path, resource.syntax))
    except AletheiaError:  # the backups still have the value
        return ABSENT


def write(
    reader: Reader, path: Path, resource: Resource, value: Value, within: Document | None = None
) -> Write:
    """ABSENT removes it. `within` is a document that has the value, to be kept whole."""
    if value is ABSENT:
        return Write(reader.snapshot(path), None, backup="")
    document = within or Document.load(resource.syntax, None).edited(resource.create(value))
    return Write(reader.snapshot(path), document.raw, 0o600, "", executable=document.executable)
