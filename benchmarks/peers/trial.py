"""Running one tool on a fresh copy of the lived-in project."""

import shutil

from tests import lived_in
from tests.sandbox import Sandbox

APPLY = {
    "aletheia": ["aletheia apply --yes"],
    "rulesync": ["rulesync generate"],
    "apm": ["apm install", "apm compile"],
    "ruler": ["ruler apply"],
}


def lay(install, tool, declare):
    root = install.root / tool
    shutil.rmtree(root, ignore_errors=True)
    box = Sandbox(root)
    box.env["PATH"] = install.path_with_peers
    box.spawn(command=["git", "init", "--quiet"])
    lived_in.lay(box)
    # Some peers give up on comments and links, and would then change nothing.
    settings = box.read(".claude/settings.json")
    box.path(".claude/settings.json").unlink()
    box.write(".claude/settings.json", settings)
    box.write(".gemini/settings.json", {"mcpServers": {"mine": {"command": "my-server"}}})
    declare(box)
    return box


def apply(box, tool):
    for line in APPLY[tool]:
        box.spawn(command=line.split())
    assert "notes-mcp" in box.read(".mcp.json"), f"{tool} did not do the work"
