"""How an entry is called in messages, and how the lock names a resource that entries share."""

from collections.abc import Iterable

_BETWEEN = ", "


def title_of(kind: str, *names: str) -> str:
    """Such as `mcp.notes`, `mcp.notes.env` for a field, or `memory`, whose entry has no name."""
    return ".".join(filter(None, (kind, *names)))


def joined_name(names: Iterable[str]) -> str:
    """The name of a resource that these entries share, such as a block of rules."""
    return _BETWEEN.join(names)


def names_in(name: str) -> list[str]:
    """The inverse of `joined_name`."""
    return name.split(_BETWEEN)
