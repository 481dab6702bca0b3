"""Explaining parse errors that come from pasting, such as curly quotes or a code fence."""

import re

from aletheia.resources.errors import AletheiaError

#: Spaces that are not plain, characters without width, and curly quotes.
_LOOKALIKE = re.compile(r"[\xa0\u2000-\u200d\u2018\u2019\u201c\u201d\u202f\u2060\u3000\ufeff]")


def explained(error: AletheiaError, text: str) -> AletheiaError:
    """A parser's error, with a note added if there is such a mistake at its position."""
    from unicodedata import name

    lines = text.split("\n")
    if not (error.line and error.column and error.line <= len(lines)):
        return error
    rest = lines[error.line - 1].removesuffix("\r")[error.column - 1 :]
    if lines[error.line - 1].startswith("<<<<<<<"):
        error.cause += " (this is a merge-conflict marker)"
        error.remedy = "Resolve the conflict here. `aletheia apply` then mends the hosts' files."
    elif rest.startswith("```"):
        error.cause += " (this is a Markdown code fence)"
    elif rest.startswith("\r"):
        error.cause += " (the line ends in CR alone, not in LF or CRLF)"
    elif _LOOKALIKE.match(rest):
        error.cause += f" (the character here is a {name(rest[0])})"
    return error
