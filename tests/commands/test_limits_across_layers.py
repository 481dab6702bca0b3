"""No layer, pull or new host takes away a deny or an ask, or lets an allow get past it."""

import pytest

SETTINGS, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
BASE = '[include.base]\npath = "base"\n'
HOME_CONFIG = "~/.config/opencode/opencode.json"


def entry(name, effect, *shell):
    return f'[permissions.{name}]\neffect = "{effect}"\nshell = {list(shell)}\n'


def rules(box, effect="deny", file=SETTINGS):
    return sorted(box.data(file)["permissions"].get(effect, []))


@pytest.fixture
def clone(box):
    box.spawn("init", "-q", command=["git"])
    return box


@pytest.mark.parametrize("effect", ["deny", "ask"])
def test_a_baseline_and_an_imported_project_keep_both_their_lists(box, effect):
    box.write(SETTINGS, {"permissions": {effect: ["Bash(rm -rf *)"]}})
    box.run("import", "--write")
    box.write("base/aletheia.toml", entry(effect, effect, "git push"))
    assert box.run("add", "include", "base", "./base", "--yes", "--json").json["weakens"] == []
    assert rules(box, effect) == ["Bash(git push *)", "Bash(rm -rf *)"]
    box.run("verify", "--strict")
    assert "base/aletheia.toml:1" in box.run("explain", f"permissions.base-{effect}").out
    box.run("remove", "include", "base", "--yes")
    assert rules(box, effect) == ["Bash(rm -rf *)"]


def test_neither_layers_hosts_narrow_the_others_list(box):
    box.write("base/aletheia.toml", entry("p", "deny", "a") + 'hosts = ["qwen-code"]')
    box.declare("claude-code qwen-code", BASE + entry("p", "deny", "b") + 'hosts = ["claude-code"]')
    box.apply()
    assert (rules(box), rules(box, file=".qwen/settings.json")) == (["Bash(b *)"], ["Bash(a *)"])


@pytest.mark.parametrize(
    "table", ['[permissions.p]\nshell = ["b"]', '[include.more]\npath = "more"'], ids=["own", "two"]
)
def test_a_list_is_added_to_an_included_deny(box, table):
    box.write("base/aletheia.toml", entry("p", "deny", "a"))
    box.write("more/aletheia.toml", entry("p", "deny", "b"))
    box.declare("claude-code", BASE + table)
    box.apply()
    assert rules(box) == ["Bash(a *)", "Bash(b *)"]


def test_an_allow_of_the_same_name_does_not_lift_an_included_deny(box):
    box.write("base/aletheia.toml", entry("p", "deny", "a") + 'web = ["example.com"]')
    box.declare("claude-code", BASE + entry("p", "allow", "b"))
    box.apply()
    assert rules(box) == ["Bash(a *)", "WebFetch(domain:example.com)"]
    assert rules(box, "allow") == ["Bash(b *)"]


def test_an_included_entry_can_still_be_narrowed_or_switched_off(box):
    box.write("base/aletheia.toml", entry("p", "allow", "a", "b") + entry("q", "deny", "c"))
    box.declare("claude-code", BASE)
    box.apply()
    box.declare(
        "claude-code", f'permissions.p.shell = ["a"]\npermissions.q.enabled = false\n{BASE}'
    )
    assert "c was denied" in box.apply().out
    assert (rules(box, "allow"), rules(box)) == (["Bash(a *)"], [])


def test_the_lists_under_settings_are_joined_too(box):
    table = 'settings.claude-code.permissions.deny = ["%s"]\n'
    box.write("base/aletheia.toml", table % "WebSearch")
    box.write("more/aletheia.toml", table % "Skill")
    box.declare("claude-code", table % "WebFetch" + BASE + BASE.replace("base", "more"))
    box.apply()
    assert rules(box) == ["Skill", "WebFetch", "WebSearch"]


@pytest.mark.parametrize("table", [entry("p", "deny", "b"), '[permissions.p]\nshell = ["b"]'])
def test_a_personal_list_is_added_to_the_teams(clone, table):
    clone.declare("claude-code", entry("p", "deny", "a"))
    clone.write("aletheia.local.toml", table)
    clone.apply()
    assert (rules(clone), rules(clone, file=LOCAL)) == (["Bash(a *)"], ["Bash(b *)"])
    clone.run("verify", "--strict")


@pytest.mark.parametrize("host", ["claude-code", "copilot", "opencode"])
def test_a_baseline_cannot_turn_the_projects_own_list_into_an_allow(box, host):
    box.write("base/aletheia.toml", entry("p", "deny", "curl"))
    box.declare(host, BASE + '[permissions.p]\nshell = ["rm -rf"]\n')
    box.apply()
    box.replace("base/aletheia.toml", "deny", "allow")
    said = box.refused("apply", "--yes")
    assert "aletheia.toml:4" in said
    assert "takes `effect` from the entry of that name in base/aletheia.toml" in said
    box.write("aletheia.toml", box.read("aletheia.toml") + 'effect = "deny"')
    assert [found["what"] for found in box.apply("--json").json["weakens"]] == ["curl"]


def personal_server(box):
    return box.data("~/.claude.json")["projects"][box.project.as_posix()]["mcpServers"]["db"]


@pytest.mark.parametrize("command", ["db-mcp", "my-db"])
def test_a_personal_server_does_not_inherit_from_a_later_one_of_the_teams(clone, command):
    clone.declare("claude-code")
    clone.write("aletheia.local.toml", f'[mcp.db]\ncommand = "{command}"\n')
    clone.apply()
    clone.declare("claude-code", '[mcp.db]\ncommand = "db-mcp"\nargs = ["--prod"]')
    said = clone.refused("apply", "--yes")
    assert "aletheia.local.toml:1" in said
    assert "Give your table another name, or set `args`" in said
    clone.write("aletheia.local.toml", clone.read("aletheia.local.toml") + "args = []")
    clone.apply()
    assert not personal_server(clone).get("args")


def test_a_personal_table_that_changes_the_teams_server_follows_it(clone):
    clone.declare("claude-code", '[mcp.db]\ncommand = "db-mcp"\nargs = ["--one"]')
    clone.write("aletheia.local.toml", '[mcp.db]\ncommand = "my-db"\n')
    clone.apply()
    clone.replace("aletheia.toml", "--one", "--two")
    clone.apply()
    assert personal_server(clone).items() >= {"command": "my-db", "args": ["--two"]}.items()


def test_a_projects_hook_is_not_narrowed_by_a_later_one_of_a_baseline(box):
    hook = '[hooks.guard]\nevent = "before_tool"\ncommand = "check"\n'
    box.write("base/aletheia.toml", entry("p", "deny", "a"))
    box.declare("claude-code", BASE + hook)
    box.apply()
    box.write("base/aletheia.toml", hook + 'tools = ["read"]')
    assert "takes `tools`" in box.refused("apply", "--yes")
    assert "will run only for Read" in box.apply("--adopt").out
    box.run("verify")


def test_a_tightened_deny_is_pulled_and_the_other_hosts_keep_theirs(box):
    box.declare("claude-code qwen-code codex", entry("p", "deny", "git push"))
    box.apply()
    others = box.read(".qwen/settings.json"), box.read(".codex/rules/aletheia.rules")
    box.replace(SETTINGS, "git push *", "git push*")
    assert box.run("pull", "--yes", "--json").json["weakens"] == []
    assert "Bash(git push*)" in rules(box)
    assert (box.read(".qwen/settings.json"), box.read(".codex/rules/aletheia.rules")) == others
    box.run("verify", "--strict")


@pytest.mark.parametrize("effect", ["deny", "ask"])
def test_a_rule_that_is_tightened_in_opencode_stays_with_the_other_hosts(box, effect):
    box.declare("claude-code opencode", entry("p", effect, "git push"))
    box.apply()
    box.replace("opencode.json", "git push *", "git push*")
    assert box.run("pull", "--yes", "--json").json["weakens"] == []
    assert rules(box, effect) == ["Bash(git push *)"]
    box.run("verify", "--strict")


def test_a_baselines_joined_deny_is_switched_off_by_its_new_name(box):
    box.write("base/aletheia.toml", entry("p", "deny", "a"))
    off = "[permissions.base-p]\nenabled = false\n"
    box.declare("claude-code", BASE + off + entry("p", "deny", "b"))
    box.apply()
    assert rules(box) == ["Bash(b *)"]


def test_a_narrower_rule_that_other_hosts_cannot_say_is_not_pulled(box):
    box.declare("claude-code qwen-code", entry("p", "deny", "git push"))
    box.apply()
    box.replace(SETTINGS, "git push *", "git push * --force")
    before = box.tree()
    assert "would lose the deny of shell `git push`" in box.run("pull", "--yes").out
    assert box.tree() == before


@pytest.mark.parametrize("file", [LOCAL, "~/.claude/settings.json"])
def test_an_allow_does_not_spread_without_its_private_exception(clone, file):
    clone.write(SETTINGS, {"permissions": {"allow": ["Bash(git *)", "Bash(make *)"]}})
    clone.write(file, {"permissions": {"deny": ["Bash(git push *)"]}})
    said = clone.run("import", "--everywhere", "--host", "qwen-code", "--write").text
    assert f"qwen-code would get it without your exception in {file}" in said
    clone.apply()
    assert rules(clone, "allow", ".qwen/settings.json") == ["run_shell_command(make *)"]
    assert rules(clone, "allow") == ["Bash(git *)", "Bash(make *)"]


@pytest.mark.parametrize(
    "command",
    [
        ("import", "--everywhere", "--host", "qwen-code", "--write"),
        ("add", "host", "qwen-code", "--yes"),
    ],
    ids=["import", "add"],
)
def test_nor_does_an_allow_that_is_declared_already(clone, command):
    clone.declare("claude-code", entry("git", "allow", "git") + entry("make", "allow", "make"))
    clone.write("aletheia.local.toml", entry("mine", "deny", "git push"))
    clone.apply()
    clone.run(*command)
    clone.apply()
    assert rules(clone, "allow", ".qwen/settings.json") == ["run_shell_command(make *)"]


def test_an_allow_reaches_a_host_that_its_exception_leaves_out_only_by_name(box):
    deny = entry("push", "deny", "git push") + 'hosts = ["claude-code"]\n'
    allow = entry("routine", "allow", "git", "make")
    box.declare("claude-code qwen-code", deny + allow)
    assert "lacks shell `git push` of permissions.push" in box.apply().err
    assert rules(box, "allow", ".qwen/settings.json") == ["run_shell_command(make *)"]
    box.declare("claude-code qwen-code", deny + allow + 'hosts = ["claude-code", "qwen-code"]')
    box.apply()
    assert len(rules(box, "allow", ".qwen/settings.json")) == 2


def test_a_person_is_told_where_the_teams_allow_gets_past_their_deny(clone):
    clone.declare("claude-code qwen-code", entry("git", "allow", "git"))
    clone.write("aletheia.local.toml", entry("mine", "deny", "git push"))
    assert "let qwen-code use shell `git push` without asking" in clone.apply().err


def test_a_personal_allow_does_not_lift_the_teams_ask(clone):
    clone.declare("opencode", entry("push", "ask", "git push"))
    clone.write("aletheia.local.toml", entry("mine", "allow", "git", "make"))
    clone.apply()
    assert clone.data(".opencode/opencode.json")["permission"] == {"bash*": {"make *": "allow"}}


@pytest.mark.parametrize("effect", ["deny", "ask"])
@pytest.mark.parametrize(("mine", "teams"), [("git push", "git"), ("git", "git push")])
def test_a_projects_allow_does_not_lift_ones_own_limit(clone, effect, mine, teams):
    clone.declare("opencode", entry("mine", effect, mine), user=True)
    clone.apply("--global")
    clone.declare("opencode", entry("team", "allow", teams))
    assert clone.apply("--json").json["weakens"] == []
    assert clone.data("opencode.json")["permission"] == {"bash*": {f"{teams} *": "allow"}}
    assert clone.data(".opencode/opencode.json")["permission"] == {"bash*": {"git push *": effect}}
    assert ".opencode" not in clone.spawn("status", "--short", command=["git"]).out
    for command in ("verify", "list", "explain", "pull"):
        clone.run(command)
    clone.destroy("--global")
    clone.apply()
    assert not clone.path(".opencode").exists()
