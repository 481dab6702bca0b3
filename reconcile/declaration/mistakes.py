"""Which key of a declaration is unknown, missing or of the wrong type, and how to mend it."""

from functools import cache
from typing import Literal, TypeVar, get_args

import attrs
import cattrs
from cattrs.errors import AttributeValidationNote, ForbiddenExtraKeysError, IterableValidationNote

from aletheia.providers.desired import EntryError
from aletheia.providers.origins import Origin
from aletheia.resources.errors import suggest
from aletheia.resources.values import KeyPath, Table, Value, dotted
from aletheia.state.codec import strict_converter

M = TypeVar("M")
_EXPECTED = {
    "str": "a string, in quotes",
    "bool": "true or false",
    "float": "a number",
    "list": "a list",
}


class _ChoiceError(Exception):
    def __init__(self, word: Value, choices: tuple[str, ...]) -> None:
        self.word, self.choices = str(word), choices


def _is_choice(kind: Value) -> bool:
    return getattr(kind, "__origin__", None) is Literal


def _choice(word: Value, kind: Value) -> Value:
    if word not in get_args(kind):
        raise _ChoiceError(word, get_args(kind))
    return word


def _origin(value: Value, _kind: Value) -> Origin | None:
    """Merging puts it there. A file cannot."""
    if not isinstance(value, Origin | None):
        raise TypeError("origin")
    return value


@cache
def _converter() -> cattrs.Converter:
    converter = strict_converter(detailed=True)
    converter.register_structure_hook_func(_is_choice, _choice)
    converter.register_structure_hook_func(lambda kind: kind == Origin | None, _origin)
    return converter


def structure(data: Table, model: type[M], path: KeyPath) -> M:
    try:
        return _converter().structure(data, model)
    except Exception as error:  # noqa: BLE001 - it is explained and raised again
        raise _explain(error, path) from None


def unknown(path: KeyPath, model: type) -> EntryError:
    remedy = suggest(str(path[-1]), (name for name in attrs.fields_dict(model) if name != "origin"))
    return EntryError(path, "invalid", f"`{dotted(path)}` is not a known key", remedy)


def _explain(error: BaseException, path: KeyPath) -> EntryError:
    for note in reversed(getattr(error, "__notes__", ())):
        if isinstance(note, AttributeValidationNote | IterableValidationNote):
            path += (note.name if isinstance(note, AttributeValidationNote) else note.index,)
    if isinstance(error, BaseExceptionGroup):
        # A misspelt key also shows as a missing one, and the spelling is the better lead.
        first = min(
            error.exceptions, key=lambda inner: not isinstance(inner, ForbiddenExtraKeysError)
        )
        return _explain(first, path)
    if isinstance(error, ForbiddenExtraKeysError):
        return unknown((*path, min(error.extra_fields)), error.cl)
    if isinstance(error, _ChoiceError):
        cause = f'`{dotted(path)}` cannot be "{error.word}"'
        return EntryError(path, "invalid", cause, suggest(error.word, error.choices))
    if isinstance(error, KeyError):
        example = (
            ' such as hosts = ["claude-code"], above the first table' if path == ("hosts",) else ""
        )
        return EntryError(
            path, "invalid", f"`{dotted(path)}` is missing", f"Add that key{example}."
        )
    if str(error) == "origin":
        return EntryError(path, "invalid", f"`{dotted(path)}` is not a known key", "Remove it.")
    expected = _EXPECTED.get(str(error), "a table")
    return EntryError(
        path, "invalid", f"`{dotted(path)}` has the wrong type", f"Make it {expected}."
    )
