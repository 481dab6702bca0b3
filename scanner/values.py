"""What a value looks like: a reference, a stand-in, a path, or something made up at random."""

import re

#: Where a secret starts and ends in a text, and its kind, if its shape tells that.
Span = tuple[int, int, str]

#: In the spellings that hosts expand. A bare `$NAME` is one only to a shell and to some hosts.
REFERENCE = r"\$\{(?:env:|input:)?[\w-]+\}|\{(?:env|file|ask|var):[\w~./-]+\}"
_EXPANSION = (
    r"\$\{[^{}]*\}|\$?\{\{[^{}]*\}\}|\{[\w:~./-]+\}|\$\([^()]*\)|\$env:\w+|%[A-Z_]\w+%|%s\b"
    r"|\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)(?!\w)"
)
_NO_VALUES = """true false yes no on off none null nil undefined str string int bool boolean number
    bytes any optional required bearer basic todo redacted - * inherit include omit same-origin
    read write"""
_PROSE = """a an the to of in is are was be and or not for from with without if when it its this
    that must should can cannot will has have may as at by use see you your we flag option
    instead here there then so but only never always expected missing invalid unknown failed
    before after first again into"""
_NO_VALUE, _PROSE_WORDS = frozenset(_NO_VALUES.split()), frozenset(_PROSE.split())
_STAND_INS = ("[redacted", "[private", "(hidden", "***", "your_", "your-", "$(", "op://")


def is_literal(value: str) -> bool:
    """Does it say something itself, unlike `${TOKEN}`, `<token>`, `xxx` or `true`?"""
    lower = value.lower()
    if not value or lower.rstrip(".,;:)") in _NO_VALUE or lower.startswith(_STAND_INS):
        return False
    if len(value) > 2 and (not lower.strip("x*.…") or value[0] + value[-1] == "<>"):
        return False
    if "$" in value or "{" in value or "%" in value:
        rest = re.sub(_EXPANSION, "", value)
        return rest == value or rest.lower().strip(" /:,\"'") not in (
            "",
            "bearer",
            "basic",
            "token",
        )
    return True


def is_prose(word: str) -> bool:
    """Is it the next word of a sentence, as in "pass --token to the server"?"""
    return word.lower().rstrip(".,;:") in _PROSE_WORDS


def is_path(value: str) -> bool:
    files = (".json", ".pem", ".key", ".crt", ".txt", ".toml", ".yml", ".yaml", ".env", ".sh")
    starts = ("./", "../", "~/", ".\\", "/home/", "/Users/", "/etc/", "/run/", "/var/", "/tmp/")
    return value in (".", "..") or value.startswith(starts) or value.endswith(files)


def is_opaque(value: str) -> bool:
    """Is it unlike a word, a number, a path or an address?"""
    if len(value) < 8 or " " in value or "://" in value or is_path(value):
        return False
    pieces = re.findall(r"[A-Za-z0-9]+", value)
    return any(
        len(piece) > 5 and not (piece.isdigit() or piece.rstrip("0123456789").isalpha())
        for piece in pieces
    ) or any(_is_jumbled(piece) for piece in pieces if len(piece) > 7)


def _is_jumbled(word: str) -> bool:
    """Names, even in camel case, are mostly runs of three letters or more. Chance makes few."""
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}", word)))
    return in_words < 0.7 * len(word) and not word.isdigit()


def random_words(text: str) -> list[Span]:
    """What may be a key of no known shape. It may as well be an id, so `find` leaves it."""
    spans = []
    for found in re.finditer(r"[A-Za-z0-9+_=-]{20,}", text):
        before = text[max(found.start() - 12, 0) : found.start()].lower() + found[0][:7]
        is_digest = re.search(r"sha\d*[:=-]|commit|rev\b|/(?:blob|tree)/|[@#][\da-f]{7}$", before)
        pieces = re.findall(r"[A-Za-z0-9]{12,}", found[0])
        if not is_digest and any(_is_random(piece) for piece in pieces):
            start = found.start() + len(re.split(r"(?<==)(?=\w)", found[0])[0]) % len(found[0])
            spans.append((start, found.end(), ""))
    return spans


def keys_in_paths(text: str) -> list[Span]:
    """The parts of a URL's path that look random. A key there may be shorter than elsewhere."""
    spans = []
    for url in re.finditer(r"https?://[^\s/]++(/[^\s?#]*)", text):
        for part in re.finditer(r"(?<=/)[A-Za-z0-9]{12,19}(?![^/])", url[1]):
            is_pinned = url[1].endswith(("/blob/", "/tree/", "/commit/"), 0, part.start())
            is_version = re.fullmatch(r"v\d+(?:(?:alpha|beta|p)\d*)+", part[0])
            is_name = len(re.sub(r"[A-Z][a-z]{2,}|[a-z]{4,}", "", part[0])) < 0.25 * len(part[0])
            if _is_random(part[0]) and not (is_pinned or is_version or is_name):
                spans.append((url.start(1) + part.start(), url.start(1) + part.end(), ""))
    return spans


def _is_random(piece: str) -> bool:
    numbers = len(re.findall(r"\d+", piece))
    is_mixed = piece not in (piece.lower(), piece.upper())
    return numbers > 2 or ((is_mixed or numbers > 1) and _is_jumbled(piece))
