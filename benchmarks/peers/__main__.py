"""What Aletheia, rulesync, apm and ruler keep of a user's own settings in a lived-in project."""

import json

from benchmarks import measure
from benchmarks.peers import sources, trial, whole_setup


def kept(box):
    """Which of the user's things are still there."""
    return {
        "server": "my-server" in box.read(".mcp.json"),
        "hook": "my-hook" in box.read(".claude/settings.json"),
        "prose": "Never touch vendor/." in box.read("AGENTS.md"),
        "comment": "# pinned" in box.read(".codex/config.toml"),
        "CRLF": "\r\n" in box.read(".cursor/mcp.json"),
    }


def main():
    measure.go_offline()
    with measure.installed() as install:
        for tool in trial.APPLY:
            box = trial.lay(install, tool, getattr(sources, tool))
            for _ in range(2):  # ruler keeps the user's prose only through its first run
                trial.apply(box, tool)
            print(f"{tool} kept the user's: {json.dumps(kept(box))}", flush=True)
        whole_setup.compare(install)


if __name__ == "__main__":
    main()
