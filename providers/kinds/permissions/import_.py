"""A host's rules, as a few entries that come to those very rules."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from aletheia.providers.declarations import Effect, Permission
from aletheia.providers.desired import UnsupportedError
from aletheia.providers.kinds.import_draft import ImportDraft
from aletheia.providers.kinds.importer import Importer
from aletheia.providers.kinds.kind import Found
from aletheia.providers.kinds.permissions import KIND
from aletheia.providers.kinds.permissions.form import Form, NativeRule
from aletheia.providers.kinds.permissions.meaning import STRICTNESS, SUBJECTS, Clause
from aletheia.providers.kinds.permissions.secrets import has_secret
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.values import Table, Value


class PermissionImporter(Importer[Permission]):
    def parse(self, workspace: Workspace, provider: Provider, found: Sequence[Found]) -> Permission:
        return entry_of(Form.of(workspace, provider), found)

    def import_all(self, draft: ImportDraft, entries: Sequence[Found]) -> None:
        """One entry for each effect and each set of hosts that have the same."""
        forms = {
            host: Form.of(draft.workspace, draft.provider(host))
            for host in dict.fromkeys(found.host for found in entries)
        }
        havers: dict[Clause, dict[str, None]] = {}
        own: dict[tuple[Effect, tuple[str, ...]], list[Value]] = {}
        for host, form in forms.items():
            for rule in _rules(form, _harmless(draft, (f for f in entries if f.host == host))):
                for clause in rule.clauses:
                    havers.setdefault(clause, {})[host] = None
                if not rule.clauses:
                    own.setdefault((rule.effect, (host,)), []).append(rule.own)
        groups: dict[tuple[Effect, tuple[str, ...]], list[Clause]] = {key: [] for key in own}
        for clause, hosts in havers.items():
            groups.setdefault((clause.effect, tuple(hosts)), []).append(clause)
        tied = _with_private_exceptions(draft, groups)
        for key in sorted(groups, key=lambda key: (-STRICTNESS[key[0]], -len(key[1]), key[1])):
            effect, among = key
            name = draft.new_name("permissions", effect, "-".join([effect, *among]))
            overrides = {
                host: _override(forms[host], groups[key], own.get(key, [])) for host in among
            }
            if groups[key] or key in own:
                draft.keep(
                    "permissions", name, {"effect": effect, **_lists(groups[key])}, overrides
                )
        for among, reasons in tied.items():
            name = draft.new_name("permissions", "-".join(["allow", *among]))
            first = evolve(next(item for item in entries if item.host in among), name=name)
            draft.tie(first, next(iter(reasons.values())))
            overrides = {host: _override(forms[host], [*reasons], []) for host in among}
            draft.keep("permissions", name, {"effect": "allow", **_lists([*reasons])}, overrides)


def entry_of(form: Form, found: Sequence[Found]) -> Permission:
    rules = list(_rules(form, found))
    if len({rule.effect for rule in rules}) != 1:
        raise UnsupportedError("they are not rules of one effect")
    said = list(dict.fromkeys(clause for rule in rules for clause in rule.clauses))
    override = _override(form, said, [rule.own for rule in rules if not rule.clauses])
    lists: Table = {subject: tuple(texts) for subject, texts in _lists(said).items()}
    host = form.provider.id
    return Permission(
        effect=rules[0].effect, override={host: override} if override else {}, **lists
    )


def _with_private_exceptions(
    draft: ImportDraft, groups: dict[tuple[Effect, tuple[str, ...]], list[Clause]]
) -> dict[tuple[str, ...], dict[Clause, str]]:
    """Take out the allows whose exceptions no other host would get. Gives each with the reason."""
    tied: dict[tuple[str, ...], dict[Clause, str]] = {}
    for (effect, among), said in groups.items():
        if effect == "allow":
            limits = draft.objector(among)
            if reasons := {c: why for c in said if (why := limits.objection(c.subject, c.text))}:
                tied[among] = reasons
                said[:] = [clause for clause in said if clause not in reasons]
    return tied


def _harmless(draft: ImportDraft, found: Iterable[Found]) -> Iterator[Found]:
    for item in found:
        if has_secret(item):
            draft.leave(item, "it may hold a secret")
        elif not draft.can_hold([item.value, *item.resource.address]):
            draft.leave(item, "TOML cannot hold this value")
        else:
            yield item


def _rules(form: Form, found: Iterable[Found]) -> Iterator[NativeRule]:
    for rule in form.at((item.file, item.resource) for item in found):
        is_native = any(_depends_on_rank(rule, other) for other in form.near(rule.reach))
        yield evolve(rule, clauses=()) if is_native else rule


def _depends_on_rank(rule: NativeRule, other: NativeRule) -> bool:
    """In a declaration the stricter rule wins, and any rule wins over a default."""
    if other.is_default:
        is_hidden = other.rank > rule.rank and other.reach.overlaps(rule.reach)
        return is_hidden and STRICTNESS[other.effect] > STRICTNESS[rule.effect]
    return rule.cancels(other)


def _lists(said: Sequence[Clause]) -> dict[str, list[str]]:
    return {subject: [c.text for c in said if c.subject == subject] for subject in SUBJECTS}


def _override(form: Form, said: Sequence[Clause], own: list[Value]) -> Table:
    needs_consent = form.consent and any(clause.effect == "allow" for clause in said)
    return ({form.consent: True} if needs_consent else {}) | ({"rules": own} if own else {})


IMPORTER = PermissionImporter(KIND)
