"""A plan does not bury the user's changes under the lines of the hooks' generated program."""

HOOK = """
[hooks.check]
event = "before_tool"
command = "./check.sh"
protocol = "claude-code"
"""
DENY = '[permissions.careful]\neffect = "deny"\nshell = ["git push"]\n'


def test_only_an_edit_of_the_program_is_shown(box):
    box.declare("copilot", HOOK)
    box.apply()
    box.declare("copilot", HOOK + DENY)
    said = box.apply().out
    assert "~ runtime.hooks" in said
    assert "+ | " not in said
    box.write("aletheia.hooks", box.read("aletheia.hooks") + "print('edited')\n")
    assert "- | print('edited')" in box.run("plan").out
