"""`[commands.*]`: placeholders, and commands as skills."""

import json
import re

import pytest

from aletheia.providers import hosts, kinds
from aletheia.providers.declarations import Prompt
from aletheia.providers.kinds.prompts.pull import source_text
from aletheia.providers.kinds.source import Source
from aletheia.providers.prompt_dialects import NOWHERE, SIGNS
from aletheia.reconcile import Scope
from aletheia.state.reader import Reader
from tests.providers.test_agents import details, written

SKILL = "---\nname: x\ndescription: Mine.\n---\nMine.\n"


@pytest.mark.parametrize(
    ("text", "gemini", "opencode"),
    [
        ("Do $ARGUMENTS", "Do {{args}}", None),
        ("$0 and $ARGUMENTS[1]", None, "$1 and $2"),
        ("See !`git log $ARGUMENTS`", "See !{git log {{args}}}", None),
        ("See !`git log $0` or !`echo }`", None, "See !`git log $1` or !`echo }`"),
        ("@docs/a.md, @team, a@b.com", "@{docs/a.md}, @team, a@b.com", None),
        ("{{args}} !{rm x} @{y}", "{\\{args}} !\\{rm x} @\\{y}", None),
        ("Ask @$ARGUMENTS", "Ask @\\{{args}}", None),
        ("`!` or `rm x` for $100", None, "`!\\` or `rm x` for $\\100"),
        ('---\na: b\n---\n\'\'\' """ \\n \x1b "', None, None),
    ],
)
def test_placeholders_are_translated_and_text_stays_text(box, text, gemini, opencode):
    entry = f"[commands.x]\ntext = {json.dumps(text)}\noverride.opencode.unlimited = true"
    box.declare("gemini-cli opencode", entry)
    box.apply()
    assert box.data(".gemini/commands/x.toml")["prompt"] == f"{gemini or text}\n"
    assert f"\n{opencode or text}\n" in box.read(".opencode/commands/x.md")


def test_a_gemini_source_keeps_its_own_placeholders(box):
    box.write(".gemini/commands/a/b.toml", "prompt = 'Do {{args}} !{ls} $1 !`rm x`'")
    box.declare("claude-code gemini-cli", 'commands."a:b".file = ".gemini/commands/a/b.toml"')
    assert written(box) == [".claude/commands/a/b.md"]
    assert "\nDo $ARGUMENTS !`ls` $\\1 !\\`rm x`\n" in box.read(".claude/commands/a/b.md")
    assert "backslash" in details(box, "claude-code")


@pytest.mark.parametrize(
    ("names", "files"),
    [
        ("codex", [".agents/skills/x/SKILL.md"]),
        ("codex gemini-cli", [".codex/skills/x/SKILL.md", ".gemini/commands/x.toml"]),
        ("codex copilot cursor vscode", [".agents/skills/x/SKILL.md"]),
        ("claude-code copilot", [".claude/commands/x.md"]),
    ],
)
def test_each_host_gets_a_command_once(box, names, files):
    box.declare(names, 'commands.x.text = "Do $ARGUMENTS."')
    assert written(box) == files
    box.run("verify", "--strict")


def test_a_skill_avoids_a_folder_that_is_a_link_to_another_hosts(box):
    box.write(".claude/skills/other/SKILL.md", SKILL)
    box.link(".agents/skills", "../.claude/skills")
    box.declare("claude-code codex", 'commands.x.text = "Go."')
    assert written(box) == [".claude/commands/x.md", ".codex/skills/x/SKILL.md"]


@pytest.mark.parametrize("is_declared", [False, True])
def test_a_skill_keeps_its_name(box, is_declared):
    box.write("kit/SKILL.md" if is_declared else ".agents/skills/x/SKILL.md", SKILL)
    box.declare("codex", 'commands.x.text = "Go."\n' + 'skills.x.path = "kit"' * is_declared)
    assert ".agents/skills/x-command/SKILL.md" in written(box)
    assert box.read(".agents/skills/x/SKILL.md") == SKILL
    assert written(box) == []


def test_a_command_for_the_user_alone_stays_so_as_a_skill(box):
    box.write("x.md", "---\ndisable-model-invocation: true\nargument-hint: [a] [b]\n---\nGo.\n")
    box.declare("codex qwen-code", 'commands.x.file = "x.md"')
    box.apply()
    assert "allow_implicit_invocation: false" in box.read(".codex/skills/x/agents/openai.yaml")
    assert 'argument-hint: "[a] [b]"' in box.read(".qwen/commands/x.md")
    box.destroy()
    assert not box.path(".codex").exists()


@pytest.mark.parametrize("host", ["codex", "cursor", "gemini-cli", "opencode", "vscode"])
def test_an_edited_copy_maps_back_to_its_source(box, host):
    body = "Use $ARGUMENTS[0], !{x} and $100.\n\n- First $ARGUMENTS, {{args}} !`ls`"
    box.write("x.md", f"---\ndescription: Does it\n---\n{body}\n")
    box.declare(host, 'commands.x.file = "x.md"')
    (file,) = written(box)
    box.replace(file, "First", "Then")
    kind, provider = kinds.named("commands"), hosts.built_in(host)
    workspace = Scope.project(box.project, machine=box.machine).workspace(Reader())
    entry = kind.load(Prompt(file="x.md"), Source(workspace, "x.md", lambda _: None))
    (found,) = kind.discover(workspace, provider)
    assert source_text(kind, workspace, provider, found, entry) == body.replace("First", "Then")


@pytest.mark.parametrize("host", hosts.IDS)
def test_each_placeholder_starts_with_a_sign_that_is_searched_for(host):
    provider = hosts.built_in(host)
    for dialect in filter(None, (provider.agents, provider.commands)):
        syntax = dialect.syntax
        for pattern in (syntax.others, *(pattern for _, pattern in syntax.placeholders.values())):
            start = re.sub(r"^\(\?<!\\.\)", "", pattern).removeprefix("\\")
            assert pattern == NOWHERE or start[0] in SIGNS
