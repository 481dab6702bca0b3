"""What this suite shows of each host, read from the marks on its tests.

`shows` names the columns of docs/hosts.md that a test shows in a turn, and `lists` marks one in
which the host only lists a server. `but` leaves one host out of a mark. `conftest.py` fails a
marked test that does not run its host.
"""

from functools import cache
from importlib import import_module
from pathlib import Path

from aletheia.providers import kinds

#: To be `tested-on-real-install`, a host needs each of these that it takes.
ESSENTIAL = {"mcp": "Server", "hooks": "Hook", "rules": "Rule", "skills": "Skill"}


@cache
def _marks():
    """Each host and each mark of the tests that always run for it."""
    found = []
    for file in sorted(Path(__file__).parent.glob("test_*.py")):
        module = vars(import_module(f"{__package__}.{file.stem}"))
        for test in (value for name, value in module.items() if name.startswith("test_")):
            marks = getattr(test, "pytestmark", [])
            if "pytestmark" in module or {m.name for m in marks} & {"skip", "skipif", "xfail"}:
                continue
            lists = (m.args[1] for m in marks if m.name == "parametrize" and m.args[0] == "host")
            hosts = next(lists, ())
            found += [(h, mark) for h in hosts for mark in marks if h != mark.kwargs.get("but")]
    return found


def columns(host):
    return {c for h, mark in _marks() if (h, mark.name) == (host, "shows") for c in mark.args}


def level(provider):
    """The highest level of evidence that the host may claim."""
    shown, places = columns(provider.id), kinds.places(provider)
    if shown and shown >= {column for kind, column in ESSENTIAL.items() if places[kind]}:
        return "tested-on-real-install"
    is_listed = any((host, mark.name) == (provider.id, "lists") for host, mark in _marks())
    return "mcp-verified" if is_listed or "Server" in shown else "from-docs-only"
