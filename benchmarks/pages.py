"""Each page with 50,000 events stored, against 5,000. Exits 1 if one takes over 3 times as long."""

import random
import statistics
import sys
import tempfile
import time
from urllib.parse import quote

from benchmarks import measure, synthetic
from tests import serving
from tests.sandbox import Sandbox

TARGET, RUNS = 3.0, measure.rounds(21)


def pages(box):
    chance, project = random.Random(1), quote(str(box.project))
    return {
        "connections": ["/"] * RUNS,
        "activity": ["/activity"] * RUNS,
        "activity of a project": [f"/activity?project={project}"] * RUNS,
        "a session": ["/activity/7"] * RUNS,
        "knowledge": ["/knowledge"] * RUNS,
        "knowledge, pinned": ["/knowledge?kind=pinned"] * RUNS,
        "knowledge, searched": [
            f"/knowledge?q={quote(synthetic.words(chance, 2, 6))}" for _ in range(RUNS)
        ],
        "rules": ["/rules"] * RUNS,
    }


def seconds(server, path):
    start = time.perf_counter()
    assert server.ask(path).status == 200
    return time.perf_counter() - start


def times(rows):
    with tempfile.TemporaryDirectory() as scratch:
        box = Sandbox(scratch)
        synthetic.fill(box.machine.data_folder, [box.project, box.home], rows)
        serving.fill(box)
        with serving.serving(box) as server:
            return {
                name: statistics.median(seconds(server, path) for path in paths)
                for name, paths in pages(box).items()
            }


def main():
    few, many = times(5_000), times(50_000)
    for name in few:
        print(f"{name}: {many[name] / few[name]:.1f}x ({many[name] * 1000:.1f} ms)")
    return any(many[name] / few[name] > TARGET for name in few)


if __name__ == "__main__":
    sys.exit(main())
