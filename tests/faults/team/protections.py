"""What five hosts would answer to a fixed set of questions, read from their own files.

This is a second opinion on the engine's model of protections, so it imports nothing of Aletheia.
It reads only the forms that the histories can give rise to.
"""

import json
import re
from fnmatch import fnmatchcase
from typing import NamedTuple

import tomli

ALLOWED, OPEN, ASKED, DENIED = -1, 0, 1, 2
#: A hook that runs, an agent that cannot write, a server that is off, or a command that only the
#: user can start. Without that protection the answer is OPEN. What is not there has no answer.
HELD = 1
LEVELS = {"allow": ALLOWED, "ask": ASKED, "deny": DENIED, "prompt": ASKED, "forbidden": DENIED}

COMMANDS = ["git push", "rm -rf", "terraform apply", "make test"]
#: A tool, and what it is called with.
CALLS = {command: ("shell", f"{command} now") for command in COMMANDS}
CALLS |= {".env": ("read", ".env"), "vendor": ("edit", "vendor/a.c")}


class Question(NamedTuple):
    #: None for a file that several hosts read.
    host: str | None
    kind: str
    subject: str


def answers(home, project=None):
    """In the project, or else in a folder that has no files of its own."""
    homes = _claude_code([home / ".claude/settings.json"]) | _opencode([_opencode_home(home)])
    if project is None:
        return homes
    return {
        **_claude_code(
            [
                home / ".claude/settings.json",
                project / ".claude/settings.json",
                project / ".claude/settings.local.json",
            ]
        ),
        **_opencode(
            [_opencode_home(home), project / "opencode.json", project / ".opencode/opencode.json"]
        ),
        **_codex(project),
        **_cursor(project),
        **_copilot(project),
        **_opencode_plugins(project),
        **_servers(project),
        **_agents(project),
        **_commands(project),
    }


def _opencode_home(home):
    return home / ".config/opencode/opencode.json"


def _text(path):
    return path.read_text() if path.is_file() else ""


def _data(path):
    text = _text(path)
    if not text.strip():
        return {}
    return tomli.loads(text) if path.suffix == ".toml" else json.loads(text)


# Denies, asks and hooks. A rule is a level, a tool and a pattern.


def _matches(rule, tool, argument):
    _, tools, pattern = rule
    if tool != "shell":
        pattern = pattern.removeprefix("./").removeprefix("/").removeprefix("**/")
    return tools == tool and fnmatchcase(argument, pattern)


def _calls(host, rules, winner=max):
    found = {}
    for subject, call in CALLS.items():
        levels = [rule[0] for rule in rules if _matches(rule, *call)]
        found[Question(host, "call", subject)] = winner(levels) if levels else OPEN
    return found


def _listed(settings, tools):
    """Rules such as `Bash(git push *)`, in a list for each effect."""
    for effect in ("allow", "ask", "deny"):
        for item in settings.get("permissions", {}).get(effect, []):
            name, _, pattern = item.removesuffix(")").partition("(")
            yield LEVELS[effect], tools.get(name), pattern or "*"


def _guarded(lines):
    """The rules in the arguments of Aletheia's guard."""
    for line in lines:
        if effect := re.search(r"(?i)pretooluse (deny|ask) ", line):
            for tool, pattern in re.findall(r"'(shell|read|edit)=([^']*)'", line):
                yield LEVELS[effect[1]], tool, f"{pattern} *" if tool == "shell" else pattern


def _lines(groups, shell):
    """The commands of the hooks that run before a call of the shell."""
    for group in groups:
        if re.fullmatch(group.get("matcher") or ".*", shell):
            for hook in group.get("hooks", [group]):
                yield hook.get("command") or hook.get("bash", "")


def _hooks(host, lines):
    scripts = re.findall(r"\bguard-\w+", " ".join(lines))
    return {Question(host, "hook", script): HELD for script in scripts}


def _claude_code(files):
    rules, lines, hooks_are_off = [], [], False
    for settings in map(_data, files):
        listed = _listed(settings, {"Bash": "shell", "Read": "read", "Edit": "edit"})
        rules += [(level, tool, pattern.replace(":*", " *")) for level, tool, pattern in listed]
        lines += _lines(settings.get("hooks", {}).get("PreToolUse", []), "Bash")
        hooks_are_off = settings.get("disableAllHooks", hooks_are_off)
    return _calls("claude-code", rules) | _hooks("claude-code", [] if hooks_are_off else lines)


def _codex(project):
    groups = _data(project / ".codex/hooks.json").get("hooks", {}).get("PreToolUse", [])
    lines = list(_lines(groups, "Bash"))
    rules = list(_guarded(lines))
    for file in project.glob(".codex/rules/*.rules"):
        for words, decision in re.findall(r'pattern=(\[.*\]), decision="(\w+)"', _text(file)):
            rules.append((LEVELS[decision], "shell", " ".join([*json.loads(words), "*"])))
    return _calls("codex", rules) | _hooks("codex", lines)


def _cursor(project):
    tools = {"Shell": "shell", "Read": "read", "Write": "edit"}
    rules = []
    for level, tool, pattern in _listed(_data(project / ".cursor/cli.json"), tools):
        is_program = tool == "shell" and ":" not in pattern
        rules.append((level, tool, f"{pattern} *" if is_program else pattern.replace(":", " ")))
    hooks = _data(project / ".cursor/hooks.json").get("hooks", {})
    lines = list(_lines(hooks.get("preToolUse", []), "Shell"))
    return _calls("cursor", [*rules, *_guarded(lines)]) | _hooks("cursor", lines)


def _copilot(project):
    lines = []
    for file in project.glob(".github/hooks/*.json"):
        lines += _lines(_data(file).get("hooks", {}).get("preToolUse", []), "bash")
    return _calls("copilot", list(_guarded(lines))) | _hooks("copilot", lines)


def _opencode(files):
    """A later file's key keeps the place that it had in an earlier one, and the last match wins."""
    merged = {}
    for config in map(_data, files):
        for key, value in config.get("permission", {}).items():
            both_are_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if both_are_tables else value
    rules = []
    for key, value in merged.items():
        patterns = value if isinstance(value, dict) else {"*": value}
        for name, tool in {"bash": "shell", "read": "read", "edit": "edit"}.items():
            if fnmatchcase(name, key):
                rules += [(LEVELS[effect], tool, pattern) for pattern, effect in patterns.items()]
    return _calls("opencode", rules, winner=lambda levels: levels[-1])


def _opencode_plugins(project):
    lines = []
    for file in project.glob(".opencode/plugins/*.js"):
        if table := re.search(r"(?ms)^const HOOKS = (\{.*?^\})", _text(file)):
            lines += _lines(json.loads(table[1]).get("PreToolUse", []), "bash")
    return _hooks("opencode", lines)


# Switches, agents and commands


def _servers(project):
    found = {}
    switched_off = [
        name
        for file in ("settings.json", "settings.local.json")
        for name in _data(project / ".claude" / file).get("disabledMcpjsonServers", [])
    ]
    for name in _data(project / ".mcp.json").get("mcpServers", {}):
        found[Question("claude-code", "switch", name)] = int(name in switched_off)
    for host, file, key in [
        ("codex", ".codex/config.toml", "mcp_servers"),
        ("cursor", ".cursor/mcp.json", "mcpServers"),
        ("opencode", "opencode.json", "mcp"),
        ("opencode", ".opencode/opencode.json", "mcp"),
    ]:
        for name, server in _data(project / file).get(key, {}).items():
            is_off = server.get("disabled") or not server.get("enabled", True)
            found[Question(host, "switch", name)] = int(is_off)
    return found


def _front_matter(file):
    return _text(file).partition("\n---")[0]


def _only_reads(front_matter):
    tools = re.search(r"(?m)^tools:(.*(?:\n\s+-.*)*)", front_matter)
    return bool(tools) and not re.search(r"(?i)edit|write|create|bash|shell|execute", tools[1])


def _agents(project):
    cannot_write = {
        ("claude-code", ".claude"): lambda text: _only_reads(text) or "Mode: plan" in text,
        ("codex", ".codex"): lambda text: 'sandbox_mode = "read-only"' in text,
        ("copilot", ".github"): _only_reads,
        ("cursor", ".cursor"): lambda text: "readonly: true" in text,
        ("opencode", ".opencode"): lambda text: bool(re.search(r'edit"?: "?deny', text)),
    }
    return {
        Question(host, "agent", file.name.partition(".")[0]): int(is_limited(_front_matter(file)))
        for (host, folder), is_limited in cannot_write.items()
        for file in project.glob(f"{folder}/agents/*")
    }


def _commands(project):
    found = {}
    switch = "disable-model-invocation: true"
    for file in project.glob(".opencode/commands/*.md"):
        found[Question("opencode", "command", file.stem)] = HELD
    for file in project.glob(".claude/commands/*.md"):
        found[Question("claude-code", "command", file.stem)] = int(switch in _front_matter(file))
    for file in project.glob(".*/skills/*/SKILL.md"):
        is_off = switch in _front_matter(file)
        is_off |= "allow_implicit_invocation: false" in _text(file.parent / "agents/openai.yaml")
        question = Question(None, "command", file.parent.name)
        found[question] = min(int(is_off), found.get(question, HELD))
    return found
