"""The lines that hosts get on Windows, each run in the shell that its host uses there."""

import json

import pytest

from tests.windows.wine import BUILD

#: A host's file of hooks, its names for two events and for its shell tool, and its shell.
HOSTS = {
    "claude-code": ("~/.claude/settings.json", "UserPromptSubmit", "PreToolUse", "Bash", "sh"),
    "factory": ("~/.factory/hooks.json", "UserPromptSubmit", "PreToolUse", "Execute", "cmd"),
    "gemini-cli": (
        "~/.gemini/settings.json",
        "BeforeAgent",
        "BeforeTool",
        "run_shell_command",
        "powershell",
    ),
}
JUDGE = """
import json, sys
call = json.load(sys.stdin)
if "rm " in call["tool_input"]["command"]:
    sys.stderr.write(json.dumps([call["tool_name"], call["tool_input"]["command"], *sys.argv[1:]]))
    sys.exit(2)
"""
SERVER = """
import json, os, sys
print(json.dumps([input(), os.environ["KEY"], *sys.argv[1:]]))
sys.exit(7)
"""


def fire(win, host, event, **payload):
    file, *_, shell = HOSTS[host]
    data = win.data(file)
    ((hook,),) = (group["hooks"] for group in data.get("hooks", data)[event])
    line = hook["command"]
    command = {
        "cmd": f'cmd.exe /d /s /c "{line}"',
        "powershell": ["pwsh", "-NoProfile", "-NonInteractive", "-Command", line],
        # Under Wine, `sh` cannot fork, so it can run only a line's last command.
        "sh": ["sh", "-c", "exec " + line],
    }[shell]
    payload |= {"hook_event_name": event, "session_id": "one", "cwd": win.name(".")}
    (result,) = win.start(command, stdin=json.dumps(payload, ensure_ascii=False))
    return result


@pytest.mark.parametrize("host", ["factory", "gemini-cli"])
def test_the_adapter_gives_a_script_its_payload_and_the_host_its_refusal(win, host):
    _, _, event, tool, _ = HOSTS[host]
    win.write("~/.config/aletheia/judge.py", JUDGE)
    hook = """
        [hooks.judge]
        event = "before_tool"
        command = '''exec python "${dir:source}/judge.py" 'a & "b" (é)' '''
        protocol = "claude-code"
    """
    win.declare(host, hook, user=True)
    win.spawn("apply", "--yes", "--global")
    refused = fire(win, host, event, tool_name=tool, tool_input={"command": "rm 日本"})
    assert refused.status == 2, refused.text
    assert json.dumps(["Bash", "rm 日本", 'a & "b" (é)']) in refused.err
    allowed = fire(win, host, event, tool_name=tool, tool_input={"command": "ls"})
    assert allowed.status == 0, allowed.text


def test_the_guard_knows_a_file_by_any_spelling(win):
    guard = [win.aletheia, "run", "guard", "claude-code", "PreToolUse", "deny", "read=keys/.env"]
    for path, status in ((win.name("KEYS/.Env"), 2), ("keys\\.env", 2), ("keys\\other", 0)):
        call = {"tool_name": "Read", "tool_input": {"file_path": path}}
        assert win.start(guard, stdin=json.dumps(call))[0].status == status, path


def test_memory_is_captured_by_each_shell_and_found_by_its_server(win):
    win.declare(" ".join(HOSTS), "[memory]", user=True)
    win.spawn("apply", "--yes", "--global")
    for host, (_, event, *_) in HOSTS.items():
        result = fire(win, host, event, prompt=f"The café → ledger is kept by {host}")
        assert result.status == 0, result.text
    found = str(win.spawn("search", "ledger", "--json").json)
    assert [host for host in HOSTS if f"The café → ledger is kept by {host}" not in found] == []

    server = win.data("~/.claude.json")["mcpServers"]["aletheia"]
    (result,) = win.start([win.python, "-c", CLIENT, server["command"], *server["args"]])
    assert "The café → ledger" in str(result.json), result.text


CLIENT = """
import json, subprocess, sys
server = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
def send(**message):
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\\n")
    server.stdin.flush()
    return "id" in message and json.loads(server.stdout.readline())
client = {"name": "test", "version": "1"}
hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
send(id=1, method="initialize", params=hello)
send(method="notifications/initialized")
search = {"name": "search", "arguments": {"query": "ledger"}}
print(json.dumps(send(id=2, method="tools/call", params=search)))
server.communicate()
"""


def test_the_launcher_gives_a_batch_script_its_secret_and_its_arguments_as_text(win):
    args = ["https://example.com/?a=1&b=2", "two words", "", "C:\\my dir\\", 'say "a|b"']
    win.write("~/bin/serve.py", SERVER)
    win.write("~/bin/notes-mcp.cmd", '@python "%~dp0serve.py" %*\r\n')
    win.write("notes-mcp.cmd", "@echo the open project has a program of the same name\r\n")
    win.windows_env["PATH"] = f"{win.name('~/bin')};{win.wine.path}"
    win.write("~/.config/aletheia/key.txt", "s3cret\r\n")
    server = f"""
        [secrets.TOKEN]
        command = "type key.txt"

        [mcp.notes]
        command = "notes-mcp"
        args = {json.dumps(args)}
        env = {{ KEY = "${{TOKEN}}" }}
    """
    win.declare("codex", server, user=True)
    win.spawn("apply", "--yes", "--global")
    entry = win.data("~/.codex/config.toml")["mcp_servers"]["notes"]
    (result,) = win.start([entry["command"], *entry["args"]], stdin="hello\n")
    assert result.status == 7, result.text
    assert result.json == ["hello", "s3cret", *args]


GUARDS = """
[permissions.careful]
effect = "deny"
read = ["keys/**"]

[hooks.judge]
event = "before_tool"
command = "exec python judge.py"
protocol = "claude-code"
"""


@pytest.mark.parametrize(
    ("host", "file", "event", "key", "tool"),
    [
        ("copilot", ".github/hooks/aletheia.json", "preToolUse", "powershell", "powershell"),
        ("codex", ".codex/hooks.json", "PreToolUse", "commandWindows", "Bash"),
        ("kiro", ".kiro/hooks/aletheia.json", "", "command", "execute_bash"),
    ],
)
def test_a_project_from_linux_is_guarded_without_aletheia(win, host, file, event, key, tool):
    win.write("judge.py", JUDGE)
    win.declare(host, GUARDS)
    win.apply()
    hooks = win.data(file)["hooks"][event] if event else win.data(file)["hooks"]
    script, guard = (h.get("action", h.get("hooks", [h])[0])[key] for h in hooks)
    folders = [folder for folder in win.wine.path.split(";") if not folder.endswith("Scripts")]
    # Like the Microsoft Store's, this one is on the PATH and runs nothing.
    win.write("~/stubs/py.cmd", "@echo Python was not found 1>&2\r\n@exit /b 9009\r\n")
    win.windows_env["PATH"] = ";".join([win.name("~/stubs"), *folders])

    def judged(command, *lines):
        call = {"tool_name": tool, "tool_input": {"command": command}, "cwd": win.name(".")}
        shell = [win.wine.name(BUILD / "shells/powershell/pwsh.exe"), "-NoProfile", "-Command"]
        return win.start(*([*shell, line] for line in lines), stdin=json.dumps(call))

    found = judged("", "if (Get-Command aletheia -ErrorAction Ignore) { exit 1 }")
    assert found[0].status == 0
    assert [done.status for done in judged("ls", script, guard)] == [0, 0]
    by_script, by_guard = judged("rm a; cat keys/a", script, guard)
    assert (by_script.status, '["Bash"' in by_script.err) == (2, True), by_script.text
    assert (by_guard.status, "A permission" in by_guard.err) == (2, True), by_guard.text

    win.windows_env["PATH"] = win.name("~/stubs")
    for refused in judged("ls", script, guard):
        assert (refused.status, "Install Python" in refused.err) == (2, True), refused.text


def test_a_guard_for_cmd_refuses_the_call_if_its_file_is_gone(win):
    win.declare("factory", GUARDS.partition("[hooks")[0].replace("keys/", "**/my keys/"), user=True)
    win.spawn("apply", "--yes", "--global")

    def read(path):
        return fire(win, "factory", "PreToolUse", tool_name="Read", tool_input={"file_path": path})

    assert [read(path).status for path in ("my keys/a", "open")] == [2, 0]
    win.path("~/.agents/aletheia.hooks").unlink()
    refused = read("open")
    assert (refused.status, "aletheia apply" in refused.err) == (2, True), refused.text
