"""A committed declaration names nothing that git ignores, and copies nothing of that."""

import pytest

from tests.personal.helpers import git
from tests.private.helpers import PRIVATE, SKILL, clone, leaks, repository
from tests.sandbox import USER_DECLARATION


@pytest.mark.parametrize(
    ("ignored", "file", "table"),
    [
        ("me.md", "me.md", '[rules.a]\nfile = "me.md"'),
        ("me.md", "me.md", '[commands.a]\nfile = "me.md"'),
        ("my/", "my/s/SKILL.md", '[skills.s]\npath = "my/s"'),
        ("kit/", "kit/skills/s/SKILL.md", '[include.a]\npath = "kit"'),
        ("kit/*", "kit/skills/s/SKILL.md", '[include.a]\npath = "kit"'),
    ],
)
def test_an_ignored_source_is_refused_until_git_tracks_it(box, ignored, file, table):
    repository(box, ignored)
    box.write(file, SKILL)
    box.declare("claude-code", table)
    said = box.refused("apply", "--yes")
    assert "aletheia.toml:2" in said
    assert "aletheia.local.toml" in said
    assert "git add -f" in said
    git(box, "add", "-f", file)
    box.apply()


def test_a_skills_ignored_files_are_left_out(box):
    repository(box, "/.claude/skills/s/.env", "/.claude/skills/s/out/", "/keys.txt", "*.log")
    for name in (".claude/skills/s/.env", ".claude/skills/s/out/a/b.txt", "keys.txt"):
        box.write(name, PRIVATE)
    box.write(".claude/skills/s/SKILL.md", SKILL)
    box.write(".claude/skills/s/sample.log", "Tracked.")
    git(box, "add", "-f", ".claude/skills/s/sample.log")
    box.link(".claude/skills/s/keys", "../../../keys.txt")
    box.run("import", "--everywhere", "--host", "codex", "--write")
    box.apply()
    copied = sorted(path.name for path in box.path(".agents/skills/s").iterdir())
    assert copied == ["SKILL.md", "sample.log"]
    assert ".env" not in box.read("aletheia.lock")


def test_the_clone_of_a_spread_project_with_private_files_verifies(box):
    repository(box, "/CLAUDE.md", "/.claude/skills/s/.env")
    box.write("CLAUDE.md", f"{PRIVATE}\n")
    box.write(".claude/skills/s/SKILL.md", SKILL)
    box.write(".claude/skills/s/.env", f"KEY={PRIVATE}\n")
    box.run("import", "--everywhere", "--host", "codex,gemini-cli,cursor", "--write")
    box.apply()
    assert leaks(box) == []
    clone(box).run("verify", "--strict")


def test_a_skill_whose_main_file_links_to_an_ignored_one_is_private(box):
    repository(box, "aletheia.toml", "notes.md", ".claude/")
    box.write("notes.md", SKILL + PRIVATE)
    box.link("s/SKILL.md", "../notes.md")
    box.declare("claude-code codex", '[skills.s]\npath = "s"\n')
    assert "skills.s is skipped for codex" in box.apply().text
    assert PRIVATE in box.read(".claude/skills/s/SKILL.md")
    assert leaks(box) == ["s/SKILL.md"]  # the link itself, which git stores without the text


def test_a_cached_run_sees_a_new_ignore_rule(box):
    repository(box)
    box.write("s/SKILL.md", SKILL)
    box.write("s/notes.txt", "Notes.")
    box.declare("claude-code", '[skills.s]\npath = "s"\n')
    box.apply()
    box.spawn("verify")
    box.write(".git/info/exclude", "/s/notes.txt\n")
    assert "orphan" in box.spawn("verify", status=1).out


def test_an_included_folders_ignored_files_are_left_out(box):
    private = ["skills/mine/SKILL.md", "commands/mine.md", "scripts/token.txt", "rules/notes.txt"]
    repository(box, *(f"/kit/{name}" for name in [*private, ".mcp.json"]))
    for name in private:
        box.write(f"kit/{name}", SKILL + PRIVATE)
    box.write("kit/.mcp.json", {"mcpServers": {"mine": {"command": PRIVATE}}})
    box.write("kit/.claude-plugin/plugin.json", {"name": "kit"})
    box.write("kit/rules/style.md", "Use tabs.\n\n@notes.txt\n")
    box.write("kit/scripts/check.sh", "true\n")
    hook = {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/scripts/check.sh"}
    box.write("kit/hooks/hooks.json", {"hooks": {"Stop": [{"hooks": [hook]}]}})
    box.declare("claude-code", '[include.kit]\npath = "kit"\n')
    box.apply()
    assert box.path(".agents/includes/kit/scripts/check.sh").exists()
    assert leaks(box) == []
    clone(box).run("verify")


def test_an_included_rule_does_without_an_ignored_import(box):
    repository(box, "notes.md")
    box.write("kit/aletheia.toml", '[rules.style]\nfile = "style.md"\n')
    box.write("kit/style.md", "Use tabs.\n\n@notes.md\n")
    box.write("kit/notes.md", PRIVATE)
    box.declare("codex", '[include.kit]\npath = "kit"\n')
    box.apply()
    assert leaks(box) == []
    clone(box).run("verify")


def test_a_rule_that_imports_an_ignored_file_is_the_same_in_a_clone(box):
    repository(box, "notes.md")
    box.write("docs/style.md", "Use tabs. See [mine](notes.md).\n\n@notes.md\n")
    box.write("docs/notes.md", PRIVATE)
    box.declare("claude-code codex", '[rules.style]\nfile = "docs/style.md"\n')
    box.apply()
    assert leaks(box) == []
    clone(box).run("verify")


def dotfiles(box, *ignored):
    git(box, "init", "-q", cwd="~/")
    box.write("~/.gitignore", "".join(f"{line}\n" for line in ignored))


def test_rules_sync_keeps_an_ignored_rule_out_of_a_projects_commits(box):
    dotfiles(box, "me.md")
    repository(box)
    box.write(USER_DECLARATION.replace("aletheia.toml", "me.md"), f"{PRIVATE}\n")
    box.declare("codex", '[rules.me]\nfile = "me.md"\n[rules.all]\ntext = "Be brief."\n', user=True)
    said = box.run("rules", "sync", "--dir", ".", "--write").text
    assert "rules.me is skipped for codex" in said
    assert "Be brief." in box.read("AGENTS.md")
    assert leaks(box) == []


@pytest.mark.parametrize("ignored", [".env", "/.claude/skills/s/.env"])
def test_in_a_home_an_ignored_file_is_copied_unless_the_copy_would_be_committed(box, ignored):
    dotfiles(box, ignored)
    box.write("~/.claude/skills/s/SKILL.md", SKILL)
    box.write("~/.claude/skills/s/.env", PRIVATE)
    box.declare("claude-code codex", '[skills.s]\npath = "~/.claude/skills/s"\n', user=True)
    box.apply("--global")
    assert box.path("~/.agents/skills/s/SKILL.md").exists()
    assert box.path("~/.agents/skills/s/.env").exists() == (ignored == ".env")


@pytest.mark.parametrize(
    ("ignored", "target"), [("keys.txt", "keys.txt"), ("notes/", "notes/a.md"), ("notes/", "notes")]
)
def test_a_skills_link_to_an_ignored_file_does_not_stop_a_clone(box, ignored, target):
    repository(box, ignored)
    box.write("keys.txt" if ignored == "keys.txt" else "notes/a.md", PRIVATE)
    box.write("s/SKILL.md", SKILL)
    box.link("s/more", f"../{target}")
    box.declare("codex", '[skills.s]\npath = "s"\n')
    box.apply()
    other = clone(box)
    other.run("verify", "--strict")
    assert [path.name for path in other.path(".agents/skills/s").iterdir()] == ["SKILL.md"]


@pytest.mark.parametrize("link", ["kit/commands/mine.md", "kit/scripts/mine.sh"])
def test_an_included_folders_link_to_an_ignored_file_does_not_stop_a_clone(box, link):
    repository(box, "mine.txt")
    box.write("kit/mine.txt", PRIVATE)
    box.write("kit/.claude-plugin/plugin.json", {"name": "kit"})
    box.write("kit/scripts/check.sh", "true\n")
    box.write("kit/commands/go.md", "Run ${CLAUDE_PLUGIN_ROOT}/scripts/check.sh\n")
    box.link(link, "../mine.txt")
    box.declare("claude-code", '[include.kit]\npath = "kit"\n')
    box.apply()
    assert leaks(box) == [link]  # git stores the link without the text
    clone(box).run("verify", "--strict")
