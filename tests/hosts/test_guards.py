"""A hook that was written for Claude Code does the same, once, in each real host."""

import json
import shlex

import pytest

from tests.hosts.lab import TURNED, Call, mcp, shell

FROM_SUBFOLDERS = {"codex", "copilot", "opencode"}
BELOW = "pkg/web"
CONTEXT, REASON = "The ledger closes on Friday.", "The JSON guard says no"
READ = """#!/usr/bin/env python3
import json, os, sys
event = json.load(sys.stdin)
with open(os.path.join(os.environ["CLAUDE_PROJECT_DIR"], "calls"), "a") as log:
    print(os.path.basename(sys.argv[0]), file=log)
"""
#: Each script's event, its matcher in Claude Code, its `tools`, and its code.
SCRIPTS = {
    "silent": (
        "PreToolUse",
        "Bash",
        ["shell"],
        """
if event["tool_name"] == "Bash" and "first" in event["tool_input"]["command"]:
    sys.exit(2)
""",
    ),
    "answering": (
        "PreToolUse",
        "Bash",
        ["shell"],
        f"""
if "second" in event["tool_input"]["command"]:
    reply = {{"permissionDecision": "deny", "permissionDecisionReason": "{REASON}"}}
    print(json.dumps({{"hookSpecificOutput": {{"hookEventName": "PreToolUse", **reply}}}}))
""",
    ),
    "editing": (
        "PreToolUse",
        "Edit|Write",
        ["edit", "write"],
        """
locked = os.path.join(os.environ["CLAUDE_PROJECT_DIR"], "pkg", "web", "locked")
if event["tool_input"]["file_path"] == locked:
    print(json.dumps({"decision": "block", "reason": "That file is locked."}))
""",
    ),
    "serving": (
        "PreToolUse",
        "mcp__my-notes__ping_lab",
        None,
        'sys.exit(2 * (event["tool_name"] == "mcp__my-notes__ping_lab"))',
    ),
    "greeting": ("SessionStart", "startup", None, f'print("{CONTEXT}")'),
}


def write(host, path):
    if host == "codex":
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n")
    tool, key, text = {
        "claude-code": ("Write", "file_path", "content"),
        "copilot": ("create", "path", "file_text"),
        "opencode": ("write", "filePath", "content"),
    }.get(host, ("write_file", "file_path", "content"))
    return Call(tool, {key: str(path), text: "x"})


def run(lab, *args):
    done = lab.aletheia(*args)
    assert done.status == 0, done.output
    return done.output


def declare(lab):
    text = ""
    for name, (event, matcher, tools, _) in SCRIPTS.items():
        text += f'[hooks.{name}]\ncommand = "./guards/{name}.py"\nprotocol = "claude-code"\n'
        text += f'event = "{"before_tool" if event == "PreToolUse" else "session_start"}"\n'
        text += f"tools = {tools}\n" if tools else f'override.claude-code.matcher = "{matcher}"\n'
    return text


def imported(lab):
    hooks = {}
    for name, (event, matcher, _, _) in SCRIPTS.items():
        handler = {"type": "command", "command": f'"$CLAUDE_PROJECT_DIR"/guards/{name}.py'}
        hooks.setdefault(event, []).append({"matcher": matcher, "hooks": [handler]})
    lab.write(".claude/settings.json", {"hooks": hooks})
    run(lab, "import", "--yes", "--host", "claude-code")
    text = (lab.project / "aletheia.toml").read_text()
    return text[text.index("\n[hooks") :]


def set_up(lab, entries):
    for name, (*_, code) in SCRIPTS.items():
        lab.write(f"guards/{name}.py", READ + code).chmod(0o755)
    lab.write(f"{BELOW}/index.html", "")
    text = entries(lab)
    for name in ("my-notes", "docs"):
        text += f'\n[mcp.{name}]\nurl = "{lab.http_server(name)}"\n'
    lab.write("aletheia.toml", f"hosts = {json.dumps(TURNED)}\n{text}")
    run(lab, "apply", "--yes")
    lab.trust()


def touch(lab, host, name):
    return shell(host, f"touch {shlex.quote(str(lab.project / BELOW / name))}")


def calls(lab):
    log = lab.project / "calls"
    names = log.read_text().split() if log.exists() else []
    log.unlink(missing_ok=True)
    return {name: names.count(f"{name}.py") for name in SCRIPTS if f"{name}.py" in names}


def made(lab):
    return {
        name
        for name in ("fine", "first", "second", "open", "locked")
        if (lab.project / BELOW / name).exists()
    }


def turn(lab, host, *script, **options):
    # Codex offers its patch tool only to a model that it knows.
    args = ["-m", "gpt-5.5", "-s", "workspace-write"] if host == "codex" else []
    return lab.turn(host, *script, args=args, **options)


@pytest.mark.parametrize("entries", [declare, imported])
@pytest.mark.parametrize("host", TURNED)
def test_claude_codes_guards_hold_once_in_each_host(lab, host, entries):
    set_up(lab, entries)
    script = [touch(lab, host, name) for name in ("fine", "first", "second")]
    script += [write(host, lab.project / BELOW / name) for name in ("open", "locked")]
    script += [mcp(host, "my-notes"), mcp(host, "docs")] * (host != "codex")
    is_below = host in FROM_SUBFOLDERS and entries is declare
    done = turn(lab, host, *script, cwd=BELOW if is_below else ".")
    assert made(lab) == {"fine", "open"}
    counts = calls(lab)
    served = done
    if host == "codex":  # with that model, it hides the servers' tools behind a search
        served = lab.turn(host, mcp(host, "my-notes"), mcp(host, "docs"))
        counts["serving"] = calls(lab)["serving"]
    assert (served.count("pong from my-notes"), served.count("pong from docs")) == (0, 1)
    # Some hosts call no more hooks once one has blocked.
    assert {counts.pop("silent"), counts.pop("answering")} in ({3}, {2, 3})
    assert counts == {"editing": 2, "serving": 1, "greeting": 1}
    assert (done.count(CONTEXT), bool(done.count(REASON))) == (1, True)


@pytest.mark.parametrize("host", TURNED)
def test_a_clone_without_aletheia_runs_the_script_and_is_not_blocked(lab, host):
    """The script is started from a subfolder too, by each host that `explain` does not name."""
    script = f"#!/bin/sh\n{lab.hook('guard')}\n"
    lab.write("guards/guard.sh", f'{script}test -d "$CLAUDE_PROJECT_DIR/guards" || exit 2\n').chmod(
        0o755
    )
    lab.write("guards/plain.sh", f"#!/bin/sh\n{lab.hook('plain')}\n").chmod(0o755)
    hook = '[hooks.{0}]\nevent = "before_tool"\ntools = ["shell"]\ncommand = "./guards/{0}.sh"\n'
    text = f'{hook.format("plain")}{hook.format("guard")}protocol = "claude-code"\n'
    lab.write("aletheia.toml", f"hosts = {json.dumps(TURNED)}\n{text}")
    run(lab, "apply", "--yes")
    lab.trust()
    (entry,) = json.loads(run(lab, "explain", "hooks.guard", "--json"))["entries"]
    assert {h for h, told in entry["hosts"].items() if told["result"] == "same"} == FROM_SUBFOLDERS

    below = turn(lab, host, touch(lab, host, "fine"), cwd=BELOW)
    expected = int(host in FROM_SUBFOLDERS)
    assert (len(below.hook("guard")), len(below.hook("plain"))) == (expected, expected)
    assert made(lab) == {"fine"}
    if not expected:
        moved = turn(lab, host, shell(host, "cd pkg/web"), touch(lab, host, "open"))
        assert (len(moved.hook("guard")), len(moved.hook("plain"))) == (2, 2)
        assert made(lab) == {"fine", "open"}
