"""How the memory service's resources are told from others."""

from typing import Final

NAME: Final = "aletheia"
MARK: Final = "aletheia-managed"
IGNORED: Final = {
    ".gitignore": ".aide/cache/\n.aide/memories/preferences/personal/\n",
    # A text search of the code would otherwise be full of memories.
    ".ignore": ".aide/memories/\n",
}


def is_wiring(kind: str, name: str) -> bool:
    is_named = name.startswith("memory.") if kind == "hooks" else name == NAME
    return kind == "memory" or (is_named and kind in ("hooks", "mcp", "skills"))
