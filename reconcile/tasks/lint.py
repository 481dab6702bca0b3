"""What makes a set of rules worse: repeats, contradictions, secrets and length."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from attrs import frozen

from aletheia.providers.declarations import Rule
from aletheia.reconcile.declaration import loader
from aletheia.reconcile.scope import Scope
from aletheia.reconcile.tasks.rulebook import plain
from aletheia.resources import masking
from aletheia.state.reader import Reader

#: Rules are sent with every request, and a model follows a long list less well.
BUDGET: Final = 4000

_ORDER = re.compile(r"\b(?:(always)|never|do not|don't|don\u2019t) ")


@frozen
class Remark:
    check: str
    rules: tuple[str, ...]
    message: str


def lint(user: Scope, place: Scope, hosts: Sequence[str] = ()) -> list[Remark]:
    """Check the user's rules, and the project's too if `place` is one, as written into `place`."""
    reader = Reader()
    rules: dict[str, Rule] = {}
    remarks = []
    for scope in (user, place) if place.root else (user,):
        if declared := loader.optional(scope, reader):
            loader.check_hosts(hosts, declared.known_hosts)
            suffix = " (project)" if scope.has_root else ""
            rules |= {name + suffix: rule for name, rule in declared.entries("rules").items()}
            desired_state = declared.rules_for(
                place.workspace(reader), hosts or declared.declaration.for_rules
            )
            remarks += [Remark("limit", (), text) for text in desired_state.losses]
    return [*_of_texts(rules), *remarks]


def _of_texts(rules: dict[str, Rule]) -> Iterator[Remark]:
    seen: dict[object, str] = {}
    orders: dict[object, dict[bool, str]] = {}
    for name, rule in rules.items():
        text = plain(rule.text)
        if (first := seen.setdefault((text, rule.globs, rule.hosts), name)) != name:
            yield Remark("duplicate", (first, name), f"{name} repeats {first}")
        for sentence in re.split(r"(?<=[.!;]) ", text):
            if order := _ORDER.search(sentence):
                subject = _ORDER.sub("", sentence, 1).rstrip(".!;"), rule.globs
                sides = orders.setdefault(subject, {})
                if other := sides.get(not order[1]):
                    yield Remark("contradiction", (other, name), f"{name} contradicts {other}")
                sides[bool(order[1])] = name
        if masking.has_secret(rule.text):
            yield Remark("secret", (name,), f"{name} seems to hold a secret")
    if (total := sum(len(rule.text) for rule in rules.values())) > BUDGET:
        yield Remark("length", (), f"the rules have {total:,} characters, over {BUDGET:,}")
