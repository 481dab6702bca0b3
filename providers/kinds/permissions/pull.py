"""The rules that were edited, added or removed in a host's file, as items of entries."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from attrs import evolve

from aletheia.providers.declarations import EntryKey, Permission
from aletheia.providers.desired import UnsupportedError
from aletheia.providers.kinds.permissions import meaning
from aletheia.providers.kinds.permissions.calls import CallPattern
from aletheia.providers.kinds.permissions.form import Form, NativeRule, by_reach
from aletheia.providers.kinds.permissions.import_ import entry_of
from aletheia.providers.kinds.permissions.meaning import ReachIndex
from aletheia.providers.kinds.permissions.secrets import has_secret
from aletheia.providers.kinds.pull_draft import SECRET, Copy, ListItem, PullDraft
from aletheia.providers.kinds.puller import Puller
from aletheia.providers.kinds.tables import unused
from aletheia.providers.provider import Provider
from aletheia.resources import masking
from aletheia.resources.hook import Handler
from aletheia.resources.values import ABSENT, Field, Value, digest, lookup
from aletheia.resources.whole_file import WholeFile

_WORD = rf" '({'|'.join(meaning.SUBJECTS)})=([^']*)'"


class PermissionPuller(Puller):
    def pull(self, draft: PullDraft, provider: Provider, copies: Sequence[Copy]) -> None:
        if any(copy.is_edited or copy.newcomers for copy in copies):
            _Edits(draft, provider, copies).propose()


def _is_guard(copy: Copy) -> bool:
    """In a plugin that holds several entries, an edited word could be any of them."""
    is_alone = isinstance(copy.resource, WholeFile) and len(copy.desired.entries) == 1
    return is_alone or isinstance(copy.resource, Handler)


def _text(value: Value) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _holds(rule: NativeRule, clause: meaning.Clause) -> bool:
    """Does the rule stop all that the clause does?"""
    is_strict = meaning.STRICTNESS[rule.effect] >= meaning.STRICTNESS[clause.effect]
    return is_strict and rule.calls is not None and rule.calls.covers(CallPattern.of(clause))


class _Edits:
    """One host's. They are taken together or not at all, since half an edit could widen a right."""

    def __init__(self, draft: PullDraft, provider: Provider, copies: Sequence[Copy]) -> None:
        self._draft, self._host = draft, provider.id
        self._form = Form.of(draft.workspace, provider)
        self._copies = {(copy.desired.file, copy.desired.resource): copy for copy in copies}
        self._entries: dict[str, Permission] = {
            name: entry
            for name, entry in draft.loaded("permissions").items()
            if entry.is_for(provider.id)
        }
        self._gone: dict[Field, list[ListItem]] = {}
        self._come: dict[Field, list[ListItem]] = {}

    def propose(self) -> None:
        draft, new = self._draft, list(self._new())
        edited = [copy for copy in self._copies.values() if copy.is_edited]
        count = len(draft.proposals)
        try:
            for name, entry in self._entries.items():
                self._remove(name, entry)
            guards = [copy for copy in edited if _is_guard(copy)]
            for copy in guards:
                self._guard(copy)
            removed = {*map(id, guards)} | {
                id(item.copy) for items in self._gone.values() for item in items
            }
            if any(id(copy) not in removed for copy in edited):
                raise UnsupportedError("what was changed there is not one whole rule of an entry")
            losers = self._losers()
            for copy in new:
                self._add(copy, losers, is_edit=bool(edited))
            self._keep_for_others(new)
        except UnsupportedError as reason:
            del draft.proposals[count:]
            for copy in (*edited, *new):
                draft.leave(copy, copy.entry, str(reason))
            return
        emptied = {entry for entry in self._losers() if self._is_emptied(entry)}
        for key in self._gone | self._come:
            gone = self._gone.get(key, [])
            moved = {digest(item.value) for item in self._come.get(key, [])}
            for item in (item for item in gone if item.entry in emptied):
                if digest(item.value) in moved:
                    draft.put(item.copy, item.entry, ("enabled",), value=False)
                else:
                    draft.deleted(item.copy, item.entry)
            kept = [item for item in gone if item.entry not in emptied]
            draft.replace_all(key, kept, self._come.get(key, []))

    def _new(self) -> Iterator[Copy]:
        """Where a rule's effect is its value, another effect makes it another rule."""
        by_file = {copy.desired.file: copy for copy in self._copies.values() if copy.newcomers}
        newcomers = {(file, r): copy for file, copy in by_file.items() for r in copy.newcomers}
        for rule in self._form.present:
            ours = self._copies.get(rule.place)
            if ours and ours.is_edited:
                yield ours
            elif rule.place in newcomers:
                yield newcomers[rule.place].newcomer(rule.resource, rule.value)

    def _remove(self, name: str, entry: Permission) -> None:
        for key, item, rules in self._items(entry):
            copies = [self._copies[rule.place] for rule in rules if rule.place in self._copies]
            if copies and all(copy.is_edited for copy in copies):
                gone = (ListItem(copy, ("permissions", name), item) for copy in copies)
                self._gone.setdefault(key, []).extend(gone)

    def _keep_for_others(self, new: Sequence[Copy]) -> None:
        """A rule in the host's own spelling reaches no other host, so it replaces nothing there."""
        places = {(copy.desired.file, copy.resource) for copy in new}
        own = {digest(i.value) for i in self._come.get(("override", self._host, "rules"), ())}
        natives = by_reach(
            rule
            for rule in self._form.at(places)
            if rule.effect != "allow" and digest(rule.own) in own
        )
        standing = ReachIndex((rule.calls.reach, rule) for rule in self._standing() if rule.calls)
        others = [host for host in self._draft.declaration.hosts if host != self._host]
        for subject in meaning.SUBJECTS:
            for item in self._gone.get((subject,), ()):
                entry = self._entries[item.entry[1]]
                clause = meaning.Clause(entry.effect, subject, item.value)
                heirs = natives.overlapping(clause.reach)
                near = standing.overlapping(CallPattern.of(clause).reach)
                heirs += (rule for rule in near if _holds(rule, clause))
                if entry.effect == "allow" or not (heirs and any(map(entry.is_for, others))):
                    continue
                if not any(_holds(rule, clause) for rule in heirs):
                    lose = f"so they would lose the {entry.effect} of {clause}"
                    raise UnsupportedError(f"other hosts cannot say the new rule, {lose}")
                self._come.setdefault((subject,), []).append(item)

    def _standing(self) -> Iterator[NativeRule]:
        """The unedited rules that are declared in the host's own spelling."""
        for entry in self._entries.values():
            for key, _, rules in self._items(entry):
                for rule in rules:
                    copy = self._copies.get(rule.place)
                    if key[0] == "override" and copy and not copy.is_edited:
                        yield rule

    def _guard(self, copy: Copy) -> None:
        """The hook that denies what the host has no rule for has one word for each item."""
        if copy.value is ABSENT:
            raise UnsupportedError("its hook was deleted there; `aletheia apply` puts that back")
        for field in copy.changed:
            old, new = (_text(lookup(side, field)) for side in (copy.desired.value, copy.value))
            if re.sub(_WORD, "", old) != re.sub(_WORD, "", new):
                raise UnsupportedError("the edit is in the part of its hook that Aletheia adds")
            had, has = re.findall(_WORD, old), re.findall(_WORD, new)
            if any(masking.has_secret(unquote(text)) for _, text in has):
                raise UnsupportedError(SECRET)
            for found, words, others in ((self._gone, had, has), (self._come, has, had)):
                for subject, text in (word for word in words if word not in others):
                    found.setdefault((subject,), []).append(
                        ListItem(copy, copy.entry, unquote(text))
                    )

    def _items(self, entry: Permission) -> Iterator[tuple[Field, Value, Sequence[NativeRule]]]:
        """Each item of the entry's lists, and the rules that it is for this host."""
        for clause in meaning.clauses(entry):
            rules: Sequence[NativeRule] = ()
            with contextlib.suppress(UnsupportedError):
                rules = self._form.spell(clause).rules
            yield (clause.subject,), clause.text, rules
        for spelled in entry.override.get(self._host, {}).get("rules", ()):
            rule = self._form.own(entry.effect, spelled)
            yield ("override", self._host, "rules"), spelled, [rule] if rule else []

    def _add(self, copy: Copy, losers: set[EntryKey], *, is_edit: bool) -> None:
        found = copy.found(self._host, copy.value)
        if has_secret(found):
            if is_edit:
                raise UnsupportedError(SECRET)
            effect = next(r.effect for r in self._form.present if r.resource == found.resource)
            alike = (n for n, entry in self._entries.items() if entry.effect == effect)
            self._draft.leave(copy, ("permissions", next(alike, copy.entry[1])), SECRET)
            return
        said = entry_of(self._form, [found])
        entry = self._home(copy, said, losers)
        if entry[1] in self._entries:
            copy = evolve(copy, desired=evolve(copy.desired, entries=(entry,)))
        for key, item, _ in self._items(said):
            self._come.setdefault(key, []).append(ListItem(copy, entry, item))

    def _home(self, copy: Copy, said: Permission, losers: set[EntryKey]) -> EntryKey:
        """The entry that a new rule joins: if it can, one that has just lost a rule."""
        consent = (
            self._form.consent if said.override.get(self._host, {}).get(self._form.consent) else ""
        )
        subjects = {clause.subject for clause in meaning.clauses(said)}
        fitting = {
            ("permissions", name): entry
            for name, entry in self._entries.items()
            if entry.effect == said.effect
            and (not consent or entry.override.get(self._host, {}).get(consent))
        }

        def rank(key: EntryKey) -> tuple[bool, ...]:
            entry = fitting[key]
            return key in losers, entry.hosts is None, any(getattr(entry, s) for s in subjects)

        if fitting:
            return max(fitting, key=rank)
        items = [(key, item) for key, item, _ in self._items(said)]
        for key in (key for key in losers if not consent and self._is_emptied(key)):
            if [(k, item) for k, item, _ in self._items(self._entries[key[1]])] == items:
                self._draft.put(copy, key, ("effect",), said.effect)  # it was its only rule
                return key
        key = "permissions", unused(said.effect, self._draft.declaration.permissions)
        self._draft.put(copy, key, ("effect",), said.effect)
        if (hosts := self._draft.declared(copy.entry).hosts) is not None:
            self._draft.put(copy, key, ("hosts",), list(hosts))
        if consent:
            self._draft.put(copy, key, ("override", self._host, consent), value=True)
        return key

    def _losers(self) -> set[EntryKey]:
        return {item.entry for items in self._gone.values() for item in items}

    def _is_emptied(self, key: EntryKey) -> bool:
        """A file that is gone has taken the entry with it, and not some of its rules."""
        gone = [(k, i) for k, items in self._gone.items() for i in items if i.entry == key]
        if not all(self._draft.workspace.disk.exists(item.copy.desired.file) for _, item in gone):
            return True
        entry, lost = self._entries[key[1]], {(k, digest(item.value)) for k, item in gone}
        has_others = any(keys.get("rules") for h, keys in entry.override.items() if h != self._host)
        gains = any(item.entry == key for items in self._come.values() for item in items)
        return not (has_others or gains) and all(
            (k, digest(v)) in lost for k, v, _ in self._items(entry)
        )


PULLER = PermissionPuller()
