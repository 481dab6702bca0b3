"""One module for each host. Its `PROVIDER` is data; the engine has no branch for any host."""

from functools import cache
from importlib import import_module
from keyword import iskeyword
from typing import Final

from aletheia.providers.provider import Provider

#: No `[providers]` table may have these ids. Any other may be one that a user has described.
RESERVED: Final = (
    *("claude-code", "claude-desktop", "codex", "command-code", "copilot", "cursor", "devin"),
    *("gemini-cli", "opencode", "windsurf", "aider", "agents-md", "vscode", "qwen-code", "zed"),
    *("kiro", "amp", "goose", "cline", "factory"),
)
#: The one list of hosts.
IDS: Final = (
    *RESERVED,
    *("kilo", "pi", "continue", "crush", "augment", "roo-code", "junie", "antigravity", "warp"),
    *("trae", "mistral-vibe", "openhands"),
)
#: Many hosts read `AGENTS.md` and `.agents/skills`, so those show none of them to be in use.
#: They are found through these hosts even if no declared host reads them.
COMMON_READERS: Final = {"rules": "agents-md", "skills": "codex"}


@cache
def built_in(host: str) -> Provider:
    module = f"{host}_" if iskeyword(host) else host.replace("-", "_")
    provider: Provider = import_module(f"{__name__}.{module}").PROVIDER
    return provider
