"""What `import` finds in a file that git ignores reaches no file that git would commit."""

import pytest

from tests.personal.helpers import LOCAL, git
from tests.private.helpers import PRIVATE, SKILL, clone, committable, leaks, repository

PROMPT = f"---\nname: hidden\ndescription: A prompt.\n---\n{PRIVATE}\n"


def spread(box, *hosts):
    said = box.run("import", "--everywhere", "--write", *(f"--host={host}" for host in hosts)).text
    box.apply()
    box.run("verify")
    return said


@pytest.mark.parametrize(
    ("file", "kind", "copy"),
    [
        ("CLAUDE.md", "rules", ".opencode/aletheia.local.md"),
        (".claude/skills/hidden/SKILL.md", "skills", ".qwen/skills/hidden/SKILL.md"),
        (".claude/agents/hidden.md", "agents", ".opencode/agents/hidden.md"),
        (".claude/commands/hidden.md", "commands", ".opencode/commands/hidden.md"),
    ],
)
def test_an_ignored_source_goes_to_the_personal_file(box, file, kind, copy):
    repository(box, f"/{file.removesuffix('/SKILL.md')}")
    box.write(file, PROMPT if kind != "rules" else f"{PRIVATE}\n")
    box.write(".claude/rules/team.md", "Run the tests.\n")
    spread(box, "codex", "opencode", "qwen-code")
    assert len(box.data(LOCAL)[kind]) == 1
    assert PRIVATE in box.read(copy)
    assert not box.path("CLAUDE.local.md").exists()
    assert leaks(box) == []
    assert "hidden" not in box.read("aletheia.toml") + box.read("aletheia.lock")
    assert "nothing to import" in box.run("import").out
    box.run("verify", "--strict")
    (row,) = (line for line in box.run("list").out.splitlines() if "(personal)" in line)
    assert row.split()[2] == "ok"  # in Claude Code, which reads the source
    clone(box).run("verify", "--tracked")


def test_a_global_excludes_file_counts_and_a_tracked_file_is_not_ignored(box):
    repository(box)
    box.write("~/.config/git/ignore", "CLAUDE.md\n")
    box.write("CLAUDE.md", f"{PRIVATE}\n")
    box.write("api/CLAUDE.md", "For everyone.\n")
    git(box, "add", "-f", "api/CLAUDE.md")
    spread(box, "codex")
    assert leaks(box) == []
    assert "For everyone." in committable(box)["api/AGENTS.md"]


@pytest.mark.parametrize("link", ["CLAUDE.md", ".claude/skills/s"])
def test_a_link_to_something_ignored_is_private(box, link):
    repository(box, "notes/")
    box.write("notes/SKILL.md", SKILL + PRIVATE)
    box.link(link, box.path("notes/SKILL.md" if link == "CLAUDE.md" else "notes"))
    spread(box, "codex")
    assert box.data(LOCAL)
    assert [name for name in leaks(box) if name != link] == []


def test_a_clone_inside_an_ignored_folder_is_private(box):
    repository(box, ".claude/")
    box.write(".claude/skills/s/SKILL.md", SKILL + PRIVATE)
    git(box, "init", "-q", cwd=".claude/skills/s")
    spread(box, "codex")
    assert PRIVATE in box.read(".agents/skills/s/SKILL.md")
    assert leaks(box) == []


def test_the_entries_of_an_ignored_host_file_stay_where_they_are(box):
    repository(box, ".claude/settings.json", ".cursor/")
    shared = {"docs": {"command": "docs-mcp"}}
    box.write(".mcp.json", {"mcpServers": shared})
    box.write(".cursor/mcp.json", {"mcpServers": shared | {"mine": {"command": PRIVATE}}})
    hook = {"hooks": [{"type": "command", "command": PRIVATE}]}
    settings = {"hooks": {"Stop": [hook]}, "permissions": {"allow": [f"Bash({PRIVATE})"]}}
    box.write(".claude/settings.json", settings)
    said = spread(box, "codex")
    assert "mcp.mine in .cursor/mcp.json: git ignores that file" in said
    assert "mcp.docs in" not in said
    assert leaks(box) == leaks(box, "mine") == []
    assert box.data(".claude/settings.json") == settings
    assert "docs-mcp" in box.read(".codex/config.toml")


@pytest.mark.parametrize("copies", [[], ["AGENTS.md", ".codex/"]], ids=["committed", "ignored"])
def test_an_ignored_declaration_spreads_private_things_only_to_ignored_files(box, copies):
    repository(box, "aletheia.*", "CLAUDE.md", ".mcp.json", *copies)
    box.write("CLAUDE.md", f"{PRIVATE}\n")
    box.write(".mcp.json", {"mcpServers": {"mine": {"command": PRIVATE}}})
    spread(box, "codex")
    assert not box.path(LOCAL).exists()
    assert leaks(box) == []
    for file in ("AGENTS.md", ".codex/config.toml"):
        assert (box.path(file).exists() and PRIVATE in box.read(file)) == bool(copies)


def test_a_folder_that_is_no_repository_has_nothing_private(box):
    box.write(".gitignore", "CLAUDE.md\n")
    box.write("CLAUDE.md", "For everyone.\n")
    spread(box, "codex")
    assert "For everyone." in box.read("AGENTS.md")


def test_a_home_whose_dotfiles_ignore_everything_works_as_any_other(box):
    git(box, "init", "-q", cwd="~/")
    box.write("~/.gitignore", "*\n")
    box.write("~/.claude/CLAUDE.md", "Be brief.\n")
    box.write("~/.claude/skills/s/SKILL.md", SKILL)
    box.write("~/.claude.json", {"mcpServers": {"docs": {"command": "docs-mcp"}}})
    box.run("import", "--global", "--everywhere", "--host", "codex", "--write")
    git(box, "add", "-f", ".config/aletheia/aletheia.toml", cwd="~/")
    box.apply("--global")
    assert "Be brief." in box.read("~/.codex/AGENTS.md")
    assert "docs-mcp" in box.read("~/.codex/config.toml")
    assert box.read("~/.agents/skills/s/SKILL.md") == SKILL
