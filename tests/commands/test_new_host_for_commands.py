"""A new host that gets a command as a skill takes nothing from a host that reads that skill."""


def test_in_cursor_still_only_the_user_starts_the_command_once_codex_is_added(box):
    box.declare("cursor", 'commands.ship.text = "Ship it."')
    box.apply()
    assert box.run("add", "host", "codex", "--yes", "--json").json["weakens"] == []
    [skill] = box.project.glob(".*/skills/ship/SKILL.md")
    assert "disable-model-invocation: true" in skill.read_text()
    box.run("verify")
