"""Where our rules must stand in a table whose last match wins. The user's rules never move."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, TypeAlias

from attrs import frozen

from aletheia.providers.kinds.permissions.form import Claim, NativeRule
from aletheia.providers.kinds.permissions.meaning import STRICTNESS, ReachIndex
from aletheia.resources.resource import Resource
from aletheia.resources.values import KeyPath

Address: TypeAlias = tuple[Path, Resource]


@frozen
class _Placed:
    rule: NativeRule
    origin: Literal["portable", "own", "foreign"]
    #: Where it stands now, or None if it is new or gets another effect.
    rank: float | None

    @property
    def key(self) -> str:
        return self.rule.resource.address[-1]

    def is_within(self, other: "_Placed") -> bool:
        return fnmatchcase(self.key, other.key.replace("[", "[[]"))


def moves(present: Sequence[NativeRule], claims: Sequence[Claim]) -> dict[Address, tuple[str, ...]]:
    """For each of our rules that is new or misplaced, the keys that are to follow it."""
    ranks = {(rule.place, rule.effect): rule.rank for rule in present}
    rows = {rule.place: _Placed(rule, "foreign", rule.rank) for rule in present}
    for claim in sorted(claims, key=lambda claim: STRICTNESS[claim.rule.effect]):
        rule = claim.rule
        rank = ranks.get((rule.place, rule.effect))
        rows[rule.place] = _Placed(rule, "own" if claim.is_own else "portable", rank)
    tables: dict[tuple[Path, KeyPath], dict[str, _Placed]] = {}
    for (file, resource), row in rows.items():
        tables.setdefault((file, resource.holder), {})[row.key] = row
    return {place: keys for table in tables.values() for place, keys in _arranged(table).items()}


def _arranged(rows: Mapping[str, _Placed]) -> dict[Address, tuple[str, ...]]:
    order = list(rows)
    ours = [row for row in rows.values() if row.origin != "foreign"]
    moved = {row.key for row in ours if row.rank is None}
    index = ReachIndex((row.rule.reach, row) for row in rows.values())
    rivals = {
        row.key: [r for r in index.overlapping(row.rule.reach) if r.rule.effect != row.rule.effect]
        for row in ours
    }
    positions = {key: n for n, key in enumerate(order)}
    contested = [row for row in ours if rivals[row.key]]
    for row in contested * len(STRICTNESS):  # a move can call for that of a looser rule
        here = positions[row.key]
        # Where each rival stands once the row is taken out.
        now = {r.key: positions[r.key] for r in rivals[row.key]}
        rest = {key: n - 1 if n > here else n for key, n in now.items()}
        first = max((rest[r.key] + 1 for r in rivals[row.key] if _wins(row, r)), default=0)
        last = min((rest[r.key] for r in rivals[row.key] if _wins(r, row)), default=len(order) - 1)
        if here > last or here < first <= last:
            order.insert(last, order.pop(here))
            start, end = min(here, last), max(here, last) + 1
            positions.update(zip(order[start:end], range(start, end), strict=True))
            moved.add(row.key)
    return {rows[k].rule.place: tuple(order[n + 1 :]) for n, k in enumerate(order) if k in moved}


def _wins(one: _Placed, other: _Placed) -> bool:
    """Must `one` stand after `other`? The stricter must, unless the looser is an exception."""
    is_stricter = STRICTNESS[one.rule.effect] > STRICTNESS[other.rule.effect]
    strict, loose = (one, other) if is_stricter else (other, one)
    origins = {one.origin, other.origin}
    if origins == {"portable"}:
        is_exception = False
    elif strict.rank is None or loose.rank is None:
        is_default = strict.key == "*" and strict.rule.effect == "ask"
        is_exception = loose.is_within(strict) and ("own" in origins or is_default)
    else:
        is_exception = loose.rank > strict.rank and ("own" in origins or loose.is_within(strict))
    return is_stricter != is_exception
