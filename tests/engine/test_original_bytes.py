"""What was set aside or written over comes back as it was written, and where it stood."""

import pytest

A = '[mcp.a]\ncommand = "a-mcp"\nargs = ["x"]\n'
B = '[mcp.b]\ncommand = "b-mcp"\n'
NEW = '[mcp.new]\ncommand = "new-mcp"\n'
OFF = "enabled = false\n"
JSON = '"a": {"args":["x"],   "command":"a-mcp"}'
#: The host, its file, and a text with the server `a`. Some have `b` too.
FILES = {
    "json, alone": ("claude-code", ".mcp.json", f'{{\n  "mcpServers": {{\n    {JSON}\n  }}\n}}\n'),
    "json, first": (
        "claude-code",
        ".mcp.json",
        f'{{\r\n\t"mcpServers": {{\r\n\t\t{JSON},\r\n\t\t"b": {{"command": "b-mcp"}}\r\n\t}}\r\n}}',
    ),
    "json, one line": ("cursor", ".cursor/mcp.json", f'{{"mcpServers":{{{JSON}}}}}'),
    "toml, inline": (
        "codex",
        ".codex/config.toml",
        "[mcp_servers]\na = {command='a-mcp',args=['x']} # mine\nb = {command='b-mcp'}\n",
    ),
    "toml, section": (
        "codex",
        ".codex/config.toml",
        "[mcp_servers.a] # mine\ncommand = 'a-mcp'\n# why\nargs = [\n  'x',\n]\n\n[tui]\nx = 1\n",
    ),
    "yaml": (
        "goose",
        "~/.config/goose/config.yaml",
        "extensions:\n  a: {name: a, type: stdio, cmd: 'a-mcp', args: [x], enabled: true}  # mine\n"
        "  z: {name: z, type: builtin}\nGOOSE_MODE: auto\n",
    ),
}


@pytest.fixture(params=FILES)
def applies(box, request):
    """Applies a declaration. The box has the file's name and its original text."""
    host, box.file, box.original = FILES[request.param]
    box.write(box.file, box.original)
    box.flags = ["--global"] if box.file.startswith("~") else []

    def apply(text, *flags):
        box.declare(host, text, user=bool(box.flags))
        box.apply(*box.flags, *flags)

    return apply


@pytest.mark.parametrize(
    "history",
    [[A, A + OFF, A + OFF + NEW], [A + NEW, A + OFF + NEW], [A, A + OFF + NEW, A + NEW]],
    ids=["others after", "others before", "enabled again"],
)
def test_a_disabled_server(box, applies, history):
    for text in history:
        applies(text)
        assert ("a-mcp" in box.read(box.file)) == (OFF not in text)
    box.destroy(*box.flags)
    assert box.read(box.file) == box.original


def test_servers_that_were_disabled_one_after_the_other(box, applies):
    for text in (A + B, A + OFF + B, A + OFF + B + OFF + NEW):
        applies(text)
    box.destroy(*box.flags)
    assert box.read(box.file) == box.original


def test_a_server_that_was_written_over(box, applies):
    applies('[mcp.a]\ncommand = "other"\nargs = ["y", "z"]\nenv.K = "${K}"\n' + NEW, "--adopt")
    box.destroy(*box.flags)
    assert box.read(box.file) == box.original


@pytest.mark.parametrize("text", [A + OFF, A.replace("a-mcp", "other")])
def test_what_the_user_has_added_since_stays_too(box, applies, text):
    if OFF in text:
        applies(A)
    applies(text, "--adopt")

    def edit(old):
        if box.file.endswith(".json"):
            return old.replace("{", '{"mine":  1,', 1)
        return f"# A note.\nmine{' =' if 'toml' in box.file else ':'}  1\n{old}"

    box.write(box.file, edit(box.read(box.file)))
    box.destroy(*box.flags)
    assert box.read(box.file) == edit(box.original)


def test_a_setting_that_was_written_over(box):
    original = box.write(".codex/config.toml", "model   = 'mine'\nlimit = 0x10\n").read_text()
    box.declare("codex", '[settings.codex]\nmodel = "o3"\nlimit = 3\n')
    box.apply("--adopt")
    box.destroy()
    assert box.read(".codex/config.toml") == original


def test_a_disabled_hook_and_deny_return_to_their_places(box):
    original = (
        '{"permissions": {"deny": ["Bash(rm -rf *)", "Read(x)"]},\n "hooks": {"Stop": [\n'
        '  {"hooks": [{"type": "command", "command": "x"}]},\n'
        '  {"hooks": [{"type": "command", "command": "y"}]}]}}\n'
    )
    box.write(".claude/settings.json", original)
    for on in ("true", "false"):
        box.declare(
            "claude-code",
            f'hooks.x = {{ event = "stop", command = "x", enabled = {on} }}\n'
            f'permissions.p = {{ effect = "deny", shell = ["rm -rf"], enabled = {on} }}\n',
        )
        box.apply()
    assert "rm -rf" not in box.read(".claude/settings.json")
    box.destroy()
    assert box.read(".claude/settings.json") == original
