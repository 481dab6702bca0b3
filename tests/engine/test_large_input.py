"""What is too large is refused at a stated limit, before it fills a small machine's memory."""

import sqlite3
import sys
from contextlib import closing

import pytest

from tests.sandbox import ALETHEIA

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs `ulimit -v`")
LIMITED = ["sh", "-c", 'ulimit -v 409600 && exec "$@"', "sh", *ALETHEIA]
MIB = 1024 * 1024
SKILL = "---\nname: {}\ndescription: Ships it\n---\nShip it.\n"


def hollow(box, name, size):
    """A file that takes no room on the disk."""
    with box.write(name, b"\xff").open("r+b") as file:
        file.truncate(size)


@pytest.mark.parametrize(("count", "size"), [(1, 480), (8, 60), (480, 1)])
def test_pull_of_a_skills_copy_that_has_grown(box, count, size):
    box.write("kit/ship/SKILL.md", SKILL.format("ship"))
    box.declare("claude-code", 'skills.ship.path = "kit/ship"')
    box.apply()
    for number in range(count):
        hollow(box, f".claude/skills/ship/data/{number}.bin", size * MIB)
    done = box.spawn("pull", "--yes", status=None, command=LIMITED)
    assert ("64 MiB" in done.text, "Traceback" in done.text) == (True, False)
    assert [path.name for path in box.path("kit/ship").iterdir()] == ["SKILL.md"]


def test_a_skills_own_files_that_have_grown_in_its_copy(box):
    box.write("kit/ship/SKILL.md", SKILL.format("ship"))
    for number in range(8):
        box.write(f"kit/ship/{number}.bin", "small")
    box.declare("claude-code", 'skills.ship.path = "kit/ship"')
    box.apply()
    for number in range(8):
        hollow(box, f".claude/skills/ship/{number}.bin", 60 * MIB)
    assert " MiB" in box.spawn("pull", "--yes", status=2, command=LIMITED).text
    assert box.read("kit/ship/0.bin") == "small"


@pytest.mark.parametrize("kind", ["rules", "agents", "commands"])
def test_a_text_that_no_model_could_take(box, kind):
    box.write("long.md", "Be brief.\n" * MIB)
    box.declare("claude-code", f'{kind}.long.file = "long.md"')
    assert "8 MiB" in box.spawn("plan", status=2, command=LIMITED).text


def test_a_skill_at_its_limit_is_applied_and_verified(box):
    box.write("kit/ship/SKILL.md", SKILL.format("ship"))
    hollow(box, "kit/ship/model.bin", 60 * MIB)
    box.declare("claude-code", 'skills.ship.path = "kit/ship"')
    box.spawn("apply", "--yes", command=LIMITED)
    box.spawn("verify", command=LIMITED)
    assert box.path(".claude/skills/ship/model.bin").stat().st_size == 60 * MIB


def test_many_skills_that_are_each_within_their_limit(box):
    for number in range(8):
        box.write(f"kit/s{number}/SKILL.md", SKILL.format(f"s{number}"))
        hollow(box, f"kit/s{number}/{number}.bin", 60 * MIB)
    box.declare("claude-code", "\n".join(f'skills.s{n}.path = "kit/s{n}"' for n in range(8)))
    assert "192 MiB" in box.spawn("plan", status=2, command=LIMITED).text


@pytest.mark.parametrize(
    ("command", "limit"),
    [("memory import", "256 MiB"), ("team import --layer guidelines", "8 MiB")],
)
def test_a_file_of_memories(box, command, limit):
    hollow(box, "huge", 1024 * MIB)
    said = box.spawn(*command.split(), "huge", status=2, command=LIMITED).text
    assert f"huge: it is larger than {limit}" in said
    endless = [*LIMITED[:2], 'ulimit -v 409600 && yes | "$@"', *LIMITED[3:]]
    assert limit in box.spawn(*command.split(), "/dev/stdin", status=2, command=endless).text


def test_a_database_of_memories(box, monkeypatch):
    monkeypatch.setattr("aletheia.memory.importing.hub.MAX_BYTES", MIB)
    with closing(sqlite3.connect(box.path("hub.db"))) as db, db:
        db.execute("CREATE TABLE memories AS SELECT zeroblob(?) AS narrative", [MIB + 1])
    assert "larger than 1 MiB" in box.refused("memory", "import", "hub.db")


def test_a_file_that_outgrows_the_memory_when_it_is_parsed(box):
    box.write(".mcp.json", b'{"list": [' + b"[]," * 15 * MIB + b"[]]}")
    box.declare("claude-code", 'mcp.notes.command = "notes-mcp"')
    assert "no more memory" in box.spawn("plan", status=2, command=LIMITED).text
