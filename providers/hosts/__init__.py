"""One module for each host. Its `PROVIDER` is data; the engine has no branch for any host."""

import re
from functools import cache
from importlib import import_module
from keyword import iskeyword
from typing import Final

from aletheia.providers.provider import Provider

#: The hosts of the first release. A later id may be one that a user has declared already.
FIRST: Final = (
    *("claude-code", "claude-desktop", "codex", "command-code", "copilot", "cursor", "devin"),
    *("gemini-cli", "opencode", "windsurf", "aider", "agents-md", "vscode", "qwen-code", "zed"),
    *("kiro", "amp", "goose", "cline", "factory"),
)
#: Each later host, with a pattern for the path of every file that it alone reads.
LATER: Final = {
    "kilo": "kilo/",
    "pi": r"\.pi/",
    "continue": r"\.continue/",
    "crush": "crush",
    "augment": r"\.augment",
    "roo-code": r"\.roo",
    "junie": r"\.junie/",
    "antigravity": r"\.agents/(rules|workflows|agents)/|\.gemini/(config|antigravity)/",
    "warp": "warp",
    "trae": r"\.trae/",
    "mistral-vibe": r"\.vibe/",
    "openhands": r"\.openhands/",
}
IDS: Final = (*FIRST, *LATER)


def may_own(label: str) -> list[str]:
    """The hosts whose file this may be, told without the time that loading them all takes."""
    return [*FIRST, *(host for host, path in LATER.items() if re.search(path, label.lower()))]


@cache
def built_in(host: str) -> Provider:
    module = host.replace("-", "_") + "_" * iskeyword(host)
    provider: Provider = import_module(f"{__name__}.{module}").PROVIDER
    return provider
