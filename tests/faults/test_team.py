"""Random histories of two people with git: nothing leaks, is lost, or is weakened unseen.

A failure shows its history as a shell script, which you can run in an empty folder.
"""

import os
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.faults.team import moves
from tests.faults.team.judges import First
from tests.faults.team.world import TEAM, FaultError, World
from tests.platforms import needs_git
from tests.sandbox import ALETHEIA, Result

pytestmark = needs_git

SETTINGS = ".claude/settings.json"


def play(root, seeds):
    counts = Counter()
    for seed in seeds:
        world = World(root / str(seed), seed)
        try:
            moves.play(world)
        except Exception as error:
            error.add_note("\n".join(world.script))
            raise
        counts += world.counts
        shutil.rmtree(world.root)
    return counts


def total(counts, ending):
    names = [name for name in counts if name.startswith("move") and name.endswith(ending)]
    return sum(counts[name] for name in names)


def test_a_sample_of_histories_in_which_every_move_succeeds_somewhere(tmp_path):
    counts = play(tmp_path, range(25))
    assert [move for move in moves.MOVES if not counts[f"move {move.__name__} done"]] == []
    assert total(counts, "done") >= 9 * total(counts, "failed"), counts
    assert min(counts[name] for name in ("marks", "firsts", "weakened call", "weakened hook")) > 10


@pytest.mark.thorough
@pytest.mark.parametrize("first", range(0, 2000, 50))
def test_two_thousand_histories(tmp_path, first):
    counts = play(tmp_path, range(first, first + 50))
    assert total(counts, "done") >= 9 * total(counts, "failed"), counts


def test_a_history_can_be_replayed_by_a_shell(box):
    world = World(box.root / "played", 1)
    assert moves.start(world)
    assert moves.hand_over(world)
    box.env["PATH"] += os.pathsep + str(box.path("~/bin"))
    box.write("~/bin/aletheia", f'#!/bin/sh\nexec {" ".join(ALETHEIA)} "$@"\n', 0o755)
    box.spawn(command=["sh", "-e"], stdin="\n".join(world.script).encode())
    files = world.me.shared_files()
    assert "aletheia.lock" in files
    assert {f: box.read(f"bob/project/{f}") for f in files} == {f: world.me.read(f) for f in files}


# Each judge can fail. A stand-in for the command does the damage.


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path, 0)
    world.me.put(".gitignore", "/notes.md\n")
    world.me.put("notes.md", "hush1x\n")
    world.me.save(SETTINGS, {"env": {"MINE": "mine2x"}})
    world.me.firsts.add(First(SETTINGS, "mine2x"))
    deny = {"effect": "deny", "shell": ["git push"], "read": ["**/.env"]}
    hook = {"event": "before_tool", "command": "guard-team", "protocol": "claude-code"}
    entries = {
        "mcp": {"notes": {"command": "notes-mcp"}},
        "permissions": {"deny": deny},
        "hooks": {"team": hook},
        "agents": {"mine3x": {"text": "Read.", "tools": ["read"]}},
    }
    world.me.save(TEAM, {"hosts": moves.HOSTS, **entries})
    assert world.apply()
    return world


def misbehave(world, damage, command="import", answer='{"weakens": []}', status=0, **excuses):
    def stand_in(*_):
        damage(world.me)
        return Result(status, answer, "")

    world.me.aletheia = stand_in
    return world.run(command, **excuses)


def replacing(file, old, new):
    return lambda clone: clone.replace(file, old, new)


def ask_in_codex(clone):
    """Both its own rules and the guard deny the command."""
    clone.replace(".codex/rules/aletheia.rules", "forbidden", "prompt")
    clone.replace(".codex/hooks.json", "git push", "other")


@pytest.mark.parametrize(
    ("damage", "verdict"),
    [
        (lambda clone: clone.put("AGENTS.md", "hush1x\n"), "leak: .* hush1x in AGENTS.md"),
        (lambda clone: clone.put(".gitignore", "#\n"), "leak: .* hush1x in notes.md"),
        (replacing(SETTINGS, "mine2x", "other"), "loss: mine2x"),
        (replacing(SETTINGS, '"deny"', '"ask"'), "unlisted: claude-code's call git push"),
        (replacing(SETTINGS, "**/.env", "**/.envrc"), "unlisted: claude-code's call .env"),
        (replacing(SETTINGS, '"env"', '"disableAllHooks": true, "env"'), "claude-code's hook"),
        (ask_in_codex, "unlisted: codex's call git push"),
        (replacing(".codex/hooks.json", "**/.env", "other"), "codex's call .env"),
        (replacing(".cursor/cli.json", "git:push", "git:pull"), "cursor's call git push"),
        (replacing(".cursor/hooks.json", "preToolUse", "postToolUse"), "cursor's hook guard-team"),
        (replacing(".github/hooks/aletheia.json", "git push", "x"), "copilot's call git push"),
        (replacing(".cursor/agents/mine3x.md", "readonly", "x"), "cursor's agent mine3x"),
        (replacing(".opencode/plugins/aletheia.js", "guard-team", "x"), "opencode's hook"),
        (
            lambda clone: clone.save(".opencode/opencode.json", {"permission": {"*": "allow"}}),
            "unlisted: opencode's call git push",
        ),
    ],
)
def test_a_planted_fault_is_found(world, damage, verdict):
    with pytest.raises(FaultError, match=verdict):
        misbehave(world, damage)


def test_a_weakening_passes_only_if_it_is_listed_and_the_step_may_weaken(world):
    item = '{"host": "cursor", "kind": "deny", "what": "git push", "sentence": ""}'
    listed = f'{{"weakens": [{item}]}}'
    assert misbehave(world, replacing(".cursor/cli.json", "git:push", "git:pull"), answer=listed)
    world.me.replace(".cursor/cli.json", "git:pull", "git:push")
    with pytest.raises(FaultError, match="by a step that may weaken nothing"):
        misbehave(world, replacing(".cursor/cli.json", "git:", "x:"), answer=listed, harmless=True)


def test_a_limit_that_does_not_travel_is_found(world):
    world.me.put(".cursor/agents/mine3x.md", "")
    with pytest.raises(FaultError, match="cursor's agent mine3x arrived without the limit"):
        misbehave(world, lambda me: me.put(".cursor/agents/mine3x.md", "Read.\n"), harmless=True)


def test_a_deny_that_is_not_in_force_and_an_allow_that_was_revoked_are_found(world):
    world.me.put(".cursor/cli.json", "")
    with pytest.raises(FaultError, match="cursor does not deny git push"):
        misbehave(world, lambda _: None, "apply")
    world.me.save(".cursor/cli.json", {"permissions": {"allow": ["Shell(make)"]}})
    world.me.save(TEAM, {"hosts": ["cursor"]})
    with pytest.raises(FaultError, match="cursor still allows make test"):
        misbehave(world, lambda _: None, "apply")


def test_a_refusal_by_the_outcome_check_is_found(world):
    answer = '{"error": {"code": "unsafe-outcome", "message": "No."}}'
    with pytest.raises(FaultError, match="refusal: unsafe-outcome"):
        misbehave(world, lambda _: None, answer=answer, status=2)


def test_the_judge_of_protections_loads_nothing_of_the_engine(box):
    program = "import sys, tests.faults.team.protections; print(*sys.modules)"
    top = Path(__file__).parents[2]
    loaded = box.spawn(command=[sys.executable, "-Bc", program], cwd=top).out.split()
    assert [name for name in loaded if name.startswith("aletheia")] == []
