"""The limits of a host's agents."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from attrs import frozen

from aletheia.providers.kinds.agents import KIND, limits
from aletheia.providers.kinds.permissions import overruling
from aletheia.providers.kinds.permissions.form import Form, NativeRule
from aletheia.providers.kinds.prompts.folders import Place
from aletheia.providers.protections.setup import Setup, Tier, keys_of, written_stems
from aletheia.providers.protections.weakening import Weakening
from aletheia.resources.values import Table, flatten

_CHANGING = frozenset({"shell", "edit", "write"})
#: Keys by which an agent can only plan.
_MODES = ("permissionMode", "approvalMode")


@frozen
class LoadedAgent:
    place: Place
    keys: Table


def read(places: Iterable[tuple[Tier, Place]]) -> dict[str, LoadedAgent]:
    found: dict[str, LoadedAgent] = {}
    for tier, place in places:
        if (keys := keys_of(tier.workspace, place.file)) is not None:
            found.setdefault(KIND.name_of(place.stem, keys), LoadedAgent(place, keys))
    return found


def weakened(before: Setup, after: Setup, written: Collection[Path]) -> Iterator[Weakening]:
    """An agent that goes can do nothing, so only one that stays can be weakened."""
    dialect = before.provider.agents
    if dialect is None or not any(before.places(dialect)):
        return
    old, new = _written(before, after, written)
    for name in old.keys() & new.keys() if old != new else ():
        was, will = old[name], new[name]
        limit, later = (limits.read(agent.keys, dialect.tools) for agent in (was, will))
        gained = _gained(limit, later)
        if was.place.is_foreign and not will.place.is_foreign:
            gained &= _CHANGING  # its own copy names the tools as this host cuts them
        losses = []
        if gained:
            losses.append(f"could not use {', '.join(sorted(gained))}, and will be able to")
        elif freed := _freed(was.keys, will.keys, dialect.tools.key, later):
            losses.append(f"was limited in its use of {', '.join(freed)}, and will be less so")
        if _only_plans(was.keys) and not _only_plans(will.keys) and later.granted & _CHANGING:
            losses.append("could only plan, and will be able to act")
        for line in sorted(_guards(was.keys) - _guards(will.keys)):
            losses.append(f"had the hook `{line}`, and will run without it")
        for loss in losses:
            path = before.label(was.place.file)
            yield Weakening(before.provider.id, "agent", name, path, f"the agent {name} {loss}")


def rules(
    before: Setup, after: Setup, written: Collection[Path]
) -> list[dict[str, list[NativeRule]]]:
    """For a host that applies an agent's rules last: those of the agents that may have changed."""
    sides = []
    for setup, in_files in zip((before, after), _written(before, after, written), strict=True):
        form, keys = Form.of(setup.workspace, setup.provider), dict[str, Table]()
        for tier in reversed(setup.tiers):
            for file in tier.provider.in_scope(tier.workspace, form.dialect.merged):
                keys |= overruling.configured(tier.workspace.data(file, form.syntax))
        keys |= {name: agent.keys for name, agent in in_files.items()}
        sides.append({name: overruling.rules_of(form, own) for name, own in keys.items()})
    return sides


def _written(
    before: Setup, after: Setup, written: Collection[Path]
) -> list[dict[str, LoadedAgent]]:
    """On each side, the agents whose files are written, and those that they may hide."""
    sides = [list(setup.places(setup.provider.agents)) for setup in (before, after)]
    stems = written_stems(sides, written)
    return [read((tier, place) for tier, place in side if place.stem in stems) for side in sides]


def _gained(old: limits.Limit, new: limits.Limit) -> set[str]:
    return {
        ability
        for ability in new.granted - old.granted
        if old.granted.isdisjoint((ability.partition("/")[0], ability.partition(":")[0]))
    }


def _freed(old: Table, new: Table, key: str, later: limits.Limit) -> list[str]:
    """What it may do more of a tool that it has under conditions, such as `Bash(git diff *)`."""
    had, has = old.get(key), new.get(key)
    if isinstance(had, dict) and isinstance(has, dict):
        words, was, will = ("deny", "ask", "allow"), flatten(had), flatten(has)
        return [
            " ".join(rule)
            for rule in was | will
            if rule and was.get(rule, "deny") in words and will.get(rule, "allow") in words
            if rule[0] in had and rule[0] in has
            if words.index(was.get(rule, "deny")) < words.index(will.get(rule, "allow"))
            if rule in will or isinstance(has[rule[0]], dict)
            if rule in was or (isinstance(had[rule[0]], dict) and will[rule] == "allow")
        ]
    if had is None or has is None or not later.lost:
        return []
    before = limits.names_in(had)
    new_items = (item for item in limits.names_in(has) if "(" in item and item not in before)
    return [item.partition("(")[0] for item in new_items if item.partition("(")[0] not in before]


def _only_plans(keys: Table) -> bool:
    return any(keys.get(key) == "plan" for key in _MODES)


def _guards(keys: Table) -> set[str]:
    """The commands of the hooks that it runs before a tool."""
    hooks = keys.get("hooks")
    groups = hooks.get("PreToolUse") if isinstance(hooks, dict) else None
    return {
        str(handler.get("command"))
        for group in (groups if isinstance(groups, list) else ())
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for handler in group["hooks"]
        if isinstance(handler, dict)
    }
