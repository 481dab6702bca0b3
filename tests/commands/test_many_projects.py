"""`verify --recursive` on several cores says what it says on one."""

import os
import shutil
import sys

import pytest

from aletheia.cli import workers
from tests.engine.test_unchanged import run
from tests.lived_in import GUARD, NOTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux gets workers")
#: Starts the command on a number of cores, after some more code. `forks` counts its workers.
PROGRAM = """import os, sys
os.sched_getaffinity = lambda _: range({cores})
os.register_at_fork(after_in_parent=lambda: open(os.environ["FORKS"], "ab", 0).write(b"."))
parent, fork = os.getpid(), os.fork
{more}
from aletheia.cli import start
start.run()"""
DYING = """from aletheia.cli import workers
attempt = workers._attempt
workers._attempt = lambda work, s: os._exit(9) if s == "p20" else attempt(work, s)"""
NO_SECOND_FORK = (
    "os.fork = lambda: os.close(-1) if os.path.getsize(os.environ['FORKS']) else fork()"
)


@pytest.fixture
def fleet(box):
    box.write("all/p00/aletheia.toml", f'hosts = ["codex", "cursor"]\n{NOTES}{GUARD}')
    box.apply("--dir", "all/p00")
    for number in range(1, 3 * workers.SHARE):
        shutil.copytree(box.path("all/p00"), box.path(f"all/p{number:02}"))
    box.env["FORKS"] = str(box.root / "forks")
    return box


def verify(box, *flags, cores, more="", cached=False):
    """The outcome, whether it came from the cache, and the number of workers."""
    box.write(box.root / "forks", "")
    command = [sys.executable, "-X", "importtime", "-c", PROGRAM.format(cores=cores, more=more)]
    found = run(box, "verify", "-r", "--dir", "all", *flags, command=command, cached=cached)
    return *found, os.path.getsize(box.env["FORKS"])


@pytest.mark.parametrize("flags", [[], ["--json"], ["--strict", "--format", "github"]])
def test_the_output_is_that_of_one_core(fleet, flags):
    fleet.replace("all/p07/.cursor/mcp.json", "notes-mcp", "other")
    fleet.write("all/p08/.codex/config.toml", "[")
    fleet.write("all/p21/aletheia.toml", "hosts = 1")
    alone, _, forks = verify(fleet, *flags, cores=1)
    assert (alone[0], forks) == (2, 0)
    assert all(name in alone[1] for name in ("p07", "p08", "p21"))
    assert verify(fleet, *flags, cores=4) == (alone, False, 3)


@pytest.mark.parametrize(("trouble", "forks"), [(DYING, 3), (NO_SECOND_FORK, 1)])
def test_no_project_is_missed_when_a_worker_is_lost(fleet, trouble, forks):
    for name in ("p20", "p46", "p47"):
        fleet.replace(f"all/{name}/.cursor/mcp.json", "notes-mcp", "other")
    alone, _, _ = verify(fleet, cores=1)
    assert "48 projects: 3 failed." in alone[1]
    assert verify(fleet, cores=3, more=trouble) == (alone, False, forks)


def test_the_cache_knows_what_each_worker_has_read(fleet):
    for name in ("p30", "p31"):
        assert [verify(fleet, cores=2, cached=True)[1:] for _ in range(2)][1] == (True, 0)
        before = fleet.read(file := f"all/{name}/.cursor/mcp.json")
        fleet.replace(file, "notes-mcp", "other")
        assert verify(fleet, cores=2, cached=True)[0][0] == 1
        fleet.write(file, before)


def test_a_run_that_has_lost_a_worker_is_not_kept(fleet):
    assert verify(fleet, cores=2, more=DYING, cached=True)[0][0] == 0
    assert not list(fleet.path("~/.aletheia").glob("cache/*"))
