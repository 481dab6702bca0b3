"""The declared allows that a new host does not get, since it would lack their exceptions."""

from collections.abc import Callable, Iterator, Sequence

from aletheia.providers import hosts
from aletheia.providers.declarations import Declaration, EntryKey
from aletheia.providers.kinds.import_draft import ImportDraft, LeftOut
from aletheia.providers.kinds.permissions import meaning
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.reconcile.declaration import loader, toml_edits
from aletheia.reconcile.request import Amendment
from aletheia.reconcile.scope import Scope
from aletheia.reconcile.tasks import entry_edits, import_hosts
from aletheia.resources.document import Document
from aletheia.state.reader import Reader


def _objections(
    workspace: Workspace,
    declaration: Declaration,
    provider: Callable[[str], Provider],
    ids: Sequence[str],
) -> Iterator[tuple[EntryKey, str]]:
    """Each entry that names no hosts and has to from now on, with the reason."""
    allows = {
        name: entry
        for name, entry in declaration.permissions.items()
        if entry.enabled and entry.effect == "allow" and entry.hosts is None
    }
    if not allows:
        return
    from aletheia.providers.protections.private_limits import PrivateLimits

    limits = PrivateLimits(workspace, map(provider, declaration.hosts), map(provider, ids))
    for name, entry in allows.items():
        reasons = (limits.objection(c.subject, c.text) for c in meaning.clauses(entry))
        if reason := next(filter(None, reasons), ""):
            yield ("permissions", name), reason


def kept_back(draft: ImportDraft) -> import_hosts.Reach:
    """For `import --everywhere`: the hosts of those entries."""
    workspace, declaration = draft.workspace, draft.declaration
    reasons = dict(_objections(workspace, declaration, draft.provider, draft.hosts))
    for key, reason in reasons.items():
        draft.tied.add(LeftOut(*key, "aletheia.toml", "", reason))
    return {key: names for key, names in import_hosts.own(draft).items() if key in reasons}


def add(scope: Scope, ids: Sequence[str]) -> Amendment:
    """`add host`, with those entries kept where they are."""
    kept: dict[EntryKey, list[str]] = {}
    reader, plain = Reader(), entry_edits.add_hosts(ids)
    if scope.is_committed and (loaded := loader.optional(scope, reader)):
        workspace, known = scope.workspace(reader), [host for host in ids if host in hosts.IDS]
        for key, _ in _objections(workspace, loaded.declaration, loaded.provider, known):
            reached = (d.hosts for d in loaded.desired_state(workspace) if key in d.entries)
            kept[key] = sorted(set[str]().union(*reached))

    def amend(document: Document) -> Document:
        for key, names in kept.items():
            document = toml_edits.put(document, (*key, "hosts"), names)
        return plain(document)

    return amend
