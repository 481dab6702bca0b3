"""Print the history of a seed as a shell script, and then the fault, if it has one."""

import sys
import tempfile
from pathlib import Path

from tests.faults.team.moves import play
from tests.faults.team.world import World

with tempfile.TemporaryDirectory() as folder:
    world = World(Path(folder).resolve(), int(sys.argv[1]))
    try:
        play(world)
    finally:
        print("\n".join(world.script))
