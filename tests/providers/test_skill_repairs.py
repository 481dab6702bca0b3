"""A skill that a host would drop is repaired in that host's copy, or the difference is named."""

import pytest

from tests.providers.test_rules_once import details

SKILL = 'skills.review.path = "kit"'
COPY = ".agents/skills/review/SKILL.md"


def skill(*lines):
    return "---\n" + "".join(f"{line}\n" for line in lines) + "---\nDo it.\n"


@pytest.mark.parametrize(
    ("host", "source", "has"),
    [
        ("codex", "# Reviews a diff\n", "description: Reviews a diff\n"),
        ("gemini-cli", skill("description: Reviews."), "name: review\n"),
        ("zed", skill("name: Review", "description: Reviews."), "name: review\n"),
        ("copilot", skill("name: review", "description: Use when: asked"), '"Use when: asked"'),
        ("copilot", skill("name: review", f"description: {'x' * 1153}"), f"{'x' * 1021}..."),
    ],
)
def test_only_the_copy_that_needs_it_is_repaired(box, host, source, has):
    box.write("kit/SKILL.md", source)
    box.declare(host, SKILL)
    (change,) = box.apply("--json").json["changes"]
    assert has in box.read(change["file"]).replace('"Reviews a diff"', "Reviews a diff")
    assert "does not load" not in details(box, "review")[host]
    box.declare("claude-code", SKILL)
    box.apply()
    assert box.read(".claude/skills/review/SKILL.md") == box.read("kit/SKILL.md") == source


def test_a_source_that_a_host_reads_where_it_lies_is_named_and_not_written(box):
    box.write(COPY, "Do it.\n")
    box.declare("codex", 'skills.review.path = ".agents/skills/review"')
    assert "has no `description`" in details(box, "review")["codex"]
    assert not box.run("plan", "--json").json["changes"]


def test_a_skill_that_only_the_user_starts_stays_so(box):
    box.write(
        "kit/SKILL.md", skill("name: review", "description: R.", "disable-model-invocation: true")
    )
    box.declare("codex gemini-cli", f"{SKILL}\nskills.review.override.gemini-cli.unlimited = true")
    box.apply()
    assert "allow_implicit_invocation: false" in box.read(
        ".agents/skills/review/agents/openai.yaml"
    )
    assert details(box, "review") == {
        "codex": "",
        "gemini-cli": "may let the model start it, although only the user should",
    }
