"""Findings and errors as GitHub Actions' workflow commands."""

from collections.abc import Sequence
from pathlib import Path

from aletheia.cli.console import inert
from aletheia.providers.workspace import path_from
from aletheia.state import inputs


def annotation(
    level: str, message: str | Sequence[str], file: Path | None = None, line: int | None = None
) -> str:
    """`message` is a text or its lines. `file` is shown from the workspace, where GitHub looks."""
    lines = message.split("\n") if isinstance(message, str) else message
    place = ""
    if file:
        view = inputs.current()
        workspace = view.absolute(view.variable("GITHUB_WORKSPACE") or ".")
        name = path_from(workspace, view.absolute(file))
        escaped = _escaped(name).replace(":", "%3A").replace(",", "%2C")
        place = f" file={escaped},line={line or 1}"
    return f"::{level}{place}::{'%0A'.join(map(_escaped, lines))}"


def _escaped(text: str) -> str:
    return inert(text).replace("%", "%25")
