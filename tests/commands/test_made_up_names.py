"""A list or a name that Aletheia makes up never stops a command."""

import pytest

SERVER = {"mcpServers": {"notes": {"command": "notes-mcp"}}}


def hook(command):
    return {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}


def allow(rule):
    return {"permissions": {"allow": [rule]}}


@pytest.fixture
def repository(box):
    box.spawn("init", "-q", command=["git"])
    return box


@pytest.mark.parametrize("only", [(), ("--host", "cursor")])
@pytest.mark.parametrize("count", [1, 4])
def test_import_keeps_an_entry_to_the_hosts_that_can_take_it(box, only, count):
    names = [f"helper{number}" for number in range(count)]
    for name in names:
        box.write(f"prompts/agents/{name}.md", "Help.\n")
    box.declare(
        "claude-code amp", "".join(f'[agents.{n}]\nfile = "prompts/agents/{n}.md"\n' for n in names)
    )
    box.apply()
    box.write(".cursor/mcp.json", SERVER)
    box.run("import", "--write", *only)
    assert box.data("aletheia.toml")["hosts"] == ["claude-code", "amp", "cursor"]
    assert not box.run("plan", "--json").json["changed"]
    assert box.path(".claude/agents/helper0.md").is_file()


@pytest.mark.parametrize(
    ("kind", "mine", "theirs", "name"),
    [
        ("permissions", allow("Bash(ls *)"), allow("Bash(make *)"), "allow"),
        ("hooks", hook("mine/notify.sh"), hook("team/notify.sh"), "notify"),
    ],
)
def test_a_personal_import_leaves_the_plain_name_to_the_team(repository, kind, mine, theirs, name):
    box = repository
    box.write(".claude/settings.local.json", mine)
    box.run("import", "--write")
    box.write(".claude/settings.json", theirs)
    box.run("import", "--write")
    assert list(box.data("aletheia.local.toml")[kind]) == [f"my-{name}"]
    assert list(box.data("aletheia.toml")[kind]) == [name]
    assert not box.run("plan", "--json").json["changed"]


def test_the_teams_import_avoids_a_name_of_the_personal_file(repository):
    box = repository
    box.declare("claude-code")
    box.write("aletheia.local.toml", '[permissions.allow]\neffect = "allow"\nshell = ["ls"]\n')
    box.apply()
    box.write(".claude/settings.json", allow("Bash(make *)"))
    box.run("import", "--write")
    assert list(box.data("aletheia.toml")["permissions"]) == ["allow-claude-code"]
    assert box.data(".claude/settings.local.json") == allow("Bash(ls *)")
    box.run("verify")


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("permissions", 'effect = "deny"\nshell = ["rm"]'),
        ("hooks", 'event = "stop"\ncommand = "notify"'),
    ],
)
def test_two_equal_entries_share_a_hook_that_has_a_name(box, kind, keys):
    def names():
        return [handler["name"] for handler in box.data(".kiro/hooks/aletheia.json")["hooks"]]

    box.declare("kiro", f"[{kind}.a]\n{keys}\n[{kind}.b]\n{keys}\n")
    box.apply()
    assert names() == ["a"]
    box.run("remove", f"{kind}.a", "--yes")
    assert names() == ["b"]
    box.run("verify")
