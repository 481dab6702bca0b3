"""Bad input gets its file, line, cause and remedy, and no byte changes anywhere."""

import json
import os

import pytest

from tests.lived_in import GUARD, HOSTS, NOTES, STYLE

BEGIN, END = "<!-- aletheia:rules:begin -->\n", "<!-- aletheia:rules:end -->\n"


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        (".mcp.json", '{\n"mcpServers": {', ":2:16: not valid JSON"),
        (".mcp.json", "[]", ":1:1: the file must hold a JSON object"),
        (".mcp.json", '{\n"mcpServers": "off"}', ":2: `mcpServers` must be a table"),
        (".mcp.json", "{}".encode("utf-16"), ":1: the file is UTF-16"),
        (".mcp.json", '{\n"a": "é"}'.encode("cp1252"), ":2: the file is not UTF-8"),
        (".mcp.json", '{"a":' * 300 + "1" + "}" * 300, ": the file is nested more than 200"),
        (".claude/settings.json", '{"hooks": {"PreToolUse": {}}}', ":1: `hooks.PreToolUse` must"),
        (".codex/config.toml", "[a]\n[a]\n", ":2:3: not valid TOML"),
        ("GEMINI.md", f"{BEGIN}Releases go out on Tuesdays.\n", ":1:1: the markers"),
        ("GEMINI.md", f"Mine.\n{END}", ":2:1: the markers"),
        ("GEMINI.md", END + BEGIN, ":1:1: the markers"),
        ("GEMINI.md", (BEGIN + END) * 2, ":1:1: the markers"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_broken_host_file(box, file, content, message):
    box.write(file, content)
    box.declare(HOSTS, NOTES + GUARD + STYLE)
    assert file + message in box.refused("apply", "--yes")
    report = box.run("verify", "--json", status=1).json
    assert {r["file"] for r in report["resources"] if r["status"] == "unreadable"} == {file}


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ('hosts = ["claude"]', 1, 'Did you mean "claude-code"?'),
        ('hosts = "codex"', 1, "Make it a list."),
        ("", 1, "Add that key such as hosts"),
        ('hosts = []\n[mcps.a]\ncommand = "a"', 2, 'Did you mean "mcp"?'),
        ('hosts = []\n[mcp.a]\ncomand = "a"', 3, 'Did you mean "command"?'),
        ('hosts = []\n[mcp.a]\ncommand = "a"\nargs = "-v"', 4, "Make it a list."),
        ('hosts = []\n[mcp.a]\ncommand = "a"\nenv = { PORT = 1 }', 4, "Make it a string"),
        ('hosts = []\n[mcp.a]\ncommand = "a"\nurl = "https://a"', 2, "exactly one of"),
        ('hosts = []\n[mcp.a]\ncommand = "${env:A}"', 3, "Write ${NAME}."),
        ('hosts = []\n[mcp.a]\ncommand = "a"\noverride.codx.a = 1', 4, 'Did you mean "codex"?'),
        ('hosts = []\nmcp = "a"', 2, "Make it a table."),
        ('hosts = []\n[hooks.a]\ncommand = "a"\nevent = "pre_tool"', 4, '"before_tool"?'),
        ('hosts = []\n[hooks.a]\ncommand = "a"', 2, "`hooks.a.event` is missing"),
        ("hosts = []" + GUARD.replace("shell", "shel"), 4, 'Did you mean "shell"?'),
        ("hosts = []" + GUARD.replace("12", "true"), 6, "Make it a number."),
        ("hosts = []" + GUARD.replace("12", "-1"), 6, "Give it in seconds."),
        ('hosts = []\n[rules."../a"]\ntext = "a"', 2, "Use letters"),
        ('hosts = []\n[rules.a]\nfile = "none.md"', 3, "none.md: there is no such file"),
        ('hosts = []\n[rules.a]\nfile = "../home/x"', 3, "--allow-outside"),
        ("hosts = []\n[mcp.a\n", 2, "not valid TOML"),
    ],
)
def test_a_broken_declaration(box, text, line, remedy):
    box.write("aletheia.toml", text)
    for command in (["plan"], ["apply", "--yes"], ["verify"]):
        said = box.refused(*command)
        assert said.startswith(f"Error: aletheia.toml:{line}:")
        assert remedy in said


def test_a_missing_declaration_is_no_wish_to_delete(box):
    box.declare("cursor", NOTES)
    box.apply()
    box.path("aletheia.toml").unlink()
    assert json.loads(box.refused("apply", "--yes", "--json"))["error"]["code"] == "no-declaration"
    box.destroy()
    assert not box.path(".cursor").exists()


def test_the_search_for_a_declaration_stops_at_the_repository(box):
    box.write("../aletheia.toml", 'hosts = ["cursor"]')
    box.write(".git/HEAD", "ref: refs/heads/main\n")
    assert "no such file" in box.refused("plan")


@pytest.mark.parametrize("command", [["verify"], ["apply", "--yes"], ["destroy", "--yes"]])
@pytest.mark.parametrize(
    ("text", "code"),
    [("", "unreadable-state"), ("{nope", "unreadable-state"), ('{"format": 99}', "newer-state")],
)
@pytest.mark.parametrize("file", ["aletheia.lock", "~/.aletheia/install-manifest.json"])
def test_broken_state_is_never_taken_for_empty(box, file, text, code, command):
    user = file.startswith("~")
    box.declare("cursor", NOTES, user=user)
    box.write(file, text)
    error = json.loads(box.refused(*command, "--json", *["--global"] * user))["error"]
    assert (error["code"], error["file"]) == (code, file)


@pytest.mark.parametrize("file", ["../home/.cursor/mcp.json", "package.json", ".git/config"])
def test_a_lock_cannot_point_at_a_file_that_no_host_of_the_project_reads(box, file):
    box.declare("cursor", NOTES)
    box.apply()
    box.write(file, box.read(".cursor/mcp.json"))
    box.replace("aletheia.lock", ".cursor/mcp.json", file)
    assert "aletheia.lock:" in box.refused("destroy", "--yes")


def test_a_link_out_of_the_project_needs_leave(box):
    box.link(".mcp.json", box.write("~/elsewhere.json", {}))
    box.declare("claude-code", NOTES)
    assert ".mcp.json: this leads outside the project" in box.refused("apply", "--yes")
    box.apply("--allow-outside")
    assert "notes" in box.data("~/elsewhere.json")["mcpServers"]


def test_a_read_only_target_gets_the_entry_to_add_at_its_source(box):
    box.link("~/.cursor/mcp.json", box.write("~/store/mcp.json", {}, 0o444))
    box.declare("codex cursor", NOTES + 'env = { KEY = "CANARY" }', user=True)
    said = box.refused("plan", "--global")
    assert "~/.cursor/mcp.json: the file is read-only" in said
    entry = {"command": "notes-mcp", "args": ["--stdio"], "env": {"KEY": "***"}}
    assert json.loads(said[said.index("{") :]) == {"mcpServers": {"notes": entry}}


def test_a_hard_link_is_not_broken(box):
    os.link(box.write(".mcp.json", {}), box.path("twin.json"))
    box.declare("claude-code", NOTES)
    assert "hard link" in box.refused("apply", "--yes")


@pytest.mark.parametrize(
    ("args", "remedy"),
    [
        (["aply"], 'Did you mean "apply"?'),
        (["plan", "--host", "curser"], 'Did you mean "cursor"?'),
        (["plan", "--nope"], "aletheia plan --help"),
        (["plan", "--dir", "nowhere"], "no such folder"),
        (["apply"], "--yes"),
    ],
)
def test_a_wrong_command_line(box, args, remedy):
    box.declare("cursor", NOTES)
    assert remedy in box.refused(*args)
