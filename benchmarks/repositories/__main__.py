"""How much of real setups `import` declares, and how much of that reaches a new host.

The arguments are the folder that holds the repositories and, to try only some, their names.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.repositories import arrival, copies, items
from tests.sandbox import USER_DECLARATION, Sandbox

DECLARED, REACHED = 0.95, 0.90


class Trial:
    def __init__(self, repository, box):
        self.box, self.root = box, copies.lay(repository, box)
        self.user = copies.is_dotfiles(repository)
        self.items = items.count(self.root, user=self.user)
        self.original = copies.contents(self.root)
        self.declaration = box.path(USER_DECLARATION if self.user else "aletheia.toml")
        self.faults = []

    def run(self, *args):
        result = self.box.run(*args, *["--global"] * self.user, "--json", status=None)
        if result.status:
            self.faults.append(f"`{' '.join(args)}` exits {result.status}: {result.text[:300]}")
        return result.json

    def is_as_it_was(self, after):
        if changed := copies.contents(self.root).items() ^ self.original.items():
            self.faults.append(
                f"after {after}, {min(path for path, _ in changed)} is not as it was"
            )

    def undeclared(self):
        """The items that the declaration does not name, and the state does not record."""
        self.run("import", "--write")
        self.is_as_it_was("import")
        for command in ("plan", "import"):
            if self.run(command).get("changed"):
                self.faults.append(f"after import, `{command}` has something to do")
        if not self.declaration.exists():
            return self.items
        named = {self._real(text) for text in _sources(items.data_of(self.declaration))}
        recorded = Counter((kind, self._real(file)) for kind, file in self._records())
        left = []
        for item in self.items:
            recorded[item.kind, item.file] -= 1
            if recorded[item.kind, item.file] < 0 and named.isdisjoint(
                [item.file, item.file.parent]
            ):
                left.append(item)
        self.run("destroy", "--yes")
        self.declaration.unlink()
        return left

    def not_reaching(self, host):
        self.run("import", "--everywhere", "--host", host, "--write")
        self.is_as_it_was("import --everywhere")
        self.run("apply", "--yes")
        self.run("verify")
        files = arrival.HostFiles(self.root, host)
        missing = [item for item in self.items if not files.have(item)]
        self.run("destroy", "--yes")
        self.is_as_it_was("destroy")
        return [item for item in missing if arrival.can_express(host, item)]

    def _records(self):
        records = self.run("state", "list")["records"]
        return [(record["kind"], record["file"]) for record in records]

    def _real(self, text):
        return (self.root / text.removeprefix("~/")).resolve()


def _sources(table):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _sources(value)
        elif key in ("file", "path"):
            yield value


def measure(repository, totals):
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(repository, Sandbox(scratch))
        host = copies.new_host(trial.root)
        if not host:
            print(f"{repository.name}: not counted, since it has {' and '.join(arrival.HOSTS)}")
            return []
        left, missing = trial.undeclared(), trial.not_reaching(host)
    expressible = [item for item in trial.items if arrival.can_express(host, item)]
    parts = {"items": trial.items, "left": left, "expressible": expressible, "missing": missing}
    totals.update((part, item.kind) for part in parts for item in parts[part])
    print(_line(f"{repository.name}, adding {host}", *map(len, parts.values())), flush=True)
    for heading, group in (("not declared", left), (f"not in {host}", missing)):
        for (kind, file), number in Counter(item[:2] for item in group).items():
            print(f"    {heading}: {number} of {kind} in {file.relative_to(trial.root)}")
    for fault in trial.faults:
        print(f"    FAULT: {fault}")
    return trial.faults


def _line(title, found, left, expressible, missing):
    reached = f"{expressible - missing} of {expressible} reach the new host"
    return f"{title}: {found - left} of {found} declared; {reached}"


def main(folder, *names):
    totals, parts = Counter(), ("items", "left", "expressible", "missing")
    chosen = [path for path in sorted(Path(folder).iterdir()) if path.name in (names or path.name)]
    faults = [fault for path in chosen if path.is_dir() for fault in measure(path, totals)]
    kinds = sorted({kind for _, kind in totals})
    for kind in kinds:
        print(_line(kind, *(totals[part, kind] for part in parts)))
    found, left, expressible, missing = (sum(totals[p, kind] for kind in kinds) for p in parts)
    print(_line("all", found, left, expressible, missing))
    return bool(faults) or left > (1 - DECLARED) * found or missing > (1 - REACHED) * expressible


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
