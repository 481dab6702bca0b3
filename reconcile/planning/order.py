"""Keeping our items of a shared list or table in their order. The others stay as they are."""

import re
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from aletheia.providers import kinds
from aletheia.reconcile.planning.steps import PropertyChange, Step
from aletheia.resources.document import Document
from aletheia.resources.entry import placed
from aletheia.resources.member import Member, moved
from aletheia.resources.resource import Resource
from aletheia.resources.values import Field, KeyPath, lookup

#: A list with such a name is a set, so an item that the user had first may stand anywhere in it.
_SET = re.compile("allow|deny|^ask$|exclude|enable|disable|ignore", re.IGNORECASE)


def checked(document: Document, steps: list[Step]) -> list[Step]:
    """The steps, with an update for each item that stands after one that is declared later."""
    misplaced = {
        item: PropertyChange("position", position + 1, before + 1)
        for items in _lists(steps).values()
        for item, position, before in _moves(document, items)
    }
    for holder, followers in _followers(steps).items():
        for item, position, before in _overtaking(document, followers):
            misplaced[item] = PropertyChange("position", position + 1, before + 1)
        if keys := [key for key in followers if not isinstance(key, Member) and key.find(document)]:
            there = {name: n for n, name in enumerate(lookup(document.data, holder), 1)}
            for key in keys:
                before = next(filter(None, map(there.get, followers[key])), len(there))
                misplaced[key] = PropertyChange("position", there[key.address[-1]], before)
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
    for container, followers in _followers(steps).items():
        if not isinstance(next(iter(followers)), Member):
            by_name = {key.address[-1]: later for key, later in followers.items()}
            document = placed(document, container, by_name)
        elif moves := {position: to for _, position, to in _overtaking(document, followers)}:
            document = moved(document, container, moves)
    return document


def _overtaking(
    document: Document, followers: Mapping[Resource, tuple[str, ...]]
) -> Iterator[tuple[Resource, int, int]]:
    """Each item of a list whose first follower stands before it, with the positions of both."""
    firsts: dict[tuple[str, ...], int | None] = {}
    for item, later in followers.items():
        if not isinstance(item, Member):
            continue
        if later not in firsts:
            others = (type(item)((*item.holder, follower)) for follower in later)
            firsts[later] = min((p for o in others for p in o.positions(document)), default=None)
        own, first = item.positions(document), firsts[later]
        if own and first is not None and first < own[0]:
            yield item, own[0], first


def _followers(steps: Sequence[Step]) -> dict[KeyPath, dict[Resource, tuple[str, ...]]]:
    """In each container, what has a place to go to, and what follows it. The last comes first."""
    wanted = (step.desired for step in steps if step.desired and step.action != "conflict")
    keys = [(d.resource, d.precedes) for d in wanted if d.precedes is not None]
    found: dict[KeyPath, dict[Resource, tuple[str, ...]]] = {}
    for key, later in sorted(keys, key=lambda key: len(key[1])):
        found.setdefault(key.holder, {})[key] = later
    return found


def _lists(steps: Sequence[Step]) -> dict[Field, list[Resource]]:
    found: dict[Field, list[Resource]] = {}
    for step in steps:
        item = step.desired.resource if step.desired and step.action != "conflict" else None
        if not isinstance(item, Member) or kinds.named(step.subject.kind).shape == "set":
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
