"""Writing where the host reads, and hiding nothing of the user's."""

import json

import pytest

from aletheia.providers.hosts import codex_trust
from tests.lived_in import GUARD, NOTES, STYLE

DESKTOP = "claude_desktop_config.json"
MSIX = "~/AppData/Local/Packages/Claude_{}/LocalCache/Roaming/Claude"


def written(box, *flags):
    """The files of an apply, which must be all there is to do."""
    plan = box.apply("--json", *flags).json
    assert not box.run("plan", "--json", *flags).json["changed"]
    return sorted({change["file"] for change in plan["changes"]})


@pytest.mark.parametrize(
    ("host", "platform", "there", "file"),
    [
        ("claude-desktop", "macos", [], f"~/Library/Application Support/Claude/{DESKTOP}"),
        ("claude-desktop", "windows", [], f"~/AppData/Roaming/Claude/{DESKTOP}"),
        (
            "claude-desktop",
            "windows",
            [f"~/AppData/Roaming/Claude/{DESKTOP}", f"{MSIX.format('a')}/{DESKTOP}"],
            f"{MSIX.format('a')}/{DESKTOP}",
        ),
        ("devin", "windows", [], "~/AppData/Roaming/devin/mcp_config.json"),
        ("zed", "macos", [], "~/.config/zed/settings.json"),
        ("goose", "windows", [], "~/AppData/Roaming/Block/goose/config/config.yaml"),
        ("windsurf", "linux", [], "~/.config/devin/mcp_config.json"),
        ("windsurf", "linux", ["~/.codeium/windsurf/x"], "~/.codeium/windsurf/mcp_config.json"),
        (
            "windsurf",
            "linux",
            ["~/.codeium/windsurf/x", "~/.config/devin/x"],
            "~/.config/devin/mcp_config.json",
        ),
        (
            "windsurf",
            "linux",
            ["~/.codeium/windsurf/mcp_config.json", "~/.config/devin/x"],
            "~/.codeium/windsurf/mcp_config.json",
        ),
    ],
)
def test_the_live_file_is_written(box, host, platform, there, file):
    box.platform = platform
    for name in there:
        box.write(name, "{}")
    box.declare(host, NOTES, user=True)
    assert written(box, "--global") == [file]


@pytest.mark.parametrize(
    ("host", "variable", "file"),
    [
        ("goose", "GOOSE_PATH_ROOT", "~/x/config/config.yaml"),
        ("cline", "CLINE_MCP_SETTINGS_PATH", "~/x"),
        ("copilot", "COPILOT_HOME", "~/x/mcp-config.json"),
        ("qwen-code", "QWEN_HOME", "~/x/settings.json"),
    ],
)
def test_a_variable_moves_the_file(box, host, variable, file):
    box.env[variable] = str(box.path("~/x"))
    box.declare(host, NOTES, user=True)
    assert written(box, "--global") == [file]


def test_two_packaged_apps_are_ambiguous(box):
    box.platform = "windows"
    for name in "ab":
        box.write(f"{MSIX.format(name)}/{DESKTOP}", "{}")
    box.declare("claude-desktop", NOTES, user=True)
    said = box.refused("apply", "--global", "--yes")
    assert "Claude_a" in said
    assert "Claude_b" in said


def test_opencode_gets_no_twin(box):
    own = '{ /* keep */ "theme":"dark", "mcp":{"mine":{"url":"https://a.example/x//y"},}, }'
    box.write("opencode.jsonc", own)
    box.declare("opencode", NOTES)
    assert written(box) == ["opencode.jsonc"]
    box.destroy()
    assert box.read("opencode.jsonc") == own


def test_an_entry_that_devin_moves_is_followed(box):
    box.write(".devin/config.json", {"theme": "dark", "mcpServers": {}})
    box.declare("devin", NOTES)
    box.apply()
    # As if an older Devin had kept it in config.json.
    box.replace("aletheia.lock", "mcp_config.json", "config.json")
    servers = box.data(".devin/mcp_config.json")
    box.path(".devin/mcp_config.json").unlink()
    box.write(".devin/config.json", {"theme": "dark", **servers})
    assert not box.run("plan", "--json").json["changed"]

    box.write(".devin/config.json", {"theme": "dark"})
    box.write(".devin/mcp_config.json", servers)
    assert "has moved from .devin/config.json" in box.run("verify").err
    box.destroy()
    assert box.data(".devin/mcp_config.json") == {"mcpServers": {}}
    assert box.data(".devin/config.json") == {"theme": "dark"}


def test_a_namesake_in_another_file_is_not_taken_for_ours(box):
    box.declare("opencode", NOTES)
    box.apply()
    box.write("opencode.json", "{}")
    theirs = {"mcp": {"notes": {"type": "local", "command": ["theirs"]}}}
    box.write("opencode.jsonc", theirs)
    assert "is not Aletheia's" in box.refused("apply", "--yes")
    box.destroy()
    assert box.data("opencode.jsonc") == theirs


@pytest.mark.parametrize(
    ("hosts", "there", "files"),
    [
        ("opencode", ["CLAUDE.md"], ["CLAUDE.md"]),
        ("opencode claude-code", ["CLAUDE.md"], ["CLAUDE.md"]),
        ("opencode claude-code copilot", [], ["AGENTS.md"]),
        ("zed", [".rules", "AGENTS.md"], [".rules"]),
        ("zed copilot", ["AGENTS.md"], ["AGENTS.md"]),
        ("zed cline", [".clinerules/mine.md"], ["AGENTS.md"]),
        ("windsurf", [], [".windsurf/rules/aletheia.md"]),
        ("windsurf", [".devin/rules/mine.md"], [".devin/rules/aletheia.md"]),
        ("command-code", [".commandcode/AGENTS.md"], [".commandcode/AGENTS.md"]),
    ],
)
def test_rules_go_where_they_hide_nothing(box, hosts, there, files):
    for name in there:
        box.write(name, "Mine.\n")
    box.declare(hosts, STYLE)
    warnings = box.run("plan", "--json").json["warnings"]
    assert [text for text in warnings if "`aletheia import` takes it" not in text] == []
    assert written(box) == files


@pytest.mark.parametrize("scope", ["", 'globs = ["*.py"]'])
@pytest.mark.parametrize(
    ("host", "folder"),
    [
        ("cursor", ".cursor/rules"),
        ("windsurf", ".windsurf/rules"),
        ("kiro", ".kiro/steering"),
        ("continue", ".continue/rules"),
        ("augment", ".augment/rules"),
        ("antigravity", ".agents/rules"),
        ("cline", ".clinerules"),
    ],
)
def test_rules_go_to_agents_md_if_their_folder_is_a_file(box, host, folder, scope):
    box.write(folder, "Mine.\n")
    box.declare(host, STYLE + scope)
    original = box.tree()
    assert written(box) == ["AGENTS.md"]
    box.destroy()
    assert box.tree() == original


def test_rules_follow_a_file_that_became_their_folder(box):
    box.write(".cursor/rules", "Mine.\n")
    box.declare("cursor", STYLE)
    box.apply()
    box.path(".cursor/rules").unlink()
    box.write(".cursor/rules/mine.mdc", "Mine.\n")
    assert written(box) == [".cursor/rules/aletheia.mdc", "AGENTS.md"]
    assert not box.path("AGENTS.md").exists()


@pytest.mark.parametrize(
    ("host", "text", "file", "message"),
    [
        ("codex", NOTES, ".codex", ".codex/config.toml: cannot be read: `.codex`"),
        ("cursor", STYLE, ".cursor", ".cursor/rules/aletheia.mdc: cannot be read: `.cursor`"),
        ("trae", STYLE, ".trae/rules", ".trae/rules/aletheia.md: cannot be read: `rules`"),
    ],
)
def test_a_file_in_the_place_of_a_folder_is_named(box, host, text, file, message):
    box.write(file, "")
    box.declare(host, text)
    message += " in its path is a file, and must be a folder"
    assert message in box.refused("apply", "--yes")
    assert message.partition(": ")[2] in box.run("verify", status=1).out


def test_gemini_can_be_set_to_read_agents_md(box):
    box.write(".gemini/settings.json", {"context": {"fileName": ["AGENTS.md"]}})
    box.declare("gemini-cli codex", STYLE)
    assert written(box) == ["AGENTS.md"]


def test_a_scoped_rule_is_shared_by_hosts_that_read_one_folder(box):
    box.declare("claude-code copilot devin windsurf", STYLE + 'globs = ["*.py"]')
    assert written(box) == [".claude/rules/aletheia-style.md", ".devin/rules/aletheia-style.md"]


@pytest.mark.parametrize(
    ("hosts", "text", "own", "hider"),
    [
        ("opencode codex", STYLE, "CLAUDE.md", "AGENTS.md stops opencode"),
        ("copilot claude-code", NOTES, ".github/mcp.json", ".mcp.json stops copilot"),
    ],
)
def test_the_plan_says_when_hiding_cannot_be_avoided(box, hosts, text, own, hider):
    box.write(own, "{}")
    box.declare(hosts, text)
    assert box.run("plan", "--json").json["warnings"] == [f"{hider} from reading your {own}."]
    assert len(written(box)) == 1


@pytest.mark.parametrize(("user", "limit"), [(True, "6,000"), (False, "12,000")])
def test_windsurf_cuts_long_rules(box, user, limit):
    box.declare("windsurf", f"[rules.long]\ntext = {json.dumps('word ' * 2500)}", user=user)
    assert f"first {limit} characters" in box.run("plan", *["--global"] * user).err


def test_copilots_lock_is_honoured(box):
    fcntl = pytest.importorskip("fcntl")
    box.declare("copilot", NOTES, user=True)
    with box.write("~/.copilot/.mcp-writer.lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "still locked" in box.refused("apply", "--global", "--yes", "--lock-timeout", "0")
    box.apply("--global")


def test_verify_says_when_codex_has_yet_to_trust_a_hook(box):
    box.declare("codex", GUARD)
    box.apply()
    assert "awaiting approval" in box.run("verify").out
    assert not box.path("~/.codex").exists()
    (group,) = box.data(".codex/hooks.json")["hooks"]["PreToolUse"]
    key = f"{box.path('.codex/hooks.json')}:pre_tool_use:0:0"
    trusted = codex_trust._hash("pre_tool_use", group, group["hooks"][0])
    box.write("~/.codex/config.toml", f"hooks.state.'{key}'.trusted_hash = '{trusted}'")
    assert "awaiting approval" not in box.run("verify").out
