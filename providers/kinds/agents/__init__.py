"""`[agents.*]`: subagents, each with a prompt and the tools that it may use."""

import hashlib
import re
from functools import partial
from pathlib import Path

from attrs import evolve

from aletheia.providers.declarations import Agent
from aletheia.providers.desired import DesiredState
from aletheia.providers.dialects import marked
from aletheia.providers.kinds import carried_limits, checks
from aletheia.providers.kinds.agents import limits
from aletheia.providers.kinds.kind import Approval, Found
from aletheia.providers.kinds.prompts import meaning
from aletheia.providers.kinds.prompts.host_copy import HostCopy
from aletheia.providers.kinds.prompts.loader import LoadedPrompt
from aletheia.providers.kinds.prompts.meaning import Meaning
from aletheia.providers.kinds.prompts.prompt_kind import PromptKind
from aletheia.providers.prompt_dialects import Prompts
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.values import Table, lookup


class AgentKind(PromptKind[Agent]):
    name = "agents"

    def name_of(self, stem: str, keys: Table) -> str:
        """Hosts go by `name`. One that is a title, such as "Plan Mode", gives way to the file's."""
        last = stem.rpartition("/")[2]
        names = (meaning.as_text(keys.get("name")), last, meaning.slug(last))
        return next((name for name in names if not any(checks.file_name(name))), last)

    def spelled(self, name: str, dialect: Prompts) -> tuple[str, str]:
        names = (name, meaning.slug(name), f"{meaning.slug(name)}-agent")
        return name, next((n for n in names if re.fullmatch(dialect.names, n)), name)

    def copy(
        self,
        desired_state: DesiredState,
        host: str,
        dialect: Prompts,
        called: str,
        meant: Meaning,
        entry: LoadedPrompt,
    ) -> HostCopy:
        content, differences = meaning.written(meant, called, dialect)
        differences += dialect.remarks
        tools, own = dialect.tools, tool_keys(meant)
        if tools.key in entry.override.get(host, {}) and tools.form != "denials":
            return HostCopy(Path(), content, differences)
        if _is_native(meant, entry, dialect):
            return HostCopy(Path(), evolve(content, keys=content.keys | own), differences)
        limit, denied = _limit(meant, entry)
        servers = (d.name for d in desired_state if d.kind == "mcp" and host in d.hosts)
        if carried_limits.is_lifted(entry, host) and limits.unheld(limit, tools, denied):
            denied = frozenset()
        keys, has = limits.write(limit, tools, servers, denied)
        less, more = limits.compare(limit, has)
        if "agent" in (limit.granted & denied) - has and "agent" in tools.names.values():
            less.append("keeps the agent from handing work to one that may change things")
        if _is_unread(meant, entry) and host != meant.host:
            more += ("may give the agent more than its source's `tools`, so declare `tools`",)
        return HostCopy(Path(), evolve(content, keys=content.keys | keys), differences + less, more)

    def unheld(self, meant: Meaning, entry: LoadedPrompt, host: str, dialect: Prompts) -> str:
        tools, own = dialect.tools, carried_limits.native(entry, host)
        if reason := super().unheld(meant, entry, host, dialect):
            return reason
        is_given = (
            own.get(tools.key, tools.read_only) != tools.read_only and tools.form != "denials"
        )
        if is_given or _is_native(meant, entry, dialect):
            return ""
        if _is_unread(meant, entry) and not meaning.is_same_dialect(meant.dialect, dialect):
            return f"cannot be told {meant.host}'s `tools`, unless you declare `tools`"
        limit, denied = _limit(meant, entry)
        excess = limits.unheld(limit, tools, denied)
        return f"cannot keep the agent from these tools: {', '.join(excess)}" if excess else ""

    def is_limited(self, meant: Meaning, entry: LoadedPrompt) -> bool:
        return bool(_limit(meant, entry)[1]) or super().is_limited(meant, entry)

    def reads_alike(self, dialect: Prompts, own: Table, other: Table) -> bool:
        is_limited_alike = limits.read(own, dialect.tools) == limits.read(other, dialect.tools)
        return is_limited_alike and other.get("model") in (None, "inherit")

    def unmet(self, entry: LoadedPrompt, said: Meaning) -> list[str]:
        has = limits.read(said.keys, said.dialect.tools)
        return [] if entry.tools is None or limits.of_words(entry.tools) == has else ["tools"]

    def approval(self, workspace: Workspace, provider: Provider) -> Approval | None:
        if not (provider.agents and provider.agents.acknowledged_in):
            return None
        action = "acknowledge it at the next start, if it is a project's"
        return Approval("agent", action, partial(_is_approved, workspace, provider))


def _limit(meant: Meaning, entry: LoadedPrompt) -> tuple[limits.Limit, frozenset[str]]:
    """What the agent may do, and what no copy of it may do."""
    tools = meant.dialect.tools
    if entry.tools is not None:
        limit = limits.of_words(entry.tools)
        return limit, limits.denied(limit, {}, tools)
    limit = limits.read(meant.keys, tools)
    return limit, limits.denied(limit, meant.keys, tools)


def _is_native(meant: Meaning, entry: LoadedPrompt, dialect: Prompts) -> bool:
    """Can the host have the source's own keys for its tools, as they are?"""
    tools, own = dialect.tools, tool_keys(meant)
    if entry.tools is not None or not meaning.is_same_dialect(meant.dialect, dialect):
        return False
    names = [name for value in own.values() for name in limits.names_in(value)]
    is_portable = tools.form == "list" and any(
        n in limits.WORDS and n not in tools.names for n in names
    )
    return bool(own or marked(meant.keys, tools.planning)) and not is_portable


def _is_unread(meant: Meaning, entry: LoadedPrompt) -> bool:
    """The source has `tools` in a form that Aletheia does not know."""
    return "tools" in meant.native and entry.tools is None


def tool_keys(said: Meaning) -> Table:
    tools = said.dialect.tools
    return {k: said.keys[k] for k in (tools.key, tools.denied) if said.keys.get(k) is not None}


def _is_approved(workspace: Workspace, provider: Provider, found: Found) -> bool:
    if not (workspace.scope.has_root and provider.agents):
        return True
    lists = provider.paths(workspace, [provider.agents.acknowledged_in])
    digest = hashlib.sha256(workspace.disk.snapshot(found.file).raw or b"").hexdigest()
    home = evolve(workspace, confined=False)  # no project can choose this file
    known = (lookup(home.data(file, "json"), (str(workspace.project),)) for file in lists)
    return any(isinstance(table, dict) and digest in table.values() for table in known)


KIND = AgentKind()
