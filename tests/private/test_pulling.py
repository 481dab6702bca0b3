"""What is typed into a host's file that git ignores is not pulled into one that it would commit."""

import pytest

from tests.private.helpers import PRIVATE, SKILL, leaks, repository

TEAM = """
[mcp.docs]
url = "https://docs.example.com/mcp"

[rules.style]
file = "style.md"
globs = ["src/**"]

[permissions.careful]
effect = "deny"
shell = ["git push"]
"""


def applied(box, *ignored, hosts="claude-code cursor"):
    repository(box, *ignored)
    box.write("style.md", "Use tabs.\n")
    box.declare(hosts, TEAM)
    box.apply()


@pytest.mark.parametrize(
    ("file", "old"),
    [
        (".cursor/mcp.json", "example.com/mcp"),
        (".cursor/rules/aletheia-style.mdc", "Use tabs."),
        (".claude/settings.json", "git push"),
    ],
)
def test_an_edit_of_an_ignored_file_stays_there(box, file, old):
    applied(box, ".cursor/", ".claude/settings.json")
    box.replace(file, old, f"{old}/{PRIVATE}")
    before = box.tree()
    said = box.run("pull", "--yes").out
    assert "git ignores that file" in said
    assert "${NAME}" in said
    assert box.tree() == before


def test_an_edit_of_a_committed_file_is_pulled_beside_it(box):
    applied(box, ".cursor/")
    box.replace(".cursor/mcp.json", "example.com/mcp", f"example.com/{PRIVATE}")
    box.replace(".claude/rules/aletheia-style.md", "Use tabs.", "Use spaces.")
    box.run("pull", "--yes")
    assert box.read("style.md") == "Use spaces.\n"
    assert PRIVATE in box.read(".cursor/mcp.json")
    assert leaks(box) == []


@pytest.mark.parametrize("others", [[], [".mcp.json"]], ids=["committed", "ignored"])
def test_an_ignored_declaration_takes_it_if_no_committed_file_would_follow(box, others):
    applied(box, "aletheia.*", ".cursor/", *others)
    box.replace(".cursor/mcp.json", "example.com/mcp", f"example.com/{PRIVATE}")
    box.run("pull", "--yes")
    assert (PRIVATE in box.read(".mcp.json")) == bool(others)
    assert leaks(box) == []


def test_ignored_files_in_a_skills_copy_are_left_out(box):
    repository(box, "/.claude/skills/s/notes.txt", "/skills/s/out/", "node_modules/")
    box.write("skills/s/SKILL.md", SKILL)
    box.declare("claude-code", '[skills.s]\npath = "skills/s"\n')
    box.apply()
    for name in ("notes.txt", "out/log.txt", "node_modules/a/index.js", "new.md"):
        box.write(f".claude/skills/s/{name}", "Text.\n")
    box.run("pull", "--yes")
    assert sorted(path.name for path in box.path("skills/s").iterdir()) == ["SKILL.md", "new.md"]
