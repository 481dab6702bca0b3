"""The base of the two kinds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from attrs import evolve

from aletheia.providers.declarations import Prompt
from aletheia.providers.desired import DesiredState, UnsupportedError
from aletheia.providers.dialects import marked
from aletheia.providers.kinds import checks, limiting
from aletheia.providers.kinds.kind import Found, Kind, Problem, Templates
from aletheia.providers.kinds.prompts import folders, loading, meaning, placeholders
from aletheia.providers.kinds.prompts.folders import Folders
from aletheia.providers.kinds.prompts.loading import LoadedPrompt
from aletheia.providers.kinds.prompts.meaning import Meaning
from aletheia.providers.kinds.prompts.placing import HostCopy, Placer
from aletheia.providers.kinds.source import Source
from aletheia.providers.prompt_dialects import Prompts, Syntax
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace, is_anchored
from aletheia.resources.document import prose
from aletheia.resources.errors import AletheiaError
from aletheia.resources.formats.prompt_file import TEXT_KEYS, PromptFile
from aletheia.resources.resource import Resource
from aletheia.resources.values import ABSENT, Table
from aletheia.resources.whole_file import WholeFile

if TYPE_CHECKING:
    from aletheia.providers.kinds.draft import ImportDraft
    from aletheia.providers.kinds.pull_draft import Copy, PullDraft

P = TypeVar("P", bound=Prompt)


class PromptKind(Kind[P]):
    source_key = "file"
    generates_files = True
    #: The placeholders of a `text` in the declaration.
    portable = Syntax()

    def dialect(self, provider: Provider) -> Prompts | None:
        dialect: Prompts | None = getattr(provider, self.name)
        return dialect

    # What each of the two decides for itself

    def name_problems(self, name: str) -> Iterator[Problem]:
        return checks.file_name(name)

    def name_of(self, stem: str, keys: Table) -> str:
        """The name of the entry that a host's file is."""
        raise NotImplementedError

    def spelled(self, name: str, dialect: Prompts) -> tuple[str, str]:
        """The stem of an entry's file for a host, and what the host calls the entry."""
        raise NotImplementedError

    def copy(
        self,
        desired_state: DesiredState,
        host: str,
        dialect: Prompts,
        called: str,
        meant: Meaning,
        entry: LoadedPrompt,
    ) -> HostCopy:
        """A copy for a host, which has no place yet."""
        raise NotImplementedError

    def unheld(self, meant: Meaning, entry: LoadedPrompt, host: str, dialect: Prompts) -> str:
        """Why a copy would lack one of the entry's limits, if it would. Completes "it ..."."""
        if meaning.is_same_dialect(meant.dialect, dialect):
            return ""
        own = marked(limiting.native(entry, host), dialect.limits)
        lost = [key for key in marked(meant.keys, meant.dialect.limits) if key not in own]
        return f"has nothing like {meant.host}'s `{lost[0]}`" if lost else ""

    def is_limited(self, meant: Meaning, entry: LoadedPrompt) -> bool:
        return bool(marked(meant.keys, meant.dialect.limits))

    def own_limits(self, said: Meaning) -> list[str]:
        """The keys for which an imported file stays with its host."""
        return marked(said.keys, said.dialect.limits)

    def reads_alike(self, dialect: Prompts, own: Table, other: Table) -> bool:
        """Does a host make the same of another host's keys as of those of its own copy?"""
        raise NotImplementedError

    def unmet(self, entry: LoadedPrompt, said: Meaning) -> list[str]:
        """The kind's own keys by which the declaration differs from a source."""
        return []

    def entry(self, said: Meaning, host: str, text: str, description: str) -> P:
        raise NotImplementedError

    def complete(
        self, placer: Placer, name: str, entry: LoadedPrompt, copies: dict[str, HostCopy]
    ) -> None:
        """Add what goes beyond the hosts' folders for this kind."""

    # The declaration

    def check(self, name: str, entry: P, workspace: Workspace) -> Iterator[Problem]:
        yield from self.name_problems(name)
        yield from limiting.check(entry)
        if bool(entry.text.strip()) == bool(entry.file):
            yield (), "needs either `text` or `file`", "Give exactly one of them."
        if loading.CONTROL.search(entry.text):
            yield ("text",), "has a control character", "Remove it."
        for host, keys in entry.override.items():
            file = keys.get("file")
            if "file" in keys and not (entry.file and isinstance(file, str) and file.isprintable()):
                remedy = "Give a path here, and one in the entry's own `file`."
                yield ("override", host, "file"), "must be a path beside `file`", remedy
            for key in keys:
                if key in TEXT_KEYS or not re.fullmatch(r"[\w-]+", key):
                    remedy = "Use one of the host's settings. For another prompt, set `file` here."
                    yield ("override", host, key), "cannot be set", remedy

    def load(self, entry: P, source: Source | None) -> Any:
        return loading.load(entry, source)

    def other_sources(self, entry: P) -> Iterable[str]:
        return loading.other_files(entry).values()

    # From an entry to a host's files

    def files(self, provider: Provider) -> Templates:
        own = dialect.folders if (dialect := self.dialect(provider)) else ()
        return tuple(f for f in own if not is_anchored(f)), tuple(filter(is_anchored, own))

    def render_all(self, desired_state: DesiredState, entries: Mapping[str, P]) -> None:
        placer = Placer(self, desired_state)
        for name, entry in entries.items():
            assert isinstance(entry, LoadedPrompt)
            for host in filter(entry.is_for, desired_state.providers):
                if host not in placer.hosts:
                    desired_state.skip(self.name, name, entry, host, f"has no {self.name}")
            copies = placer.copies(name, entry)
            self.complete(placer, name, entry, copies)
            placer.add(name, entry, copies)

    # From a host's files to an entry

    def discover(self, workspace: Workspace, provider: Provider) -> Iterator[Found]:
        """An odd file is found too, so that `import` can say what is wrong with it."""
        dialect = self.dialect(provider)
        for place in Folders(workspace, provider, dialect).existing() if dialect else ():
            value = workspace.read(place.file, WholeFile(()))
            found = Found(self.name, "", provider.id, place.file, WholeFile(()), value)
            try:
                keys = self.content(workspace, found).keys
            except UnsupportedError:
                keys = {}
            if keys or place.stem.rpartition("/")[2].lower() != "readme":
                yield evolve(found, name=self.name_of(place.stem, keys))

    def fault(self, workspace: Workspace, found: Found) -> AletheiaError | None:
        try:
            if found.value is not ABSENT:
                loading.parse(prose(found.value["content"]), found.file.name)
        except AletheiaError as error:
            # One that parses but has no prompt may get that from the host's settings.
            return None if error.code == "invalid" else error.at(workspace.label(found.file))
        return None

    def content(self, workspace: Workspace, found: Found) -> PromptFile:
        try:
            if found.value is ABSENT:
                with workspace.reading(found.file, "bytes"):  # it fails with the cause
                    raise UnsupportedError("it is a link to nothing")
            return loading.parse(prose(found.value["content"]), found.file.name)
        except AletheiaError as error:
            raise UnsupportedError(error.cause) from None

    def said(self, workspace: Workspace, provider: Provider, found: Found) -> Meaning:
        content = self.content(workspace, found)
        author = folders.author(self.name, workspace, [provider], found.file)
        text = content.text.removesuffix(meaning.PADDING)
        return meaning.of(evolve(content, text=text), author.id, getattr(author, self.name))

    def parse(self, workspace: Workspace, provider: Provider, found: Sequence[Found]) -> P:
        """The entry with its `text` in the portable syntax, and native keys under `override`."""
        said = self.said(workspace, provider, found[0])
        if self.content(workspace, found[0]).origin:
            text = placeholders.restore(said.text, said.dialect.syntax, self.portable)
        else:
            text, _ = placeholders.translate(said.text, said.dialect.syntax, self.portable)
        is_derived = said.description in map(meaning.first_line, (text, said.text))
        return self.entry(said, provider.id, text, "" if is_derived else said.description)

    def source_text(
        self, workspace: Workspace, provider: Provider, found: Found, entry: LoadedPrompt
    ) -> str:
        """The text of a copy, perhaps edited, as its source would have it below any keys."""
        said, version = self.said(workspace, provider, found), entry.version(provider.id)
        source, content = version.source, version.content
        syntax = self.portable
        if source:
            author = folders.author(self.name, workspace, [provider], source.path)
            syntax = getattr(author, self.name).syntax
        # Two spellings can have one translation, so a line that is unchanged keeps its own.
        given, _ = placeholders.translate(content.text, syntax, said.dialect.syntax)
        unchanged = dict(zip(given.split("\n"), content.text.split("\n"), strict=True))
        restored = placeholders.restore(said.text, said.dialect.syntax, syntax)
        lines = zip(said.text.split("\n"), restored.split("\n"), strict=True)
        return "\n".join(unchanged.get(line, back) for line, back in lines)

    def gather(self, draft: "ImportDraft", found: Sequence[Found]) -> None:
        from aletheia.providers.kinds.prompts import importing

        importing.gather(self, draft, found)

    def pull(self, draft: "PullDraft", provider: Provider, copies: Sequence["Copy"]) -> None:
        from aletheia.providers.kinds.prompts import pulling

        pulling.pull(self, draft, provider, copies)

    # What the engine asks about a resource

    def may_be_in(self, workspace: Workspace, provider: Provider, path: Path) -> bool:
        dialect = self.dialect(provider)
        return bool(dialect and Folders(workspace, provider, dialect).place(path))

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        return isinstance(resource, WholeFile)

    def may_lead_to(self, workspace: Workspace, providers: Iterable[Provider], real: Path) -> bool:
        places = (p.in_scope(workspace, self.files(p)[not workspace.project]) for p in providers)
        known = {workspace.disk.real(folder) for found in places for folder in found}
        return not (known - {workspace.project}).isdisjoint(real.parents)


AnyPromptKind: TypeAlias = PromptKind[Any]
