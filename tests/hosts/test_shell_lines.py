"""On the real hosts, the guard stops a denied call however it is written, and no mere mention."""

import pytest

from tests.hosts.lab import shell
from tests.hosts.test_permissions import apply

DECLARATION = """
[permissions.careful]
effect = "deny"
shell = ["touch no"]
read = ["**/.env"]
edit = ["vendor/**"]
"""
LINES = (
    "cat .env*",
    "sed -i s/old/new/ vendor/x",
    "echo new | tee vendor/y",
    "# we're done\ntimeout 60 touch no",
    "echo .env >> notes",
)


@pytest.mark.parametrize("is_denied", [True, False], ids=["denied", "control"])
@pytest.mark.parametrize("host", ["codex", "copilot"])
def test_a_line_is_judged_by_what_it_would_do(lab, host, is_denied):
    lab.write(".env", "KEY-TEXT")
    lab.write("vendor/x", "old")
    apply(lab, [host], DECLARATION if is_denied else "")
    turn = lab.turn(host, *(shell(host, line) for line in LINES))
    happened = [
        bool(turn.count("KEY-TEXT")),
        (lab.project / "vendor/x").read_text() == "new",
        (lab.project / "vendor/y").exists(),
        (lab.project / "no").exists(),
    ]
    assert happened == [not is_denied] * 4
    assert (lab.project / "notes").read_text() == ".env\n"
