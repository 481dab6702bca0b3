"""Many projects in one `--recursive` run, against a first run in a single project."""

import shutil
import statistics
import sys

from benchmarks import measure
from tests import lived_in
from tests.git_server import GitServer
from tests.sandbox import Sandbox

UPDATED, VERIFIED = 200, 1000


def median(install, *args, runs=1, first=True):
    times = []
    for _ in range(runs):
        if first:
            install.clear_cache()
        times.append(install.run([install.program("aletheia"), *args])[0])
    return statistics.median(times)


def verify(install):
    box = Sandbox(install.root)
    lived_in.lay(box)
    box.declare(lived_in.HOSTS, lived_in.EVERYTHING)
    median(install, "apply", "--yes")
    for number in range(VERIFIED):
        shutil.copytree(box.project, box.root / f"clones/{number}", symlinks=True)
    line = "verify", "--recursive", "--dir", str(box.root / "clones")
    single = median(install, "verify", runs=11)
    first = median(install, *line, runs=measure.rounds(1))
    yield f"a first verify of {VERIFIED:,} projects, in single runs", first / single, 60
    again = median(install, *line, runs=measure.rounds(3), first=False)
    yield "a repeated one, in single runs", again / single, 20


def baseline(version):
    return {"aletheia.toml": lived_in.EVERYTHING.replace("--stdio", f"--version={version}")}


def update(install, server):
    """The projects share a baseline, which has moved."""
    box, source = Sandbox(install.root), server.repository("baseline.git")
    box.write("~/.gitconfig", f'[http]\nsslCAInfo = "{server.certificate.as_posix()}"\n')
    source.commit(baseline(0))
    lived_in.lay(box)
    box.declare(lived_in.HOSTS, f'include.baseline.git = "{source.url}"')
    median(install, "apply", "--yes")
    for number in range(UPDATED):
        shutil.copytree(box.project, box.root / f"clones/{number}", symlinks=True)

    def to(version, *flags):
        """Each has a new commit to fetch."""
        commit, before = source.commit(baseline(version)), server.downloads
        seconds = median(install, "update", "--yes", *flags)
        return seconds, commit, server.downloads - before

    # Single runs before and after, since the machine's speed wanders.
    singles = [to(version)[0] for version in range(1, 6)]
    seconds, commit, downloads = to(6, "--recursive", "--dir", str(box.root / "clones"))
    singles += [to(version)[0] for version in range(7, 13)]
    assert all(commit in box.read(f"../clones/{n}/aletheia.lock") for n in range(UPDATED))
    ratio = seconds / statistics.median(singles)
    yield f"an update of {UPDATED} projects, in single runs", ratio, 60
    yield "its fetches", downloads, 1


def main():
    with measure.installed() as install:
        figures = list(verify(install))
    with measure.installed() as install:
        server = GitServer(install.root / "server")
        try:
            figures += update(install, server)
        finally:
            server.stop()
    for name, figure, target in figures:
        print(f"{name}: {figure:.1f} (at most {target})")
    return any(figure > target for _, figure, target in figures)


if __name__ == "__main__":
    sys.exit(main())
