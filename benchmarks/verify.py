"""How long `verify` takes in a lived-in repository, the first time and again, in start-ups."""

import sys

from benchmarks import large_setup, measure
from tests import lived_in
from tests.sandbox import Sandbox

#: Each case's command, whether the cache is emptied before it, and its target.
CASES = {
    "a first verify": ("verify", True, 12),
    "a repeated verify": ("verify", False, 3),
    "a repeated plan with nothing to do": ("plan", False, 3),
    "a repeated apply with nothing to do": ("apply --yes", False, 3),
}


def main():
    missed = False
    with measure.installed() as install:
        box = Sandbox(install.root)
        box.spawn(command=["git", "init", "--quiet"])
        lived_in.lay(box)
        box.declare(lived_in.HOSTS, lived_in.EVERYTHING)
        aletheia = install.program("aletheia")
        install.run([aletheia, "apply", "--yes"])
        large_setup.commit(box)
        for name, (line, first, target) in CASES.items():
            timing = install.time([aletheia, *line.split()], runs=21, first=first)
            print(f"{name}: {timing}, at most {target}", flush=True)
            missed |= timing.ratio > target
    return missed


if __name__ == "__main__":
    sys.exit(main())
