"""If a command forgets to keep something private, the outcome check refuses its plan."""

from unittest import mock

from aletheia.providers.kinds.skills import loader
from aletheia.reconcile.declaration import private_sources
from aletheia.reconcile.tasks import import_private, pull_plan
from tests.personal.helpers import mine, team
from tests.private.helpers import PRIVATE, SKILL, repository

REFUSAL = "it would get private text from"


def test_a_copy_of_an_ignored_file(box):
    repository(box, "/s/.env")
    box.write("s/SKILL.md", SKILL)
    box.write("s/.env", PRIVATE)
    box.declare("codex", '[skills.s]\npath = "s"\n')
    with mock.patch.object(loader, "_is_in_git", return_value=False):
        assert f"{REFUSAL} s/.env" in box.refused("apply", "--yes")


def test_an_entry_with_an_ignored_source(box):
    repository(box, "aletheia.toml", "me.md")
    box.write("me.md", PRIVATE)
    box.declare("codex", '[rules.me]\nfile = "me.md"\n')
    with mock.patch.object(private_sources, "exposing", return_value=[]):
        assert f"{REFUSAL} me.md" in box.refused("apply", "--yes")


def test_an_import_from_an_ignored_file(box):
    repository(box, ".mcp.json")
    box.write(".mcp.json", {"mcpServers": {"mine": {"command": PRIVATE}}})
    with mock.patch.object(import_private, "among", return_value=[]):
        assert f"{REFUSAL} .mcp.json" in box.refused("import", "--write")


def test_a_pull_from_an_ignored_file(box):
    repository(box, ".mcp.json")
    box.declare("claude-code", '[mcp.a]\ncommand = "a-mcp"\n')
    box.apply()
    box.replace(".mcp.json", "a-mcp", PRIVATE)
    with mock.patch.object(pull_plan._Pulling, "_leave_private"):
        assert f"{REFUSAL} .mcp.json" in box.refused("pull", "--yes")


def test_a_personal_file_that_is_not_excluded(box):
    team(box, "claude-code")
    mine(box, f'[rules.me]\ntext = "{PRIVATE}"\n')
    with mock.patch("aletheia.reconcile.gathering.personal.PersonalFiles.exclusion"):
        assert f"{REFUSAL} aletheia.local.toml" in box.refused("apply", "--yes")
