"""A limit of an agent, a command or a skill goes with it, or the entry does not go."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from attrs import evolve

from aletheia.providers.declarations import Entry
from aletheia.providers.desired import DesiredState
from aletheia.providers.kinds.kind import Problem
from aletheia.providers.placement import HostView
from aletheia.resources.values import Table

#: The key of an `override` that gives a host the entry, even if it cannot hold the limit.
UNLIMITED = "unlimited"
MODEL_STARTS = "would let the model start it, although only the user should"


def check(entry: Entry) -> Iterator[Problem]:
    for host, keys in entry.override.items():
        if not isinstance(keys.get(UNLIMITED, False), bool):
            yield ("override", host, UNLIMITED), "must be true or false", "Write it without quotes."


def is_lifted(entry: Entry, host: str) -> bool:
    return entry.override.get(host, {}).get(UNLIMITED) is True


def native(entry: Entry, host: str) -> Table:
    """The host's own keys in the entry's `override`."""
    keys = entry.override.get(host, {})
    return {key: value for key, value in keys.items() if key not in ("file", UNLIMITED)}


def refusal(host: str, why: str) -> str:
    """Why a host does not get an entry. Like `why`, it completes "it ..."."""
    return f"{why}; to accept that, set `override.{host}.{UNLIMITED} = true`"


def exposure(reader: str, why: str, where: str) -> str:
    """The same, where the reason is another host that would read the copy."""
    return refusal(reader, f"shares {where} with {reader}, which {why}")


def sheltered(
    state: DesiredState,
    key: tuple[str, str],
    views: Sequence[HostView],
    audience: Sequence[HostView],
    barred: Mapping[str, str],
    names: Mapping[Path, str],
) -> tuple[list[HostView], list[HostView]]:
    """The views and the audience, without the places that a barred host reads.

    `barred` says why each such host cannot hold the limit. A host that is left with no place is
    skipped.
    """
    if not barred:
        return list(views), list(audience)
    exposed = {place: v.host for v in views if v.host in barred for place in v.places}
    safe = {v.host: evolve(v, places=[p for p in v.places if p not in exposed]) for v in views}
    served = []
    for view in audience:
        place = view.places[0]
        if view.host in barred:
            state.leave_out(*key, view.host, refusal(view.host, barred[view.host]))
        elif not safe[view.host].places:
            reader = exposed[place]
            state.leave_out(*key, view.host, exposure(reader, barred[reader], names[place]))
        else:
            served.append(safe[view.host])
    return list(safe.values()), served
