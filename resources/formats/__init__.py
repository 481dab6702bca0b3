"""The text formats under the resources. Each is a module that fits `Format`."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Protocol, cast

from aletheia.resources.edits import Patch
from aletheia.resources.errors import AletheiaError, unparsable
from aletheia.resources.values import KeyPath, Table, Value

MAX_DEPTH = 200


class Format(Protocol):
    """Parse a text, and splice changes into it without touching any other character."""

    def parse(self, text: str) -> Table:
        """The data, or an `unparsable` error with a line. A blank text is an empty table."""

    def locate(self, text: str, path: KeyPath) -> tuple[int, int] | None:
        """Where the value at a path starts and ends."""

    def write(self, text: str, data: Table, patch: Patch) -> str:
        """Make the patch's replacements and additions."""

    def erase(self, text: str, patch: Patch) -> str:
        """Make the patch's removals. Erasing what `write` added gives back the text."""


@cache
def named(syntax: str) -> Format:
    # Imported on first use, so that a run pays only for the formats that it meets.
    return cast("Format", import_module(f"{__name__}.{syntax}_format"))


def parse(syntax: str, text: str) -> Table:
    """The data in a text, or an error that names the cause."""
    try:
        data = _parser(syntax)(text)
    except AletheiaError as error:
        from aletheia.resources import paste_errors

        raise paste_errors.explained(error, text) from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:  # Python converts no integer of thousands of digits
        raise unparsable("the file holds a number or date that is out of range") from None
    level: list[Value] = [data]
    for _ in range(MAX_DEPTH):
        members = (box.values() if type(box) is dict else box for box in level)
        level = [item for items in members for item in items if type(item) in (dict, list)]
        if not level:
            return data
    raise _too_deep()


@cache
def _parser(syntax: str) -> Callable[[str], Table]:
    """A format's `parse`. Most runs edit nothing, so the two large formats have theirs apart."""
    part = "parse" if syntax in ("json", "toml") else "format"
    return cast("Format", import_module(f"{__name__}.{syntax}_{part}")).parse


def _too_deep() -> AletheiaError:
    cause = f"the file is nested more than {MAX_DEPTH} deep"
    return AletheiaError("too-large", cause, "Reduce the nesting and run again.")
