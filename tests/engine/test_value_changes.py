"""A plan shows exactly the fields that the planner found to differ."""

import pytest

from aletheia.reconcile.reporting.value_changes import ValueChange, between
from aletheia.resources.entry import JsonEntry
from aletheia.resources.values import ABSENT, flatten


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        (1, True, True),
        ([1, "a"], [True, "a"], True),
        (["a", "b"], ["b", "a"], True),
        (["a"], ["a", "b"], True),
        ([{"__a": 1}], [{"__a": 2}], True),
        (None, "", True),
        (b"one", b"two", True),
        (30, 30.0, False),
        ("a\r\n", "a\n", False),
    ],
)
def test_a_value(old, new, differs):
    field = ("it's", "a.b")
    before, after = ({"it's": {"a.b": value}, "kept": 1} for value in (old, new))
    expected = {field: ValueChange(old, new)} if differs else {}
    assert between(flatten(before), flatten(after)) == expected
    assert JsonEntry(("x",)).diff(before, after) == [field] * differs


def test_fields_that_come_and_go():
    changes = between({("a",): 1}, {(): 2})
    assert changes == {("a",): ValueChange(1, ABSENT), (): ValueChange(ABSENT, 2)}
