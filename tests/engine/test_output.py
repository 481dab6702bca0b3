"""What the commands say, and what they never say."""

import pytest

from tests import lived_in
from tests.lived_in import EVERYTHING, GUARD, HOSTS, NOTES, STYLE

PLAN = """\
This weakens your protections:

  claude-code: the hook `notes-hook` could block a tool call, and will no longer run

Changed outside Aletheia:

  .mcp.json  (claude-code)
    ~ mcp.notes  # was edited
        ~ command = "/opt/dev/notes-mcp" -> "notes-mcp"

  `aletheia apply` undoes these changes, and `aletheia pull` keeps them.

To match the declaration:

  .claude/settings.json  (claude-code)
    - hooks.guard

  .mcp.json  (claude-code)
    + mcp.docs
        + type           = "http"
        + url            = "https://docs.example.com"
        + headers.X-Team = (hidden)

  CLAUDE.md  (claude-code)
    ~ rules.style
        - | Keep functions short.
        + | Keep functions small.

Plan: 1 to create, 2 to update, 1 to delete, in 3 files.
"""


def test_a_plan_shows_each_field_and_sets_outside_changes_apart(box):
    box.declare("claude-code", NOTES + GUARD + STYLE)
    box.apply()
    box.replace(".mcp.json", "notes-mcp", "/opt/dev/notes-mcp")
    docs = '[mcp.docs]\nurl = "https://docs.example.com"\nheaders = { X-Team = "web" }\n'
    box.declare("claude-code", NOTES + docs + STYLE.replace("short", "small"))
    assert box.run("plan").out == PLAN


def test_json_has_the_promised_fields(box):
    box.declare("codex", NOTES)
    subject = {"kind": "mcp", "name": "notes", "hosts": ["codex"], "file": ".codex/config.toml"}
    plan = box.apply("--json").json
    assert plan.items() >= {"format": 1, "changed": True, "warnings": []}.items()
    assert plan["changes"][0].items() >= {"action": "create", "drifted": False, **subject}.items()
    found = [{"status": "ok", **subject}]
    report = box.run("verify", "--json").json
    assert report == {"format": 1, "ok": True, "warnings": [], "resources": found}


@pytest.mark.parametrize(("answer", "status"), [("y\n", 0), ("n\n", 2), ("", 2)])
def test_apply_asks_on_a_terminal(box, answer, status):
    box.declare("cursor", NOTES)
    result = box.run("apply", typed=answer, status=status)
    assert "+ mcp.notes" in result.out
    assert "Apply these changes?" in result.err
    assert box.path(".cursor").exists() == (status == 0)


def test_quiet_is_silent_when_nothing_changed(box):
    box.declare(HOSTS, EVERYTHING)
    assert box.apply("--quiet").out.startswith("Done: ")
    assert [box.run(verb, "--quiet").text for verb in ("plan", "apply", "verify")] == [""] * 3


def test_a_declaration_cannot_redraw_the_terminal(box):
    box.declare("codex", '[rules.a]\ntext = "\\u001b[2Jgone"')
    assert "\\x1b[2Jgone" in box.run("plan").out


def test_no_secret_is_shown_or_stored(box):
    lived_in.lay(box)
    box.env["NOTES_KEY"] = "CANARY-of-the-environment"
    ours = """
        [mcp.risky]
        command = "risky"
        args = ["--token", "CANARY-1", "--api-key=CANARY-2", "postgres://me:CANARY-3@db/x"]
        env = { PLAIN = "CANARY-4" }
        [mcp.remote]
        url = "https://r.example/mcp?key=CANARY-5"
        headers = { X-Id = "CANARY-6" }
        [mcp.mine]
        command = "not-the-same"
        env = { MY_TOKEN = "${MY_TOKEN}" }
        [hooks.post]
        event = "stop"
        command = "curl -H 'Authorization: Bearer CANARY-7' https://r.example"
    """
    box.declare(HOSTS, EVERYTHING + ours)
    said = []

    def everything():
        for command in (["plan"], ["plan", "--adopt"], ["verify"], ["destroy"]):
            said.extend(box.run(*command, *form, status=None).text for form in ([], ["--json"]))

    everything()
    said.append(box.apply("--adopt", "--verbose").text)
    # As Gemini CLI does when it saves.
    box.replace(".gemini/settings.json", "${NOTES_KEY}", box.env["NOTES_KEY"])
    box.replace(".mcp.json", '"--stdio"', '"--stdio", "CANARY-8"')
    everything()
    box.replace(".codex/config.toml", '"CANARY-4"', "CANARY-4")
    everything()
    said += [box.read("aletheia.lock"), box.read("~/.aletheia/log.jsonl")]
    assert [text for text in said if "CANARY" in text] == []
    assert "CANARY-of-the-environment" not in box.read(".mcp.json")
