"""Importing what the hosts' personal files have into `aletheia.local.toml`."""

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from aletheia.providers import hosts, kinds
from aletheia.providers.declarations import EntryKey
from aletheia.providers.kinds.draft import ImportDraft
from aletheia.reconcile.declaration import amending, composing
from aletheia.reconcile.declaration.personal import PersonalDeclaration
from aletheia.reconcile.gathering import inventories
from aletheia.reconcile.reporting import strict
from aletheia.reconcile.request import Request, Selection
from aletheia.reconcile.tasks.import_search import Count, Search
from aletheia.reconcile.tasks.importing import Import
from aletheia.reconcile.writing import plans
from aletheia.resources.document import Document
from aletheia.resources.values import Table
from aletheia.state.future import RevisedReader
from aletheia.state.reader import Reader

_KINDS = ("mcp", "hooks", "permissions")


def added(result: Import, only: Sequence[str] = ()) -> Import:
    """A project's import, and with it that of its personal files."""
    team = result.plan
    scope, reader = team.request.scope, RevisedReader(Reader(), team.work.writes)
    if not (scope.is_shared and scope.machine.has_data_folder):
        return result
    inventory = inventories.of(Request(scope.personal), reader)
    loaded = inventory.loaded
    assert isinstance(loaded, PersonalDeclaration)
    ids = [host for host in hosts.IDS if host in (only or [host])]
    search = Search(inventory, ids, shared=False)
    present = (item for kind in _KINDS for item in search.of(kinds.named(kind)))
    found = [item for item in present if strict.is_importable(inventory, item)]
    if not (found or search.unreadable):
        return result
    # A new entry must not take the name of one of the team's, since it would change that one.
    mine, theirs = loaded.declaration, loaded.team.declaration
    taken = {
        k: {n: evolve(e, enabled=False) for n, e in getattr(theirs, k).items()} for k in _KINDS
    }
    both = evolve(mine, **{kind: taken[kind] | getattr(mine, kind) for kind in _KINDS})
    chosen = list(dict.fromkeys([*mine.hosts, *(item.host for item in found)]))
    draft = ImportDraft(
        both, inventory.desired, chosen, loaded.provider, loaded.source, prefix="my-"
    )
    for kind in _KINDS:
        if own := [item for item in found if item.kind == kind]:
            kinds.named(kind).gather(draft, own)
    holders = {host for key in draft.tables for host in draft.holders[key]}
    amend = partial(_declare, draft.tables, sorted(holders - {*mine.hosts}))
    request = Request(scope.personal, Selection(actions=("adopt",)), amend=amend)
    counts = dict(result.counts)
    for kind, more in search.counts(found, draft.left).items():
        counts[kind] = Count(*map(sum, zip(counts.get(kind, (0, 0, 0)), more, strict=True)))
    return result._replace(
        plan=plans.make(evolve(team.request, personal=request)) if draft.tables else team,
        left=[*result.left, *search.unreadable.values(), *draft.left],
        tied=result.tied + draft.tied,
        counts=counts,
    )


def _declare(tables: dict[EntryKey, Table], more: list[str], document: Document) -> Document:
    document = amending.extended(document, ("hosts",), more) if more else document
    return composing.with_entries(document, tables)
