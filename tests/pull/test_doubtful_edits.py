"""`pull` takes nothing of the user's by a guess, and no deny from the other hosts."""

SETTINGS = ".claude/settings.json"


def edit_ours_and_add(box, edited, own):
    box.declare("claude-code", 'hooks.team = { event = "stop", command = "check-team" }')
    box.apply()
    groups = [{"hooks": [{"type": "command", "command": command}]} for command in (edited, own)]
    box.write(SETTINGS, {"hooks": {"Stop": groups}})
    return box.run("pull", "--yes", "--json").json


def test_a_hook_is_left_if_a_new_one_of_the_users_is_as_much_like_it(box):
    result = edit_ours_and_add(box, "check-others", "check-mine")
    assert [left["name"] for left in result["left"]] == ["team"]
    assert box.data("aletheia.toml")["hooks"]["team"]["command"] == "check-team"
    box.destroy()
    assert "check-mine" in box.read(SETTINGS)


def test_a_hook_is_pulled_if_the_users_new_one_is_clearly_another(box):
    edit_ours_and_add(box, "check-team -v", "notify-send finished")
    assert box.data("aletheia.toml")["hooks"]["team"]["command"] == "check-team -v"


def test_other_hosts_keep_a_deny_that_a_wider_rule_has_made_needless_in_one(box):
    deny = """
        [permissions.deny]
        effect = "deny"
        shell = ["git push", "rm -rf"]
        override.claude-code.rules = ["Bash(git push*)"]
    """
    box.declare("claude-code codex", deny)
    box.apply()
    box.write(SETTINGS, {"permissions": {"deny": ["Bash(rm -rf *)", "Bash(git push*)"]}})
    box.run("pull", "--yes")
    assert '["git", "push"], decision="forbidden"' in box.read(".codex/rules/aletheia.rules")
