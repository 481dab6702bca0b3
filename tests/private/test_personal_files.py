"""The personal file, its sources and its hosts' files stay out of git for as long as they exist."""

from tests.personal.helpers import EXCLUDE, LOCAL, git, mine, team
from tests.private.helpers import PRIVATE, SKILL, committable, leaks

MINE = f"""
[mcp.mine]
command = "{PRIVATE}"

[rules.me]
file = "me.md"

[skills.s]
path = "my/s"

[include.kit]
path = "my-kit"
"""


def applied(box):
    team(box)
    box.write("me.md", f"{PRIVATE}\n")
    box.write("my/s/SKILL.md", SKILL + PRIVATE)
    box.write("my-kit/aletheia.toml", f'[rules.kit]\ntext = "Also {PRIVATE}."\n')
    mine(box, MINE)
    box.apply()


def test_they_are_excluded_after_apply_and_after_destroy(box):
    applied(box)
    assert git(box, "status", "--porcelain") == ""
    assert "No changes" in box.apply().out
    box.destroy()
    assert leaks(box) == []


def test_a_source_stays_excluded_after_its_entry_until_it_is_gone(box):
    applied(box)
    box.path(LOCAL).unlink()
    box.apply()
    assert leaks(box) == []
    box.path("me.md").unlink()
    box.apply()
    assert "me.md" not in box.read(EXCLUDE)


def test_a_hosts_personal_file_stays_excluded_while_it_holds_the_users_text(box):
    applied(box)
    box.write("CLAUDE.local.md", box.read("CLAUDE.local.md") + f"\nAnd {PRIVATE}.\n")
    box.destroy()
    assert PRIVATE in box.read("CLAUDE.local.md")
    assert leaks(box) == []


def test_a_source_that_the_team_uses_too_is_not_excluded(box):
    team(box)
    box.write("style.md", "Use tabs.\n")
    mine(box, '[commands.style]\nfile = "style.md"\n')
    box.run("add", "rule", "style", "--file", "style.md", "--yes")
    assert "style.md" in committable(box)


def test_an_entry_is_skipped_where_a_gitignore_takes_its_file_back_in(box):
    team(box)
    box.write(".gitignore", "!*.md\n")
    mine(box, f'[rules.me]\ntext = "{PRIVATE}"\n')
    assert "which git would commit" in box.apply().text
    assert leaks(box) == []
    box.write(".gitignore", "!*.toml\n")
    assert "not-ignored" in box.refused("add", "mcp", "a", "--local", "--json", "--", "a-mcp")


def test_a_personal_hooks_script_is_excluded_unless_the_team_runs_it_too(box):
    git(box, "init", "-q")
    box.declare("claude-code", '[hooks.lint]\nevent = "stop"\ncommand = "bin/lint.sh"\n')
    commands = ["bin/mine", "python3 ${dir:project}/bin/mine.py", "bin/lint.sh --all"]
    for name in ("bin/mine", "bin/mine.py", "bin/lint.sh"):
        box.write(name, f"echo {PRIVATE}\n")
    tables = (f'[hooks.h{n}]\nevent = "stop"\ncommand = "{c}"\n' for n, c in enumerate(commands))
    mine(box, "".join(tables))
    box.apply()
    assert leaks(box) == ["bin/lint.sh"]
