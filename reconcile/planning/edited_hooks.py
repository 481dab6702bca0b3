"""The foreign hooks beside ours. When ours is gone, a new one may be ours after someone's edit."""

import re
from collections.abc import Collection, Mapping
from itertools import chain, islice

from aletheia.providers.desired import Desired
from aletheia.resources.document import Document
from aletheia.resources.resource import Resource
from aletheia.resources.values import KeyPath, Value, digest
from aletheia.state.records import Record

#: Of more neighbours than this, one record keeps the list for all, or state would be quadratic.
_MANY = 32
#: How many newcomers are compared with a hook letter by letter.
_SHORTLIST = 8
#: How much of each is compared, since that takes quadratic time.
_LETTERS = 1000
#: A likeness is between 0 and 1. Within this much, the better one is a guess.
_MARGIN = 0.05


class Neighbours:
    """Those of one file."""

    def __init__(
        self, document: Document, desired: Collection[Resource], records: Mapping[Resource, Record]
    ) -> None:
        self._document = document
        self._desired = desired
        self._records = records
        self._foreign: dict[KeyPath, dict[Resource, str]] = {}
        self._keepers: dict[KeyPath, Resource] = {}
        self._newcomers: dict[tuple[KeyPath, tuple[str, ...]], _Lineup] = {}

    def to_record(self, resource: Resource) -> tuple[str, ...]:
        """What stands beside a resource and is not ours, so that a newcomer can be told later."""
        foreign = self._beside(resource)
        if len(foreign) > _MANY and self._keepers.setdefault(resource.holder, resource) != resource:
            return ()
        return tuple(sorted(foreign.values()))

    def take(self, desired: Desired, recorded: Record) -> Resource | None:
        """The newcomer that is most likely our hook. From now on it does not count as foreign."""
        foreign, holder = self._beside(desired.resource), desired.resource.holder
        if not foreign:
            return None
        key = holder, recorded.neighbours
        if key not in self._newcomers:
            known = set(recorded.neighbours or self._kept_for_all(holder))
            self._newcomers[key] = _Lineup(
                {
                    other: other.read(self._document)
                    for other in foreign
                    if foreign[other] not in known
                }
            )
        while suspect := self._newcomers[key].take(desired.value):
            if foreign.pop(suspect, None):
                break
        return suspect

    def has_rival(self, desired: Desired, recorded: Record, taken: Value) -> bool:
        """Once all are taken: is a newcomer left that could as well be our hook?"""
        lineup = self._newcomers.get((desired.resource.holder, recorded.neighbours))
        if lineup is None:
            return False
        text, foreign = repr(desired.value), self._beside(desired.resource)
        bar = _likeness(repr(taken), text) - _MARGIN
        rivals = (other for other in lineup.shortlist(text) if other in foreign)
        return any(_likeness(repr(other.read(self._document)), text) > bar for other in rivals)

    def _kept_for_all(self, holder: KeyPath) -> tuple[str, ...]:
        lists = (r.neighbours for at, r in self._records.items() if at.holder == holder)
        return next((found for found in lists if len(found) > _MANY), ())

    def _beside(self, resource: Resource) -> dict[Resource, str]:
        if resource.holder not in self._foreign:
            self._foreign[resource.holder] = {
                other: digest(other.address)
                for other in resource.siblings(self._document)
                if other not in self._desired and other not in self._records
            }
        return self._foreign[resource.holder]


class _Lineup:
    """Finds the value that is most like another, without comparing it with them all."""

    def __init__(self, values: Mapping[Resource, Value]) -> None:
        self._texts = {resource: repr(value) for resource, value in values.items()}
        self._position = {resource: number for number, resource in enumerate(values)}
        self._having: dict[str, dict[Resource, None]] = {}
        for resource, text in self._texts.items():
            for word in _words(text):
                self._having.setdefault(word, {})[resource] = None

    def shortlist(self, text: str) -> list[Resource]:
        rarest_first = sorted((self._having.get(word, {}) for word in _words(text)), key=len)
        shortlist = {*islice(chain(*rarest_first), _SHORTLIST), *islice(self._texts, _SHORTLIST)}
        return sorted(shortlist, key=self._position.__getitem__)

    def take(self, value: Value) -> Resource | None:
        text = repr(value)
        best = max(
            self.shortlist(text),
            key=lambda other: _likeness(self._texts[other], text),
            default=None,
        )
        if best is not None:
            for word in _words(self._texts.pop(best)):
                del self._having[word][best]
        return best


def _likeness(one: str, other: str) -> float:
    from difflib import SequenceMatcher

    return SequenceMatcher(None, one[:_LETTERS], other[:_LETTERS]).ratio()


def _words(text: str) -> dict[str, None]:
    return dict.fromkeys(re.findall(r"\d+|[^\W\d_]+", text))
