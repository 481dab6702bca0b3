"""The comments that keep formatters out of our text, and files that were written without them."""

import json
import re

import pytest

from tests.lived_in import GUARD, STYLE

LIST = '[rules.steps]\ntext = "Steps:\\n\\n- one\\n- two"\n'
PLUGIN = ".opencode/plugins/aletheia.js"
END = "<!-- aletheia:rules:end -->"


def test_plain_sentences_get_no_comments(box):
    box.declare("codex", STYLE)
    box.apply()
    assert "prettier" not in box.read("AGENTS.md")


def test_files_without_the_comments_stay_as_they_are_until_their_text_changes(box):
    box.declare("opencode", LIST + GUARD)
    box.apply()
    for file in ("AGENTS.md", PLUGIN):
        bare, count = re.subn(r"(?m)^\n?.*(prettier-|markdownlint-).*\n", _kept, box.read(file))
        assert count
        box.write(file, bare)
    before = {file: box.read(file) for file in ("AGENTS.md", PLUGIN)}
    box.run("verify")
    box.apply()
    assert {file: box.read(file) for file in before} == before
    box.declare("opencode", LIST.replace("two", "three") + GUARD.replace("12", "13"))
    box.apply()
    assert all("prettier-ignore" in box.read(file) for file in before)


def _kept(line):
    return "\n" if line[0].startswith("\n//") else ""


def test_a_blank_line_before_the_end_marker_is_no_edit(box):
    box.declare("codex", LIST)
    box.apply()
    box.replace("AGENTS.md", END, f"\n{END}")
    box.run("verify")
    box.destroy()
    assert not box.path("AGENTS.md").exists()


@pytest.mark.parametrize("before", [END, "<!-- prettier-ignore-start -->", "- two"])
def test_a_line_added_anywhere_in_the_block_is_an_edit(box, before):
    box.declare("codex", LIST)
    box.apply()
    box.replace("AGENTS.md", before, f"Mine.\n{before}")
    box.run("verify", status=1)
    box.destroy(status=None)
    assert "Mine." in box.read("AGENTS.md")


@pytest.mark.parametrize(
    "text",
    [
        "<!-- markdownlint-enable -->\n* one",
        "<!-- prettier-ignore-end -->\n* one",
        "End with `<!-- markdownlint-restore -->`.\n* one",
        "```\n<!-- markdownlint-enable MD004 -->\n```\n* one",
    ],
)
def test_a_rule_cannot_switch_a_formatter_on_again(box, text):
    box.declare("codex", f"rules.lint.text = {json.dumps(text)}")
    box.apply()
    above = box.read("AGENTS.md").partition("* one")[0]
    assert re.findall(r"markdownlint-(\w+)", above)[-1] == "disable"
    assert "<!-- prettier-ignore-end -->" not in above.splitlines()
    box.run("verify")
    box.replace("AGENTS.md", "* one", "* two")
    box.run("pull", "--yes")
    assert box.data("aletheia.toml")["rules"]["lint"]["text"].strip() == text.replace("one", "two")
