"""Pulling rules, skills, agents and commands, whose text may be in a source file."""

import pytest

from tests.pull.steps import applied, changes, left, pulled
from tests.pull.test_pull import SECRET

RULES = '''
[rules.brief]  # first
text = """
Be brief.
Use "plain" words.
"""

[rules.tests]
file = "docs/tests.md"

[rules.db]
text = "Use views."
globs = ["db/**", "*.{sql,ddl}"]  # all of them
'''
TESTS = "\ufeff---\r\nowner: qa\r\n---\r\n\r\nRun the tests.\r\nSee [the list](list.md) first."
MDC = ".cursor/rules/aletheia-db.mdc"


@pytest.fixture
def rules(box):
    box.write("docs/tests.md", TESTS)
    box.write("docs/list.md", "")
    applied(box, "claude-code codex cursor gemini-cli", RULES)
    return box


def test_one_rule_of_a_shared_block(rules):
    rules.replace("AGENTS.md", "Be brief.\n", "Be very brief.\nNo jokes.\n")
    changes(rules, "aletheia.toml", "Be brief.\n", "Be very brief.\nNo jokes.\n")
    assert "No jokes." in rules.read("GEMINI.md")
    assert rules.read("docs/tests.md") == TESTS


def test_a_rules_file_keeps_its_line_ends_its_front_matter_and_its_links(rules):
    rules.replace("AGENTS.md", "(docs/list.md) first.", "(docs/list.md) last.\n\nThen lint.")
    changes(rules, "docs/tests.md", "first.", "last.\r\n\r\nThen lint.")


def test_a_rule_that_is_not_named_stays_edited_in_the_block(rules):
    rules.replace("AGENTS.md", "Be brief.", "Be short.")
    rules.replace("AGENTS.md", "Run the tests.", "Run all tests.")
    assert "rules.tests in AGENTS.md" in rules.run("pull", "brief", "--yes").out
    assert "Be short." in rules.read("GEMINI.md")
    assert "Run all tests." in rules.read("AGENTS.md")
    assert rules.read("docs/tests.md") == TESTS


def test_a_scoped_rules_text_and_globs(rules):
    rules.replace(MDC, "Use views.", "Use joins.")
    changes(rules, "aletheia.toml", "Use views.", "Use joins.")
    rules.replace(MDC, "db/**", "data/**")
    changes(rules, "aletheia.toml", "db/**", "data/**")
    assert "data/**" in rules.read(".claude/rules/aletheia-db.md")


def test_a_source_that_is_a_hosts_own_file(box):
    box.write(
        ".cursor/rules/db.mdc", "---\nglobs: db/**,*.sql\nalwaysApply: false\n---\nUse views.\n"
    )
    applied(box, "claude-code cursor", '[rules.db]\nfile = ".cursor/rules/db.mdc"\n')
    box.replace(".claude/rules/aletheia-db.md", "Use views.", "Use joins.")
    changes(box, ".cursor/rules/db.mdc", "Use views.", "Use joins.")
    box.replace(".claude/rules/aletheia-db.md", "*.sql", "*.ddl")
    changes(box, ".cursor/rules/db.mdc", "*.sql", "*.ddl")


def test_a_source_that_also_holds_our_block(box):
    box.write("CLAUDE.md", "# Mine\n\nUse tabs.\n")
    applied(box, "claude-code codex", 'rules.mine.file = "CLAUDE.md"\nrules.b.text = "Be brief."\n')
    box.replace("AGENTS.md", "Use tabs.", "Use tabs.\nAlways.")
    box.replace("AGENTS.md", "Be brief.", "Be short.")
    before = box.read("CLAUDE.md")
    pulled(box)
    assert box.read("CLAUDE.md") == before.replace("tabs.", "tabs.\nAlways.").replace(
        "brief", "short"
    )


def test_what_a_rule_cannot_take(rules):
    before = rules.read("AGENTS.md")
    rules.replace("AGENTS.md", "Be brief.", f"Use {SECRET}.")
    said = left(rules)
    assert "secret" in said
    assert SECRET not in said
    rules.write("AGENTS.md", before.replace("Before you work", "After you work"))
    assert "outside the text of any one rule" in left(rules)


def test_a_suspect_that_was_declared_does_not_stop_an_edit(box):
    applied(box, "codex", f'rules.a.text = "Never use {SECRET} here."')
    box.replace("AGENTS.md", "here", "there")
    assert SECRET not in changes(box, "aletheia.toml", "here", "there").text


def test_blocks_that_disagree(rules):
    rules.replace("AGENTS.md", "Run the tests.", "Run a test.")
    rules.replace("GEMINI.md", "Run the tests.", "Run no test.")
    assert "disagree about rules.tests" in rules.refused("pull", "--yes")
    changes(rules, "docs/tests.md", "the tests", "no test", "--host", "gemini-cli")


SKILL = "---\r\nname: review\r\n---\r\nReview it.\r\n\r\nBe kind.\r\n"
COPY, OTHER = ".agents/skills/review", ".claude/skills/review"


@pytest.fixture
def skill(box):
    box.write("kit/SKILL.md", SKILL)
    box.write("kit/old.txt", "old\n")
    applied(box, "claude-code codex", '[skills.review]\npath = "kit"\n')
    return box


def test_a_repair_in_a_skills_copy_is_not_pulled_with_an_edit(skill):
    assert "description" in skill.read(f"{COPY}/SKILL.md")
    skill.replace(f"{COPY}/SKILL.md", "Be kind.", "Be fair.")
    changes(skill, "kit/SKILL.md", "Be kind.", "Be fair.")
    assert "Be fair." in skill.read(f"{OTHER}/SKILL.md")


def test_a_skills_added_and_deleted_files(skill):
    skill.write(f"{COPY}/bin/run.sh", "#!/bin/sh\n", 0o755)
    skill.write(f"{COPY}/logo.png", b"\x89PNG\0\r\n")
    skill.path(f"{COPY}/old.txt").unlink()
    pulled(skill)
    for folder in ("kit", OTHER):
        assert skill.path(f"{folder}/bin/run.sh").stat().st_mode & 0o100
        assert skill.path(f"{folder}/logo.png").read_bytes() == b"\x89PNG\0\r\n"
        assert not skill.path(f"{folder}/old.txt").exists()


def test_a_file_that_left_the_source_does_not_come_back(skill):
    skill.path("kit/old.txt").unlink()
    assert "nothing to pull" in left(skill)


def test_private_files_and_links_stay_in_the_copy(skill):
    skill.write(f"{COPY}/.env", "A=b\n")
    skill.link(f"{COPY}/key.txt", skill.write("~/key.txt", "private\n"))
    said = left(skill)
    assert ".env: it may hold a secret" in said
    assert "key.txt: it is a link" in said


def test_two_new_files_of_one_name(skill):
    skill.write(f"{COPY}/new.md", "one\n")
    skill.write(f"{OTHER}/new.md", "two\n")
    assert "kit/new.md" in skill.refused("pull", "--yes")
    pulled(skill, "--host", "codex")
    assert skill.read("kit/new.md") == skill.read(f"{OTHER}/new.md") == "one\n"


def test_a_source_outside_the_project_is_not_written(box):
    box.write("~/team/rule.md", "Be brief.\n")
    config = box.write("~/team/aletheia.toml", 'hosts = ["codex"]\nrules.a.file = "rule.md"\n')
    box.apply("--config", config)
    box.replace("AGENTS.md", "brief", "rude")
    assert "outside the project" in left(box, "--config", config)


AGENT = (
    "---\r\nname: reviewer\r\n# ours\r\ndescription: Reviews a diff\r\n"
    "tools: Read, Bash(git:*)\r\nmodel: opus\r\n---\r\n\r\nReview it.\r\n"
)
SOURCE = ".claude/agents/reviewer.md"


@pytest.fixture
def agent(box):
    box.write(SOURCE, AGENT)
    entry = f'[agents.reviewer]\nfile = "{SOURCE}"\noverride.codex.unlimited = true\n'
    applied(box, "claude-code codex gemini-cli", entry)
    return box


def test_an_agents_prompt_and_description_go_to_its_source(agent):
    agent.replace(".codex/agents/reviewer.toml", "Review it.", "Review it.\nTwice.")
    changes(agent, SOURCE, "Review it.", "Review it.\r\nTwice.")
    agent.replace(".gemini/agents/reviewer.md", "Reviews a diff", "Reviews a branch")
    changes(agent, SOURCE, "a diff", "a branch")
    assert "a branch" in agent.read(".codex/agents/reviewer.toml")


def test_an_agents_tools_keep_what_the_host_could_not_express(agent):
    agent.replace(".gemini/agents/reviewer.md", '"read_file"', '"read_file"\n  - "write_file"')
    changes(agent, SOURCE, "Bash(git:*)", "Bash(git:*), Write")


def test_a_model_stays_with_its_host(agent):
    agent.replace(".gemini/agents/reviewer.md", "name:", "model: gemini-2.5-pro\nname:")
    pulled(agent)
    declared = agent.data("aletheia.toml")["agents"]["reviewer"]
    assert declared["override"]["gemini-cli"] == {"model": "gemini-2.5-pro"}
    assert agent.read(SOURCE) == AGENT


def test_declared_tools(box):
    text = '[agents.a]\ntext = "Look."\ndescription = "Looks"\ntools = ["shell", "read"]  # few\n'
    applied(box, "claude-code gemini-cli", text)
    box.replace(".claude/agents/a.md", '"Bash"', '"Write"')
    changes(box, "aletheia.toml", '"shell", "read"', '"read", "write"')


def test_a_commands_placeholders_are_turned_back(box):
    applied(
        box, "claude-code codex gemini-cli", '[commands.why]\ntext = "Explain $ARGUMENTS."  # !\n'
    )
    box.replace(".gemini/commands/why.toml", "Explain {{args}}.\n", "Explain {{args}} well.\n")
    changes(box, "aletheia.toml", "$ARGUMENTS.", "$ARGUMENTS well.")
    box.replace(".codex/skills/why/SKILL.md", "well.\n", "simply.\n")
    changes(box, "aletheia.toml", "well.", "simply.")


def test_a_command_whose_source_is_toml(box):
    source = ".gemini/commands/why.toml"
    box.write(source, '# mine\ndescription = "Why"\nprompt = """\nExplain {{args}}.\n"""\n')
    applied(box, "claude-code gemini-cli", f'[commands.why]\nfile = "{source}"\n')
    box.replace(".claude/commands/why.md", "Explain $ARGUMENTS.", "Explain $ARGUMENTS.\nBe brief.")
    changes(box, source, "{{args}}.", "{{args}}.\nBe brief.")
