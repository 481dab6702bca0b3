"""A kill or an error at every file-system step. The quick form takes a seeded sample."""

import errno
import itertools
import os
import random
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

from aletheia.state import locks
from tests import lived_in
from tests.sandbox import Sandbox

pytest.importorskip("pwd", reason="it needs fork")
from tests.faults import victim

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
SKILL = '[skills.review]\npath = "kit"\n'
SCENES = list(itertools.product(["apply", "destroy", "restore"], ["project", "user"]))
PERSONAL = '[mcp.own]\ncommand = "own-mcp"\n[rules.own]\ntext = "Call me Al."\n'
DEPTHS = pytest.mark.parametrize("share", [0.06, pytest.param(1, marks=pytest.mark.thorough)])


class Scene:
    """The files before a command and after it, and a way back to before."""

    def __init__(self, folder, command, scope):
        self.box = box = Sandbox(folder / "box")
        user = scope == "user"
        self.scope = ["--global"] if user else []
        lived_in.lay(box, user=user)
        box.declare(lived_in.HOSTS, lived_in.EVERYTHING + SKILL, user=user)
        box.write("~/.config/aletheia/kit/SKILL.md" if user else "kit/SKILL.md", "Review it.")
        if scope == "personal":  # two states and two journals, in one transaction
            box.spawn("init", "-q", "--template=", command=["git"])
            box.write("aletheia.local.toml", PERSONAL)
            box.destroy()  # the file stays excluded from git for as long as it is there
        self.original = box.tree()
        if command != "apply":
            box.apply(*self.scope)
        file = ["~/.claude.json" if user else ".mcp.json"] if command == "restore" else []
        backup = [self._first_backup(*file)] if file else []
        self.args = [command, *file, *backup, "--yes", *self.scope]
        self.before, self._saved = box.tree(), folder / "saved"
        shutil.copytree(box.root, self._saved, symlinks=True)
        box.run(*self.args)
        self.after = box.tree()

    def _first_backup(self, file):
        listed = self.box.run("backups", "--json", *self.scope).json["backups"]
        return next(row["backup"] for row in listed if row["file"] == file)

    def reset(self):
        shutil.rmtree(self.box.root)
        shutil.copytree(self._saved, self.box.root, symlinks=True)
        victim.give_away(self.box.root)

    def faults(self, fault, share):
        """Meet the fault at each step in turn, and give the step and the exit status."""
        chance, met = random.Random(0), 0
        for step in itertools.count():
            if chance.random() < share or step == 12:
                self.reset()
                if (status := self.run(fault, step)) == victim.UNREACHED:
                    break
                met += 1
                yield step, status
        assert met

    def run(self, fault, step):
        status = victim.run(self.box, self.args, fault, step)
        # Killed just as it made Claude Code's lock, a run leaves one that might be the host's.
        # The next waits for that to go stale, and here the time passes at once.
        lock = self.box.path("~/.claude.json.lock")
        if lock.exists() and not locks._is_signed(lock.stat()):
            os.utime(lock, (0, 0))
        return status

    def assert_whole(self):
        for name, found in self.box.tree().items():
            if ".aletheia-tmp-" not in name and not name.endswith(".json.lock"):
                assert found in (self.before.get(name), self.after.get(name)), name
        assert self.before.keys() & self.after.keys() <= self.box.tree().keys()

    def assert_converges(self, args, expected):
        assert victim.run(self.box, args) == 0
        assert self.box.tree() == expected
        names = self.box.tree(exact=True)
        assert not [name for name in names if ".aletheia-tmp-" in name or "/journal/" in name]


@pytest.fixture
def scene(request):
    # Not under pytest's own folder, which another user cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Scene(Path(folder), *request.param)


@DEPTHS
@pytest.mark.parametrize("scene", SCENES, indirect=True, ids="-".join)
def test_after_a_kill_every_file_is_whole_and_the_next_run_converges(scene, share):
    chance = random.Random(1)
    for _, status in scene.faults(victim.KILL, share):
        assert status == -signal.SIGKILL
        scene.assert_whole()
        # The recovery is killed too, at each of its first steps and then anywhere.
        for step in [*range(12), chance.randrange(60)] if share == 1 else [chance.randrange(20)]:
            scene.run(victim.KILL, step)
            scene.assert_whole()
        scene.assert_converges(scene.args, scene.after)
        if scene.args[0] == "apply":
            scene.assert_converges(["destroy", "--yes", *scene.scope], scene.original)


@DEPTHS
@pytest.mark.parametrize("scene", [*SCENES[:2], ("apply", "personal")], indirect=True, ids="-".join)
def test_destroy_undoes_a_killed_apply(scene, share):
    for _ in scene.faults(victim.KILL, share):
        scene.assert_converges(["destroy", "--yes", *scene.scope], scene.original)


@DEPTHS
@pytest.mark.parametrize(
    "error", [errno.ENOSPC, errno.EACCES, errno.EBUSY], ids=errno.errorcode.get
)
@pytest.mark.parametrize("scene", SCENES, indirect=True, ids="-".join)
def test_after_an_error_the_run_has_undone_itself(scene, error, share):
    for step, status in scene.faults(error, share):
        # An error while tidying up comes after the run has succeeded.
        assert status in (0, 2), step
        assert status == 0 or scene.box.tree() == scene.before, step
        scene.assert_whole()
        scene.assert_converges(scene.args, scene.after)
