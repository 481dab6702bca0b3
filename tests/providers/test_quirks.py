"""What single hosts do unlike the others, and how Aletheia meets it."""

import json
import subprocess

import pytest

from aletheia.memory.events import Event
from aletheia.runtime import payloads
from tests.platforms import needs_sh

IN_ARGS = 'mcp.notes = { command = "notes-mcp", args = ["${KEY}"] }'
SCRIPT = """hooks.a = { event = "stop", command = '"./my scripts/a.sh"' }"""


def test_a_reference_that_factory_does_not_expand_is_skipped_or_named(box):
    box.declare("factory", IN_ARGS)
    assert "skipped for factory: it cannot expand ${KEY} in a server's command" in box.apply().err
    box.write(".factory/mcp.json", '{"mcpServers": {"notes": {"command": "notes-mcp"}}}')
    assert "it takes ${KEY} in a server's command as text" in box.apply("--adopt").err


def test_goose_is_told_the_variables_of_a_remote_server(box):
    server = 'mcp.docs = { url = "https://${HOST}/mcp", headers = { A = "${KEY} ${KEY}" } }'
    box.declare("goose", server, user=True)
    box.apply("--global")
    assert "env_keys:\n      - HOST\n      - KEY\n" in box.read("~/.config/goose/config.yaml")


def test_a_zed_server_that_the_user_wrote_without_args_is_imported_as_it_is(box):
    own = '{"context_servers": {"notes": {"command": "notes-mcp"}}}'
    box.write(".zed/settings.json", own)
    box.run("import", "--yes")
    box.apply()
    assert box.read(".zed/settings.json") == own


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENT.md"])
def test_amp_gets_rules_in_the_file_that_a_new_one_would_hide(box, name):
    box.write(name, "Mine.\n")
    box.declare("amp", 'rules.a.text = "Be brief."\nmcp.notes.command = "notes-mcp"')
    assert "Amp skips a new or changed server until you run `amp mcp approve" in box.apply().err
    assert "Be brief." in box.read(name)
    assert not box.path("AGENTS.md").exists()


@pytest.mark.parametrize(("host", "step"), [("amp", "mcp approve NAME`"), ("trae", "its settings")])
def test_an_approval_that_cannot_be_seen_is_still_named_after_apply(box, host, step):
    box.declare(host, 'mcp.notes.command = "notes-mcp"')
    box.apply()
    assert f"{step}, if you have not yet." in box.run("explain").text


@pytest.mark.parametrize("host", ["cursor", "factory", "windsurf"])
def test_a_host_that_reads_anothers_files_gets_a_rule_and_a_skill_once(box, host):
    box.write("CLAUDE.md", "Mine.\n")
    box.write("kit/SKILL.md", "---\nname: review\ndescription: Reviews.\n---\nReview.\n")
    other = "codex" if host == "windsurf" else "claude-code"
    box.declare(f"{other} {host}", 'rules.a.text = "Be brief."\nskills.review.path = "kit"')
    box.apply()
    holders = [name for name, (raw, _) in box.tree().items() if b"\nBe brief." in (raw or b"")]
    assert holders == ["project/AGENTS.md" if other == "codex" else "project/CLAUDE.md"]
    assert len(list(box.project.glob(".*/skills/review"))) == 1 + (host == "factory")


def test_cline_is_waited_for_while_it_holds_its_lock(box):
    box.write("~/.cline/data/settings/cline_mcp_settings.json.lock/owner.1", "1")
    box.declare("cline", 'mcp.notes.command = "notes-mcp"', user=True)
    assert "still locked" in box.refused("apply", "--global", "--yes", "--lock-timeout", "0.1")


def on_windows(box, host, text, file):
    box.platform = "windows"
    box.declare(host, text, user=True)
    box.apply("--global")
    data = box.data(file)
    ((group,),) = data.get("hooks", data).values()
    return group["hooks"][0]


@needs_sh
@pytest.mark.parametrize(
    ("host", "file"),
    [
        ("goose", "~/.agents/plugins/aletheia-personal/hooks/hooks.json"),
        ("devin", "~/AppData/Roaming/devin/config.json"),
    ],
)
def test_a_host_that_uses_sh_on_windows_gets_a_line_that_sh_runs(box, host, file):
    box.write("~/.config/aletheia/my scripts/a.sh", "#!/bin/sh\necho ran\n", 0o755)
    line = on_windows(box, host, SCRIPT, file)
    assert subprocess.check_output(["sh", "-c", line["command"]]) == b"ran\n"


@pytest.mark.parametrize(
    ("hook", "ending"),
    [
        ('command = "./50%/a.cmd x"', '/50"^%"/a.cmd" x'),
        ('command = "type ${dir:project}/a"', 'type "%FACTORY_PROJECT_DIR%/a"'),
        (
            "command = 'echo \"a\" && b', protocol = 'claude-code'",
            r'aletheia.hooks hook factory Stop -- sh -c ^"echo \^"a\^" ^&^& b^"',
        ),
    ],
)
def test_factory_gets_a_line_for_cmd_on_windows(box, hook, ending):
    text = f'hooks.a = {{ event = "stop", {hook} }}'
    assert on_windows(box, "factory", text, "~/.factory/hooks.json")["command"].endswith(ending)


@pytest.mark.parametrize(("command", "shell"), [("./a.ps1", "powershell"), ("a && b", None)])
def test_qwen_is_asked_for_powershell_only_for_a_line_that_aletheia_spelled(box, command, shell):
    text = f'hooks.a = {{ event = "stop", command = "{command}" }}'
    assert on_windows(box, "qwen-code", text, "~/.qwen/settings.json").get("shell") == shell


def test_keys_that_one_host_has_are_read_for_that_host_alone():
    payload = {"message": "Say hi.", "working_dir": "/work"}
    event = Event("goose", "UserPromptSubmit", payload)
    assert (event.prompt, event.folder) == ("Say hi.", "/work")
    assert Event("codex", "UserPromptSubmit", payload).prompt == ""
    (given,) = payloads.translate("goose", "UserPromptSubmit", payload)
    assert (given["prompt"], given["cwd"]) == ("Say hi.", "/work")
    assert Event("kiro", "Stop", {"assistant_response": "Done."}).answer == "Done."


@pytest.mark.parametrize(
    ("host", "tool", "given"),
    [
        ("kiro", "str_replace", {"path": "keys/a"}),
        ("vscode", "insert_edit_into_file", {"filePath": "keys/a"}),
        ("vscode", "edit_notebook_file", {"filePath": "keys/a"}),
        (
            "vscode",
            "multi_replace_string_in_file",
            {"replacements": [{"filePath": "open"}, {"filePath": "keys/a"}]},
        ),
    ],
)
def test_every_tool_that_edits_is_guarded_and_remembered(box, host, tool, given):
    payload = {"tool_name": tool, "tool_input": given, "cwd": str(box.project)}
    words = "run", "guard", host, "PreToolUse", "deny"
    box.spawn(*words, "edit=keys/**", stdin=json.dumps(payload).encode(), status=2)
    event = Event(host, "PostToolUse", payload)
    assert (event.action, event.paths[-1]) == ("edit", "keys/a")
