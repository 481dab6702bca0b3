"""`add` puts no secret into a file that git would commit."""

import pytest

from tests.private.helpers import leaks, repository

TOKEN = "q7Lm2Xv9Tk4Rw8Zp1Nc6Hb3J"


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (["mcp", "db", "--env", f"KEY={TOKEN}", "--", "db-mcp"], "${KEY}"),
        (["mcp", "db", "--env", "DB_PASSWORD=hunter2", "--", "db-mcp"], "${DB_PASSWORD}"),
        (["mcp", "db", "https://a.example/mcp", "-H", f"X-Api-Key: {TOKEN}"], "${X_API_KEY}"),
        (["mcp", "db", f"https://a.example/mcp?token={TOKEN}"], "${DB_TOKEN}"),
        (["mcp", "db", f"https://a.example/s/{TOKEN[:12]}/mcp"], "${DB_TOKEN}"),
        (["mcp", "db", "https://a.example/mcp/9f3a7c1e5b2d"], "${DB_TOKEN}"),
        (["mcp", "db", "--", "mcp-remote", f"https://a.example/{TOKEN[:12]}"], "${DB_TOKEN}"),
        (["mcp", "db", "--", "db-mcp", "--token", TOKEN], "${DB_TOKEN}"),
        (["hook", "db", "--event", "stop", "--command", f"API_KEY={TOKEN} tell"], "${DB_TOKEN}"),
        (["include", "base", f"https://me:{TOKEN}@git.example.com/a.git"], "credential helper"),
    ],
)
def test_a_literal_secret_is_refused_with_what_to_write(box, words, remedy):
    repository(box)
    box.declare("claude-code")
    said = box.refused("add", *words)
    assert remedy in said
    assert TOKEN[:12] not in said


def test_a_plain_value_and_a_reference_are_taken(box):
    repository(box)
    box.declare("claude-code")
    box.run("add", "mcp", "db", "-e", "REGION=eu-west-1", "-e", "KEY", "--yes", "--", "db-mcp")
    box.run("add", "mcp", "b", "--yes", "--", "docker", "run", "-e", "REGION=eu-west-1", "b")
    assert box.data(".mcp.json")["mcpServers"]["db"]["env"]["REGION"] == "eu-west-1"


@pytest.mark.parametrize(
    "path",
    [
        "/v1/mcp",
        "/mcp/github-tools",
        "/api/2025-06-18",
        "/modelcontextprotocol/servers",
        "/v1beta1/GitHubCopilot/oauth2callback",
        "/MicrosoftDocs/Office365Tools/v1alpha1beta2",
        "/accounts/123456789012/mcp",
        "/s/${DB_TOKEN}/mcp",
    ],
)
def test_an_ordinary_path_is_not_taken_for_a_key(box, path):
    repository(box)
    box.declare("claude-code")
    box.run("add", "mcp", "db", f"https://a.example{path}")
    assert path in box.read("aletheia.toml")


def test_the_personal_file_takes_a_secret(box):
    repository(box)
    box.declare("claude-code")
    box.run("add", "mcp", "db", "--local", "--env", f"KEY={TOKEN}", "--", "db-mcp")
    assert TOKEN in box.read("aletheia.local.toml")
    assert leaks(box, TOKEN) == []


def test_an_ignored_declaration_takes_it_only_if_the_hosts_file_is_ignored_too(box):
    words = ["add", "mcp", "db", "--yes", "--env", f"KEY={TOKEN}", "--", "db-mcp"]
    repository(box, "aletheia.toml")
    box.declare("claude-code")
    assert ".mcp.json" in box.refused(*words)
    repository(box, "aletheia.toml", ".mcp.json")
    box.run(*words)
    assert TOKEN in box.read(".mcp.json")
    assert leaks(box, TOKEN) == []
    assert not box.path("aletheia.lock").exists()


@pytest.mark.parametrize(
    "variable",
    [
        "REGION=us-east-1",
        "TZ=Europe/Berlin",
        "LANG=de_DE.UTF-8",
        "HOST=127.0.0.1",
        r"SCRIPT_DIR=C:\Program Files (x86)\My Scripts",
    ],
)
def test_an_everyday_value_is_not_taken_for_a_secret(box, variable):
    repository(box)
    name, value = variable.split("=")
    server = {"command": "x", "env": {name: value, "DB_PASSWORD": value}}
    box.write(".mcp.json", {"mcpServers": {"a": server}})
    box.run("import", "--write")
    assert f"{name} = " in box.read("aletheia.toml")
    assert "DB_PASSWORD" not in box.read("aletheia.toml")
    assert "secret" not in box.run("add", "mcp", "b", "--env", variable, "--", "y").err


def test_a_rules_text_may_hold_a_hash_and_no_token(box):
    repository(box)
    box.declare("claude-code")
    said = box.refused("add", "rule", "push", "--text", f"Push with ghp_{TOKEN}{TOKEN[:12]}.")
    assert "Take it out of the text" in said
    assert TOKEN not in said
    box.run("add", "rule", "base", "--text", f"The build id is {TOKEN}.")
    assert TOKEN in box.read("aletheia.toml")


def test_pull_holds_back_an_address_with_a_short_key_in_its_path(box):
    repository(box)
    box.declare("claude-code", 'mcp.db.url = "https://a.example/v1/mcp"')
    box.apply()
    box.replace(".mcp.json", "v1", TOKEN[:12])
    said = box.run("pull", "--yes", status=None).text
    assert "may hold a secret" in said
    assert TOKEN[:12] not in said + box.read("aletheia.toml")
