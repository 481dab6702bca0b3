"""Among many shared files the sweep chooses as well as trying every combination does."""

import random
from functools import partial
from pathlib import Path

import pytest

from aletheia.providers import hosts, placement
from aletheia.providers.kinds.skills import render as skills
from aletheia.providers.placement import ExistingFiles, HostView


def ground_of(seed):
    rng = random.Random(seed)
    files = [Path(f"{number}.md") for number in range(7)]
    views = []
    for number in range(rng.randint(2, 7)):
        seen = rng.sample(files, rng.randint(1, 3))
        reads = {file: seen[:at] if rng.random() < 0.3 else () for at, file in enumerate(seen)}
        views.append(HostView(f"h{number}", seen[: rng.randint(1, 3)], reads))
    present, current = (frozenset(rng.sample(files, rng.randint(0, 3))) for _ in range(2))
    return ExistingFiles(views, present, current), rng.sample(views, rng.randint(1, len(views)))


@pytest.mark.parametrize(
    "cost", [placement._cost, partial(skills._cost, set())], ids=["rules", "skills"]
)
def test_the_sweep_finds_a_choice_as_good_as_the_best(cost, monkeypatch):
    cases = [ground_of(seed) for seed in range(300)]
    best = [cost(*case, placement.choose(*case, cost)) for case in cases]
    monkeypatch.setattr(placement, "_FEW", 0)
    assert [cost(*case, placement.choose(*case, cost)) for case in cases] == best


def test_forty_files_that_hosts_share_in_pairs_each_get_the_rule_once(box):
    hosts = {f"h{number}": f"R{number // 2}.md" for number in range(80)}
    tables = (
        f'providers.{host} = {{ dialect = "codex", rules.project = "{file}" }}\n'
        for host, file in hosts.items()
    )
    box.declare(" ".join(hosts), "".join(tables) + 'rules.a.text = "Be brief."')
    box.apply()
    assert [box.read(file).count("Be brief.") for file in set(hosts.values())] == [1] * 40


@pytest.mark.parametrize("seed", range(12))
def test_a_sweep_gives_a_command_the_same_skill_folders(box, monkeypatch, seed):
    box.declare(" ".join(random.Random(seed).sample(hosts.IDS, 7)), '[commands.go]\ntext = "Go."')
    monkeypatch.setattr(placement, "_FEW", 99)
    best = box.run("plan", "--json").json["changes"]
    monkeypatch.setattr(placement, "_FEW", 0)
    assert box.run("plan", "--json").json["changes"] == best
