"""How the memory service's resources are told from others."""

import re
from collections.abc import Iterator
from typing import Final

from aletheia.providers.desired import Desired
from aletheia.resources.document import Document
from aletheia.resources.hook import Handler
from aletheia.resources.resource import Resource
from aletheia.resources.values import lookup

ENTRY: Final = ("memory", "")
NAME: Final = "aletheia"
MARK: Final = "aletheia-managed"
IGNORED: Final = {
    ".gitignore": ".aide/cache/\n.aide/memories/preferences/personal/\n",
    # A text search of the code would otherwise be full of memories.
    ".ignore": ".aide/memories/\n",
}
_THEIR_SERVER = r"aletheia[.-](?:bundle|mem|mcp)|\bbun\b"


def is_wiring(kind: str, name: str) -> bool:
    is_named = name.startswith("memory.") if kind == "hooks" else name == NAME
    return kind == "memory" or (is_named and kind in ("hooks", "mcp", "skills"))


def leftovers(desired: Desired, document: Document) -> Iterator[tuple[Resource, str]]:
    """The wiring of aletheia-mem, or of an install whose state is lost. Each has a name."""
    if desired.entries[:1] != (ENTRY,):
        return
    ours = desired.resource
    if isinstance(ours, Handler):
        for hook in ours.everywhere(document):
            if MARK in str(hook.command(lookup(document.data, hook.find(document) or ()))):
                yield hook, f"memory.{hook.event}"
    elif desired.kind == "mcp":
        observed = ours.read(document)
        if re.search(_THEIR_SERVER, repr(observed)) and ours.diff(observed, desired.value):
            yield ours, desired.name
