"""What the outcome check takes over from the plan is what it would have found by itself."""

from collections import Counter

import pytest

from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.gathering.rendering import Rendering
from aletheia.reconcile.planning.planner import Planner
from aletheia.reconcile.writing import outcome
from aletheia.resources.document import Document
from aletheia.state import future
from aletheia.state.witness import Witness
from tests.faults.test_histories import History
from tests.sandbox import Sandbox


class DifferenceError(BaseException):
    """No handler of the command's takes it for one of its own errors."""


def findings(inventory, files):
    pending = [
        (m.label, s.action) for m in files for s in Planner(inventory, m).steps() if s.action
    ]
    return list(inventory.desired), inventory.loaded and inventory.loaded.pins, pending


@pytest.fixture
def reused(monkeypatch):
    """Makes the full check beside each quick one, and counts what the quick one saved."""
    counts, quick = Counter(), outcome.to_check

    def both(earlier, work, ahead):
        for write in (write for write in work.writes if write.parsed):
            if Document.load(write.parsed.syntax, write.after).data != write.parsed.data:
                raise DifferenceError
        later, files = quick(earlier, work, ahead)
        full = Inventory(later.request, ahead)
        if findings(later, files) != findings(full, full.selected()):
            raise DifferenceError
        counts["declaration", later.loaded is earlier.loaded] += 1
        counts["rendering", later.rendering is earlier.rendering] += 1
        counts["files", len(files) < len(full.selected())] += 1
        return later, files

    monkeypatch.setattr(outcome, "to_check", both)
    return counts


class MovingRules(History):
    """A setting that the same run writes decides which file a rule belongs in."""

    def apply(self):
        self.declared["hosts"] = sorted({*self.declared["hosts"], "gemini-cli"})
        self.change_rule()
        self.choose_context()
        super().apply()


def histories(folder):
    for seed in range(6):
        for sort in (History, MovingRules):
            sort(Sandbox(folder / f"{sort.__name__}-{seed}"), seed).run()


def test_it_finds_what_the_full_check_finds(tmp_path, reused):
    histories(tmp_path)
    assert all(reused[part, True] for part in ("declaration", "rendering", "files"))
    assert reused["rendering", False]


def test_a_check_that_reused_too_much_would_be_seen(tmp_path, reused, monkeypatch):
    monkeypatch.setattr(Rendering, "holds_for", lambda *_: True)
    with pytest.raises(DifferenceError):
        histories(tmp_path)


def test_a_source_that_the_run_writes_to_is_loaded_again(box, reused):
    box.write("AGENTS.md", "Mine.\n")
    box.declare("codex", 'rules.a.file = "AGENTS.md"\nrules.b.text = "More."')
    box.apply()
    assert reused["declaration", False] == 1


def test_a_witness_has_every_question_that_a_write_can_change():
    revised = {*vars(future.RevisedReader), *vars(future.FutureReader)}
    questions = {name for name in revised if not name.startswith("_")}
    # Only the planner waits for a file to settle.
    assert questions - {"settled", "is_after_run"} <= {*vars(Witness)}
