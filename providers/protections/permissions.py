"""Denies and asks: a host's own rules, by its precedence, and those of the guard."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from attrs import evolve, frozen

from aletheia.providers.declarations import Effect
from aletheia.providers.kinds import guard_words
from aletheia.providers.kinds.permissions.calls import Call, CallPattern, Index
from aletheia.providers.kinds.permissions.form import Form, NativeRule
from aletheia.providers.kinds.permissions.meaning import STRICTNESS, Clause
from aletheia.providers.protections import agents, hooks
from aletheia.providers.protections.setup import Setup
from aletheia.providers.protections.weakening import Weakening
from aletheia.resources import masking
from aletheia.resources.values import digest

#: An agent's rules come after all the ranks of the files.
_AGENT = 10**9
#: The keys of a rule's table that do not say what it matches.
_REMARKS = ("priority", "denyMessage", "deny_message", "message", "justification", "not_match")
_WAS = {"deny": "was denied", "ask": "needed your approval"}
_WILL = {
    ("deny", "ask"): "will only need your approval",
    ("deny", "allow"): "will be allowed",
    ("deny", None): "will no longer be",
    ("ask", "allow"): "will be allowed",
    ("ask", None): "will no longer need it",
}


@frozen
class RankedRule:
    effect: Effect
    calls: CallPattern
    #: Of two that match, the higher wins. If they are level, the stricter does.
    rank: float
    #: How a message names it.
    words: str
    file: Path

    @property
    def is_limit(self) -> bool:
        """To ask about every use of a tool is only a default, to which allows are exceptions."""
        return self.effect == "deny" or (self.effect == "ask" and self.calls.pattern != "*")


class RuleSet:
    def __init__(self, rules: Sequence[RankedRule]) -> None:
        self.rules = rules
        self._index = Index((rule.calls, rule) for rule in rules)

    def deciding(self, call: Call) -> RankedRule | None:
        """None if the call is left to the host."""
        matching = self._index.matching(call)
        return max(matching, key=lambda rule: (rule.rank, STRICTNESS[rule.effect]), default=None)

    def stops(self, calls: CallPattern, effect: Effect) -> bool:
        """Is it at least that strict with these calls, but for narrower exceptions?"""
        found = map(self.deciding, calls.examples())
        return all(rule and STRICTNESS[rule.effect] >= STRICTNESS[effect] for rule in found)


def read(setup: Setup) -> list[RankedRule]:
    forms = _forms(setup)
    rules = [rule for native in forms[0].in_force(forms) for rule in rules_of(native)]
    for hook in hooks.running(setup):
        for said in guard_words.rules_in(hook.line):
            clause = Clause(said.effect, said.subject, said.text)
            # The guard can only tighten, so its ask does not outrank the host's deny.
            rank = float("inf") if clause.effect == "deny" else 0
            rules.append(
                RankedRule(clause.effect, CallPattern.of(clause), rank, _words(clause), hook.file)
            )
    return rules


def weakened(before: Setup, after: Setup, written: Collection[Path]) -> Iterator[Weakening]:
    files = [file for setup in (before, after) for file in _files(setup)]
    has_agents = bool(before.provider.permissions.merged)
    if not (has_agents or before.has_any(files, written)):
        return
    old = read(before)
    has_limits = any(rule.effect != "allow" for rule in old)
    if not (has_limits or (has_agents and any(before.places(before.provider.agents)))):
        return
    new = read(after)
    old = [rule for rule in old if not _goes_with_its_skill(rule, before, after)]
    found = {weakening.what: weakening for weakening in _lost(before, old, new)}
    yield from found.values()
    if has_agents:
        had, has = agents.rules(before, after, written)
        for name, own in has.items():
            earlier = had.get(name, [])
            if own != earlier and (earlier or any(rule.effect != "deny" for rule in own)):
                was, will = [*old, *_of_agent(earlier)], [*new, *_of_agent(own)]
                lost = _lost(before, was, will, f" for the agent {name}")
                yield from (weakening for weakening in lost if weakening.what not in found)


def _goes_with_its_skill(rule: RankedRule, before: Setup, after: Setup) -> bool:
    """A skill that is removed needs no rule."""
    name = rule.calls.pattern
    return (
        rule.calls.subject == "skill" and _has_skill(before, name) and not _has_skill(after, name)
    )


def _has_skill(setup: Setup, name: str) -> bool:
    return any(
        tier.workspace.peek(folder / name / "SKILL.md")
        for tier in setup.tiers
        for folder in tier.provider.skill_folders(tier.workspace)
    )


def _lost(
    setup: Setup, old: Sequence[RankedRule], new: Sequence[RankedRule], whom: str = ""
) -> Iterator[Weakening]:
    before, after, told = RuleSet(old), RuleSet(new), set[RankedRule]()
    for probed, call in _probes(old, new):
        was, will = before.deciding(call), after.deciding(call)
        effect = will.effect if will else None
        if was is None or was in told or (was.effect, effect) not in _WILL:
            continue
        if probed.effect == was.effect and probed != was:
            continue  # that rule has its own turn
        if was == probed and was.rank >= _AGENT and was.calls.pattern == "*" and effect != "ask":
            continue  # the agent gains a whole tool, which its limit tells
        told.add(probed)
        sentence = f"{probed.words} {_WAS[was.effect]}, and {_WILL[was.effect, effect]}{whom}"
        yield Weakening(
            setup.provider.id,
            "deny" if was.effect == "deny" else "ask",
            probed.words,
            setup.label(was.file),
            sentence,
            is_exception=not was.is_limit and probed != was,
        )


def _probes(
    old: Sequence[RankedRule], new: Sequence[RankedRule]
) -> Iterator[tuple[RankedRule, Call]]:
    """The calls whose fate may change: those of each limit, and of each rule that outranks one."""
    limits = [rule for rule in old if rule.effect != "allow"]
    for limit in limits:
        yield from ((limit, call) for call in limit.calls.examples())
    kept = sorted((rule for rule in new if rule.effect != "allow"), key=lambda rule: rule.rank)
    floating = [rule for rule in kept if rule.calls.floats]
    for rule in new:
        if rule.effect == "deny" or not kept or rule.rank <= kept[0].rank:
            continue
        yield from ((rule, call) for call in rule.calls.examples())
        # `git *` and `* --force` share calls, although neither holds the other.
        rivals = kept if rule.calls.floats else floating
        for limit in rivals:
            if limit.rank >= rule.rank:
                break
            yield from ((limit, call) for call in limit.calls.shared_with(rule.calls))


def _forms(setup: Setup) -> list[Form]:
    """Those of the scopes that have rules, the user's first."""
    forms = [Form.of(tier.workspace, tier.provider) for tier in reversed(setup.tiers)]
    return [form for form in forms if type(form) is not Form] or forms


def _files(setup: Setup) -> Iterator[Path]:
    yield from (file for form in _forms(setup) for file in form.sources())
    yield from hooks.files(setup)  # with the settings, which may switch off a file of rules


def _of_agent(natives: Iterable[NativeRule]) -> Iterator[RankedRule]:
    for native in natives:
        yield from rules_of(evolve(native, rank=_AGENT + native.rank))


def rules_of(native: NativeRule) -> Iterator[RankedRule]:
    if native.calls:
        words = _words(native.clauses[0]) if native.clauses else str(native.own)
        yield RankedRule(native.effect, native.calls, native.rank, words, native.file)
    elif native.clauses:
        for clause in native.clauses:
            yield RankedRule(
                native.effect, CallPattern.of(clause), native.rank, _words(clause), native.file
            )
    else:
        # Nothing is known of what it matches, so only the same rule or a blanket one replaces it.
        matcher = {key: value for key, value in native.own.items() if key not in _REMARKS}
        calls = CallPattern(native.reach.subject or "other", digest(matcher))
        words = f"what matches {json.dumps(masking.declared((), matcher), default=str)}"
        yield RankedRule(native.effect, calls, native.rank, words, native.file)


def _words(clause: Clause) -> str:
    verbs = {"shell": "", "web": "fetch "}
    return verbs.get(clause.subject, f"{clause.subject} ") + clause.text
