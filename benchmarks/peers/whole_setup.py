"""Aletheia beside rulesync, on a declaration that also has an agent, a command and permissions."""

import json

from benchmarks.peers import sources, trial

PROMPTS = {"agents": "Review the change and report defects.", "commands": "Explain $ARGUMENTS."}
DECLARED = f"""
[agents.reviewer]
description = "Reviews a diff"
text = "{PROMPTS["agents"]}"

[commands.explain]
description = "Explains a file"
text = "{PROMPTS["commands"]}"

[permissions.careful]
effect = "deny"
shell = ["git push"]

[permissions.routine]
effect = "allow"
shell = ["npm test"]
"""
#: For each kind, the text that shows it, and where each host would read that.
PLACES = {
    "agent": ("report defects", ".claude/agents .codex/agents .cursor/agents|.claude/agents"),
    "command": ("Explain ", ".claude/commands .agents/skills|.codex/skills .cursor|.agents/skills"),
    "deny": ("push", ".claude/settings.json .codex/rules .cursor/cli.json"),
}


def aletheia(box):
    sources.aletheia(box)
    declared = box.read("aletheia.toml").partition("\n")[2]
    box.declare("claude-code codex cursor", declared + DECLARED)


def rulesync(box):
    sources.rulesync(box)
    config = box.data("rulesync.jsonc")
    config["features"] += ["subagents", "commands", "permissions"]
    box.write("rulesync.jsonc", config)
    for file, front, text in [
        ("subagents/reviewer", "name: reviewer\ndescription: Reviews a diff", PROMPTS["agents"]),
        ("commands/explain", "description: Explains a file", PROMPTS["commands"]),
    ]:
        box.write(f".rulesync/{file}.md", f'---\ntargets: ["*"]\n{front}\n---\n{text}\n')
    shell = {"git push *": "deny", "npm test *": "allow"}
    box.write(".rulesync/permissions.jsonc", {"permission": {"bash": shell}})


def lay(install, tool):
    box = trial.lay(install, tool, {"aletheia": aletheia, "rulesync": rulesync}[tool])
    settings = box.data(".claude/settings.json")
    box.write(".claude/settings.json", settings | {"permissions": {"deny": ["Bash(sudo *)"]}})
    box.write(".claude/agents/mine.md", "---\nname: mine\ndescription: Mine\n---\nHelp me.\n")
    return box


def text_in(box, places):
    paths = (box.path(place) for place in places.split("|"))
    return "".join(f.read_text() for p in paths for f in (p, *p.rglob("*")) if f.is_file())


def outcome(box):
    reached = {
        f"hosts with the {kind}": sum(text in text_in(box, own) for own in places.split())
        for kind, (text, places) in PLACES.items()
    }
    return reached | {
        "the allow is in Codex, where it lifts the sandbox": "npm" in text_in(box, ".codex/rules"),
        "kept the user's deny": "sudo" in box.read(".claude/settings.json"),
        "kept the user's agent": box.path(".claude/agents/mine.md").exists(),
    }


def compare(install):
    for tool in ("aletheia", "rulesync"):
        box = lay(install, tool)
        trial.apply(box, tool)
        print(f"{tool}, the whole setup: {json.dumps(outcome(box))}", flush=True)
