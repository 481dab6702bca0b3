"""attrs classes that cost little to import, for the modules that every `verify` loads.

attrs compiles four methods for a class as it is defined, and that was a fifth of a `verify`.
Here it compiles `__init__` alone, and the other three are shared.
"""

from functools import cache, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["frozen", "plain_data"]

#: Build a class only when it is first needed. Until then it is not frozen and cannot be matched,
#: which a program that uses our classes could notice. So only the console script sets this.
is_deferring = False
_FACTORY: Any = attrs.Factory  # to mypy it is a function


@cache
def _compared(kind: Any) -> Any:
    return attrgetter("__class__", *(f.name for f in attrs.fields(kind) if f.eq))


def _equal(self: Any, other: Any) -> Any:
    if other.__class__ is not self.__class__:
        return NotImplemented
    values = _compared(self.__class__)
    return values(self) == values(other)


def _hash(self: Any) -> int:
    return hash(_compared(self.__class__)(self))


def _repr(self: Any) -> str:
    shown = (f"{f.name}={getattr(self, f.name)!r}" for f in attrs.fields(type(self)) if f.repr)
    return f"{type(self).__name__}({', '.join(shown)})"


def _build(kind: type, *, kw_only: bool) -> Any:
    return attrs.frozen(kind, kw_only=kw_only, init=True, slots=False, eq=False, repr=False)


class _Unbuilt:
    """Stands in for an attribute that attrs adds. To look at it is to have attrs add them all."""

    def __init__(self, kind: type, name: str, *, kw_only: bool) -> None:
        self._kind, self._name, self._kw_only = kind, name, kw_only

    def __get__(self, instance: object, owner: type) -> Any:
        found = vars(_build(self._kind, kw_only=self._kw_only))[self._name]
        return found.__get__(instance, owner) if callable(found) else found


def _built_in_time(kind: type, *, kw_only: bool) -> Any:
    if not is_deferring:
        return _build(kind, kw_only=kw_only)
    for name in ("__init__", "__attrs_attrs__"):
        setattr(kind, name, _Unbuilt(kind, name, kw_only=kw_only))
    return kind


def _fill(self: Any, **given: object) -> None:
    kind = type(self)
    for name in kind.__annotations__:
        value = given.pop(name) if name in given else vars(kind)[name]
        vars(self)[name] = value.factory() if isinstance(value, _FACTORY) else value
    if given:
        raise TypeError(f"{kind.__name__} has no field {min(given)}")


if TYPE_CHECKING:
    from attrs import frozen
    from attrs import frozen as plain_data
else:

    def frozen(kind=None, *, kw_only=False):
        """As `attrs.frozen`, without slots."""
        if kind is None:
            return partial(frozen, kw_only=kw_only)
        kind = _built_in_time(kind, kw_only=kw_only)
        for name, method in (("__eq__", _equal), ("__hash__", _hash), ("__repr__", _repr)):
            if name not in vars(kind):
                setattr(kind, name, method)
        return kind

    def plain_data(kind=None, *, kw_only):
        """The same without equality, for a class with many fields and few instances.

        When deferring, even an instance does not need it built. Only asking for its fields does.
        """
        if kind is None:
            return partial(plain_data, kw_only=kw_only)
        kind = _built_in_time(kind, kw_only=kw_only)
        if is_deferring:
            kind.__init__ = _fill
        return kind
