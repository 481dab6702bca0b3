"""What can be wrong with a copy of a file although its text is right."""

import stat
from collections.abc import Iterator

from aletheia.providers.desired import Desired
from aletheia.reconcile.planning.steps import PropertyChange
from aletheia.state.reader import Snapshot

_SCRIPTS = (".sh", ".bash", ".zsh", ".fish", ".bat", ".cmd", ".mk", ".env")


def flaws(desired: Desired, copy: Snapshot, *, adopted: bool) -> Iterator[PropertyChange]:
    source, raw = desired.value["content"], copy.raw or b""
    if source != raw and source.replace(b"\r\n", b"\n") == raw.replace(b"\r\n", b"\n"):
        # Git gives any text CRLF when it checks it out on Windows. That harms only a script.
        is_script = source.startswith(b"#!") or desired.file.name.endswith(_SCRIPTS)
        if is_script or "executable" in desired.value or b"\r\n" in source:
            yield PropertyChange("line ends", _line_ends(raw), _line_ends(source))
    mode = stat.S_IMODE(copy.status.st_mode) if copy.status else 0
    if mode & ~desired.mask and not adopted:
        yield PropertyChange("mode", f"{mode:04o}", f"{mode & desired.mask:04o}")


def _line_ends(raw: bytes) -> str:
    crlf = raw.count(b"\r\n")
    return "LF" if not crlf else "CRLF" if crlf == raw.count(b"\n") else "mixed"
