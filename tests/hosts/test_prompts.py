"""Agents and commands, declared once for the six hosts of one project."""

import hashlib
import json

import pytest

from tests.hosts.lab import HOSTS, TURNED, Call
from tests.hosts.lab.model import offered_tools, qualified

AGENT = """---
name: reviewer
description: Finds defects: use it always
tools: Read, Grep, Glob
color: blue
---
You are the reviewer of ${BRANCH}.

- Quote \"\"\" and ''' as they are.
"""
DECLARATION = f"""hosts = {json.dumps(TURNED)}
[agents.reviewer]
file = ".claude/agents/reviewer.md"
override.codex.unlimited = true

[agents.helper]
text = "You are the helper."
description = "Has --- a shell"
tools = ["shell"]

[commands."git:explain"]
text = "Explain <$ARGUMENTS> now. Wow!$ARGUMENTS {{{{args}}}} !{{touch ran}} x!`touch ran`"
description = "Explains a commit"
"""
#: What the reviewer may be offered. Gemini CLI's agents end with `complete_task`.
READING = {
    *("Read", "Grep", "Glob", "read", "view", "grep", "glob"),
    *("read_file", "grep_search", "list_directory", "complete_task"),
}


def delegate(host, name):
    task = {"description": "Do it", "prompt": "Go."}
    waiting = task | {"subagent_type": name, "run_in_background": False}
    return {
        "claude-code": [Call("Agent", waiting)],
        "qwen-code": [Call("agent", waiting)],
        "opencode": [Call("task", task | {"subagent_type": name})],
        "copilot": [Call("task", task | {"agent_type": name, "name": name, "mode": "sync"})],
        "gemini-cli": [Call("invoke_agent", {"agent_name": name, "prompt": "Go."})],
        "codex": [Call("multi_agent_v1.spawn_agent", {"agent_type": name, "message": "Go."})],
    }[host]


def tools_of(turn, prompt):
    """The tools that came with an agent's prompt."""
    bodies = [body for body in turn.requests if prompt in json.dumps(body)]
    assert bodies, f"no request has the prompt {prompt!r}"
    return {qualified(*tool) for body in bodies for tool in offered_tools(body)}


@pytest.fixture
def project(lab):
    lab.write(".claude/agents/reviewer.md", AGENT)
    lab.write("aletheia.toml", DECLARATION)
    assert lab.aletheia("apply", "--yes").status == 0
    return lab


def acknowledge(lab):
    files = (lab.project / ".gemini/agents").iterdir()
    digests = {file.stem: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    lab.write("~/.gemini/acknowledgments/agents.json", {str(lab.project): digests})


@pytest.mark.shows("Agent")
@pytest.mark.parametrize("host", TURNED)
def test_an_agent_is_offered_once_and_runs_with_its_prompt_and_tools(project, host):
    acknowledge(project)
    # Codex does not wait for its agents, which may take these calls too.
    wait = [Call("exec_command", {"cmd": "sleep 3"})] * 3 * (host == "codex")
    turn = project.turn(host, *delegate(host, "reviewer"), *delegate(host, "helper"), *wait)
    assert turn.count("Finds defects: use it") == turn.count("Has --- a shell") == 1
    assert turn.count("Quote \"\"\" and ''' as they are.") == 1
    shell = "exec_command" if host == "codex" else HOSTS[host].shell_tool
    assert shell in tools_of(turn, "You are the helper.")
    tools = tools_of(turn, "You are the reviewer of")
    if host == "codex":
        assert shell in tools
        assert "cannot keep the agent from" in project.aletheia("explain", "reviewer").output
    else:
        assert tools
        assert tools.isdisjoint(tools_of(turn, "You are the helper.") - {"complete_task"})
        assert tools <= READING


@pytest.mark.shows("Command")
@pytest.mark.parametrize("host", TURNED)
def test_a_command_expands_or_is_offered_as_a_skill(project, host):
    if host == "copilot":
        turn = project.turn(host, Call("skill", {"skill": "git-explain"}))
    elif host == "opencode":
        turn = project.turn(host, prompt="HEAD", args=["--command", "git/explain"])
    else:
        name = "$git-explain" if host == "codex" else "/git:explain"
        turn = project.turn(host, prompt=f"{name} HEAD")
    if host in ("codex", "copilot"):
        assert turn.count("Explain <$ARGUMENTS> now.") == 1
    else:
        assert turn.count("Explain <HEAD> now.") == 1
        assert turn.count("args}}") == 1
    assert turn.count("touch ran") == 2
    assert not (project.project / "ran").exists()
