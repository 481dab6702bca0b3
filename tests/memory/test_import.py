"""`aletheia memory import`: our own export, and the database of aletheia-mem."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.memory.test_redaction import LINES
from tests.test_formats import SAMPLES

TOKEN = "ghp_" + "a1B2" * 9
EXPORT = (SAMPLES / "home/export.json").read_text()


def export(box):
    return box.run("export", "--scope", "all").out


def take(box, content):
    return box.run("memory", "import", box.write("../in.json", content), "--yes")


def test_an_export_comes_back_the_same_in_an_empty_home(box, send, found):
    chance = random.Random(0)
    pieces = [*(line.format("hunter2") for line in LINES), TOKEN, "超时", "password:", "word " * 30]

    def text():
        return "\n".join(chance.choices(pieces, k=chance.choice([1, 3, 80])))

    box.path("../other").mkdir()
    for turn in range(24):
        where = {"session_id": f"s{turn % 6}", "cwd": str(box.path(["../other", "."][turn % 2]))}
        send("UserPromptSubmit", prompt=text(), **where)
        call = {"tool_name": "Bash", "tool_input": {"command": text()}, "error": text()}
        send("PostToolUseFailure", **call, **where)
        send("PostToolUse", tool_name="Edit", tool_input={"file_path": f"{turn}.py"}, **where)
        send("Stop", last_assistant_message=text(), **where)
        box.run("save", text(), *["--pin"] * (turn % 2))
        if turn in (3, 20):
            box.run("compress", *["--prune", "0"] * (turn == 3))
    box.run("forget", found("--kind", "digest")[0]["id"], found("--kind", "prompt")[0]["id"])
    before, told = export(box), box.run("context").out
    shutil.rmtree(box.path("~/.aletheia"))
    take(box, before)
    assert export(box) == before
    assert box.run("context").out == told
    assert found("超时")
    assert "nothing to add" in take(box, before).out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_of_format_1_is_read_as_any_shell_saves_it(box, encoding):
    take(box, EXPORT.replace("\n", "\r\n").encode(encoding))
    assert export(box) == EXPORT


def test_exports_that_were_joined_add_each_memory_once(box):
    data = json.loads(EXPORT)
    done = take(box, json.dumps(data | {"memories": data["memories"] * 2}))
    assert (export(box), "twice in the file" in done.out) == (EXPORT, True)


@pytest.mark.parametrize("is_digested", [False, True])
@pytest.mark.parametrize("is_forgotten", [False, True])
def test_an_earlier_export_brings_no_pruned_event_back(box, send, is_digested, is_forgotten):
    send("UserPromptSubmit", prompt="Fix the quokka")
    send("Stop", last_assistant_message="It is fixed.")
    if is_digested:
        box.run("compress")
    earlier = export(box)
    box.run("compress", "--prune", "0")
    if is_forgotten:
        box.run("forget", 3)
    now = export(box)
    assert "Left out 2: pruned" in take(box, earlier).out
    box.run("compress")
    assert export(box) == now


def test_it_shows_what_it_would_add_and_asks(box):
    file = box.write("../in.json", EXPORT)
    said = box.refused("memory", "import", file)
    assert "+ /srv/shop (no such folder here): prompt 1, event 1, summary 1, digest 1" in said
    assert "--yes" in said
    assert "Added 5 records." in box.run("memory", "import", file, typed="y\n").out


def test_nothing_is_added_twice_after_a_move_nor_what_was_forgotten(box, found, on_disk):
    box.run("save", "Mine.")
    take(box, EXPORT)
    box.run("memory", "move", "/srv/shop")
    assert "Money is in cents." in box.run("context").out
    box.run("forget", *(found("--kind", kind)[0]["id"] for kind in ("prompt", "note")))
    said = take(box, EXPORT).out
    assert ("2: forgotten" in said, "3: already there" in said) == (True, True)
    assert (b"the cart" in on_disk(), b"cents" in on_disk()) == (False, False)


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_a_forgotten_digest_is_not_made_anew(box, found, where):
    take(box, EXPORT)
    box.run("compress", *["--prune", "0"] * (where == "here"))
    box.run("forget", "4")
    content = EXPORT if where == "here" else export(box)
    if where == "elsewhere":
        shutil.rmtree(box.path("~/.aletheia"))
    take(box, content)
    box.run("compress")
    left = ["note"] if where == "here" else ["event", "note", "prompt", "summary"]
    assert sorted(m["kind"] for m in found("--scope", "all")) == left


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "nor whole JSON"),
        (EXPORT[:-20], "nor whole JSON"),
        (b"\x89PNG\xff", "nor whole JSON"),
        ("[" * 100_000, "nor whole JSON"),
        ('{"format": 1, "changes": []}', "not an export"),
        ('{"format": 2}', "newer Aletheia"),
        (EXPORT.replace('"pinned": true', '"pinned": "yes"'), "memory 5 has no valid `pinned`"),
        (EXPORT.replace('"note"', '"song"'), "memory 5 has no valid `kind`"),
        (EXPORT.replace("2026-12-25T21:39:40.319", "0001-01-01T00:00"), "no valid `at`"),
        (b"SQLite format 3\0" + b"x" * 5000, "cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_file_adds_nothing(box, content, cause):
    said = box.refused("memory", "import", box.write("../in.json", content), "--yes")
    assert cause in said
    assert "in.json" in said


def test_our_own_database_is_no_hub(box):
    shutil.copy(SAMPLES / "home/.aletheia/memory.db", box.path("memory.db"))
    assert "not a database of aletheia-mem" in box.refused("memory", "import", "memory.db", "-y")


def test_the_database_of_aletheia_mem_while_that_is_running(box, found, on_disk):
    env = 'input: {"file_path":".env"}\n\noutput: A=hunter2'
    make = 'input: {"command":"make"}\n\noutput: {"stdout":"ok\\nDB_PASS: \\"hunter2\\""}'
    rows = [
        ("project", "prompt", "note", "Fix it", f"Fix it with {TOKEN}", None, "s", 0),
        ("project", "event", "event", "Bash: make", make, None, "s", 0),
        ("project", "event", "event", "Read: .env", env, None, "s", 0),
        ("project", "prompt", "note", "", "<task-notification></task-notification>", None, "s", 0),
        ("project", "summary", "summary", "Session summary: Fixed.", "Fixed.", None, "s", 0),
        ("project", "note", "decision", "Cents", "Money is in cents.", None, None, 1),
        ("project", "note", "note", "Wrong", "It is dismissed.", None, None, 0),
        ("blog", "observation", "odd", "Drafts", None, json.dumps(["They are private."]), "s", 0),
    ]
    box.path("~/old").mkdir()
    with closing(sqlite3.connect(box.path("~/old/hub.db"), isolation_level=None)) as db:
        db.executescript("""PRAGMA journal_mode = WAL; PRAGMA user_version = 3;
            CREATE TABLE memories (id INTEGER PRIMARY KEY, project, kind, type, title, narrative,
                facts, session_id, pinned, tool DEFAULT 'cursor', created_at_epoch);
            CREATE TABLE dismissals AS SELECT 'memory' AS item_type, 7 AS item_id;
            CREATE TABLE rules AS SELECT 'Be brief.' AS then_text;""")
        db.executemany("INSERT INTO memories VALUES (NULL, ?,?,?,?,?,?,?,?, 'cursor', 0)", rows)
        db.execute("UPDATE memories SET created_at_epoch = 1790000000000 + id")
        source = {path: path.read_bytes() for path in box.path("~/old").iterdir()}
        done = box.run("memory", "import", box.path("~/old/hub.db"), "--yes", "--json").json
        assert "nothing to add" in box.run("memory", "import", box.path("~/old/hub.db")).out
        assert {path: path.read_bytes() for path in box.path("~/old").iterdir()} == source
    assert done["projects"] == {str(box.project): 5, "blog": 1}
    assert list(done["skipped"].values()) == [1, 1, 1]
    assert (b"hunter2" in on_disk(), TOKEN.encode() in on_disk()) == (False, False)
    (note,) = found("--kind", "note")
    assert [note[key] for key in ("at", "pinned", "type", "host", "title")] == [
        *("2026-09-21T14:13:20.006+00:00", True, "decision", "cursor", "Cents")
    ]
    box.run("compress")
    assert found("--kind", "digest")[0]["text"].endswith("\nOutcome: Fixed.\nRan: make")
    box.path("../blog").mkdir()
    assert "aletheia memory move" in box.run("context", cwd="../blog").err
    box.run("memory", "move", "blog", cwd="../blog")
    assert "They are private." in box.run("context", cwd="../blog").out
