"""What a host of the `ordered` form applies after a rule's file: later files, and agents' rules.

These are the user's, so a declared rule that they cancel is reported and not moved.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from aletheia.providers import kinds
from aletheia.providers.desired import UnsupportedError
from aletheia.providers.kinds.agents import KIND as AGENTS
from aletheia.providers.kinds.permissions.form import Claim, Form, NativeRule
from aletheia.providers.kinds.permissions.meaning import STRICTNESS
from aletheia.resources.values import Table

#: Under an agent's `tools`, these all set the permission `edit`.
_EDITING = ("write", "patch", "multiedit")


def caveats(
    form: Form, merged: Sequence[Path], claims: Sequence[Claim]
) -> Iterator[tuple[str, str]]:
    """Each entry that is overruled, and by what. `merged` has the files, the last one winning."""
    workspace = form.workspace
    limits = [claim for claim in claims if claim.rule.effect != "allow" and not claim.is_own]
    if not limits:
        return
    configs = {file: workspace.data(file, form.syntax) for file in (*merged, *form.sources())}
    rules = {file: list(form.read(file, configs[file])) for file in merged}
    agents = [(name, rules_of(form, keys)) for name, keys in _agents(form, list(configs.values()))]
    freed: dict[str, set[str]] = {}
    for name, rule, _ in limits:
        for file in merged[merged.index(rule.file) + 1 :] if rule.file in merged else ():
            if other := _cancelling(rule, rules[file]):
                where = workspace.label(file)
                yield name, f"lets your later rule `{other.own}` in {where} win over it"
        freed.setdefault(name, set()).update(n for n, own in agents if _cancelling(rule, own))
    for name, names in freed.items():
        if names:
            more = f" and {len(names) - 1} more" * (len(names) > 1)
            yield name, f"lets the permissions of your agent `{min(names)}`{more} win over it"


def _cancelling(rule: NativeRule, later: Sequence[NativeRule]) -> NativeRule | None:
    """The last of these that lets through what `rule` stops, unless one after it stops that."""
    for other in reversed(later):
        if other.cancels(rule._replace(rank=-1)):
            return other
        covers = other.own == rule.own or (other.is_default and other.reach.overlaps(rule.reach))
        if covers and STRICTNESS[other.effect] >= STRICTNESS[rule.effect]:
            break
    return None


def configured(config: Table) -> dict[str, Table]:
    """The settings of each agent in a config file."""
    tables = config.get("agent")
    if not isinstance(tables, dict):
        return {}
    return {name: keys for name, keys in tables.items() if isinstance(keys, dict)}


def _agents(form: Form, configs: Sequence[Table]) -> Iterator[tuple[str, Table]]:
    """The name and the settings of each agent, in a config or in a file of its own."""
    for config in configs:
        yield from configured(config).items()
    for found in kinds.discover_readable(AGENTS, form.workspace, form.provider, lambda _: None):
        try:
            yield found.name, AGENTS.content(form.workspace, found).keys
        except UnsupportedError:
            continue  # the host does not load it either


def rules_of(form: Form, agent: Table) -> list[NativeRule]:
    (key,) = form.dialect.key
    switches = agent.get("tools")
    words = {
        "edit" if tool in _EDITING else tool: "allow" if is_on else "deny"
        for tool, is_on in (switches.items() if isinstance(switches, dict) else ())
    }
    own = agent.get(key, {})
    return list(form.read(form.file, {key: words | own if isinstance(own, dict) else own}))
