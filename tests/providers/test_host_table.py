"""The runtime and memory know a host only through the table that is made from its file."""

import pytest
from attrs import evolve

from aletheia.providers import hosts
from tests.providers import host_table


def test_the_table_is_current():
    assert host_table.FILE.read_text(encoding="utf-8") == host_table.source(), "run `make docs`"


def test_a_tool_that_a_matcher_gains_is_known_to_memory():
    gemini = hosts.built_in("gemini-cli")
    hooks = evolve(gemini.hooks, tools={"read": "^read_file$|^Peek$"})
    assert ("peek", "read") in host_table.actions(evolve(gemini, hooks=hooks))


def test_a_name_with_two_meanings_is_refused():
    with pytest.raises(ValueError, match="`view` means both read and shell"):
        host_table.agreed([("view", "read"), ("view", "shell")])
