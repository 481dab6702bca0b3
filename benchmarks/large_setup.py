"""A Claude Code setup of the size that busy public repositories have, in a git repository."""

import random

#: How many there are of each kind. A skill has three files.
SIZE = {
    "agents": 40,
    "commands": 40,
    "skills": 40,
    "rules": 30,
    "servers": 10,
    "hooks": 10,
    "permissions": 200,
}
IMPORT = "import --everywhere --host codex --host cursor --host copilot --write"
_WORDS = "read the order before you ship it and keep every price in cents while refunds wait"


def lay(box, times=1, **sizes):
    """`sizes` replaces some of the numbers in `SIZE`."""
    size = {kind: count * times for kind, count in SIZE.items()} | sizes
    chance = random.Random(0)

    def page(name, lines, front=""):
        text = "".join(" ".join(chance.choices(_WORDS.split(), k=14)) + ".\n" for _ in range(lines))
        box.write(name, f"---\n{front}\n---\n{text}" if front else text)

    page("CLAUDE.md", 80)
    for n in range(size["agents"]):
        page(f".claude/agents/agent-{n}.md", 40, f"name: agent-{n}\ndescription: Takes task {n}")
    for n in range(size["commands"]):
        page(f".claude/commands/command-{n}.md", 20, f"description: Starts job {n}")
    for n in range(size["skills"]):
        folder = f".claude/skills/skill-{n}"
        page(f"{folder}/SKILL.md", 60, f"name: skill-{n}\ndescription: Covers area {n}")
        page(f"{folder}/details.md", 100)
        box.write(f"{folder}/scripts/main.py", f"AREA = {n}\n")
    for n in range(size["rules"]):
        page(f".claude/rules/rule-{n}.md", 6, f'paths: ["area{n}/**"]')
    servers = {
        f"server-{n}": {"command": f"serve-{n}", "args": ["--stdio"]}
        for n in range(size["servers"])
    }
    box.write(".mcp.json", {"mcpServers": servers})
    hooks = [
        {"matcher": "Bash", "hooks": [{"type": "command", "command": f"hook-{n}"}]}
        for n in range(size["hooks"])
    ]
    denies = size["permissions"] // 5
    permissions = {
        "allow": [f"Bash(program{n} show:*)" for n in range(size["permissions"] - denies)],
        "deny": [f"Bash(program{n} erase:*)" for n in range(denies)],
    }
    box.write(".claude/settings.json", {"permissions": permissions, "hooks": {"PreToolUse": hooks}})
    commit(box)


def commit(box):
    """Make the project a git repository in which every file is committed."""
    git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    git += ["-c", "gc.auto=0", "-c", "maintenance.auto=false"]
    for line in ("init --quiet", "add --all --force", "commit --quiet --message setup"):
        box.spawn(*line.split(), command=git)
