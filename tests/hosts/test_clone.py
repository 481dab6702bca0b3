"""In a fresh clone, on a machine without Aletheia, the real hosts keep to the guards."""

import json
import shutil
import subprocess

import pytest

from tests.hosts.lab import shell

DECLARATION = """
[permissions.careful]
effect = "deny"
edit = ["**/denied"]

[hooks.guard]
event = "before_tool"
tools = ["shell"]
command = "./guard.sh"
protocol = "claude-code"
"""
#: It knows only Claude Code's description of a call.
SCRIPT = """#!/bin/sh
case $(cat) in *'"tool_name": "Bash"'*guarded*) echo Not that one. >&2; exit 2; esac
"""
NAMES = {"denied", "guarded", "fine"}


def clone(lab, hosts, ignored=""):
    """Apply and commit, and then put a clone in the project's place."""
    lab.write("guard.sh", SCRIPT).chmod(0o755)
    lab.write(".gitignore", ignored)
    lab.write("aletheia.toml", f"hosts = {json.dumps(hosts)}\n{DECLARATION}")
    done = lab.aletheia("apply", "--yes")
    assert done.status == 0, done.output
    origin = lab.project.rename(lab.root / "origin")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["add", "-A"], ["commit", "-qm", "test"], ["clone", "-q", ".", lab.project]):
        subprocess.run([*git, *words], cwd=origin, env={"HOME": str(lab.home)}, check=True)
    shutil.rmtree(lab.home / ".aletheia")
    lab.trust()
    assert lab.execute(["bash", "-lc", "command -v aletheia"], {}).status == 1


def made(lab, host, cwd="."):
    """The files that a turn manages to write, and the turn."""
    calls = [shell(host, f"echo x > {name}") for name in sorted(NAMES)]
    turn = lab.turn(host, *calls, cwd=cwd)
    found = {name for name in NAMES if (lab.project / cwd / name).exists()}
    for name in found:
        (lab.project / cwd / name).unlink()
    return found, turn


@pytest.mark.parametrize("host", ["copilot", "codex"])
def test_a_denied_call_and_a_guarded_one_are_stopped_and_an_ordinary_one_runs(lab, host):
    clone(lab, [host])
    assert made(lab, host, "pkg/web")[0] == {"fine"}

    next(lab.project.rglob("aletheia.hooks")).unlink()
    found, turn = made(lab, host)
    assert (found, bool(turn.count("Install Python 3.9"))) == (set(), True)

    shutil.rmtree(lab.project / {"copilot": ".github", "codex": ".codex"}[host])
    assert made(lab, host)[0] == NAMES


@pytest.mark.parametrize("host", ["cline", "kilo", "opencode", "pi", "mistral-vibe"])
def test_the_hosts_with_plugins_or_other_replies_keep_to_them_too(lab, host):
    clone(lab, [host])
    # Their own rule for edits, which these two get in place of a hook, does not cover their shell.
    unseen = {"denied"} if host in ("kilo", "opencode") else set()
    assert made(lab, host)[0] - unseen == {"fine"}


def test_codexs_sandbox_keeps_the_agent_from_changing_what_the_hooks_run(lab):
    clone(lab, ["codex"])
    file = lab.project / ".codex/aletheia.hooks"
    before = file.read_bytes()
    calls = [shell("codex", f"echo x > {name}") for name in (".codex/aletheia.hooks", "fine")]
    lab.turn("codex", *calls, args=["-s", "workspace-write"])
    assert (file.read_bytes(), (lab.project / "fine").exists()) == (before, True)


def test_copilot_runs_claude_codes_guard_if_its_own_copy_is_ignored(lab):
    clone(lab, ["claude-code", "copilot"], ignored=".github/hooks/\n")
    assert not (lab.project / ".github/hooks").exists()
    lab.write("guard.sh", SCRIPT.replace('"tool_name": "Bash"', ""))
    assert made(lab, "copilot")[0] == {"denied", "fine"}
