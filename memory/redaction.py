"""Taking secrets and `<private>` blocks out of a text before it reaches the disk."""

import re

from aletheia import scanner
from aletheia.scanner import names, programs

_BETWEEN_WORDS = str.maketrans(dict.fromkeys(";&|<>(){}`'\",\n", " ; "))
_BETWEEN_PATHS = str.maketrans(dict.fromkeys(":=<>{}`'\",*", " "))
_SIGNS = (
    "environ",
    "getenv",
    "dotenv",
    "keyring",
    "env:",
    "env[",
    "$env",
    ".*",
    ".e",
    "--no-filename",
)


def redact(text: str) -> str:
    """The text with `[private]` for each private block and `[redacted...]` for each secret."""
    text = _plain(text)
    if "<private" in text.lower():
        text = _without_private_blocks(text)
    return scanner.hide(text, scanner.find(text), "[redacted{}]", keep_lines=False)


def redact_command(command: object) -> str:
    """A shell line, or a list of words. Of `echo VALUE >> .env`, only the outline is kept."""
    text, line = _spellings(command)
    if _has_sign(text):
        from aletheia.memory import secret_output

        text = secret_output.outline(line) or text
    return redact(text)


def prints_secrets(command: object, *, on_windows: bool = False) -> bool:
    """May this shell line, or list of words, print a secret? Few need the shell's reader."""
    text, line = _spellings(command)
    if not _has_sign(text):
        return False
    from aletheia.memory import secret_output

    dialects = ("posix", "powershell", "cmd") if on_windows else ("posix",)
    return secret_output.is_printed_by(line, dialects)


def _spellings(command: object) -> tuple[str, str]:
    """As it is stored, and as a shell would be given it."""
    if not isinstance(command, list):
        return str(command), str(command)
    words = list(map(str, command))
    return " ".join(words), quoted(words)


def quoted(words: list[str]) -> str:
    """As `shlex.join`, which the hook has no time to load."""
    return " ".join("'" + word.replace("'", "'\\''") + "'" for word in words)


def _has_sign(line: str) -> bool:
    """As if each word were a program, with all the others for its arguments."""
    lower = line.lower()
    if any(sign in lower for sign in _SIGNS):
        return True
    if ("$" in line or "%" in line) and any(clue in lower for clue in names.CLUES):
        return True
    words = line.translate(_BETWEEN_WORDS).split()
    found = set()
    for word, following in zip(words, [*words[1:], ""], strict=True):
        program = word.lower().replace("\\", "/").rpartition("/")[2]
        if not (program == "export" and "=" in following):
            found.add(program.removesuffix(".exe").removesuffix(".cmd"))
    if found & programs.LISTERS or any(programs.prints_secrets(name, words) for name in found):
        return True
    flags = "".join(word for word in words if word[0] == "-" and word[1:2] != "-")
    if ("grep" in lower and "h" in flags) or ("rg" in found and "I" in flags):
        return True
    return any(names.is_private_file(word.rpartition("=")[2].rstrip("*")) for word in set(words))


def without_private_lines(output: str) -> str:
    """A tool's output, without what a search or a diff shows of private files."""
    output = _plain(output)
    # A file's name stands near the start of the line, or of the heading above it.
    starts = (line[:400].translate(_BETWEEN_PATHS).split()[:8] for line in output.split("\n"))
    if not any(map(names.is_private_file, {word for words in starts for word in words})):
        return output
    from aletheia.memory import secret_output

    return secret_output.without_private_lines(output)


def storable(text: str) -> str:
    """JSON and the command line can both deliver what UTF-8 and SQLite cannot hold."""
    return text.replace("\0", "").encode(errors="replace").decode()


def _plain(text: str) -> str:
    # A colour code in a tool's output could stand between a name and its value.
    return storable(re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text) if "\x1b" in text else text)


def _without_private_blocks(text: str) -> str:
    """Blocks may nest, and one that is not closed runs to the end."""
    kept, depth = [], 0
    for number, piece in enumerate(re.split(r"(?i)(</?private\s*>)", text)):
        if number % 2 and piece[1] != "/":
            if not depth:
                kept.append("[private]")
            depth += 1
        elif not depth:
            kept.append(piece)
        elif number % 2:
            depth -= 1
    return "".join(kept)
