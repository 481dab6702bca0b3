"""Permissions in hosts that lack an effect, demand a list, or take a guard in a plugin."""

import pytest

from tests.providers.test_permissions import CAREFUL, ROUTINE, SETTINGS, TOKEN, details, host_files


def test_a_users_own_allow_is_not_deleted_for_a_limit_that_only_another_host_can_say(box):
    box.write(SETTINGS, {"permissions": {"allow": ["Bash(git *)"]}})
    box.write("opencode.json", {"permission": {"bash": {"git push*": "deny"}}})
    box.declare("claude-code opencode qwen-code")
    before = host_files(box)
    box.run("import", "--write", "--everywhere")
    box.apply()
    assert box.data(SETTINGS) == {"permissions": {"allow": ["Bash(git *)"]}}
    assert "keeps your own rule for shell `git`" in details(box, "allow", "claude-code")[1]
    assert details(box, "allow", "qwen-code")[0] == "skipped"
    box.run("verify", "--strict")
    box.run("destroy", "--yes")
    assert host_files(box) == before


def test_an_allow_that_aletheia_wrote_goes_when_its_host_cannot_say_a_new_exception(box):
    box.declare("cursor", ROUTINE)
    box.apply()
    box.declare("cursor", ROUTINE + CAREFUL.replace("deny", "ask"))
    box.apply()
    assert ".cursor/cli.json" not in str(host_files(box))


def test_import_reads_an_effect_that_a_host_keeps_in_an_inner_table(box):
    rules = [{"toolName": word, "permission": {"type": word}} for word in ("deny", "allow")]
    box.write(".augment/settings.json", {"toolPermissions": rules})
    box.declare("augment")
    box.run("import", "--write")
    entries = box.data("aletheia.toml")["permissions"].values()
    assert {e["effect"]: e["override"]["augment"]["rules"] for e in entries} == {
        word: [{"toolName": word}] for word in ("deny", "allow")
    }
    box.run("verify", "--strict")


@pytest.mark.parametrize(
    ("host", "key", "other", "looser"),
    [
        ("amp", "amp.permissions", {"tool": "Read"}, {"tool": "Bash", "action": "allow"}),
        ("amp", "amp.permissions", {"tool": "Read"}, {"tool": "*", "action": "delegate"}),
        (
            "augment",
            "toolPermissions",
            {"toolName": "view"},
            {"toolName": "launch-process", "permission": {"type": "allow"}},
        ),
    ],
)
def test_a_deny_goes_before_a_looser_rule_where_the_first_match_wins(box, host, key, other, looser):
    file = f".{host}/settings.json"
    box.write(file, {key: [other, looser]})
    before = box.read(file)
    box.declare(host, CAREFUL)
    box.apply()
    first, deny, last = box.data(file)[key]
    assert (first, last) == (other, looser)
    box.run("verify")
    box.run("destroy", "--yes")
    assert box.read(file) == before

    box.apply()
    box.write(file, {key: [looser, deny]})
    assert "position" in box.run("plan").out
    box.apply()
    assert box.data(file)[key] == [deny, looser]


def test_a_deny_that_the_user_put_behind_an_exception_stays_there(box):
    allow = {"tool": "Bash", "matches": {"cmd": "git push -n"}, "action": "allow"}
    deny = {"tool": "Bash", "matches": {"cmd": ["git push", "git push *"]}, "action": "reject"}
    box.write(".amp/settings.json", {"amp.permissions": [allow, deny]})
    box.declare("amp", CAREFUL)
    box.apply()
    assert box.data(".amp/settings.json")["amp.permissions"] == [allow, deny]
    assert "a looser one may come before" in details(box, "careful", "amp")[1]


def test_cursor_has_both_of_its_lists_for_as_long_as_it_has_a_rule(box):
    push = ["Shell(git:push)", "Shell(git:push *)"]
    for text, allow, deny in (
        (CAREFUL, [], push),
        (CAREFUL + ROUTINE, ["Shell(git)"], push),
        (ROUTINE, ["Shell(git)"], []),
    ):
        box.declare("cursor", text)
        box.apply()
        assert box.data(".cursor/cli.json") == {"permissions": {"allow": allow, "deny": deny}}
    box.run("destroy", "--yes")
    assert ".cursor" not in str(host_files(box))


def test_cursors_empty_list_stays_with_a_rule_that_the_user_added(box):
    box.declare("cursor", ROUTINE)
    box.apply()
    box.write(".cursor/cli.json", {"permissions": {"allow": ["Shell(git)"], "deny": ["Shell(rm)"]}})
    box.run("destroy", "--yes")
    assert box.data(".cursor/cli.json") == {"permissions": {"allow": [], "deny": ["Shell(rm)"]}}


@pytest.mark.parametrize("host", ["cline", "pi"])
def test_a_guard_in_a_plugin_is_listed_as_its_permission_and_as_no_hook(box, host):
    hook = '[hooks.log]\nevent = "before_tool"\ncommand = "true"\n'
    for text in (CAREFUL, CAREFUL + hook, CAREFUL):
        box.declare(host, text)
        box.apply()
        rows = dict(line.replace(",", "").split()[:2] for line in box.run("list").out.splitlines())
        assert rows["permissions.careful"] == "ok"
        assert [row for row in rows if row.startswith("hooks.")] == ["hooks.log"] * (hook in text)
    box.run("state", "forget", "permissions.careful", "--yes")


def test_import_leaves_a_guard_whose_record_is_gone(box):
    box.declare("copilot", CAREFUL)
    box.apply()
    box.run("state", "forget", "permissions.careful", "--yes")
    box.declare("copilot")
    assert "Aletheia wrote it for a permission" in box.run("import", "--write").out
    assert "hooks" not in box.data("aletheia.toml")


def test_import_does_not_count_what_makes_a_host_read_the_rules_as_another_setting(box):
    box.declare("gemini-cli", CAREFUL)
    box.apply()
    assert "unmanaged" not in box.run("import").out


def test_pull_names_an_entry_of_the_same_effect_for_a_new_rule_with_a_secret(box):
    box.declare("claude-code", CAREFUL + ROUTINE)
    box.apply()
    data = box.data(SETTINGS)
    data["permissions"]["deny"].append(f"Bash(deploy {TOKEN})")
    box.write(SETTINGS, data)
    assert [left["name"] for left in box.run("pull", "--yes", "--json").json["left"]] == ["careful"]


PERSONAL = [".codex/rules/aletheia.local.rules", ".gemini/policies/aletheia.local.toml"]


def test_a_personal_deny_gets_a_file_of_its_own_and_changes_none_of_the_teams(box):
    box.declare("codex gemini-cli", ROUTINE + "override.codex.outside_sandbox = true")
    box.apply()
    team = [
        ".codex/rules/aletheia.rules",
        ".gemini/policies/aletheia.toml",
        ".gemini/settings.json",
    ]
    before = list(map(box.read, team))
    box.write("aletheia.local.toml", CAREFUL)
    for _ in range(2):
        box.apply()
        assert list(map(box.read, team)) == before
        assert all("push" in box.read(file) for file in PERSONAL)
    box.run("verify", "--strict")

    box.declare("codex gemini-cli", CAREFUL.replace("careful", "shared"))
    box.apply()
    assert all("push" in box.read(file) for file in team[:2])


def test_gemini_gets_no_personal_file_that_it_would_not_read(box):
    box.declare("gemini-cli")
    box.write("aletheia.local.toml", CAREFUL)
    assert "only if the team's settings named that folder" in box.run("apply", "--yes").err
    assert not box.path(PERSONAL[1]).exists()
