"""What a release applied stays applied, and can be destroyed. Never change a sample."""

import sys
from pathlib import Path

import attrs
import pytest

from tests import archive
from tests.platforms import needs_modes
from tests.sandbox import Sandbox

SAMPLES = Path(__file__).with_name("fixtures") / "applied-v1"
SCOPES = {"project": [], "home": ["--global"], "outdated": []}

pytestmark = needs_modes


class Upgraded(Sandbox):
    """A sample as the release left it. `original` is its tree from before that."""

    def __init__(self, root, sample):
        super().__init__(root)
        self.scope = SCOPES[sample]
        archive.lay(self, archive.load((SAMPLES / f"{sample}.before.txt").read_text()))
        self.original = self.tree()
        archive.lay(self, archive.load((SAMPLES / f"{sample}.applied.txt").read_text()))

    @property
    def machine(self):
        # Memory's wiring names the interpreter, and state has a digest of that name.
        return attrs.evolve(super().machine, python="python3")


@pytest.mark.parametrize("sample", ["project", "home"])
def test_what_was_right_is_clean_and_is_not_rewritten(tmp_path, sample):
    box = Upgraded(tmp_path, sample)
    applied = box.tree(exact=True)
    box.run("verify", *box.scope)
    assert box.run("plan", "--json", *box.scope).json["changes"] == []
    box.apply(*box.scope)
    after = box.tree(exact=True)
    # A folder's time moves with what a run keeps for itself in the data folder.
    files = [name for name in applied if not (box.root / name).is_dir()]
    assert [name for name in files if after.get(name) != applied[name]] == []
    assert box.tree().keys() <= applied.keys()


@pytest.mark.parametrize("sample", SCOPES)
def test_destroy_gives_back_the_original_bytes(tmp_path, sample):
    box = Upgraded(tmp_path, sample)
    assert box.tree() != box.original
    box.destroy(*box.scope)
    assert box.tree() == box.original


def test_what_was_wrong_settles_in_one_apply(tmp_path):
    """It has `./` paths, a hook that two hosts both run, and a scoped rule in AGENTS.md."""
    box = Upgraded(tmp_path, "outdated")
    box.apply()
    box.run("verify")
    assert box.run("plan", "--json").json["changes"] == []
    box.destroy()
    assert box.tree() == box.original


@pytest.mark.parametrize("sample", ["project", "home"])
def test_what_was_applied_can_be_changed(tmp_path, sample):
    box = Upgraded(tmp_path, sample)
    declaration = "~/.config/aletheia/aletheia.toml" if box.scope else "aletheia.toml"
    edits = {"notes-mcp": "other-mcp", "notes-hook": "other-hook", "WebFetch": "WebSearch"}
    edits |= {"read the diff": "read it all", "every column": "each column", "opus": "haiku"}
    for old, new in edits.items():
        box.replace(declaration, old, new)
    box.apply(*box.scope)
    box.run("verify", *box.scope)
    everything = repr(box.tree())
    assert [old for old in edits if old in everything] == []
    for old, new in edits.items():
        box.replace(declaration, new, old)
    box.destroy(*box.scope)
    assert box.tree() == box.original


def test_a_program_written_against_the_release_still_runs(box):
    box.declare("codex", 'mcp.notes.command = "notes"')
    program = """
from aletheia.providers.site import Machine, Site
from aletheia.reconcile import Scope, apply, masking, plans, verify
from aletheia.reconcile.request import Request
from aletheia.reconcile.structuring import structure
from aletheia.state.reader import Reader

scope = Scope.project(machine=Machine.current())
plan = plans.make(Request(scope, ("codex",), False))
assert isinstance(plan, plans.Plan) and isinstance(scope.site(Reader()), Site)
assert (plan.request.hosts, plan.request.destroy) == (("codex",), False)
apply(plan)
print(verify(scope).ok, structure({"hosts": []}).hosts, masking.MASK)
"""
    assert box.spawn(command=[sys.executable, "-c", program]).out.split() == ["True", "()", "***"]


def test_the_inner_calls_of_the_release_give_what_they_gave(box):
    box.declare("codex", "")
    program = r"""
from argparse import Namespace
from aletheia.cli.annotations import annotation
from aletheia.cli.commands.memory.shared import report
from aletheia.providers import desire, hosts
from aletheia.providers.placement import Ground, Reader
from aletheia.providers.skills import Bundle
from aletheia.reconcile import Scope
from aletheia.reconcile.structuring import structure
from aletheia.resources.formats import toml_scan, yaml_scan
from aletheia.resources.whole_file import WholeFile
from aletheia.state import reader

print(annotation("error", message="one\ntwo"))
report(Namespace(json=False), text="Saved.")
print(Ground([Reader("codex", [], {})], frozenset(), frozenset())[0][0].host)
print(isinstance(yaml_scan.Scan("a: 1\n").member(("a",)), yaml_scan.Member))
print(len(toml_scan.Scan("a = 1\nb = 2\n").by_path))

site = Scope.project().site(reader.Reader())
entries = {"mcp": {"a": {"command": "a"}}, "rules": {"b": {"text": "B"}}}
declaration = structure({"hosts": ["codex"], "skills": {"c": {"path": "c"}}, **entries})
skill = WholeFile.value(b"---\nname: c\ndescription: C\n---\n", executable=False)
bundles = {"c": Bundle(None, {"SKILL.md": skill})}
for desired in desire(site, [hosts.built_in("codex")], declaration, bundles):
    print(desired.name, site.label(desired.file))
"""
    assert box.spawn(command=[sys.executable, "-c", program]).out.splitlines() == [
        *("::error::one%0Atwo", "Saved.", "codex", "True", "2"),
        *("a .codex/config.toml", "b AGENTS.md", "c .agents/skills/c/SKILL.md"),
    ]


def test_the_names_and_keywords_of_a_moved_module_still_work(box):
    box.declare("codex", "")
    program = """
from aletheia.providers import commands, hosts
from aletheia.providers.instructions import Survey
from aletheia.reconcile import Scope
from aletheia.reconcile.amending import describe, unused
from aletheia.reconcile.changes import masked, masked_before
from aletheia.reconcile.planner import Action
from aletheia.reconcile.plans import Work
from aletheia.reconcile.verification import Status
from aletheia.state.reader import Reader

site = Scope.project().site(Reader())
Survey(site=site, providers=[hosts.built_in("codex")])
print(unused("a", ["a"]), *(c.action for c in describe("f", {}, {"mcp": {"a": {"command": "a"}}})))
print(commands.is_missing(site=site, command=str(site.source / "absent")))
print(commands.is_missing(workspace=site, command=str(site.source / "absent")))
"""
    out = box.spawn(command=[sys.executable, "-c", program]).out
    assert out.splitlines() == ["a-2 create", "True", "True"]


def test_the_plan_says_why_a_scoped_rule_leaves_the_shared_block(tmp_path):
    box = Upgraded(tmp_path, "outdated")
    assert "rules.sql in another way, because a host that can limit" in box.apply().err
    assert "For files that match" not in box.read("AGENTS.md")
    assert "another way" not in box.run("plan").err
