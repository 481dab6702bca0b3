"""Windsurf, with Cascade. Where it shares a file with Devin, it shares the dialect."""

from attrs import evolve

from aletheia.providers.declarations import Tool
from aletheia.providers.dialects import (
    NESTED_AGENTS_MD,
    Calls,
    Files,
    Hooks,
    Instructions,
    Wiring,
)
from aletheia.providers.hosts import devin
from aletheia.providers.permission_dialect import Permissions
from aletheia.providers.prompt_dialects import PLAIN, Prompts
from aletheia.providers.provider import Provider
from aletheia.resources.hook import FlatHook

_ACTIONS: dict[Tool, str] = {
    "shell": "run_command",
    "read": "read_code",
    "edit": "write_code",
    "write": "write_code",
    "mcp": "mcp_tool_use",
}

PROVIDER = Provider(
    id="windsurf",
    title="Windsurf",
    dirs=("~/.codeium/windsurf",),
    programs=("windsurf",),
    markers=(".windsurf", ".windsurfrules"),
    mcp=evolve(
        devin.MCP,
        # Devin's file, unless the legacy one exists, or only the legacy folder does.
        files=Files(
            user=(
                "{dir}/mcp_config.json",
                *(f"{folder}/mcp_config.json?" for folder in devin.DIRS),
                "{dir}/mcp_config.json?",
                *(f"{folder}/mcp_config.json" for folder in devin.DIRS),
            ),
            formerly=tuple(f"{folder}/mcp_config.json" for folder in devin.DIRS),
        ),
    ),
    hooks=Hooks(
        files=Files(
            project=(".devin/hooks.json", ".windsurf/hooks.json"), user=("{dir}/hooks.json",)
        ),
        resource=FlatHook,
        handler={},
        timeout=None,
        windows_command="powershell",
        root="cwd",
        events={"prompt": "pre_user_prompt", "stop": "post_cascade_response"},
        tool_events={
            "before_tool": {tool: f"pre_{action}" for tool, action in _ACTIONS.items()},
            "after_tool": {tool: f"post_{action}" for tool, action in _ACTIONS.items()},
        },
        calls=Calls(
            inputs={"command_line": "command"}, listens=(), stops=("prompt", "before_tool")
        ),
    ),
    rules=evolve(
        devin.RULES,
        project=Instructions(
            places=(".devin/rules/aletheia.md?", ".windsurf/rules/aletheia.md"),
            also=("AGENTS.md", ".windsurfrules"),
            scoped=(".devin/rules/aletheia-*.md?", ".windsurf/rules/aletheia-*.md"),
            limit=(12_000, "characters"),
        ),
        folder=NESTED_AGENTS_MD,
        user=Instructions(places=("{dir}/memories/global_rules.md",), limit=(6_000, "characters")),
    ),
    memory=Wiring(
        ("pre_user_prompt", "post_run_command", "post_write_code", "post_cascade_response")
    ),
    agents=devin.AGENTS.moved(".devin/agents", *(f"{folder}/agents" for folder in devin.DIRS)),
    commands=Prompts((".windsurf/workflows",), syntax=PLAIN, as_skill=True),
    skills=(".windsurf/skills", ".agents/skills", "{dir}/skills", "~/.agents/skills"),
    permissions=Permissions(guarded=("shell", "read", "edit", "mcp")),
    notes=(
        "Current Devin Desktop builds reportedly lack Cascade, Windsurf's agent, and read the "
        "files of the `devin` host.",
        "Its documentation shows one glob for a rule. That it takes a list is unconfirmed.",
        "Cascade has no session-start or session-end hook, so a new session gets no memories.",
    ),
)
