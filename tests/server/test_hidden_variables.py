"""No value of a server's `env` is shown, wherever a host's file holds it."""

import pytest

from aletheia.resources import masking
from tests import serving

SERVER = """
[mcp.db]
command = "db-mcp"
args = ["--root", "${dir:project}/visible"]
cwd = "${dir:project}/work"
env.DB = "sqlite://plum${dir:project}/a.db?cipher=quince"
env.other = "${dir:home}/damson"
"""
AGENTS = {
    "block.md": "mcpServers:\n  - db:\n      command: db-mcp\n      env:\n        MODE: quince",
    "flow.md": "mcpServers: {db: {command: db-mcp, env: {MODE: quince}}}",
    "folded.md": "mcpServers:\n  db:\n    env:\n      MODE: >\n        quince\n    command: db-mcp",
}


def everything_shown(box, *flags):
    commands = [
        "plan",
        "plan --diff",
        "plan --json",
        "verify",
        "verify --json",
        "list",
        "list --json",
    ]
    shown = [box.run(*command.split(), *flags, status=None).text for command in commands]
    with serving.serving(box) as server:
        shown.append(server.ask("/connections" + "?project=global" * bool(flags)).text)
    return "\n".join(shown)


@pytest.mark.parametrize("flags", [[], ["--global"]])
def test_not_among_the_arguments_of_sh(box, flags):
    hosts = "claude-code codex gemini-cli opencode zed claude-desktop"
    box.declare(hosts, SERVER, user=bool(flags))
    shown = everything_shown(box, *flags) + box.apply(*flags).text
    file = "~/.claude.json" if flags else ".mcp.json"
    assert '"/a.db?cipher=quince"' in box.read(file)
    box.replace(file, "db-mcp", "db-dev")
    shown += everything_shown(box, *flags)
    box.declare(hosts, SERVER.replace("quince", "medlar"), user=bool(flags))
    shown += everything_shown(box, *flags)
    assert "/visible" in shown
    assert [word for word in ("plum", "quince", "medlar", "damson") if word in shown] == []


@pytest.mark.parametrize("front", AGENTS.values(), ids=AGENTS)
def test_not_in_an_agents_own_server(box, front):
    box.write("kit/dba.md", f"---\nname: dba\ndescription: Data\n{front}\n---\nHelp.\n")
    box.declare("claude-code", 'agents.dba.file = "kit/dba.md"')
    shown = everything_shown(box) + box.apply().text
    box.replace(".claude/agents/dba.md", "quince", "medlar")
    box.replace(".claude/agents/dba.md", "db-mcp", "db-dev")
    shown += everything_shown(box) + box.run("pull", "--yes", status=None).text
    assert "db-dev" in shown
    assert [word for word in ("quince", "medlar") if word in shown] == []


def test_not_the_users_own_value_for_an_included_server(box):
    box.write("kit/aletheia.toml", '[mcp.db]\ncommand = "db-mcp"\nenv.NODE_OPTIONS = "--inspect"\n')
    box.declare("claude-code", 'include.kit.path = "kit"\nmcp.db.env.MODE = "quince"')
    shown = box.run("plan", status=None).text
    assert ("NODE_OPTIONS=--inspect" in shown, "quince" in shown) == (True, False)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            '[a.env]\nA = "x"\nB = """\ny\n"""\n[b]\nC = "z"',
            '[a.env]\nA = ***\nB = ***\n***\n***\n[b]\nC = "z"',
        ),
        ('env = { A = "x}", B = "${B}" }\nc = "z"', 'env = { A = ***, B = "${B}" }\nc = "z"'),
        ('a.env.A = "x"\nb = "z"', 'a.env.A = ***\nb = "z"'),
        (
            '"env": {\n "A": "x\\"y",\n "B": 1\n}, "c": "z"',
            '"env": {\n "A": ***,\n "B": ***\n}, "c": "z"',
        ),
        ("env:\r\n- A=x\r\n\r\n- B=y\r\nc: z", "env:\r\n- A=***\r\n\r\n- B=***\r\nc: z"),
        ("- headers:\n    A: x\n  c: z\n- d: z", "- headers:\n    A: ***\n  c: z\n- d: z"),
        ("Set up the environment:\n\nStep: one", "Set up the environment:\n\nStep: one"),
    ],
)
def test_a_files_text_loses_its_variables_values_and_nothing_else(text, shown):
    assert masking.scrub_file(text) == shown
