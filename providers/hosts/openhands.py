"""OpenHands.

Sources: its CLI, version 1.16.0, and github.com/OpenHands/docs as of 2026-08-21. The CLI is too
large and slow for the host suite.
"""

from aletheia.providers.dialects import CLAUDE_EVENTS, Calls, Files, Hooks, Instructions, Mcp, Rules
from aletheia.providers.permission_dialect import Permissions
from aletheia.providers.prompt_dialects import AS_SKILL, Prompts, Tools
from aletheia.providers.provider import Evidence, Provider

PROVIDER = Provider(
    id="openhands",
    title="OpenHands",
    evidence=Evidence(date="2026-12-29"),
    dirs=("~/.openhands",),
    programs=("openhands",),
    markers=(".openhands",),
    mcp=Mcp(
        files=Files(user=("{dir}/mcp.json",)),
        http={"transport": "http"},
        sse={"transport": "sse"},
        reference=None,
    ),
    hooks=Hooks(
        files=Files(project=(".openhands/hooks.json",), user=("{dir}/hooks.json",)),
        key=(),
        # It takes Claude Code's form too, but no mixture of the two.
        clashes=("hooks", *CLAUDE_EVENTS.values()),
        # A handler needs no `type`, so the user's own may have none.
        handler={},
        initial={"type": "command"},
        events={
            "session_start": "session_start",
            "prompt": "user_prompt_submit",
            "before_tool": "pre_tool_use",
            "after_tool": "post_tool_use",
            "stop": "stop",
            "session_end": "session_end",
        },
        tools={"shell": "terminal"},
        root="variable",
        root_variables=("OPENHANDS_PROJECT_DIR",),
        windows_shell="posix",
        calls=Calls(
            mcp="",
            variable="OPENHANDS_PROJECT_DIR",
            forms=("additionalContext",),
            listens=("prompt",),
            stops=("prompt", "before_tool"),
        ),
    ),
    rules=Rules(project=Instructions(places=("AGENTS.md",), also=("AGENT.md", ".cursorrules"))),
    agents=Prompts(
        (".openhands/agents", "{dir}/agents"),
        tools=Tools(
            names={"terminal": "shell", "file_editor": "read edit write", "task_tracker": "todo"},
            everything=["terminal", "file_editor", "task_tracker"],
        ),
    ),
    commands=AS_SKILL,
    skills=(".agents/skills", ".openhands/skills", "~/.agents/skills", "{dir}/skills"),
    permissions=Permissions(guarded=("shell",)),
    notes=(
        "It passes none of its variables on to a server, so keep those in your login shell's "
        "profile, or in `[secrets]`.",
        "Depending on the model, it reads `CLAUDE.md` or `GEMINI.md` too.",
        "In a project that has `.openhands/hooks.json`, it runs none of the hooks in your home.",
        "It prefers an agent in `.agents/agents`, which other hosts use, to its own of that name.",
    ),
)
