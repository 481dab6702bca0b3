"""Writes docs/hosts.md from the providers: `python -m tests.providers.reference`."""

from pathlib import Path

import attrs

from aletheia.providers import hosts, kinds
from tests.providers import host_table, meaning

PAGE = Path(__file__).parents[2] / "docs/hosts.md"
HEAD = """\
# Hosts

<!-- Generated from providers/hosts by `make docs`. -->

A host is an AI coding tool whose files Aletheia can edit. Each heading below is an id that you can
put in `hosts`. Run `aletheia hosts` to see which of them are in use on your machine.

## How to read this page

Each host has one of three levels of evidence, with the version that was run and the date.

| Evidence | What was tested |
|---|---|
| `tested-on-real-install` | The real program loaded its servers, hooks, rules and skills. |
| `mcp-verified` | The real program listed the server. The rest follows its documentation. |
| `from-docs-only` | It follows its documentation or code, except for any cell in bold below. |

Its table shows where each kind of entry goes, in a project and in your home (with `--global`). A
kind that is missing from the table is one that Aletheia does not write for that host.

| In a path | Meaning |
|---|---|
| `{dir}` | The host's own folder, which is given above its table. |
| `${CODEX_HOME:-~/.codex}` | The variable's value, or `~/.codex` if it is not set. |
| `macos:`, `linux:`, `windows:` | Only for that system. `posix:` means macOS and Linux. |
| `?` at the end | The path is preferred if its folder exists, as described next. |

When a cell has several names for one file, Aletheia uses the first that exists. If none does, it
uses the first marked `?` whose folder exists, and otherwise the last. For rules and skills, the
cell lists the places that Aletheia chooses from, so that hosts share one copy where they can.
"""


def codes(items):
    return ", ".join(f"`{item}`".replace("|", r"\|") for item in dict.fromkeys(items))


def servers(mcp):
    takes = "local (stdio) and remote (HTTP) servers" if mcp.url else "only local (stdio) servers"
    if mcp.reference:
        return f"It takes {takes}. A reference to a variable is written `{mcp.reference}`."
    if mcp.forward_env:
        return f"It takes {takes}. Variables are passed on by name, in `{mcp.forward_env}`."
    return f"It takes {takes}. Aletheia cannot write a reference to a variable for it."


def section(provider):
    level, version, date = attrs.astuple(provider.evidence)
    yield f"\n## {provider.id}\n"
    folders = f" Its folder: {codes(provider.dirs)}." if provider.dirs else ""
    evidence = f"`{level}`{version and f' with version {version}'}, as of {date}"
    yield f"{provider.title}. The evidence is {evidence}.{folders}\n"
    yield "| Kind | In a project | In your home |\n|---|---|---|"
    for kind, scopes in kinds.places(provider).items():
        if scopes:
            project, user = (codes(scopes.get(scope, ())) for scope in ("project", "user"))
            yield f"| {kind} | {project} | {user} |"
    facts = list(provider.notes)
    if hooks := provider.hooks:
        tools = hooks.tool_events.get("before_tool", hooks.tools)
        events = codes([*hooks.events, *hooks.tool_events])
        limit = f"can be limited to {codes(tools)}" if tools else "cannot be limited to a tool"
        facts.insert(0, f"Its hook events are {events}. A hook {limit}.")
    if provider.mcp:
        facts.insert(0, servers(provider.mcp))
    if facts:
        yield "\n" + "\n".join(f"- {fact}" for fact in facts)


def page():
    lines = (line for host in sorted(hosts.IDS) for line in section(hosts.built_in(host)))
    return HEAD + meaning.section() + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    host_table.FILE.write_text(host_table.source(), encoding="utf-8")
