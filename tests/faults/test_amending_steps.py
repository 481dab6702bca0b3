"""A command that changes the declaration or a source, killed at every file-system step."""

import random
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

from tests.faults.test_steps import DEPTHS, Scene, victim
from tests.sandbox import Sandbox

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
SERVER = {"command": "gh-mcp", "env": {"GITHUB_TOKEN": "ghp_" + "a1B2" * 9}}
SKILL = "---\nname: s\ndescription: d\n---\nFirst.\n"
ENTRIES = '[mcp.gh]\ncommand = "gh-mcp"\n[skills.s]\npath = "kit"\n[rules.r]\nfile = "rule.md"\n'


def importing(box):
    box.write(".mcp.json", {"mcpServers": {"gh": SERVER}})
    box.write(".claude/settings.json", {"permissions": {"deny": ["Bash(rm -rf *)"]}})
    box.write(".claude/settings.local.json", {"permissions": {"deny": ["Bash(dd *)"]}})
    box.write("~/.claude.json", {"projects": {str(box.project): {"mcpServers": {"db": SERVER}}}})
    return ["import", "--write"]


def applied(box):
    box.write("kit/SKILL.md", SKILL)
    box.write("rule.md", "Be brief.\n")
    box.declare("claude-code codex", ENTRIES)
    box.write("aletheia.local.toml", '[mcp.db]\ncommand = "db-mcp"\n')
    box.apply()


def pulling(box):
    applied(box)
    box.replace(".mcp.json", "gh-mcp", "edited-mcp")
    box.replace("~/.claude.json", "db-mcp", "my-mcp")
    box.replace(".claude/skills/s/SKILL.md", "First.", "Second.")
    box.replace("AGENTS.md", "Be brief.", "Be very brief.")
    return ["pull", "--yes"]


def adding(box):
    applied(box)
    return ["add", "mcp", "new", "--local", "--yes", "--", "new-mcp"]


def removing(box):
    applied(box)
    return ["remove", "skills.s", "--yes"]


class Amending(Scene):
    def __init__(self, folder, prepare):
        self.box = box = Sandbox(folder / "box")
        box.spawn("init", "-q", "--template=", command=["git"])
        self.args = prepare(box)
        self.before, self._saved = box.tree(), folder / "saved"
        shutil.copytree(box.root, self._saved, symlinks=True)
        box.run(*self.args)
        self.after = box.tree()
        assert self.after != self.before


@pytest.fixture
def scene(request):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Amending(Path(folder), request.param)


@DEPTHS
@pytest.mark.parametrize("scene", [importing, pulling, adding], indirect=True)
def test_run_again_it_ends_as_if_it_was_never_killed(scene, share):
    chance = random.Random(1)
    for _, status in scene.faults(victim.KILL, share):
        assert status == -signal.SIGKILL
        scene.assert_whole()
        if chance.random() < 0.5:  # the recovery is killed too
            scene.run(victim.KILL, chance.randrange(25))
            scene.assert_whole()
        scene.assert_converges(scene.args, scene.after)
        scene.assert_converges(["apply", "--yes"], scene.after)


@DEPTHS
@pytest.mark.parametrize("scene", [adding, removing], indirect=True)
def test_after_the_next_apply_it_has_happened_whole_or_not_at_all(scene, share):
    for step, _ in scene.faults(victim.KILL, share):
        assert victim.run(scene.box, ["apply", "--yes"]) == 0
        assert scene.box.tree() in (scene.before, scene.after), step


def kill_once_it_has_decided(scene):
    """The first step at which the journal lists the renames. None of them is made yet."""
    for _ in scene.faults(victim.KILL, 1):
        journals = scene.box.path("~/.aletheia/journal").glob("*.json")
        if any(b'"swaps"' in file.read_bytes() for file in journals):
            return
    pytest.fail("the run never listed its renames")


@pytest.mark.thorough
@pytest.mark.parametrize("scene", [importing], indirect=True)
def test_an_edit_since_the_kill_is_kept_and_nothing_is_deleted(scene):
    kill_once_it_has_decided(scene)
    box = scene.box
    box.declare("claude-code", '[rules.r]\ntext = "Mine."')
    victim.give_away(box.root)
    assert victim.run(box, ["apply", "--yes"]) == 0
    assert "Mine." in box.read("aletheia.toml")
    assert all(box.tree()[name] == found for name, found in scene.before.items() if ".json" in name)
