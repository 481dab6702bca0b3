"""Locks, races, failures and backups."""

import errno
import json
import os
import stat
import threading

from aletheia.state import disk, locks
from tests import lived_in
from tests.lived_in import EVERYTHING, HOSTS, NOTES, STYLE
from tests.platforms import needs_modes


def backups(box, name):
    return sorted(box.root.rglob(f"{name}.aletheia-bak-*"), key=lambda path: path.name)


def after_staging(monkeypatch, name, action):
    """Do something between our reading of a file and our renaming onto it."""
    stage = disk.stage

    def staged(path, *args):
        stage(path, *args)
        if path.name.startswith(f".{name}.aletheia-tmp"):
            action()

    monkeypatch.setattr(disk, "stage", staged)


def test_a_hosts_write_in_between_is_kept(box, monkeypatch):
    box.write("~/.claude.json", {"numStartups": 1})
    box.declare("claude-code", NOTES, user=True)
    after_staging(monkeypatch, ".claude.json", lambda: box.write("~/.claude.json", {"n": 2}))
    box.apply("--global")
    assert box.data("~/.claude.json").keys() == {"n", "mcpServers"}
    assert not box.path("~/.claude.json.lock").exists()


def test_a_host_that_never_stops_writing_wins(box, monkeypatch):
    saves = iter(range(100))
    box.declare("claude-code codex", NOTES)
    after_staging(monkeypatch, ".mcp.json", lambda: box.write(".mcp.json", {"n": next(saves)}))
    assert "keeps changing this file" in box.apply(status=2).err
    assert not box.path(".codex").exists()


def test_claude_codes_lock_is_waited_for(box):
    lock = box.path("~/.claude.json.lock")
    lock.mkdir()
    box.declare("claude-code", NOTES, user=True)
    assert "still locked" in box.refused("apply", "--global", "--yes", "--lock-timeout", "0.05")

    def finish():
        box.write("~/.claude.json", {"numStartups": 7})
        lock.rmdir()

    host = threading.Timer(0.2, finish)
    host.start()
    box.apply("--global")
    host.join()
    assert box.data("~/.claude.json").keys() == {"numStartups", "mcpServers"}


def test_an_abandoned_lock_of_claude_codes_is_taken_over(box):
    box.path("~/.claude.json.lock").mkdir()
    os.utime(box.path("~/.claude.json.lock"), (1, 1))
    box.declare("claude-code", NOTES, user=True)
    box.apply("--global", "--lock-timeout", "0")
    assert not box.path("~/.claude.json.lock").exists()


def test_a_file_that_is_blank_for_a_moment_is_no_fresh_start(box, monkeypatch):
    box.declare("claude-code", NOTES)
    box.write(".mcp.json", "")
    monkeypatch.setattr("time.sleep", lambda _: box.write(".mcp.json", {"mine": 1}))
    box.apply()
    assert box.data(".mcp.json").keys() == {"mine", "mcpServers"}


def test_our_lock_names_its_holder(box):
    box.declare("cursor", NOTES)
    with locks.ours(box.machine.data_folder, "destroy", 0):
        said = box.spawn("apply", "--yes", "--lock-timeout", "0.1", status=2).err
    assert f"`aletheia destroy` (process {os.getpid()}" in said


def test_a_failed_rename_undoes_the_others(box, monkeypatch):
    lived_in.lay(box)
    box.declare(HOSTS, EVERYTHING)
    replace = disk.replace

    def busy(staged, path):
        if path.name == "AGENTS.md":
            raise OSError(errno.EBUSY, "Device or resource busy")
        replace(staged, path)

    monkeypatch.setattr(disk, "replace", busy)
    said = box.refused("apply", "--yes")
    assert "AGENTS.md: cannot be written: Device or resource busy\nNothing was changed." in said


def test_the_first_backup_and_the_last_ten_are_kept(box):
    box.write("AGENTS.md", "Written by hand.\n")
    for version in range(14):
        box.declare("codex", STYLE.replace("short", f"v{version}"))
        box.apply()
    texts = [path.read_text() for path in backups(box, "AGENTS.md")]
    assert (len(texts), texts[0]) == (11, "Written by hand.\n")
    assert "v12." in texts[-1]


@needs_modes
def test_backups_are_private_and_stay_out_of_repositories(box, monkeypatch):
    # The temporary folder may itself lie in a repository, and then so would this home.
    above, exists = {str(folder / ".git") for folder in box.root.parents}, os.path.exists
    monkeypatch.setattr(os.path, "exists", lambda path: str(path) not in above and exists(path))
    lived_in.lay(box, user=True)
    box.path("~/dotfiles/.git").mkdir()
    box.declare(HOSTS, EVERYTHING, user=True)
    box.apply("--global")
    assert backups(box, "config.toml")[0].parent == box.path("~/.codex")
    assert backups(box, "claude.json")[0].is_relative_to(box.path("~/.aletheia"))
    assert {stat.S_IMODE(path.stat().st_mode) for path in backups(box, "*")} == {0o600}
    assert stat.S_IMODE(box.path("~/.aletheia").stat().st_mode) == 0o700


def test_every_write_is_logged(box):
    box.declare("cursor", NOTES)
    assert "event=write" in box.apply("--verbose").err
    assert len(box.read("~/.aletheia/log.jsonl").splitlines()) == 3


def test_each_line_of_the_log_names_its_run(box):
    box.declare("cursor", NOTES)
    box.apply()
    box.destroy()
    events = [json.loads(line) for line in box.read("~/.aletheia/log.jsonl").splitlines()]
    (remembered,) = box.path("~/.aletheia/written").iterdir()
    assert [(e["command"], e["scope"], os.path.basename(e["file"])) for e in events] == [
        (command, "project", file)
        for command in ("apply", "destroy")
        for file in ("mcp.json", remembered.name, "aletheia.lock")
    ]
    assert events[0]["run"] == events[2]["run"] != events[3]["run"] == events[5]["run"]
