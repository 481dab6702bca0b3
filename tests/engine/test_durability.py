"""What a write keeps and what a failure leaves, as seen from the system calls."""

import errno
import os
import stat
import time
from pathlib import Path

import pytest

from tests.lived_in import NOTES, STYLE
from tests.platforms import needs_posix

pytestmark = needs_posix("modes, owners and flock")
FIRST, SECOND = ".cursor/mcp.json", ".mcp.json"


@pytest.fixture
def two(box):
    """Two files of the user's, and a server to add to both."""
    box.write(FIRST, {"mine": 1})
    box.write(SECOND, {"mine": 2})
    box.declare("claude-code cursor", NOTES)
    return box


def before_rename(monkeypatch, action):
    """Call `action` with the source and the target of each rename, just before it."""
    replace = os.replace

    def watched(source, target):
        action(Path(source), Path(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", watched)


def fail_at_the_second_file(box, monkeypatch, meanwhile=lambda _first: None):
    written = []

    def fail(_source, target):
        if target in (box.path(FIRST), box.path(SECOND)):
            written.append(target)
            if len(written) == 2:
                meanwhile(written[0])
                raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as patch:
        before_rename(patch, fail)
        return box.apply(status=2).err, written[0]


def test_bytes_are_synced_before_a_rename_and_its_folder_after(two, monkeypatch):
    events, fsync = [], os.fsync

    def identity(status):
        return status.st_ino, status.st_size if stat.S_ISREG(status.st_mode) else None

    def synced(descriptor):
        events.append(identity(os.fstat(descriptor)))
        fsync(descriptor)

    def renamed(source, target):
        assert identity(source.stat()) in events, target
        events.append(target)

    monkeypatch.setattr(os, "fsync", synced)
    before_rename(monkeypatch, renamed)
    two.apply()
    files = [two.path(name) for name in (FIRST, SECOND, "aletheia.lock")]
    for file in files:
        assert identity(file.parent.stat()) in events[events.index(file) :]
    # Without its journal, a run that a power cut ends could not be recovered.
    journals = identity(two.path("~/.aletheia/journal").stat())
    assert journals in events[: min(map(events.index, files))]


def test_a_file_keeps_its_owner(two):
    if os.geteuid() == 0:
        owner = 12345, 23456
    elif groups := set(os.getgroups()) - {two.path(FIRST).stat().st_gid}:
        owner = os.geteuid(), min(groups)
    else:
        pytest.skip("this user cannot give a file to anyone else")
    os.chown(two.path(FIRST), *owner)
    for command in (two.apply, two.destroy):
        command()
        status = two.path(FIRST).stat()
        assert (status.st_uid, status.st_gid) == owner


def test_a_file_keeps_its_extended_attributes(two):
    try:
        os.setxattr(two.path(FIRST), "user.label", b"mine")
    except (AttributeError, OSError):
        pytest.skip("there are no extended attributes here")
    two.apply()
    assert os.getxattr(two.path(FIRST), "user.label") == b"mine"


def test_even_an_emptied_file_looks_new_to_a_host_that_watches_it(box):
    file = box.write("AGENTS.md", "")
    box.declare("codex", STYLE)
    box.apply()
    os.utime(file, (1, 1))
    box.destroy()
    assert file.read_bytes() == b""
    assert file.stat().st_mtime > 1


def test_no_copy_of_a_private_file_is_ever_open_to_others(two, monkeypatch):
    for name in (FIRST, SECOND):
        two.path(name).chmod(0o600)
    modes, create = {}, os.open

    def watched(path, flags, mode=0o777, **options):
        if flags & os.O_CREAT and "aletheia.lock" not in str(path):
            modes[str(path)] = mode
        return create(path, flags, mode, **options)

    monkeypatch.setattr(os, "open", watched)
    two.apply()
    assert any("mcp.json" in path for path in modes)
    assert {path for path, mode in modes.items() if mode & 0o077} == set()


def test_a_new_file_in_the_home_is_private(box):
    box.declare("cursor", NOTES, user=True)
    box.apply("--global")
    assert stat.S_IMODE(box.path("~/.cursor/mcp.json").stat().st_mode) == 0o600


def test_a_run_that_undid_itself_leaves_no_backup(two, monkeypatch):
    before = two.tree()
    said, _ = fail_at_the_second_file(two, monkeypatch)
    assert "Nothing was changed." in said
    assert two.tree() == before
    assert list(two.root.rglob("*.aletheia-bak-*")) == []


def test_undoing_never_overwrites_a_later_edit(two, monkeypatch):
    before = {name: two.data(name) for name in (FIRST, SECOND)}
    said, edited = fail_at_the_second_file(
        two, monkeypatch, lambda first: two.replace(first, '"mine"', '"later": true, "mine"')
    )
    assert '"later": true' in two.read(edited)
    assert "The next run finishes what was begun." in said
    # The server that stayed in the edited file is still known to be ours.
    two.destroy()
    for name, data in before.items():
        assert two.data(name) == data | ({"later": True} if two.path(name) == edited else {})


def test_a_lock_that_claude_code_took_over_is_left_to_it(box, monkeypatch):
    lock = box.path("~/.claude.json.lock")
    box.declare("claude-code", NOTES, user=True)
    before_rename(monkeypatch, lambda *_: os.utime(lock, (1, 1)))
    box.apply("--global")
    assert lock.is_dir()


def test_a_lock_that_claude_code_has_held_for_some_seconds_is_still_its_own(box):
    lock = box.path("~/.claude.json.lock")
    lock.mkdir()
    os.utime(lock, (int(time.time()) - 4,) * 2)
    box.declare("claude-code", NOTES, user=True)
    assert "still locked" in box.refused("apply", "--global", "--yes", "--lock-timeout", "0")


def test_a_link_from_a_project_to_claude_codes_file_takes_its_lock(box):
    box.link(".mcp.json", box.write("~/.claude.json", {}))
    box.path("~/.claude.json.lock").mkdir()
    box.declare("claude-code", NOTES)
    assert "still locked" in box.refused("apply", "--yes", "--allow-outside", "--lock-timeout", "0")


def test_copilots_lock_is_waited_for(box):
    import fcntl

    box.declare("copilot", NOTES, user=True)
    with box.write("~/.copilot/.mcp-writer.lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "still locked" in box.refused("apply", "--global", "--yes", "--lock-timeout", "0")
    box.apply("--global", "--lock-timeout", "0")


def test_a_file_that_is_gone_for_a_moment_is_no_fresh_start(two, monkeypatch):
    two.apply()
    aside = two.path(FIRST).rename(two.path("aside"))
    monkeypatch.setattr(time, "sleep", lambda _: aside.exists() and aside.rename(two.path(FIRST)))
    assert not two.apply("--json").json["changed"]
    assert two.data(FIRST).keys() == {"mine", "mcpServers"}


def test_a_conflict_that_arises_during_a_run_stops_it(two, monkeypatch):
    theirs = {"mcpServers": {"notes": {"command": "theirs"}}}
    before_rename(monkeypatch, lambda *_: two.write(SECOND, theirs))
    assert "--adopt" in two.apply(status=2).err
    assert (two.data(FIRST), two.data(SECOND)) == ({"mine": 1}, theirs)


def test_a_long_log_is_set_aside(two):
    two.write("~/.aletheia/log.jsonl", b"\n" * 5_000_000)
    two.apply()
    assert two.path("~/.aletheia/log.jsonl.1").stat().st_size == 5_000_000
    assert len(two.read("~/.aletheia/log.jsonl").splitlines()) == 4
