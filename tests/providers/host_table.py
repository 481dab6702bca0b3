"""Writes `runtime/host_table.py` from the hosts' files. `make docs` runs it."""

import json
import re
from pathlib import Path

from attrs import asdict, evolve

from aletheia.providers import hosts
from aletheia.providers.dialects import CLAUDE_EVENTS, Calls

FILE = Path(__file__).parents[2] / "runtime/host_table.py"
HEAD = '''"""What hooks know of hosts. `make docs` writes it from `providers/hosts/`: edit those."""

# ruff: noqa: E501
# fmt: off
'''
#: Claude Code's tool for each of a matcher's tools, and for each of an agent's abilities.
CLAUDE_TOOLS = {
    "shell": "Bash",
    "read": "Read",
    "edit": "Edit",
    "write": "Write",
    "search": "Grep",
    "grep": "Grep",
    "fetch": "WebFetch",
    "web-search": "WebSearch",
    "todo": "TodoWrite",
    "agent": "Task",
}
ACTIONS = {
    "Bash": "shell",
    "Read": "read",
    "Edit": "edit",
    "Write": "edit",
    "Patch": "edit",
    "Grep": "search",
    "Glob": "search",
    "TodoWrite": "plan",
}
#: The fields of `Calls` that become tables of their own.
APART = ("bookkeeping", "response", "guest")


def matched(hooks):
    """Each name that a matcher or a tool's own event stands for, with that tool."""
    for tool, matcher in hooks.tools.items():
        if tool != "mcp":
            yield from ((name, tool) for name in re.findall(r"[\w-]+", matcher))
    for tool, event in hooks.tool_events.get("before_tool", {}).items():
        if tool != "mcp":
            yield event.partition("_")[2], tool
    yield from hooks.tool_aliases.items()


def tools(provider):
    """Claude Code's name for each of the host's tools."""
    abilities = provider.agents.tools.names if provider.agents else {}
    found = {name: CLAUDE_TOOLS[does] for name, does in abilities.items() if does in CLAUDE_TOOLS}
    pairs = list(matched(provider.hooks))
    for name, tool in pairs:
        if (name, "edit") in pairs and (name, "write") in pairs:
            found[name] = "Patch"
        elif abilities.get(name) == "glob":
            found[name] = "Glob"
        else:
            found[name] = CLAUDE_TOOLS[tool]
    return found | dict(provider.hooks.calls.tools)


def row(provider):
    calls = asdict(evolve(provider.hooks.calls, tools=tools(provider)), recurse=False)
    usual = asdict(Calls(), recurse=False)
    return {key: value for key, value in calls.items() if value != usual[key] and key not in APART}


def moments(provider):
    hooks = provider.hooks
    yield from ((name, moment) for moment, name in hooks.events.items())
    for moment, events in hooks.tool_events.items():
        yield from ((name, moment) for name in events.values())
    if hooks.calls.response:
        yield hooks.calls.response, "response"


def actions(provider):
    known = {name: ACTIONS[tool] for name, tool in tools(provider).items() if tool in ACTIONS}
    yield from ((name.lower(), action) for name, action in known.items())
    yield from ((name.lower(), "plan") for name in provider.hooks.calls.bookkeeping)
    for event in provider.hooks.tool_events.get("after_tool", {}).values():
        if action := known.get(event.partition("_")[2]):
            yield event, action


def agreed(pairs):
    """One table for all hosts, which holds only while no name has two meanings."""
    table = {}
    for name, meaning in sorted(pairs):
        if table.setdefault(name, meaning) != meaning:
            raise ValueError(f"`{name}` means both {table[name]} and {meaning}")
    return table


def literal(value, indent=""):
    """One item to a line, so that two branches' changes merge."""
    if isinstance(value, dict) and value:
        inner = f"{indent}    "
        items = (f'{inner}"{key}": {literal(item, inner)},\n' for key, item in value.items())
        return f"{{\n{''.join(items)}{indent}}}"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    return json.dumps(value) if isinstance(value, str) else repr(value)


def source():
    providers = [p for p in map(hosts.built_in, sorted(hosts.IDS)) if p.hooks and p.hooks.calls]
    speakers = {p.id: hosts.built_in(p.hooks.speaks or p.id) for p in providers}
    guests = {p.id: p.hooks.calls.guest for p in speakers.values() if p.hooks.calls.guest}
    in_order = sorted(guests.items(), key=lambda item: item[1].is_common)
    tables = [
        ("Claude Code's name for each moment.", "CLAUDE_EVENTS", dict(CLAUDE_EVENTS)),
        (
            "The moment of each native event.",
            "MOMENTS",
            agreed(pair for p in providers for pair in moments(p)),
        ),
        (
            "The events that some hosts send in place of the usual one when a tool has failed.",
            "FAILURES",
            tuple(sorted({p.memory.failure for p in providers if p.memory.failure})),
        ),
        (
            "What each native tool does, by its name in lower case.",
            "ACTIONS",
            agreed(pair for p in providers for pair in actions(p)),
        ),
        (
            "The hosts that also run Claude Code's hooks, with the key or variable that shows it.",
            "GUESTS",
            tuple((host, guest.key, guest.variable) for host, guest in in_order),
        ),
        (
            "The fields of a `Host` that its row leaves out.",
            "DEFAULTS: dict[str, object]",
            {
                key: value
                for key, value in asdict(Calls(), recurse=False).items()
                if key not in APART
            },
        ),
        (
            "The fields of each `Host`.",
            "ROWS: dict[str, dict[str, object]]",
            {host: row(speaker) for host, speaker in speakers.items()},
        ),
    ]
    return HEAD + "".join(f"\n#: {what}\n{name} = {literal(it)}\n" for what, name, it in tables)
