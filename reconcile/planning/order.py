"""Keeping our items of a shared list or table in their order. The others stay as they are."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from aletheia.providers import kinds
from aletheia.reconcile.planning.steps import PropertyChange, Step
from aletheia.resources.document import Document
from aletheia.resources.entry import placed
from aletheia.resources.member import Member, moved
from aletheia.resources.resource import Resource
from aletheia.resources.values import Field, lookup

#: A list with such a name is a set, so an item that the user had first may stand anywhere in it.
_SET = re.compile("allow|deny|^ask$|exclude|enable|disable|ignore", re.IGNORECASE)


def checked(document: Document, steps: list[Step]) -> list[Step]:
    """The steps, with an update for each item that stands after one that is declared later."""
    misplaced = {
        item: PropertyChange("position", position + 1, before + 1)
        for items in _lists(steps).values()
        for item, position, before in _moves(document, items)
    }
    for key, followers in _keys(steps):
        if isinstance(key, Member):
            for position, first in _overtaking(document, key, followers).items():
                misplaced[key] = PropertyChange("position", position + 1, first + 1)
        elif key.find(document):
            there = list(lookup(document.data, key.holder))
            before = next((there.index(k) + 1 for k in followers if k in there), len(there))
            misplaced[key] = PropertyChange("position", there.index(key.address[-1]) + 1, before)
    return [
        evolve(step, action="update", properties=(misplaced[step.found],))
        if step.found in misplaced and step.action in (None, "adopt")
        else step
        for step in steps
    ]


def arranged(document: Document, steps: Sequence[Step]) -> Document:
    for holder, items in _lists(steps).items():
        if moves := {position: before for _, position, before in _moves(document, items)}:
            document = moved(document, holder, moves)
    for key, followers in _keys(steps):
        if not isinstance(key, Member):
            document = placed(document, key.address, followers)
        elif moves := _overtaking(document, key, followers):
            document = moved(document, key.holder, moves)
    return document


def _overtaking(document: Document, item: Member, followers: Sequence[str]) -> dict[int, int]:
    """The item's position and that of its first follower, if that one stands before it."""
    own = item.positions(document)
    others = (type(item)((*item.holder, follower)) for follower in followers)
    first = min(
        (position for other in others for position in other.positions(document)), default=None
    )
    return {own[0]: first} if own and first is not None and first < own[0] else {}


def _keys(steps: Sequence[Step]) -> list[tuple[Resource, tuple[str, ...]]]:
    """The keys that have a place to go to, each with those that follow it. The last comes first."""
    wanted = (step.desired for step in steps if step.desired and step.action != "conflict")
    keys = ((d.resource, d.precedes) for d in wanted if d.precedes is not None)
    return sorted(keys, key=lambda key: len(key[1]))


def _lists(steps: Sequence[Step]) -> dict[Field, list[Resource]]:
    found: dict[Field, list[Resource]] = {}
    for step in steps:
        item = step.desired.resource if step.desired and step.action != "conflict" else None
        if not isinstance(item, Member) or kinds.named(step.subject.kind).is_set:
            continue
        if not (step.adopted and _SET.search(item.holder[-1])):
            found.setdefault(item.holder, []).append(item)
    return {holder: items for holder, items in found.items() if len(items) > 1}


def _moves(document: Document, items: list[Resource]) -> list[tuple[Resource, int, int]]:
    """Each item that must move, its position, and the position that it must come before."""
    moves = list(_from_the_end(document, items))[::-1]
    # TOML's `[[sections]]` are not in one piece of text, and stay where they are.
    return moves if all(document.spelling((*i.holder, n)) for i, n, _ in moves) else []


def _from_the_end(document: Document, items: list[Resource]) -> Iterator[tuple[Resource, int, int]]:
    limit = None
    for item in reversed(items):
        path = item.find(document)
        if path and isinstance(position := path[-1], int):
            if limit is None or position < limit:
                limit = position
            else:
                yield item, position, limit
