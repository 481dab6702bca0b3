"""A failed call is stored as failed, and only what the user typed is stored as the user's."""

import json
from unittest import mock

import pytest

from aletheia.memory.notices import REFLECT, REMIND
from aletheia.memory.wording import as_data
from aletheia.providers import hosts

MAKE = {"command": "make quokka"}
NOTICE = "<task-notification>\n<summary>No, don't use that.</summary>\n</task-notification>"


@pytest.mark.parametrize(
    ("host", "fields"),
    [
        ("claude-code", {"tool_name": "Bash", "tool_input": MAKE, "error": "boom"}),
        ("qwen-code", {"tool_name": "run_shell_command", "tool_input": MAKE, "error": "boom"}),
        ("goose", {"tool_name": "shell", "tool_input": MAKE}),
        ("cursor", {"tool_name": "Shell", "tool_input": MAKE, "error_message": "boom"}),
        ("copilot", {"toolName": "view", "toolArgs": {"path": "quokka.py"}, "error": "boom"}),
    ],
)
def test_a_hosts_event_for_a_failure_is_wired_and_stored(box, hook, found, host, fields):
    event = "postToolUseFailure" if host in ("cursor", "copilot") else "PostToolUseFailure"
    box.run("install", host, "--write")
    assert f"hook {host} {event};" in repr(box.tree())
    assert hook(event, host, **fields) == ""
    (stored,) = found("quokka")
    assert stored["failed"]
    assert stored["text"].endswith("boom") == (host != "goose")  # Goose sends no message


def test_a_failed_edit_is_no_change(box, send, found):
    send("PostToolUseFailure", tool_name="Edit", tool_input={"file_path": "a.py"}, error="no match")
    send("PostToolUseFailure", tool_name="Bash", tool_input=MAKE, error="Exit code 2")
    send("Stop")
    box.run("compress")
    assert found("--kind", "digest")[0]["text"] == "Failed: make quokka"


@pytest.mark.parametrize(
    "prompt",
    [
        NOTICE,
        f"{NOTICE}\nRead the output file. Actually, wait.",
        f"<system-reminder>\nA\n</system-reminder>\n{NOTICE}{NOTICE}",
        "<system_notification>Shell 1 is done. Don't use it.</system_notification>",
        '<teammate-message from="a">No, that is wrong.</teammate-message>',
        '<hook_prompt hook_run_id="stop:1">Do not use that.</hook_prompt>',
        "Stop hook feedback:\nDo not use tabs here.",
        as_data("We decided on tabs."),
        REFLECT,
        REMIND,
    ],
)
def test_what_the_user_did_not_write_is_neither_a_prompt_nor_a_correction(box, send, found, prompt):
    send("UserPromptSubmit", prompt=prompt)
    assert found() == []
    assert nudge(box, prompt) == ""


def nudge(box, prompt):
    box.path(".aide").mkdir(exist_ok=True)
    payload = json.dumps({"session_id": "s", "prompt": prompt}).encode()
    return box.spawn("hook", "claude-code", "UserPromptSubmit", "--team", stdin=payload).out


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("<ide_selection>x = 1</ide_selection>\nNo, don't use that.", "No, don't use that."),
        (f"No, don't use that.\n{NOTICE}", "No, don't use that."),
        (f"Actually, why is there a {NOTICE} here?", None),
        ("<task-notification> is actually a tag", None),
        ("<div>\nActually, fix this.\n</div>", None),
    ],
)
def test_the_users_own_words_stay(box, send, found, prompt, typed):
    send("UserPromptSubmit", prompt=prompt)
    assert [memory["text"] for memory in found()] == [typed or prompt]
    assert "may hold a correction" in nudge(box, prompt)


def test_an_earlier_install_gets_one_more_hook(box):
    provider = hosts.built_in("claude-code")
    with mock.patch.object(type(provider.memory), "events", provider.memory.captures):
        box.run("install", "claude-code", "--write")
    box.run("install", "codex", "--write")
    assert box.run("plan", "--global", "--host", "codex", "--json").json["changes"] == []
    plan = box.run("plan", "--global")
    assert "+ hooks.memory.PostToolUseFailure" in plan.out
    box.apply("--global")
    box.run("verify", "--global")
