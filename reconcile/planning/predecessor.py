"""What another program, or an install whose state is lost, has left for the job of an entry.

Each piece gets the record that it would have had, so the planner replaces it like one of ours.
"""

from aletheia.providers.kinds import wiring
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.resources.hook import Handler
from aletheia.resources.resource import Resource
from aletheia.resources.values import flatten
from aletheia.state.records import Record, digests


def records(managed: ManagedFile) -> dict[Resource, Record]:
    found = {}
    for desired in (d for at, d in managed.desired.items() if at not in managed.records):
        for resource, name in wiring.leftovers(desired, managed.document):
            is_wanted_hook = isinstance(resource, Handler) and resource in managed.desired
            if not (is_wanted_hook or resource in managed.records):
                fields = digests(flatten(resource.read(managed.document)))
                place = resource.type, resource.address
                found[resource] = Record("", desired.kind, name, desired.hosts, *place, fields)
    return found
