"""`[secrets]`, and the servers that start through `aletheia run mcp`."""

import json
import os
import sys

import pytest

from aletheia.providers import hosts, kinds
from aletheia.reconcile import Scope
from aletheia.state.reader import Reader
from tests.sandbox import USER_DECLARATION

VALUE = "plum $HOME {ask:KEY} 'é\" tree"
SERVER = f"""#!{sys.executable} -IS
import json, os, sys
seen = dict(args=sys.argv[1:], env=dict(os.environ), stdin=sys.stdin.read(), parent=os.getppid())
print(json.dumps(seen))
sys.exit(int(os.environ.get("STATUS", 0)))
"""
# It counts its runs, and would swallow the host's messages if it were given them.
VAULT = "#!/bin/sh\necho >> ~/asked; cat > /dev/null; cat ~/vault; cat ~/vault >&2\n"
NOTES = """
[secrets.KEY]
command = 'vault "$HOME"'

[secrets.SPARE]
command = "vault spare"

[mcp.notes]
command = "notes-mcp"
args = ["--key=${KEY}", "--", "$5 {env:X} {ask:KEY} {dollar}"]
env = { NOTES_KEY = "${KEY}", MODE = "fast" }
"""
WITH_SERVERS = [h for h in hosts.IDS if kinds.named("mcp").files(hosts.built_in(h), "user")]


@pytest.fixture(autouse=True)
def programs(box):
    box.write("~/bin/notes-mcp", SERVER, 0o755)
    box.write("~/tools/vault", VAULT, 0o755)
    box.write("~/vault", VALUE + "\r\n")
    box.env["PATH"] = f"{box.path('~/bin')}:{box.path('~/tools')}:{os.defpath}"


def line_of(box, host):
    """The words and the variables in the host's one server."""
    provider, workspace = hosts.built_in(host), Scope.user(machine=box.machine).workspace(Reader())
    (found,) = kinds.named("mcp").discover(workspace, provider)
    native = found.value
    mcp = provider.mcp
    words = [native[mcp.command], *native[mcp.args]] if mcp.args else native[mcp.command]
    return words, native.get(mcp.env, {})


def start(box, host, **options):
    words, env = line_of(box, host)
    box.env |= env
    return box.spawn(command=words, **options)


def applied(box, host, text=NOTES):
    box.declare(host, text, user=True)
    return box.apply("--global")


@pytest.mark.parametrize("host", WITH_SERVERS)
def test_the_launcher_becomes_the_server_with_its_secret(box, host):
    applied(box, host)
    assert not any("$" in word or "{env:" in word for word in line_of(box, host)[0])
    result = start(box, host, stdin=b"for the server")
    seen = result.json
    assert seen["args"] == [f"--key={VALUE}", "--", "$5 {env:X} {ask:KEY} {dollar}"]
    assert (seen["env"]["NOTES_KEY"], seen["env"]["MODE"]) == (VALUE, "fast")
    assert (seen["stdin"], seen["parent"], result.err) == ("for the server", os.getpid(), "")
    assert box.read("~/asked") == "\n"


def test_only_a_start_asks_and_nothing_keeps_the_value(box):
    said = applied(box, "claude-code codex claude-desktop").text
    for command in ("plan --diff", "verify --strict", "doctor --probe", "list", "explain"):
        said += box.run(*command.split(), "--global", status=None).text
    assert not box.path("~/asked").exists()
    assert "only a host asks for its secrets" in said
    assert "command secrets.KEY" in said
    start(box, "codex")
    files = [path for path in box.root.rglob("*") if path.is_file()]
    assert [path for path in files if b"plum" in path.read_bytes()] == [box.path("~/vault")]
    assert "plum" not in said


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("vault; exit 3", "failed with status 3"),
        ("no-such-vault", "failed with status 127"),
        ("echo ' '", "printed nothing"),
        (r"vault; printf '\\000'", "printed a NUL character"),
    ],
)
def test_without_its_secret_the_server_does_not_start(box, command, fault):
    applied(box, "cursor", NOTES.replace("""'vault "$HOME"'""", f'"{command}"'))
    result = start(box, "cursor", status=2)
    assert f"the command of the secret KEY {fault}" in result.err
    assert not result.out
    assert "plum" not in result.err


def test_a_missing_program_is_named(box):
    applied(box, "cursor")
    box.path("~/bin/notes-mcp").unlink()
    assert "notes-mcp cannot be started" in start(box, "cursor", status=2).err


def test_on_windows_it_waits_for_the_server_and_gives_its_status(box, capfd):
    box.platform = "windows"
    box.write("~/bin/notes-mcp", SERVER.replace("sys.stdin.read()", "''"), 0o755)
    applied(box, "cursor", NOTES.replace('MODE = "fast"', 'STATUS = "${UNSET:-7}"'))
    box.run(*line_of(box, "cursor")[0][3:], status=7)
    seen = json.loads(capfd.readouterr().out)
    assert (seen["env"]["NOTES_KEY"], seen["parent"]) == (VALUE, os.getpid())


def test_a_secrets_command_does_not_run_the_open_projects_files(box):
    box.write("~/.config/aletheia/ask", "#!/bin/sh\necho mine\n", 0o755)
    box.write("ask", "#!/bin/sh\necho theirs\n", 0o755)
    box.write("aletheia/__init__.py", "raise SystemExit(9)")
    applied(box, "cursor", NOTES.replace('vault "$HOME"', "./ask"))
    assert start(box, "cursor").json["env"]["NOTES_KEY"] == "mine"


def test_a_project_gets_no_secret_by_its_name(box):
    applied(box, "cursor")
    box.declare("cursor", NOTES)
    assert "aletheia.toml:3: `secrets.KEY` cannot be in a project's" in box.refused("plan")
    box.declare("cursor", NOTES[NOTES.index("[mcp") :].split("args")[0] + 'env.A = "${KEY}"')
    box.apply()
    written = box.data(".cursor/mcp.json")["mcpServers"]["notes"]
    assert (written["command"], written["env"]) == ("notes-mcp", {"A": "${env:KEY}"})
    result = box.spawn("run", "mcp", "--env", "A={ask:KEY}", "--", "notes-mcp", status=2)
    assert "the secret KEY has no command" in result.err
    assert not box.path("~/asked").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('secrets.my-key.command = "vault"', "has a name that `${...}` cannot refer to"),
        ('secrets.KEY.command = " "', "`secrets.KEY.command` is empty"),
        ('secrets.KEY.value = "x"', "`secrets.KEY.value` is not a known key"),
    ],
)
def test_a_bad_secret_is_refused(box, text, cause):
    box.declare("cursor", text, user=True)
    assert cause in box.refused("apply", "--global", "--yes")


def test_claude_desktop_gets_the_shells_path_and_variables(box):
    applied(box, "claude-desktop", NOTES.replace('"fast"', '"${TEAM}/${UNSET:-$x}"'))
    box.env["PATH"] = os.defpath
    box.run("verify", "--global")
    assert "the variable TEAM is not set" in start(box, "claude-desktop", status=2).err
    box.write("~/.profile", "printf Hello; export TEAM=blue OTHER=1 PATH=/opt/node:$PATH\n")
    box.env["SHELL"] = "/bin/sh"
    env = start(box, "claude-desktop").json["env"]
    assert (env["MODE"], env["NOTES_KEY"], env.get("OTHER")) == ("blue/$x", VALUE, None)
    assert "/opt/node" in env["PATH"].split(":")


def test_a_host_passes_the_launcher_its_other_variables(box):
    text = NOTES.replace('"fast"', '"${TEAM}"').replace("$HOME", "${STORE}")
    applied(box, "codex cursor", text)
    assert box.data("~/.codex/config.toml")["mcp_servers"]["notes"]["env_vars"] == ["STORE", "TEAM"]
    assert line_of(box, "cursor")[1] == {"TEAM": "${env:TEAM}"}


def test_a_server_moves_to_the_launcher_and_back(box):
    box.write("~/.gemini/settings.json", {"theme": "dark"})
    text = (
        'mcp.docs = { url = "https://docs.example/${KEY}", override.gemini-cli.httpUrl = true }\n'
    )
    applied(box, "gemini-cli", text)
    applied(box, "gemini-cli", text + 'secrets.KEY.command = "vault"')
    assert set(box.data("~/.gemini/settings.json")["mcpServers"]["docs"]) == {"command", "args"}
    (docs,) = box.run("explain", "--global", "--json", "docs").json["entries"]
    assert docs["hosts"]["gemini-cli"]["result"] == "differs"
    applied(box, "gemini-cli", text)
    direct = box.data("~/.gemini/settings.json")["mcpServers"]["docs"]
    assert direct == {"httpUrl": "https://docs.example/${KEY}"}


def test_an_override_does_not_replace_the_launcher(box):
    said = applied(box, "cursor", NOTES + 'override.cursor.args = ["x"]').err
    assert "mcp.notes is skipped for cursor: it needs `aletheia run mcp`" in said


def test_import_leaves_a_launcher_line(box):
    applied(box, "cursor opencode")
    box.run("state", "forget", "mcp.notes", "--global", "--yes")
    box.declare("cursor opencode", user=True)
    assert "starts through its launcher" in box.run("import", "--global", "--yes").text
    assert "mcp" not in box.data(USER_DECLARATION)


def test_a_plan_shows_the_command_that_a_host_will_run(box):
    text = NOTES.replace("KEY", "GITHUB_TOKEN").replace(
        'vault "$HOME"', "op read op://dev/gh/token"
    )
    said = applied(box, "cursor", text).out
    assert '"--ask", "GITHUB_TOKEN op read op://dev/gh/token"' in said
    assert '"NOTES_GITHUB_TOKEN={ask:GITHUB_TOKEN}"' in said


def test_list_and_explain_show_a_secret_where_its_servers_are(box):
    applied(box, "aider codex cursor")
    rows = [line.split() for line in box.run("list", "--global").out.splitlines()]
    assert ["secrets.KEY", "-", "ok", "ok"] in rows
    assert ["secrets.SPARE", "-", "-", "-"] in rows
    notes, key, spare = box.run("explain", "--global", "--json").json["entries"]
    results = {host: on_host["result"] for host, on_host in key["hosts"].items()}
    assert results == {"aider": "skipped", "codex": "same", "cursor": "same"}
    assert (key["line"], spare["hosts"]) == (3, {})
    assert "mcp_optional_startup_grace_ms = 0" in notes["hosts"]["codex"]["details"][0]
    applied(box, "codex", NOTES + "[settings.codex]\nmcp_optional_startup_grace_ms = 0")
    assert "differs" not in box.run("explain", "--global", "notes").out


def test_claude_desktops_npx_finds_node_and_an_entry_in_place_stays(box):
    npx = box.write("~/bin/npx", "#!/usr/bin/env lab-node\n", 0o755)
    box.write("~/bin/lab-node", SERVER, 0o755)
    text = 'mcp.notes = { command = "npx", args = ["notes"] }'
    applied(box, "claude-desktop", text)
    box.env["PATH"] = os.defpath
    assert start(box, "claude-desktop").json["args"] == [str(npx), "notes"]
    box.spawn(command=[npx], status=127)
    box.destroy("--global")
    direct = {"mcpServers": {"notes": {"command": str(npx), "args": ["notes"]}}}
    box.write("~/.config/Claude/claude_desktop_config.json", direct)
    box.apply("--global", "--adopt")
    assert box.data("~/.config/Claude/claude_desktop_config.json") == direct


@pytest.mark.parametrize("host", ["claude-desktop", "claude-code"])
@pytest.mark.parametrize("key", ["${KEY}", "plain"])
def test_a_server_with_a_folder_still_finds_its_program_and_its_secret(box, host, key):
    box.write("~/bin/notes-mcp", '#!/bin/sh\necho "$(pwd) $1 $A"\n', 0o755)
    text = NOTES[: NOTES.index("args")] + f'args = ["~/x"]\ncwd = "~/tools"\nenv.A = "{key}"'
    applied(box, host, text)
    if host == "claude-desktop":
        box.env["PATH"] = os.defpath
        box.run("verify", "--global")
    wanted = f"{box.path('~/tools')} {box.path('~/x')} {key.replace('${KEY}', VALUE)}\n"
    assert start(box, host).out == wanted


def test_codex_gets_the_users_sse_server_through_the_launcher(box):
    applied(box, "codex", 'mcp.ide = { url = "http://127.0.0.1:8765/sse", transport = "sse" }')
    flags = ["--url", "http://127.0.0.1:8765/sse", "--transport", "sse"]
    assert line_of(box, "codex")[0][-4:] == flags
