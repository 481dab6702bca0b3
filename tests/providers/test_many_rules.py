"""Rules are found through an index and edited together, with the result of taking them singly."""

import json
import random

import pytest

from aletheia.providers.kinds.permissions.calls import CallPattern
from aletheia.providers.kinds.permissions.meaning import Reach, ReachIndex
from aletheia.resources.document import Document
from aletheia.resources.entry import placed
from aletheia.resources.toml_revision import revised


def text(chance, letters):
    return "".join(chance.choices(letters, k=chance.randrange(5)))


def test_the_index_gives_every_overlapping_reach_in_order():
    chance = random.Random(1)
    reaches = [Reach(chance.choice(["", "shell", "read"]), text(chance, "ab ")) for _ in range(150)]
    index = ReachIndex((reach, number) for number, reach in enumerate(reaches))
    for reach in reaches:
        expected = [number for number, other in enumerate(reaches) if other.overlaps(reach)]
        assert index.overlapping(reach) == expected


@pytest.mark.parametrize("subject", ["shell", "read"])
def test_patterns_that_meet_have_reaches_that_overlap(subject):
    chance = random.Random(2)
    spelled = {text(chance, ["a", "b", "/", " ", "*", "?", "/**"]) for _ in range(70)}
    patterns = [CallPattern(subject, pattern, subject == "read") for pattern in spelled]
    pairs = [(one, other) for one in patterns for other in patterns if one.meets(other)]
    assert len(pairs) > len(patterns)
    assert [pair for pair in pairs if not pair[0].reach.overlaps(pair[1].reach)] == []


@pytest.mark.parametrize("indent", [None, 2])
def test_keys_that_move_together_end_as_if_each_had_moved_alone(indent):
    chance = random.Random(3)
    for _ in range(40):
        keys = list("abcdefg")
        start = Document("json", json.dumps({"t": dict.fromkeys(keys, "ask")}, indent=indent))
        chance.shuffle(keys)
        moving = sorted(chance.sample(range(len(keys)), 4), reverse=True)
        followers, singly = {keys[n]: keys[n + 1 :] for n in moving}, start
        for key, later in followers.items():
            singly = placed(singly, ("t",), {key: later})
        assert placed(start, ("t",), followers).text == singly.text


def test_a_list_takes_many_changes_at_once():
    chance = random.Random(4)
    for _ in range(60):
        old, new = (chance.sample("abcdefghij", chance.randrange(1, 9)) for _ in range(2))
        start = Document("toml", f"items = {json.dumps(old, indent=chance.choice([None, 2]))}\n")
        assert revised(start, ("items",), new).data == {"items": new}


def test_many_pulled_rules_keep_their_places_and_comments(box):
    items = "".join(f'  "tool{n} list", # {n}\n' for n in range(30))
    box.declare("claude-code", f'[permissions.a]\neffect = "allow"\nshell = [\n{items}]\n')
    box.apply()
    before = box.read("aletheia.toml")
    box.write(".claude/settings.json", box.read(".claude/settings.json").replace("list", "lists"))
    box.run("pull", "--yes")
    assert box.read("aletheia.toml") == before.replace("list", "lists")
