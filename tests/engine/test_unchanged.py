"""The cache of unchanged runs never hides anything. Every command here is a real process."""

import os
import random
import shutil
import stat
import sys
from pathlib import Path

import pytest

from aletheia.state import inputs, journal, unchanged
from tests import lived_in
from tests.platforms import SCRIPT_MODE, WINDOWS, needs_modes, needs_posix
from tests.providers.test_expected import SKILL

#: With this, stderr names each module that is imported. Windows would hold back those lines.
TRACED = [sys.executable, *["-u"] * WINDOWS, "-X", "importtime", "-m", "aletheia.cli"]
MORE = '[rules.why]\nfile = "rule.md"\n\n[skills.review]\npath = "kit"\n'
CACHE = "~/.aletheia/cache"


def run(box, *args, cached=True, **options):
    """The outcome, and whether it came without the engine."""
    box.env["ALETHEIA_NO_CACHE"] = "" if cached else "1"
    result = box.spawn(*args, **{"command": TRACED, "status": None, **options})
    said = [line for line in result.err.splitlines() if not line.startswith("import time:")]
    is_hit = not any(name in result.err for name in ("argparse", "aletheia.reconcile"))
    return (result.status, result.out, said), is_hit


def settle(box, *, user=False):
    lived_in.lay(box, user=user)
    source = "~/.config/aletheia/" if user else ""
    box.declare(lived_in.HOSTS + " claude-desktop" * user, lived_in.EVERYTHING + MORE, user=user)
    box.write(f"{source}rule.md", "Say why.\n")
    box.write(f"{source}kit/SKILL.md", SKILL)
    box.write(f"{source}kit/run.sh", "true\n", SCRIPT_MODE)
    box.write("~/bin/notes-mcp", "", SCRIPT_MODE)
    box.env["PATH"] = str(box.path("~/bin"))
    if user:
        box.env["ALETHEIA_DATA_DIR"] = str(box.path("~/.aletheia"))
    box.spawn("apply", "--yes", *["--global"] * user)


def entries(box):
    return sorted(box.path(CACHE).glob("*"))


@pytest.mark.parametrize(
    "line", ["verify", "plan", "apply", "verify -r --json", "apply -y -r", "plan --global --json"]
)
def test_a_repeated_run_says_the_same_without_the_engine(box, line):
    settle(box, user="--global" in line)
    before = box.tree()
    first, again = run(box, *line.split()), run(box, *line.split())
    assert (first[0][0], first[1], again) == (0, False, (first[0], True))
    assert run(box, *line.split(), cached=False) == first
    assert box.tree() == before


def _own(box, test):
    paths = (p for p in sorted(box.root.rglob("*")) if box.path(CACHE) not in (p, *p.parents))
    return [p for p in paths if not p.is_symlink() and test(p) and "-bak-" not in p.name]


def _files(box):
    unread = ("backups", "log.jsonl", "bin")
    return _own(box, lambda p: p.is_file() and p.stat().st_size and not set(p.parts) & {*unread})


def same_size_and_time(box, pick):
    file = pick(_files(box))
    raw, status = file.read_bytes(), file.stat()
    at = pick([at for at in range(len(raw)) if raw[at : at + 1].isalpha()])
    file.write_bytes(raw[:at] + raw[at : at + 1].swapcase() + raw[at + 1 :])
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def mode(box, pick):
    file = pick([file for file in _files(box) if file.name == "run.sh"])
    file.chmod(file.stat().st_mode ^ 0o111)


def link(box, pick):
    path = pick([*_files(box), *_own(box, lambda p: p.name in (".codex", ".cursor", "kit"))])
    path.symlink_to(path.rename(box.root / "outside"))


def removal(box, pick):
    pick(_files(box)).unlink()


def new_file_in_a_folder(box, pick):
    (pick(_own(box, lambda p: p.name == "kit")) / "new.md").write_text("New.\n")


def file_that_was_absent(box, pick):
    names = ["AGENTS.override.md", "~/.codex/AGENTS.override.md", "sub/aletheia.toml"]
    box.write("~/.codex/AGENTS.override.md", "Mine.\n")
    box.write(pick(names), 'hosts = ["codex"]\nrules.new.text = "New."\n')


def variable(box, pick):
    box.env[pick(["CODEX_HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"])] = str(box.root)


def search_path(box, pick):
    box.write("~/other/notes-mcp", "", SCRIPT_MODE)
    box.env["PATH"] = pick([str(box.path("~/other")), ""])


CHANGES = [same_size_and_time] * 3 + [mode, link, removal, new_file_in_a_folder]
CHANGES += [file_that_was_absent, variable, search_path]


def trial(box, seed):
    """Each change in turn is made to a cached state, and must give what a full run gives."""
    pick, user = random.Random(seed).choice, bool(seed % 2)
    settle(box, user=user)
    scope = ["--global"] if user else pick([[], ["--recursive"]])
    line = [*pick([["verify"], ["verify", "--json"], ["plan"], ["apply"]]), *scope]
    clean, _ = run(box, *line)
    env, saved = dict(box.env), box.root.with_name(f"{box.root.name}-saved")
    shutil.copytree(box.root, saved, symlinks=True)
    noticed = 0
    for change in CHANGES:
        assert run(box, *line) == (clean, True)
        change(box, pick)
        outcome, _ = run(box, *line)
        assert outcome == run(box, *line, cached=False)[0], change.__name__
        noticed += outcome != clean
        box.env = dict(env)
        shutil.rmtree(box.root)
        shutil.copytree(saved, box.root, symlinks=True)
    assert noticed >= 3  # or the changes prove nothing


@pytest.mark.parametrize("seed", range(2))
@needs_modes
def test_no_change_is_hidden(box, seed):
    trial(box, seed)


@pytest.mark.thorough
@pytest.mark.parametrize("seed", range(2, 40))
@needs_modes
def test_no_change_is_hidden_with_more_seeds(box, seed):
    trial(box, seed)


def test_other_flags_and_another_folder_are_other_runs(box):
    settle(box)
    box.declare("codex", lived_in.NOTES, user=True)
    box.write("sub/aletheia.toml", 'hosts = ["codex"]\nrules.new.text = "New."\n')
    clean, _ = run(box, "verify")
    for flags in (["--strict"], ["--json"], ["--host", "codex"], ["--global"], ["--dir=sub"]):
        assert clean != run(box, "verify", *flags)[0] == run(box, "verify", *flags, cached=False)[0]
    assert run(box, "verify", cwd="sub")[0][0] == 1


@needs_posix("the time of a file's last change")
def test_a_change_of_aletheia_itself_is_seen(box):
    settle(box)
    copy = box.root / "site/aletheia"
    for name in ("cli", "providers", "reconcile", "resources", "runtime", "scanner", "state"):
        shutil.copytree(Path(inputs.PACKAGE, name), copy / name, ignore=lambda *_: ["__pycache__"])
    paths = [str(copy.parent), *(path for path in sys.path if path.endswith("site-packages"))]
    start = f"import sys; sys.path[:0] = {paths!r}; from aletheia.cli.start import run; run()"
    command = [sys.executable, "-SB", "-X", "importtime", "-c", start]
    assert [run(box, "verify", command=command)[1] for _ in range(2)] == [False, True]
    file = copy / "cli/commands/verify.py"
    status = file.stat()
    file.write_bytes(file.read_bytes().replace(b"Verified", b"VERIFIED"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "VERIFIED" in run(box, "verify", command=command)[0][1]
    # Another copy takes its place while it runs. Those files are older than the run.
    shutil.copytree(copy, other := box.root / "other")
    (other / "cli/commands/verify.py").write_bytes(file.read_bytes().replace(b"VERIFIED", b"Other"))
    moves = (copy, box.root / "old"), (other, copy)
    swap = ", ".join(f"os.rename({str(old)!r}, {str(new)!r})" for old, new in moves)
    swapping = "import os; from aletheia.state.unchanged import CachedRun as C; keep = C.keep; "
    swapping += f"C.keep = lambda *args: ({swap}, keep(*args)); run()"
    shutil.rmtree(box.path(CACHE))
    run(box, "verify", command=[*command[:-1], start.removesuffix("run()") + swapping])
    assert "Other" in run(box, "verify", command=command)[0][1]
    (copy.parent / "attrs-99.dist-info").mkdir()
    assert not run(box, "verify", command=command)[1]


@needs_posix("the time of a file's last change")
def test_a_run_during_which_aletheia_changes_is_not_kept(box):
    settle(box)
    box.write(late := box.path("~/late.py"), "")
    start = (
        "import sys, time, types; from aletheia.cli import main, start; real = main.run\n"
        f"sys.modules['aletheia.late'] = types.SimpleNamespace(__file__={str(late)!r})\n"
        "main.run = lambda: ({change}, real())\nstart.run()"
    )
    change = f"time.sleep(0.05), open({str(late)!r} + '2', 'w').close()"
    change += f", start.os.replace({str(late)!r} + '2', {str(late)!r})"
    before = entries(box)
    box.spawn("verify", command=[sys.executable, "-c", start.replace("{change}", change)])
    assert entries(box) == before
    box.spawn("verify", command=[sys.executable, "-c", start.replace("{change}", "None")])
    assert entries(box) != before


def test_what_fails_or_has_work_to_do_is_not_kept(box):
    box.declare("codex", lived_in.NOTES)
    for line in ("verify", "plan", "apply -y", "plan --out saved.json", "verify --help"):
        run(box, *line.split())
    assert (entries(box), box.path("saved.json").exists()) == ([], True)


@pytest.mark.parametrize("command", ["verify", "apply"])
def test_the_traces_of_a_killed_run_mean_the_full_run(box, command):
    settle(box)
    data = box.path("~/.aletheia")
    run(box, command)
    for file in (data / journal.HELD_LOCKS, journal.path_for(data, box.path("aletheia.lock"))):
        assert run(box, command)[1]
        box.write(file, "[]")
        assert [run(box, command)[1] for _ in range(2)] == [False, False]
        file.unlink()


def test_a_damaged_entry_is_replaced(box):
    settle(box)
    first = run(box, "verify")
    (entry,) = entries(box)
    raw = entry.read_bytes()
    for bad in (b"", raw[:-9], raw.replace(b"Verified", b"Falsified"), raw.replace(b" 1", b" 2")):
        assert bad != raw
        entry.write_bytes(bad)
        assert run(box, "verify") == first
    assert run(box, "verify")[1]


@pytest.mark.parametrize("place", ["read-only", "homeless", "project", "host", "file", "off"])
@needs_modes
def test_verify_works_and_writes_nothing_where_it_may_keep_no_cache(box, place):
    settle(box, user=place == "host")
    if place == "read-only":
        box.path("~/.aletheia").chmod(0o500)
    elif place == "homeless":
        box.env["HOME"] = str(box.root / "nowhere")
    elif place == "project":
        box.env["ALETHEIA_DATA_DIR"] = str(box.path("data"))
    elif place == "host":
        box.env["ALETHEIA_DATA_DIR"] = str(box.path("~/.aletheia").rename(box.path("~/.codex/a")))
    elif place == "file":
        box.write(CACHE, "in the way")
    before = box.tree(exact=True)
    outcome, _ = run(box, "verify", *["--global"] * (place == "host"), cached=place != "off")
    assert (outcome[0], box.tree(exact=True)) == (0, before)


@needs_modes
def test_it_holds_no_secret_and_is_private(box):
    settle(box)
    box.env |= {"NOTES_KEY": "hunter2", "PIN": "4711"}
    run(box, "verify")
    (entry,) = entries(box)
    assert not any(text.encode() in entry.read_bytes() for text in (lived_in.SECRET, "hunter2"))
    assert [stat.S_IMODE(path.stat().st_mode) for path in (entry.parent, entry)] == [0o700, 0o600]
    box.env["NOTES_KEY"] = "another"  # not even a digest of it is there
    assert run(box, "verify")[1]
    entry.unlink()
    more = '[skills.off]\npath = "${PIN}/kit"\nenabled = false\n'
    box.write("aletheia.toml", box.read("aletheia.toml") + more)
    assert (run(box, "verify")[0][0], entries(box)) == (0, [])


def test_output_that_seems_to_hold_a_secret_is_not_kept():
    view = inputs.Inputs(recording=True)
    assert not unchanged._may_hold_a_secret(view)
    view.output.append(("stderr", "Warning: https://me:hunter2@example.com is skipped.\n"))
    assert unchanged._may_hold_a_secret(view)


def test_it_is_bounded(box):
    settle(box)
    run(box, "plan")
    for number in range(unchanged.MAX_ENTRIES):
        os.utime(box.write(f"{CACHE}/{number}", ""), (number, number))
    run(box, "verify")
    assert (len(entries(box)), run(box, "verify")[1]) == (unchanged.MAX_ENTRIES, True)
    os.truncate(box.path(f"{CACHE}/199"), unchanged.MAX_BYTES)
    run(box, "apply")
    assert (len(entries(box)), run(box, "apply")[1]) == (1, True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_that_cannot_be_written_fails_as_in_a_full_run(box):
    settle(box)
    command = ["/bin/sh", "-c", '"$0" -m aletheia.cli "$@" > /dev/full', sys.executable]
    run(box, "verify")
    outcome, _ = run(box, "verify", command=command)
    assert (outcome[0], outcome) == (2, run(box, "verify", command=command, cached=False)[0])
