"""The data of `aletheia.toml` as a `Declaration`, or an error that points to the wrong key."""

from typing import TypeVar, get_args

import attrs

from aletheia.providers.declarations import Declaration
from aletheia.resources.values import KeyPath, Table
from aletheia.state import exact

M = TypeVar("M")


def structure(
    data: Table,
    model: type[M] = Declaration,  # type: ignore[assignment]
    path: KeyPath = (),
) -> M:
    """`path` is where the data stands in its file."""
    try:
        return exact.structure(data, model)
    except (TypeError, KeyError):
        from aletheia.reconcile.declaration import mistakes

        return mistakes.structure(data, model, path)


def check_keys(entry: KeyPath, table: Table) -> None:
    """Refuse a misspelt key in a table that need not be a whole entry."""
    model = get_args(attrs.fields_dict(Declaration)[str(entry[0])].type)[1]
    if unknown := table.keys() - attrs.fields_dict(model).keys():
        from aletheia.reconcile.declaration import mistakes

        raise mistakes.unknown((*entry, min(unknown)), model)
