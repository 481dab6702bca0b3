"""The one parser of references: `${NAME}`, `${NAME:-default}` and `${dir:project|home|source}`."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from attrs import frozen

FOLDERS = ("project", "home", "source")
_OPENING = re.compile(rf"\$\{{(?:dir:({'|'.join(FOLDERS)})\}}|([A-Za-z_]\w*+)(\}}|:-))", re.ASCII)


@frozen
class Variable:
    name: str
    default: str | None = None

    def __str__(self) -> str:
        return f"${{{self.name}{'' if self.default is None else ':-' + self.default}}}"


@frozen
class NamedFolder:
    #: One of `FOLDERS`.
    name: str

    def __str__(self) -> str:
        return f"${{dir:{self.name}}}"


Reference: TypeAlias = Variable | NamedFolder


def parts(text: str) -> Iterator[str | Reference]:
    """The plain pieces and the references, in order. A `${` that starts neither is plain."""
    position = 0
    while found := _OPENING.search(text, position):
        reference: Reference = NamedFolder(found[1]) if found[1] else Variable(found[2])
        end = found.end()
        if found[3] == ":-":
            end = text.find("}", end) + 1
            if not end:  # then no later one is closed either
                break
            reference = Variable(found[2], text[found.end() : end - 1])
        if found.start() > position:
            yield text[position : found.start()]
        yield reference
        position = end
    if position < len(text):
        yield text[position:]


def replace(text: str, spell: Callable[[Reference], str]) -> str:
    """The text with what `spell` gives for each reference. `str(reference)` keeps one as it is."""
    if "${" not in text:
        return text
    return "".join(part if isinstance(part, str) else spell(part) for part in parts(text))


def variables(text: str) -> list[Variable]:
    return [part for part in parts(text) if isinstance(part, Variable)]


def leading(text: str) -> tuple[Reference | None, str]:
    """The reference that the text starts with, if any, and the rest."""
    first = next(parts(text)) if text.startswith("${") else ""
    return (None, text) if isinstance(first, str) else (first, text[len(str(first)) :])


def resolve(text: str, env: Mapping[str, str]) -> str:
    """The text with its variables' values, as a shell would give them. Folders stay."""
    return replace(
        text, lambda r: (env.get(r.name) or r.default or "") if isinstance(r, Variable) else str(r)
    )
