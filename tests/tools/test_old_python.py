"""The generated file that hooks run, under the oldest Python that it is for."""

import json
import os
from pathlib import Path

import pytest

PYTHON = Path(__file__).parents[2] / "build/python3.9/bin"
DECLARATION = """
[permissions.careful]
effect = "deny"
shell = ["git push"]
read = ["**/.env"]
edit = ["vendor/**"]
web = ["example.com"]
mcp = ["db/drop"]

[hooks.guard]
event = "before_tool"
tools = ["edit"]
command = "if grep -q 'Edit.*locked'; then exit 2; fi"
protocol = "claude-code"
"""
PATCH = "*** Begin Patch\n*** Update File: {}\n-a\n+b\n*** End Patch\n"


@pytest.mark.parametrize(
    ("tool", "given", "statuses"),
    [
        ("bash", {"command": "cd src && timeout 9 make | tee log; cat <<E\n$(ls *)\nE"}, [0, 0]),
        ("bash", {"command": "xargs -n1 sh -c 'git -C a push'"}, [0, 2]),
        ("bash", {"command": "cat .e*"}, [0, 2]),
        ("powershell", {"command": "Set-Content vendor/a x"}, [0, 2]),
        ("apply_patch", {"input": PATCH.format("vendor/a")}, [0, 2]),
        ("apply_patch", {"input": PATCH.format("locked")}, [2, 0]),
        ("web_fetch", {"url": "https://example.com/"}, [0, 2]),
        ("db-drop", {}, [0, 2]),
    ],
)
def test_each_hook_judges_a_call(box, tool, given, statuses):
    box.declare("copilot", DECLARATION)
    box.write(".env", "")
    box.apply()
    box.env["PATH"] = f"{PYTHON}:{os.defpath}"
    assert box.spawn(command=["sh", "-c", "python3 -V"]).out.startswith("Python 3.9.")
    payload = json.dumps({"cwd": str(box.project), "toolName": tool, "toolArgs": given}).encode()
    hooks = box.data(".github/hooks/aletheia.json")["hooks"]["preToolUse"]
    done = [
        box.spawn(command=["sh", "-c", h["command"]], stdin=payload, status=None) for h in hooks
    ]
    assert [result.status for result in done] == statuses
    assert not any("Traceback" in result.err for result in done)
