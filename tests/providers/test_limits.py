"""An agent, a command or a skill reaches a host with its limit, or not at all."""

import json

import pytest
from ruamel.yaml import YAML

from aletheia.providers import hosts
from aletheia.providers.kinds.agents import limits
from tests.providers.test_agents import ENTRY, SOURCE, agent, details, front, written

WITH_AGENTS = [host for host in hosts.IDS if hosts.built_in(host).agents]
READER = '[agents.reviewer]\ntext = "Review the change."\ntools = ["read"]\n'
GUARD = "hooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: ./guard\n"
USER_ONLY = "disable-model-invocation: true"
SKILL = "---\nname: deploy\ndescription: Deploys.\n%s\n---\nDeploy.\n"


def spread(box, *more):
    flags = [word for host in more for word in ("--host", host)]
    said = box.run("import", "--everywhere", *flags, "--write").out
    return said, written(box)


@pytest.mark.parametrize("tools", [[], ["read"], ["read", "search", "web"]])
@pytest.mark.parametrize("host", WITH_AGENTS)
def test_an_agent_that_may_change_nothing_is_held_to_that_or_skipped(box, host, tools):
    box.declare(host, READER.replace('["read"]', json.dumps(tools)))
    files = written(box)
    cannot = {"codex", "goose", "antigravity"} | ({"openhands"} if tools else set())
    if host in cannot:
        assert files == []
        assert f"override.{host}.unlimited = true" in details(box, host)
    else:
        dialect = hosts.built_in(host).agents.tools
        keys = box.data(files[0]) if files[0].endswith(".toml") else front(box, files[0])
        assert limits.read(keys, dialect).granted.isdisjoint({"shell", "edit", "write"})


def test_unlimited_gives_it_all_the_same_and_is_no_key_of_the_host(box):
    box.declare(
        "codex goose", f'{READER}hosts = ["codex", "goose"]\noverride.codex.unlimited = true'
    )
    assert written(box) == [".codex/agents/reviewer.toml"]
    assert "unlimited" not in box.read(".codex/agents/reviewer.toml")
    assert "cannot keep the agent from" in details(box, "codex")
    box.replace("aletheia.toml", "= true", '= "yes"')
    assert "must be true or false" in box.refused("plan")


def test_a_switch_that_the_host_does_not_enforce_is_no_limit(box):
    box.declare("codex", f'{READER}override.codex.sandbox_mode = "read-only"')
    assert written(box) == []


@pytest.mark.parametrize(
    ("file", "keys"),
    [
        (SOURCE, "disallowedTools: Write, Edit, Bash\n"),
        (SOURCE, "tools: Read, Agent\n"),
        (SOURCE, "permissionMode: plan\n"),
        (".qwen/agents/reviewer.md", "approvalMode: plan\n"),
        (".cursor/agents/reviewer.md", "readonly: true\n"),
        (".opencode/agents/reviewer.md", "permission:\n  edit: deny\n  bash: ask\n"),
        (
            ".opencode/agents/reviewer.md",
            'permission: {"*": deny, read: allow, bash: {ls: allow}}\n',
        ),
    ],
)
def test_a_copy_of_a_reader_can_neither_change_nor_hand_on(box, file, keys):
    box.write(file, agent(keys))
    box.declare("codex copilot kilo", f'agents.reviewer.file = "{file}"')
    assert written(box) == [".github/agents/reviewer.agent.md", ".kilo/agents/reviewer.md"]
    tools = front(box, ".github/agents/reviewer.agent.md")["tools"]
    assert "read" in tools
    assert {"edit", "execute", "agent"}.isdisjoint(tools)


def test_what_a_source_forbids_by_name_is_never_given(box):
    box.write(SOURCE, agent("disallowedTools: Write\n"))
    box.declare("claude-code codex opencode", ENTRY)
    assert written(box) == [".opencode/agents/reviewer.md"]
    assert front(box, ".opencode/agents/reviewer.md")["permission"] == {"edit": "deny"}


@pytest.mark.parametrize(
    ("names", "more", "files"),
    [
        ("claude-code goose", "", [".claude/agents/limited/reviewer.md"]),
        ("claude-code cursor", 'hosts = ["claude-code"]', [".claude/agents/limited/reviewer.md"]),
        ("claude-code cursor", "", [SOURCE, ".cursor/agents/reviewer.md"]),
        ("goose antigravity", "override.goose.unlimited = true", [".goose/agents/reviewer.md"]),
        ("goose antigravity", "override.antigravity.unlimited = true", []),
    ],
)
def test_a_copy_lies_where_no_host_reads_it_without_the_limit(box, names, more, files):
    box.declare(names, READER + more)
    assert written(box) == files
    box.run("verify", "--strict")


@pytest.mark.parametrize(
    ("file", "keys", "key"),
    [
        (SOURCE, GUARD, "hooks"),
        (SOURCE, "permissionMode: plan\n", "permissionMode"),
        (".opencode/agents/reviewer.md", "disable: true\n", "disable"),
        (".opencode/agents/reviewer.md", 'permission:\n  bash:\n    "rm *": deny\n', "permission"),
        (".github/agents/reviewer.md", f"{USER_ONLY}\n", "disable-model-invocation"),
        (".claude/commands/reviewer.md", GUARD, "hooks"),
        (".opencode/commands/reviewer.md", "agent: plan\n", "agent"),
        (".claude/skills/reviewer/SKILL.md", GUARD, "hooks"),
    ],
)
def test_a_limit_of_one_host_keeps_an_import_there(box, file, keys, key):
    box.write(file, agent(keys))
    said, files = spread(box, "codex", "gemini-cli")
    assert f"nothing like its `{key}`" in said
    assert files == []


@pytest.mark.parametrize("kind", ["agents", "commands"])
@pytest.mark.parametrize("is_included", [False, True])
def test_a_declared_guard_does_not_arrive_without_its_hook(box, kind, is_included):
    box.write("kit/reviewer.md", agent(GUARD))
    box.write("kit/aletheia.toml", f'hosts = []\n{kind}.reviewer.file = "reviewer.md"\n')
    entry = (
        'include.kit.path = "kit"' if is_included else f'{kind}.reviewer.file = "kit/reviewer.md"'
    )
    box.declare("claude-code codex gemini-cli", entry)
    assert written(box) == [f".claude/{kind}/reviewer.md"]
    assert "./guard" in box.read(f".claude/{kind}/reviewer.md")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".opencode/commands/deploy.md", "Deploy.\n"),
        (".gemini/commands/deploy.toml", 'prompt = "Deploy."\n'),
        (".cursor/commands/deploy.md", "Deploy.\n"),
    ],
)
def test_a_command_that_only_the_user_starts_stays_so(box, file, text):
    box.write(file, text)
    _, files = spread(box, "claude-code", "codex", "qwen-code", "goose")
    assert USER_ONLY in box.read(".claude/commands/deploy.md")
    assert USER_ONLY in box.read(".qwen/commands/deploy.md")
    assert "allow_implicit_invocation: false" in box.read(".codex/skills/deploy/agents/openai.yaml")
    assert not [name for name in files if name.startswith(".agents")]
    assert "would let the model start it" in details(box, "goose")
    box.run("verify", "--strict")


def test_an_override_keeps_a_command_for_the_user_in_every_host(box):
    entry = '[commands.x]\ntext = "Go."\noverride.claude-code.disable-model-invocation = true\n'
    box.declare("claude-code qwen-code goose", entry)
    assert written(box) == [".claude/commands/x.md", ".qwen/commands/x.md"]
    assert USER_ONLY in box.read(".qwen/commands/x.md")
    box.declare("claude-code qwen-code goose", f"{entry}override.goose.unlimited = true")
    assert ".agents/skills/x/SKILL.md" in written(box)


@pytest.mark.parametrize(
    ("allowed", "line", "runs"),
    [
        ("Read", "git status", False),
        ("Bash(git status)", "git status", True),
        ("Read, Bash(git:*)", "git log $ARGUMENTS", True),
        ('["Bash(git status *)"]', "git status", True),
        ("Bash(git:*)", "gitk", False),
        ("Bash(git:*)", "git status && rm x", False),
        ("Bash(git:*)", "git log $(rm x)", False),
        ("BashOutput", "ls", False),
        ("Bash", "ls | wc", True),
    ],
)
def test_a_shell_line_runs_unasked_only_if_its_source_allowed_it(box, allowed, line, runs):
    box.write("x.md", f"---\nallowed-tools: {allowed}\n---\nSee !`{line}`\n")
    box.declare("opencode", 'commands.x.file = "x.md"')
    box.apply()
    mark = "!" if runs else "!\\"
    assert f"See {mark}`{line}`" in box.read(".opencode/commands/x.md")
    assert ("shell lines as text" in details(box, "opencode")) != runs


@pytest.mark.parametrize(
    "key", ["override.opencode.unlimited = true", 'override.claude-code.allowed-tools = "Bash(ls)"']
)
def test_the_declaration_can_allow_a_shell_line(box, key):
    box.declare("opencode", f'[commands.x]\ntext = "See !`ls`"\n{key}')
    box.apply()
    assert "See !`ls`" in box.read(".opencode/commands/x.md")


@pytest.mark.parametrize(
    ("names", "more", "folders"),
    [
        ("codex gemini-cli", "", [".codex"]),
        ("copilot gemini-cli", "", [".github"]),
        ("claude-code opencode", "", [".claude", "opencode.json"]),
        ("claude-code opencode", 'hosts = ["claude-code"]', [".claude", "opencode.json"]),
        ("claude-code kilo", "", [".claude", "kilo.json"]),
        ("claude-code opencode", "override.opencode.unlimited = true", [".claude"]),
        ("claude-code gemini-cli", "", [".claude"]),
    ],
)
def test_a_skill_for_the_user_lies_where_no_model_can_start_it(box, names, more, folders):
    box.write("kit/SKILL.md", SKILL % USER_ONLY)
    box.declare(names, f'[skills.deploy]\npath = "kit"\n{more}')
    assert sorted({file.split("/")[0] for file in written(box)}) == folders
    box.run("verify", "--strict")


def test_opencode_gets_a_rule_for_a_users_skill_that_lies_there_already(box):
    box.write(".claude/skills/deploy/SKILL.md", SKILL % USER_ONLY)
    box.write("opencode.json", {"permission": {"skill": {"*": "allow"}}})
    before = box.read("opencode.json")
    routine = '[permissions.routine]\neffect = "allow"\nshell = ["git"]'
    box.declare("claude-code opencode", f'skills.deploy.path = ".claude/skills/deploy"\n{routine}')
    for _ in range(2):
        box.apply()
        assert box.data("opencode.json")["permission"] == {
            "skill": {"*": "allow"},
            "skill*": {"deploy": "deny"},
            "bash*": {"git *": "allow"},
        }
    assert "model start" not in details(box, "opencode")
    box.run("destroy", "--yes")
    assert box.read("opencode.json") == before


def test_the_rule_goes_with_its_skill_and_weakens_only_if_that_stays(box):
    box.write("kit/SKILL.md", SKILL % USER_ONLY)
    box.declare("opencode", '[skills.deploy]\npath = "kit"')
    box.apply()
    box.write("kit/SKILL.md", SKILL % "license: MIT")
    assert "weakens" in box.run("plan").out
    box.write("kit/SKILL.md", SKILL % USER_ONLY)
    assert "weakens" not in box.run("remove", "skills.deploy", "--yes").out
    assert not box.path("opencode.json").exists()


def test_a_skill_that_claude_code_denies_stays_off_where_opencode_reads_it(box):
    for name in ("deploy", "look"):
        box.write(f".claude/skills/{name}/SKILL.md", SKILL.replace("deploy", name) % "license: MIT")
    box.write(".claude/settings.json", {"permissions": {"deny": ["Skill(deploy)"]}})
    for _ in range(2):
        spread(box, "opencode")
        assert box.data("opencode.json")["permission"] == {"skill*": {"deploy": "deny"}}
    box.run("verify", "--strict")


def test_a_personal_skill_is_not_copied_if_its_rule_would_be_committed(box):
    box.write(".opencode/opencode.json", {})
    box.declare("claude-code opencode")
    for words in (["init", "-q"], ["add", "."]):
        box.spawn(command=["git", *words])
    box.write("kit/SKILL.md", SKILL % USER_ONLY)
    box.write("aletheia.local.toml", 'skills.deploy.path = "kit"')
    box.apply()
    assert not box.path(".claude/skills").exists()


def test_a_users_skill_is_not_copied_to_where_opencode_can_take_no_rule(box):
    box.write("kit/SKILL.md", SKILL % USER_ONLY)
    box.write("opencode.json", {"permission": "allow"})
    box.declare("opencode", 'skills.deploy.path = "kit"')
    assert not [file for file in written(box) if file.startswith(".")]


@pytest.mark.parametrize(
    ("limit", "line", "runs"),
    [
        ('effect = "deny"\nshell = ["git push"]', "git status", True),
        ('effect = "deny"\nshell = ["git push"]', "git log $ARGUMENTS", True),
        ('effect = "deny"\nshell = ["git push"]', "git push", False),
        ('effect = "deny"\nshell = ["git push"]', "git $ARGUMENTS", False),
        ('effect = "ask"\nshell = ["git push"]', "ls && timeout 5 git -C . push", False),
        ('effect = "deny"\nread = ["**/.env"]', "cat ./a/.env", False),
        ('effect = "deny"\nedit = ["vendor"]', "cat vendor/a", True),
        ('effect = "deny"\nedit = ["vendor"]', "date > vendor/a", False),
        ('effect = "deny"\noverride.claude-code.rules = ["Bash(git pu*)"]', "git pull", False),
        ('effect = "deny"\nshell = ["git"]\nenabled = false', "git push", True),
    ],
)
def test_a_permission_wins_over_what_a_source_allows(box, limit, line, runs):
    box.write("kit/SKILL.md", SKILL % "allowed-tools: Bash" + f"See !`{line}`\n")
    box.write("x.md", f"---\nallowed-tools: Bash\n---\nSee !`{line}`\n")
    entries = 'commands.x.file = "x.md"\nskills.deploy.path = "kit"'
    box.declare("claude-code opencode", f"{entries}\n[permissions.careful]\n{limit}")
    box.apply()
    for copy in (".opencode/commands/x.md", ".claude/skills/deploy/SKILL.md"):
        assert (f"\nSee !`{line}`" in box.read(copy)) == runs


def test_codexs_own_file_in_a_skill_gets_the_policy_too(box):
    box.write("kit/SKILL.md", SKILL % USER_ONLY)
    box.write("kit/agents/openai.yaml", "interface:\n  display_name: Deploy")
    box.declare("codex", 'skills.deploy.path = "kit"')
    box.apply()
    assert YAML(typ="safe").load(box.read(".agents/skills/deploy/agents/openai.yaml")) == {
        "interface": {"display_name": "Deploy"},
        "policy": {"allow_implicit_invocation": False},
    }


@pytest.mark.parametrize(
    ("names", "keys", "runs"),
    [
        ("opencode", "license: MIT", False),
        ("opencode", "allowed-tools: Bash(git *)", True),
        ("claude-code", "license: MIT", True),
    ],
)
def test_a_skills_shell_line_runs_unasked_only_if_it_is_allowed(box, names, keys, runs):
    box.write("kit/SKILL.md", SKILL % keys + "\nSee !`git status`\n")
    box.declare(names, 'skills.deploy.path = "kit"')
    (copy,) = written(box)
    assert ("See !`git status`" in box.read(copy)) == runs
    box.replace(copy, "Deploy.", "Ship.")
    box.run("pull", "--yes")
    assert box.read("kit/SKILL.md").endswith("Ship.\n\nSee !`git status`\n")
