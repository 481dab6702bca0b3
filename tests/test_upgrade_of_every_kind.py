"""A project and a home that commit 4b37b6f applied settle in one apply. Never change a sample.

Each has every kind, an include, a deny through the guard, a `protocol` hook, and things that were
there first: adopted, replaced and set aside. The project has a personal file too.
"""

import hashlib
import json
import re
from pathlib import Path

import attrs
import pytest

from tests import archive
from tests.platforms import needs_modes
from tests.sandbox import USER_DECLARATION, Sandbox

SAMPLES = Path(__file__).with_name("fixtures") / "applied-v2"
SCOPES = {"project": [], "home": ["--global"]}

pytestmark = needs_modes


class Upgraded(Sandbox):
    """A sample as 4b37b6f left it, committed. `original` is its files from before that."""

    def __init__(self, root, sample):
        super().__init__(root)
        self.scope = SCOPES[sample]
        self.git("init", "--template=")
        self.lay(f"{sample}.before.txt")
        self.original = self.files()
        self.lay(f"{sample}.applied.txt")
        self.commit()

    @property
    def machine(self):
        # Memory's wiring and the launcher name the interpreter, and state has digests of that.
        return attrs.evolve(super().machine, python="python3")

    def lay(self, name):
        text = (SAMPLES / name).read_text()
        for mark, digits, hashed in re.findall(r"(?m)^(@DIGEST\d+@) (\d+) (.*)$", text):
            raw = json.loads(hashed).replace("@ROOT@", self.root.as_posix()).encode()
            text = text.replace(mark, hashlib.sha256(raw).hexdigest()[: int(digits)])
        archive.lay(self, archive.load(text))

    def git(self, *args):
        return self.spawn(*args, command=["git", "-c", "user.name=A", "-c", "user.email=a@b"]).out

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Apply")

    def files(self):
        return {name: item for name, item in self.tree().items() if "/.git/" not in name}

    def settle(self):
        self.apply(*self.scope)
        self.run("verify", *self.scope)
        assert not self.run("plan", "--json", *self.scope).json["changed"]


@pytest.fixture(params=SCOPES)
def upgraded(tmp_path, request):
    return Upgraded(tmp_path, request.param)


def test_one_apply_settles_it_and_destroy_gives_back_the_original_bytes(upgraded):
    upgraded.settle()
    assert upgraded.files() != upgraded.original
    upgraded.commit()
    upgraded.destroy(*upgraded.scope)
    assert upgraded.files() == upgraded.original


def test_destroy_needs_no_apply_first(upgraded):
    upgraded.destroy(*upgraded.scope)
    assert upgraded.files() == upgraded.original


def test_a_server_that_was_set_aside_comes_back_with_its_token(upgraded):
    declaration = USER_DECLARATION if upgraded.scope else "aletheia.toml"
    servers = "~/.cursor/mcp.json" if upgraded.scope else ".cursor/mcp.json"
    upgraded.settle()
    assert "resting" not in upgraded.data(servers)["mcpServers"]
    upgraded.replace(declaration, "enabled = false\n", "")
    upgraded.settle()
    assert upgraded.data(servers)["mcpServers"]["resting"]["env"]["MY_TOKEN"] == "CANARY-set-aside"


def test_what_was_personal_stays_out_of_git_and_a_clone_verifies(tmp_path):
    box = Upgraded(tmp_path / "first", "project")
    box.settle()
    box.commit()
    committed = box.git("log", "--patch")
    assert "Keep functions short." in committed
    assert not re.findall("in German|db-mcp|make deploy|what I did yesterday", committed)
    assert box.read(".git/info/exclude").startswith("# mine\n")

    teammate = Sandbox(tmp_path / "second")
    teammate.path(".git").rmdir()
    box.git("clone", box.project, teammate.project)
    teammate.run("verify")
