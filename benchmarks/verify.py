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
NAMED_FILES = '[rules.review]\nfile = "review.md"\n[skills.ship]\npath = "skills/ship"\n'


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
        # Git has to say whether it ignores a file that an entry names.
        box.write("review.md", "Review twice.\n")
        box.write("skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships\n---\nShip it.\n")
        box.declare(lived_in.HOSTS, lived_in.EVERYTHING + NAMED_FILES)
        install.run([aletheia, "apply", "--yes"])
        for name, first in (("a first", True), ("a repeated", False)):
            timing = install.time([aletheia, "verify"], runs=11, first=first)
            print(f"{name} verify with a rule's file and a skill: {timing}")
    return missed


if __name__ == "__main__":
    sys.exit(main())
