"""Secrets in addresses: a URL's user part and query, and the DSNs of database drivers.

JDBC's, ADO.NET's and libpq's `password=...` are assignments like any other.
"""

import re

from aletheia.scanner import names, values
from aletheia.scanner.values import Span

#: Parameters that hold a credential in a URL, though elsewhere their names say little.
_PARAMETERS = frozenset(["k", "key", "sig", "signature", "auth", "session", "sessionid", "jwt"])
#: The clue, and the pattern. Its group is the password.
_DSNS = (
    ("@tcp(", r"(?<![^\s\"'=])[\w.-]{1,60}:(\S{1,200}?)@tcp\("),
    ("@unix(", r"(?<![^\s\"'=])[\w.-]{1,60}:(\S{1,200}?)@unix\("),
    ("jdbc:oracle:", r"jdbc:oracle:\w{1,9}:\w{1,60}/(\S{1,200})@"),
    # Without a scheme, the port is what tells these from `image:tag@sha256:1` or `org/repo@v1`.
    (
        "@",
        r"(?<![^\s\"'=])\w[\w.-]{0,60}+[:/]([^\s:/@]{1,200}+)@(?!sha\d)"
        r"(?://)?(?:[\w.-]{1,200}+:\d{2,5}\b|/\w)",
    ),
)


def find(text: str) -> list[Span]:
    spans = []
    if "@" in text:
        if "://" in text:
            spans += _user_parts(text)
        for clue, pattern in _DSNS:
            if clue in text:
                spans += [found.span(1) for found in re.finditer(pattern, text)]
    if "=" in text and ("?" in text or "&" in text or "#" in text):
        spans += [
            found.span(2)
            for found in re.finditer(r"[?&#]([\w.%-]{1,60}+)=([^&#\s\"'`]+)", text)
            if _is_credential(found[1], found[2])
        ]
    return [(start, end, "") for start, end in spans if values.is_literal(text[start:end])]


def _is_credential(name: str, value: str) -> bool:
    if name == "code":
        return values.is_opaque(value)
    return name.lower() in _PARAMETERS or names.is_secret(name, value)


def _user_parts(text: str) -> list[tuple[int, int]]:
    """People leave `/`, `@`, `#` and `?` unescaped in a password, so it runs to the last `@`."""
    spans = []
    for found in re.finditer(r"://((?:(?!://|[\"'],)\S)+)", text):
        start, (part, at, _) = found.start(1), found[1].rpartition("@")
        user, colon, password = part.partition(":")
        is_user = not any(sign in user for sign in "/?#[")
        # In `host:8080/@scope`, what follows the colon is a port and a path.
        is_port = re.match(r"(?:\d{1,5}|\$\{\w+\})(?:[/?]|$)", password) and "/" in password
        is_web = text[max(found.start() - 5, 0) : found.start()].endswith(("http", "https", "ws"))
        if at and colon and is_user and not (is_port and is_web):
            end = start + len(part)
            if early := is_web and re.match(r"[^/@]*(?=@[\w.:-]+[/?])", password):
                end -= len(password) - early.end()  # the later `@` is in the path
            # A token may stand in the user's place, before an empty or a fixed password.
            is_token = len(user) >= 16 and values.is_opaque(user)
            spans.append((start if is_token else start + len(user) + 1, end))
        elif token := at and re.match(r"[\w.~%+=-]{16,}(?=@)", found[1]):
            spans.append((start, start + token.end()))
    return spans
