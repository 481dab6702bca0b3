"""One turn of Factory, Goose or Cline shows every kind, and a turn after `destroy` shows none."""

import json
import shlex

import pytest

from tests.hosts.lab import Call, mcp, offering, shell
from tests.hosts.test_memory import NOTE, TOKEN, install
from tests.hosts.test_prompts import tools_of
from tests.hosts.test_turns import (
    DECLARED_IN,
    EVENTS,
    OWN_RULE,
    RULE,
    SKILL,
    VARIABLES,
    assert_http_server_reached,
    declaration,
    flags,
)

HOSTS = ["factory", "goose", "cline"]
OWN_RULES_IN = {
    "factory": {"project": "CLAUDE.md", "user": "~/.factory/AGENTS.md"},
    "goose": {"project": ".goosehints", "user": "~/.config/goose/.goosehints"},
    "cline": {"project": ".clinerules/mine.md", "user": "~/.agents/AGENTS.md"},
}
UNREACHED = {"factory": {"prompt"}, "goose": set(), "cline": {"session_end"}}
SCOPED, CONTEXT, REFUSAL = "Name every column.", "The door code is blue.", "That file is locked."
AGENT, PROMPT = "Audits the quarterly ledgers", "You are the auditor."
GUARD = f"""#!/usr/bin/env python3
import json, os, sys
event = json.load(sys.stdin)
if event["tool_name"] == "Write" and event["tool_input"]["file_path"] == os.path.abspath("locked"):
    print(json.dumps({{"decision": "block", "reason": "{REFUSAL}"}}))
"""
MORE = f"""
[mcp.near]
command = "./tools/near.sh"

[hooks.guard]
event = "before_tool"
tools = ["write"]
protocol = "claude-code"
command = "./tools/guard.py"

[hooks.greet]
event = "session_start"
protocol = "claude-code"
command = "echo {CONTEXT}"

[rules.sql]
text = "{SCOPED}"
globs = ["db/**"]

[agents.auditor]
text = "{PROMPT}"
description = "{AGENT}"
tools = ["read", "search"]
override.goose.unlimited = true

[commands.explain]
text = "Explain <$ARGUMENTS> now."
description = "Explains a commit"

[permissions.careful]
effect = "deny"
shell = ["touch no"]
read = ["keys/**"]
"""


def read(host, path):
    return {
        "factory": Call("Read", {"file_path": str(path)}),
        "goose": shell(host, f"cat '{path}'"),
        "cline": Call("read_files", {"files": [{"path": str(path)}]}),
    }[host]


def write(host, path):
    return {
        "factory": Call("Create", {"file_path": str(path), "content": "x"}),
        "goose": Call("write", {"path": str(path), "content": "x"}),
        "cline": Call("editor", {"path": str(path), "new_text": "x"}),
    }[host]


#: Factory expands the command in the prompt. It offers an agent, and cannot start one offline.
PROMPTS = {
    "factory": [],
    "goose": [
        Call("load_skill", {"name": "explain"}),
        Call("delegate", {"source": "auditor", "instructions": "Go."}),
    ],
    "cline": [Call("skills", {"skill": "explain"}), Call("subagent_auditor", {"prompt": "Go."})],
}


def set_up(lab, host, scope):
    def beside(name):
        return DECLARED_IN[scope].replace("aletheia.toml", name)

    lab.write(OWN_RULES_IN[host][scope], f"{OWN_RULE}\n")
    lab.write(DECLARED_IN[scope], declaration(lab, host) + MORE)
    skill = f"---\nname: {SKILL}\ndescription: Use it on ledgers.\n---\nTidy them.\n"
    lab.write(beside("kit/SKILL.md"), skill)
    lab.write(beside("tools/guard.py"), GUARD).chmod(0o755)
    server = f"#!/bin/sh\nexec {shlex.join(lab.stdio_server('near'))}\n"
    lab.write(beside("tools/near.sh"), server).chmod(0o755)
    lab.write("keys/k.txt", "KEY-TEXT")


def run_then_turn(lab, command, host, scope, prompts):
    run = lab.aletheia(command, "--yes", *flags(scope))
    assert run.status == 0, run.output
    return lab.turn(
        host,
        *offering(host, *(mcp(host, name) for name in ("notes", "docs", "near"))),
        *(shell(host, f"touch {name}") for name in ("yes", "no")),
        *(write(host, lab.project / name) for name in ("open", "locked")),
        read(host, lab.project / "keys/k.txt"),
        *prompts,
        prompt="/explain HEAD" if host == "factory" and command == "apply" else "Say hi.",
        env=VARIABLES | lab.with_aletheia(),
    )


def made(lab):
    """The files that the model's calls have made, which are then removed."""
    names = [name for name in ("yes", "no", "open", "locked") if (lab.project / name).exists()]
    for name in names:
        (lab.project / name).unlink()
    return names


def assert_servers_reached(turn):
    assert_http_server_reached(turn)
    assert (turn.count("pong from notes"), turn.count("pong from near")) == (1, 1)
    message = turn.server("notes")[0]
    assert message["args"] == ["two words"]
    assert (message["env"]["LAB_KEY"], message["env"]["LAB_MODE"]) == ("key-value", "fast")


def assert_hooks_ran(turn, host, *, served):
    assert {event for event in EVENTS if turn.hook(event)} == EVENTS - UNREACHED[host]
    assert {p["tool_input"]["command"].split()[0] for p in turn.hook("shell")} <= {"touch", "cat"}
    assert turn.hook("shell")
    assert [p["tool_name"].rpartition("__")[2] for p in turn.hook("mcp")] == ["ping_lab"] * served
    # Cline has one tool for both editing and writing.
    assert bool(turn.hook("edit")) == (host == "cline")
    assert (turn.count(REFUSAL), turn.count(CONTEXT)) == (1, int(host != "goose"))


def assert_prompts_arrived(turn, host):
    assert turn.count(AGENT)
    assert turn.count("Explain <HEAD> now." if host == "factory" else "Explain <$ARGUMENTS> now.")
    if host == "goose":
        assert "shell" in tools_of(turn, PROMPT)
    if host == "cline":
        assert tools_of(turn, PROMPT) - {"skills"} == {"read_files", "search_codebase"}


@pytest.mark.shows("Server", "Server by path", "Remote server", "Hook", "Rule", "Scoped rule")
@pytest.mark.shows("Skill", "Denied command", "Denied file", "Command")
@pytest.mark.shows("Agent", but="factory")
@pytest.mark.parametrize("scope", DECLARED_IN)
@pytest.mark.parametrize("host", HOSTS)
def test_a_host_loads_every_kind_until_it_is_destroyed(lab, host, scope):
    set_up(lab, host, scope)
    has_servers = host == "factory" or scope == "user"

    applied = run_then_turn(lab, "apply", host, scope, PROMPTS[host])
    assert (made(lab), applied.count("KEY-TEXT")) == (["yes", "open"], 0)
    if has_servers:
        assert_servers_reached(applied)
    assert_hooks_ran(applied, host, served=3 * has_servers)
    assert [applied.count(text) for text in (RULE, SCOPED, OWN_RULE)] == [1, 1, 1]
    assert applied.count(SKILL)
    assert_prompts_arrived(applied, host)
    assert lab.aletheia("verify", *flags(scope)).status == 0

    destroyed = run_then_turn(lab, "destroy", host, scope, [])
    assert (made(lab), destroyed.count("KEY-TEXT")) == (["yes", "no", "open", "locked"], 1)
    assert destroyed.records == []
    texts = RULE, SCOPED, SKILL, AGENT, CONTEXT, "Explains a commit", OWN_RULE
    assert [text for text in texts if destroyed.count(text)] == [OWN_RULE]


@pytest.mark.parametrize("host", HOSTS)
def test_a_turn_is_captured_and_reaches_a_saved_memory(lab, host):
    install(lab, host)
    assert lab.aletheia("save", NOTE).status == 0
    search = mcp(host, "aletheia", "search", query="quokka")
    turn = lab.turn(
        host,
        shell(host, f"echo wombat {TOKEN}"),
        *offering(host, search),
        prompt=f"Find the numbat with {TOKEN}",
    )
    is_recalled = NOTE in json.dumps(next(b for b in turn.requests if b.get("tools")))
    assert (is_recalled, turn.count(NOTE)) == ((False, 1) if host == "goose" else (True, 2))

    def found(word, kind):
        results = json.loads(lab.aletheia("search", word, "--kind", kind, "--json").output)
        return [memory["host"] for memory in results["results"]]

    assert found("wombat", "event") == [host]
    assert found("numbat", "prompt") == [host] * ("prompt" not in UNREACHED[host])
    assert found("quokka", "event") == []
    assert not any(TOKEN.encode() in file.read_bytes() for file in lab.home.glob(".aletheia/*.db*"))
