"""A `.git` that is no repository, or a repository of dotfiles, is not the project."""

import json

import pytest

SERVERS = {"mcpServers": {"notes": {"command": "notes-mcp"}}}
HEAD = "ref: refs/heads/main\n"
#: For each, the folder above the project, and what makes it look like a repository.
ABOVE = {
    "empty": ("work", lambda box: box.path("work/.git").mkdir(parents=True)),
    "no HEAD": ("work", lambda box: box.write("work/.git/hooks/x", "")),
    "empty file": ("work", lambda box: box.write("work/.git", "")),
    "other text": ("work", lambda box: box.write("work/.git", b"\xff\0junk")),
    "dangling": ("work", lambda box: box.write("work/.git", "gitdir: ../gone\0\n")),
    "dotfiles": ("~/code", lambda box: box.write("~/.git/HEAD", HEAD)),
}


@pytest.fixture(params=ABOVE)
def above(box, request):
    folder, make = ABOVE[request.param]
    make(box)
    for name in ("shop", "blog"):
        box.write(f"{folder}/{name}/.mcp.json", SERVERS)
    return folder


@pytest.mark.parametrize("command", ["import --write", "init", "add rule --text Hello hello"])
def test_a_new_declaration_is_written_where_the_command_runs(box, above, command):
    box.run(*command.split(), cwd=f"{above}/shop", status=None)
    written = set(box.root.rglob("aletheia.toml"))
    assert written <= {box.path(f"{above}/shop/aletheia.toml")}
    assert written or command.startswith("add")


def test_sibling_folders_have_their_own_memories(box, above):
    payload = {
        "cwd": str(box.path(f"{above}/shop")),
        "session_id": "s",
        "prompt": "Feed the quokka",
    }
    box.spawn("hook", "codex", "UserPromptSubmit", stdin=json.dumps(payload).encode())
    box.run("save", "Feed the wombat", cwd=f"{above}/shop")
    box.run("team", "remember", "--layer", "guidelines", "Feed the emu", cwd=f"{above}/shop")
    assert "wombat" in box.run("context", cwd=f"{above}/shop").out
    assert "Feed" not in box.run("context", cwd=f"{above}/blog").out
    assert list(box.root.rglob(".aide")) == [box.path(f"{above}/shop/.aide")]


def test_an_empty_git_folder_inside_a_repository_hides_nothing(box):
    box.write(".git/HEAD", HEAD)
    box.path("src/.git").mkdir(parents=True)
    box.write(".mcp.json", SERVERS)
    box.run("import", "--write", cwd="src")
    box.run("save", "Feed the wombat", cwd="src")
    assert "notes" in box.read("aletheia.toml")
    assert "notes" in box.run("list", cwd="src").out
    assert "wombat" in box.run("context").out


def test_a_hook_does_not_count_its_way_from_an_empty_git_folder(box):
    box.write(
        "shop/aletheia.toml", 'hosts = ["codex"]\nhooks.h = {event = "stop", command = "bin/check"}'
    )
    box.apply(cwd="shop")
    assert "shop" not in box.read("shop/.codex/hooks.json")
    box.write(".git/HEAD", HEAD)
    box.apply(cwd="shop")
    assert "shop" in box.read("shop/.codex/hooks.json")
