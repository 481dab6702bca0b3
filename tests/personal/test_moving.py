"""What the data folder keeps for a project follows it, and worktrees share a server safely."""

import shutil

import pytest

CONFIG, MINE = ".codex/config.toml", 'model = "mine"\n'
SERVER = {"command": "db-mcp", "env": {"TOKEN": "ghp_" + "a1B2" * 9}}
DB = '[mcp.db]\ncommand = "db-mcp"\n'


def git(box, *words):
    box.spawn("-c", "user.name=t", "-c", "user.email=t@example.com", *words, command=["git"])


def move(box, name):
    box.project = box.project.rename(box.root / name)


def take_over(box):
    box.write(CONFIG, MINE)
    box.declare("codex", 'settings.codex.model = "o3"')
    box.apply("--adopt")


def backed_up(box):
    return [row["file"] for row in box.run("backups", "--json").json["backups"]]


def personal_servers(box):
    projects = box.data("~/.claude.json").get("projects", {})
    return {path: own["mcpServers"] for path, own in projects.items() if own.get("mcpServers")}


@pytest.mark.parametrize("place", ["repository", "folder of a repository", "plain folder"])
def test_a_value_and_its_backups_follow_a_rename(box, place):
    if place != "plain folder":
        git(box, "init", "-q")
    if place == "folder of a repository":
        box.root, box.project = box.project, box.path("app")
    take_over(box)
    for name in ("second", "third"):
        move(box, name)
        assert backed_up(box) == [CONFIG]
        box.apply()
    box.destroy()
    assert box.read(CONFIG) == MINE


def test_they_follow_a_move_to_another_disk(box):
    git(box, "init", "-q")
    take_over(box)
    old, box.project = box.project, shutil.copytree(box.project, box.root / "elsewhere")
    shutil.rmtree(old)
    box.destroy()
    assert box.read(CONFIG) == MINE


def test_what_was_stored_by_path_alone_follows_after_any_apply(box):
    git(box, "init", "-q")
    take_over(box)
    for name in ("~/.aletheia/project-keys.json", ".git/aletheia.v1.id"):
        box.path(name).unlink()
    assert not box.apply("--json").json["changed"]
    move(box, "renamed")
    box.destroy()
    assert box.read(CONFIG) == MINE


def test_a_copy_does_not_take_them(box):
    git(box, "init", "-q")
    take_over(box)
    original, box.project = box.project, shutil.copytree(box.project, box.root / "copy")
    assert backed_up(box) == []
    box.destroy()
    box.project = original
    move(box, "renamed")
    box.destroy()
    assert box.read(CONFIG) == MINE


def test_a_new_project_at_the_old_path_does_not_get_them(box):
    git(box, "init", "-q")
    take_over(box)
    first = box.project.rename(box.root / "first")
    box.write(CONFIG, 'model = "second"\n')
    git(box, "init", "-q")
    box.declare("codex", 'settings.codex.model = "o3"')
    assert backed_up(box) == []
    box.apply("--adopt")
    box.destroy()
    assert box.read(CONFIG) == 'model = "second"\n'
    box.project = first
    box.destroy()
    assert box.read(CONFIG) == MINE


@pytest.mark.parametrize("is_adopted", [True, False])
def test_a_personal_server_moves_with_the_project(box, is_adopted):
    git(box, "init", "-q")
    had = {box.project.as_posix(): {"mcpServers": {"db": SERVER}}} if is_adopted else {}
    box.write("~/.claude.json", {"projects": had})
    box.declare("claude-code")
    box.write("aletheia.local.toml", DB + '[rules.me]\ntext = "Call me Al."\n')
    box.apply()
    (servers,) = personal_servers(box).values()
    move(box, "renamed")
    box.apply()
    box.run("verify")
    assert personal_servers(box) == {box.project.as_posix(): servers}
    box.destroy()
    assert not box.path("CLAUDE.local.md").exists()
    if is_adopted:
        assert personal_servers(box) == {box.project.as_posix(): {"db": SERVER}}
    else:
        assert box.data("~/.claude.json") == {"projects": {}}


@pytest.fixture
def worktrees(box):
    """Two of them, which both declare one personal server."""
    box.declare("claude-code")
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        git(box, *words)
    git(box, "worktree", "add", "-q", "../other")
    box.write("~/.claude.json", {"theme": "dark"})
    folders = [box.project, box.root / "other"]
    for box.project in folders:
        box.write("aletheia.local.toml", DB)
        box.apply()
    return folders


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("way", ["destroy", "remove"])
def test_a_shared_server_goes_with_the_last_worktree(box, worktrees, way, order):
    command = ["destroy"] if way == "destroy" else ["remove", "mcp.db", "--local"]
    box.project, last = worktrees[::order]
    box.run(*command, "--yes")
    box.project = last
    box.run("verify")
    box.run(*command, "--yes")
    assert box.data("~/.claude.json") == {"theme": "dark"}


def test_a_worktree_that_was_deleted_holds_nothing(box, worktrees):
    box.project = worktrees[0]
    git(box, "worktree", "remove", "--force", "../other")
    box.destroy()
    assert box.data("~/.claude.json") == {"theme": "dark"}


def test_a_damaged_list_of_projects_is_refused(box):
    take_over(box)
    box.write("~/.aletheia/project-keys.json", "{")
    assert "project-keys.json" in box.refused("destroy", "--yes")
