"""Wherever a run is killed, git sees neither its temporary files nor a personal one."""

import itertools
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.personal.helpers import mine, team
from tests.private.helpers import PRIVATE, committable, leaks
from tests.sandbox import Sandbox

pytest.importorskip("pwd", reason="it needs fork")
from tests.faults import victim

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("command", ["apply", "destroy"])
def test_nothing_private_shows_after_a_kill(command, stride):
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        box, saved = Sandbox(Path(name, "box")), Path(name, "saved")
        box.write("~/.gitconfig", "[safe]\ndirectory = *\n")  # the victim may be another user
        team(box, "claude-code")
        box.write(".gitignore", "aletheia.local.toml\n")
        mine(box, f'[rules.me]\ntext = "{PRIVATE}"\n[commands.me]\ntext = "{PRIVATE}"\n')
        box.apply()
        if command == "apply":
            box.destroy()
        shutil.copytree(box.root, saved)
        for step in itertools.count(0, stride):
            shutil.rmtree(box.root)
            shutil.copytree(saved, box.root)
            victim.give_away(box.root)
            if victim.run(box, [command, "--yes"], victim.KILL, step) == victim.UNREACHED:
                break
            assert leaks(box) == [], step
            assert not any(".aletheia-tmp-" in file for file in committable(box)), step
        assert step > 20
