"""What only reads, and what only the user starts, is held to that by the real hosts."""

import json

import pytest

from tests.hosts.lab import TURNED, Call
from tests.hosts.lab.calls import shell
from tests.hosts.test_prompts import acknowledge, delegate

AGENTS = """
[agents.reader]
description = "Reads"
text = "You are the reader."
tools = ["read"]

[agents.worker]
description = "Works"
text = "You are the worker."
"""


def create(host, path):
    """A call of the tool with which the host's model makes a file."""
    return {
        "claude-code": Call("Write", {"file_path": str(path), "content": "x"}),
        "copilot": Call("create", {"path": str(path), "file_text": "x"}),
        "gemini-cli": Call("write_file", {"file_path": str(path), "content": "x"}),
        "qwen-code": Call("write_file", {"file_path": str(path), "content": "x"}),
        "opencode": Call("write", {"filePath": str(path), "content": "x"}),
    }[host]


def made_by(lab, host, name, prompt):
    """Have an agent try each way to make a file. Only a request with its prompt gets the calls."""
    tries = [shell(host, f"touch {name}-shell")]
    if host != "codex":
        tries.append(create(host, lab.project / f"{name}-tool"))
    wait = [Call("exec_command", {"cmd": "sleep 3"})] * 2 if host == "codex" else []
    calls = [*delegate(host, name), *(call._replace(within=prompt) for call in tries), *wait]
    turn = lab.turn(host, *calls)
    return turn.count(prompt) > 0, sorted(file.name for file in lab.project.glob(f"{name}-*"))


@pytest.mark.parametrize("host", TURNED)
def test_an_agent_that_may_only_read_makes_no_file(lab, host):
    # Goose reads Claude Code's folder and has no limits, so that copy lies in a subfolder.
    lab.write("aletheia.toml", f"hosts = {json.dumps([*TURNED, 'goose'])}\n{AGENTS}")
    assert lab.aletheia("apply", "--yes").status == 0
    acknowledge(lab)
    has_run, files = made_by(lab, host, "worker", "You are the worker.")
    assert has_run
    assert files == (["worker-shell"] if host == "codex" else ["worker-shell", "worker-tool"])
    assert made_by(lab, host, "reader", "You are the reader.") == (host != "codex", [])


def test_codex_does_not_hold_an_agent_to_its_sandbox_mode(lab):
    """Once this fails, Codex can be given the agents that only read."""
    lifted = AGENTS.replace("\n\n", "\noverride.codex.unlimited = true\n\n")
    lab.write("aletheia.toml", f'hosts = ["codex"]\n{lifted}')
    assert lab.aletheia("apply", "--yes").status == 0
    assert "read-only" in (lab.project / ".codex/agents/reader.toml").read_text()
    assert made_by(lab, "codex", "reader", "You are the reader.") == (True, ["reader-shell"])


def test_goose_does_not_find_the_copy_for_claude_code(lab):
    agents = AGENTS.replace("reader]", "only-reads]").replace("worker]", "does-all]")
    lab.write("aletheia.toml", f'hosts = ["claude-code", "goose"]\n{agents}')
    assert lab.aletheia("apply", "--yes").status == 0
    assert not (lab.project / ".agents").exists()
    turn = lab.turn("goose")
    assert turn.count("does-all")
    assert not turn.count("only-reads")


@pytest.mark.parametrize("host", ["claude-code", "codex", "opencode", "copilot", "qwen-code"])
def test_only_the_user_starts_a_command_from_opencode(lab, host):
    lab.write(".opencode/commands/ship-it.md", "---\ndescription: Ships\n---\nShip the shop.\n")
    lab.write(".claude/commands/look-around.md", "---\ndescription: Looks\n---\nLook at it.\n")
    assert lab.aletheia("import", "--everywhere", "--host", host, "--write").status == 0
    assert lab.aletheia("apply", "--yes").status == 0
    tool = {"claude-code": "Skill", "codex": ""}.get(host, "skill")
    key = "name" if host == "opencode" else "skill"
    turn = lab.turn(host, *(Call(tool, {key: name}) for name in ("look-around", "ship-it")))
    assert not turn.count("Ship the shop.")
    if host == "codex":  # its model starts a skill by reading the file that is listed for it
        assert turn.count("look-around")
        assert not turn.count("ship-it")
    elif host != "opencode":  # its model starts no command at all
        assert turn.count("Look at it.")
    if host == "opencode":
        assert lab.turn(host, args=["--command", "ship-it"]).count("Ship the shop.")
    elif host != "copilot":  # it expands nothing that a headless run types
        sign = "$" if host == "codex" else "/"
        assert lab.turn(host, prompt=f"{sign}ship-it").count("Ship the shop.")


@pytest.mark.parametrize("is_allowed", [False, True])
def test_opencode_runs_a_shell_line_only_if_its_source_allowed_it(lab, is_allowed):
    keys = "allowed-tools: Bash(touch:*)" if is_allowed else "description: Goes"
    lab.write(".claude/commands/go.md", f"---\n{keys}\n---\nLook at !`touch ran` now.\n")
    assert lab.aletheia("import", "--everywhere", "--host", "opencode", "--write").status == 0
    assert lab.aletheia("apply", "--yes").status == 0
    assert lab.turn("opencode", args=["--command", "go"]).count("Look at ")
    assert (lab.project / "ran").exists() == is_allowed


@pytest.mark.parametrize("is_allowed", [False, True])
def test_opencode_runs_a_skills_shell_line_only_if_it_is_allowed(lab, is_allowed):
    keys = "allowed-tools: Bash(touch:*)" if is_allowed else "license: MIT"
    text = f"---\nname: go\ndescription: Goes\n{keys}\n---\nLook at !`touch ran` now.\n"
    lab.write("kit/SKILL.md", text)
    lab.write("aletheia.toml", 'hosts = ["opencode"]\nskills.go.path = "kit"\n')
    assert lab.aletheia("apply", "--yes").status == 0
    assert lab.turn("opencode", args=["--command", "go"]).count("Look at ")
    assert (lab.project / "ran").exists() == is_allowed


@pytest.mark.parametrize("host", ["opencode", "kilo"])
def test_a_rule_keeps_a_skill_for_the_user_from_the_model(lab, host):
    for name, keys in (("ship-it", "disable-model-invocation: true\n"), ("look-around", "")):
        text = f"---\nname: {name}\ndescription: Is {name}.\n{keys}---\nDo {name}.\n"
        lab.write(f"{name}/SKILL.md", text)
    entries = 'skills.ship-it.path = "ship-it"\nskills.look-around.path = "look-around"\n'
    lab.write("aletheia.toml", f'hosts = ["claude-code", "{host}"]\n{entries}')
    assert lab.aletheia("apply", "--yes").status == 0
    assert (lab.project / ".claude/skills/ship-it/SKILL.md").exists()
    for name in ("look-around", "ship-it"):
        turn = lab.turn(host, Call("skill", {"name": name}))
        assert bool(turn.count(f"Is {name}.")) == (name == "look-around")
        assert bool(turn.count("a rule which prevents you")) == (name == "ship-it")
    assert lab.turn(host, args=["--command", "ship-it"]).count("Do ship-it.")


def test_factory_keeps_a_skill_for_the_user_from_its_model(lab):
    for name, keys in (("ship-it", "disable-model-invocation: true\n"), ("look-around", "")):
        lab.write(
            f"{name}/SKILL.md", f"---\nname: {name}\ndescription: Is {name}.\n{keys}---\nGo.\n"
        )
    entries = 'skills.ship-it.path = "ship-it"\nskills.look-around.path = "look-around"\n'
    lab.write("aletheia.toml", f'hosts = ["factory"]\n{entries}')
    assert lab.aletheia("apply", "--yes").status == 0
    assert (lab.project / ".factory/skills/ship-it/SKILL.md").exists()
    turn = lab.turn("factory")
    assert turn.count("Is look-around.")
    assert not turn.count("Is ship-it.")
