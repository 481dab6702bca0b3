"""JetBrains Junie.

Sources: undated copies of junie.jetbrains.com/docs, read on 2026-12-27.
"""

from aletheia.providers.dialects import (
    CLAUDE_EVENTS,
    Calls,
    Files,
    Hooks,
    Instructions,
    Mcp,
    Rules,
    Settings,
    SkillReader,
    only,
)
from aletheia.providers.prompt_dialects import Prompts, Syntax, Tools
from aletheia.providers.provider import Evidence, Provider

_OWN, _LEGACY = ".junie/AGENTS.md", ".junie/guidelines.md"

PROVIDER = Provider(
    id="junie",
    title="JetBrains Junie",
    evidence=Evidence(date="2026-12-27"),
    dirs=("${JUNIE_HOME:-~/.junie}",),
    programs=("junie",),
    markers=(".junie",),
    mcp=Mcp(
        files=Files(project=(".junie/mcp/mcp.json",), user=("{dir}/mcp/mcp.json",)), reference=None
    ),
    hooks=Hooks(
        files=Files(user=("{dir}/config.json",)),  # it ignores a project's hooks
        events=only(CLAUDE_EVENTS, "session_start", "prompt", "before_tool", "stop", "session_end"),
        tools={
            "shell": "Bash",
            "read": "Read",
            "edit": "Edit",
            "write": "Write",
            "search": "Grep|Glob",
        },
        windows_shell="cmd",
        oddities={"prompt": "runs a prompt hook only in an interactive session"},
        calls=Calls(
            mcp="",
            forms=("additionalContext",),
            listens=("prompt", "before_tool"),
            stops=("prompt", "before_tool", "stop"),
        ),
    ),
    rules=Rules(
        project=Instructions(
            places=(f"{_OWN}?", "AGENTS.md", f"{_LEGACY}?"),
            hidden_by={"AGENTS.md": (_OWN,), _LEGACY: (_OWN, "AGENTS.md")},
        ),
        user=Instructions(places=("{dir}/AGENTS.md",)),
    ),
    agents=Prompts(
        (".junie/agents", "{dir}/agents"),
        needs=("description",),
        names=r"[a-z][a-z0-9-]*",
        tools=Tools(
            names={
                "Read": "read",
                "Grep": "grep",
                "Glob": "glob",
                "Edit": "edit",
                "Write": "write",
                "Bash": "shell",
                "WebSearch": "web-search",
            },
            aliases={"AskUserQuestion": ""},
            denied="disallowedTools",
            nothing=("AskUserQuestion",),
        ),
    ),
    commands=Prompts(
        (".junie/commands", "{dir}/commands"),
        keys=(),
        syntax=Syntax(
            {"all": ("$arguments", r"\$arguments\b")},
            others=r"\$(?!arguments\b)[A-Za-z_]\w*",
            gaps=r"(?<=\$)(?=\\*[A-Za-z_])",
            caveats={"all": 'takes the arguments only by name, as in `arguments="..."`'},
        ),
    ),
    skills=(".junie/skills", "{dir}/skills"),
    skill_reader=SkillReader(drops=("name",)),
    settings=Settings(Files(project=(".junie/config.json",), user=("{dir}/config.json",))),
    notes=(
        "Hooks need the Early Access version of its CLI.",
        "Its allowlist cannot deny anything, and Aletheia does not write it.",
    ),
)
