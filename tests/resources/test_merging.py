"""Carrying an edit from a copy to its original."""

import random

import pytest

from aletheia.resources import carried_edits


@pytest.mark.parametrize("seed", range(5))
def test_an_edit_reaches_an_original_that_has_more_around_it(seed):
    chance = random.Random(seed)
    for _ in range(100):
        lines = [chance.choice([f"line {n}", f"line {n}", ""]) for n in range(chance.randint(0, 9))]
        old, new = ["first", *lines, "last"], ["first", *lines, "last"]
        for n in range(chance.randint(1, 3)):
            at = chance.randint(0, len(new))
            new[at : at + chance.randint(0, 2)] = [f"new {n}"] * chance.randint(1, 2)
        newline, end = chance.choice(["\n", "\r\n"]), chance.choice([[], [""], ["<!-- end -->"]])
        head = chance.choice([[], ["---", "a: b", "---"]])
        original, expected = (newline.join([*head, *side, *end]) for side in (old, new))
        assert carried_edits.carried_text("\n".join(old), "\n".join(new), original) == expected


def test_an_edit_of_what_the_original_spells_otherwise_is_refused():
    copy, original = "See [it](docs/a.md) now.", "See [it](a.md) now."
    assert carried_edits.carried_text(copy, "See [it](docs/a.md) later.", original).endswith(
        "(a.md) later."
    )
    with pytest.raises(carried_edits.OverlapError):
        carried_edits.carried_text(copy, "See [it](other/a.md) now.", original)
