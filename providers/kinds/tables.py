"""Entries as the tables of a declaration."""

from collections.abc import Collection
from itertools import count

from attrs import asdict

from aletheia.providers.declarations import Entry
from aletheia.resources.values import Table, Value


def unused(name: str, taken: Collection[str]) -> str:
    return next(n for n in (f"{name}-{i}" if i > 1 else name for i in count(1)) if n not in taken)


def as_table(entry: Entry) -> Table:
    """The keys that are the entry's own, as TOML has them."""
    fields = asdict(
        entry, filter=lambda key, _: key.name not in ("enabled", "hosts", "override", "origin")
    )
    return {key: list(item) if isinstance(item, tuple) else item for key, item in fields.items()}


def is_toml(value: Value) -> bool:
    if isinstance(value, dict | list):
        return all(map(is_toml, value.values() if isinstance(value, dict) else value))
    if isinstance(value, str):
        return not any("\ud800" <= character <= "\udfff" for character in value)
    return isinstance(value, int) or (isinstance(value, float) and abs(value) < float("inf"))
