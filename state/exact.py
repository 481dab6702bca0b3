"""Parsed data that has exactly the shape of an attrs class, as an instance of it, and back.

Every run reads a declaration and a lock, and importing cattrs for those two would be a ninth of a
first `verify`. cattrs explains a declaration that is refused here, and reads all other formats.
"""

from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union

import attrs

from aletheia.resources.values import ABSENT, Table, Value

T = TypeVar("T")


def structure(data: Value, model: type[T]) -> T:
    """Raises `TypeError` or `KeyError` where `codec.strict_converter` would refuse the data."""
    built: T = _built(data, model)
    return built


def table(instance: Any) -> Table:
    """Its fields that are not at their default. `json.dumps` takes it as `default`."""
    return {
        name: value
        for name, default in _defaults(instance.__class__)
        if (value := getattr(instance, name)) != default
    }


@cache
def _defaults(model: Any) -> list[tuple[str, Value]]:
    defaults = []
    for field in attrs.fields(model):
        default = ABSENT if field.default is attrs.NOTHING else field.default
        defaults.append((field.name, default.factory() if hasattr(default, "factory") else default))
    return defaults


def _built(value: Value, kind: Any) -> Value:
    found = type(value)
    if found is kind or kind is Any or (found, kind) == (int, float):
        return value
    outer = getattr(kind, "__origin__", type(kind))
    inner: Any = getattr(kind, "__args__", ())
    if outer in (Union, UnionType):
        return value if found in inner else _built(value, inner[0])
    if outer is Literal and value in inner:
        return value
    if outer is tuple and found is list:
        return tuple([_built(item, inner[0]) for item in value])
    if outer is dict and found is dict:
        return {_built(key, str): _built(item, inner[1]) for key, item in value.items()}
    if found is dict and attrs.has(kind):
        types = _types(kind)
        return kind(**{key: _built(item, types[key]) for key, item in value.items()})
    raise TypeError(kind)


@cache
def _types(model: Any) -> dict[str, Any]:
    return {field.name: field.type for field in attrs.fields(model)}
