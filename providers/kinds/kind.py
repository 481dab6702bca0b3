"""What every kind of entry can do. The engine knows kinds only through this class."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import ClassVar, Generic, TypeAlias, TypeVar

from attrs import frozen

from aletheia.providers.declarations import Declaration, Entry
from aletheia.providers.desired import Desired, DesiredState, UnsupportedError
from aletheia.providers.dialects import Files
from aletheia.providers.kinds.source import Source
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.document import Document
from aletheia.resources.errors import AletheiaError
from aletheia.resources.resource import Resource
from aletheia.resources.values import KeyPath, Value

#: The key of the entry that is wrong, what is wrong with it, and the remedy.
Problem: TypeAlias = tuple[KeyPath, str, str]
E = TypeVar("E")


@frozen
class Found:
    """One resource that a host has, whoever put it there."""

    kind: str
    #: A hook has none of its own, and is called like `PreToolUse#2`.
    name: str
    host: str
    file: Path
    resource: Resource
    value: Value
    #: It has the address of an earlier one, and so cannot be managed.
    repeat: bool = False


class Kind(Generic[E]):
    """A new kind overrides `render`, `discover` and `entry_of`, and the rest as it needs."""

    #: Its table in `aletheia.toml`. `Declaration` and `Provider` have a field of this name.
    name: ClassVar[str] = ""
    #: The word for one entry, if that is not the singular of `name`.
    noun: ClassVar[str] = ""
    #: The key of an entry that names a file or folder for `load` to read.
    source_key: ClassVar[str] = ""
    #: Its entries are tables with a name of the user's choice, such as `[mcp.notes]`.
    has_named_entries: ClassVar[bool] = True
    #: `is_approved` can tell whether the user has done what `approval` asks.
    sees_approval: ClassVar[bool] = True
    #: `list` shows what hosts have of it, and `import` takes that.
    is_listed: ClassVar[bool] = True
    #: `verify --strict` fails on one that nobody declared.
    is_strict: ClassVar[bool] = True
    #: Its resources are copies of the user's files. Other kinds may run them, so they go first.
    copies_files: ClassVar[bool] = False
    #: Its text is Aletheia's own program, so a plan shows only the lines that someone edited.
    is_program: ClassVar[bool] = False
    #: Each entry is a text file for each host: its source, or a file that is generated from that.
    generates_files: ClassVar[bool] = False
    #: Its resources are a host's own keys. Each is named by its path, and may have any shape.
    is_native: ClassVar[bool] = False
    #: Several entries share one resource, which then has all their names.
    shares_resources: ClassVar[bool] = False
    #: An entry is a set of rules. Their order in a list means nothing, and one that is taken out
    #: of the entry leaves the host's files, whichever it is in.
    is_set: ClassVar[bool] = False
    #: A `when` that fails sets an adopted one aside. Of other kinds, it is left in its file.
    is_paused_by_condition: ClassVar[bool] = False
    #: Fields that hosts write although they go without saying. Nobody has to declare them.
    implied: ClassVar[tuple[tuple[str, Value], ...]] = ()

    # The declaration

    def entries(self, declaration: Declaration) -> Mapping[str, E]:
        entries: Mapping[str, E] = getattr(declaration, self.name)
        return entries

    def hosts(self, declaration: Declaration) -> tuple[str, ...]:
        """The hosts that get entries of this kind."""
        return declaration.hosts

    def check(self, name: str, entry: E, workspace: Workspace) -> Iterator[Problem]:
        """What is wrong with an entry that has the right keys and types."""
        yield from ()

    def load(self, entry: E, source: Source | None) -> E:
        """The entry with the contents of what its `source_key` names."""
        return entry

    def other_sources(self, entry: E) -> Iterable[str]:
        """The files that an entry names besides that one."""
        return ()

    # From an entry to a host's files

    def scripts(self, entry: E, workspace: Workspace) -> Iterable[str]:
        """The words of an entry that may be the paths of files that it runs."""
        return ()

    def files(self, provider: Provider, level: str) -> tuple[str, ...]:
        """Where the host keeps entries of this kind, at one level of its files."""
        files = self.config_file(provider)
        return files.at(level) if files else ()

    def fallback_files(self, provider: Provider, level: str) -> tuple[str, ...]:
        """Where the host gets something that does the job, in a scope that has no `files`."""
        return ()

    def config_file(self, provider: Provider) -> Files | None:
        """The one file in which the host keeps all entries of this kind, if there is one."""
        files: Files | None = getattr(getattr(provider, self.name, None), "files", None)
        return files

    def render(
        self, desired_state: DesiredState, provider: Provider, name: str, entry: E
    ) -> Iterable[Desired]:
        """One entry's resources for one host. Raises `UnsupportedError` if it cannot take it."""
        raise NotImplementedError

    def render_all(self, desired_state: DesiredState, entries: Mapping[str, E]) -> None:
        """Add each entry for each of its hosts, whole or not at all.

        A kind whose hosts can share one file overrides this, and chooses for all of them at once.
        """
        for name, entry in entries.items():
            assert isinstance(entry, Entry)
            for provider in (p for p in desired_state.providers.values() if entry.is_for(p.id)):
                try:
                    resources = list(self.render(desired_state, provider, name, entry))
                except UnsupportedError as reason:
                    desired_state.skip(self.name, name, entry, provider.id, str(reason))
                else:
                    for desired in resources:
                        desired_state.add(desired)

    def finish(self, desired_state: DesiredState) -> None:
        """Called once every kind has been rendered."""

    # From a host's files to an entry

    def discover(self, workspace: Workspace, provider: Provider) -> Iterator[Found]:
        """What the host has. A file that cannot be read is refused, since it may hold anything."""
        yield from ()

    def fault(self, workspace: Workspace, found: Found) -> AletheiaError | None:
        """Why a file that was found by its name alone cannot be read."""
        return None

    def entry_of(self, found: Found) -> E:
        """The entry that one resource is. With that, the default importer and puller do the rest.

        Raises `UnsupportedError` if no entry gives it. A kind with an `import_.py` parses there.
        """
        raise NotImplementedError

    # What the engine asks about a resource

    def may_be_in(self, workspace: Workspace, provider: Provider, path: Path) -> bool:
        """Could the host have this kind in that file? A lock is not taken on trust."""
        if files := self.config_file(provider):
            return provider.may_load(workspace, files, path)
        templates = self.files(provider, workspace.scope.level)
        return any(path.match(str(place)) for place in provider.paths(workspace, templates))

    def may_be(self, provider: Provider, resource: Resource) -> bool:
        """Could that be a resource of this kind? Asked before a link in a project is followed."""
        return True

    def may_lead_to(self, workspace: Workspace, providers: Iterable[Provider], real: Path) -> bool:
        """May a link in a project put a resource of this kind into that file?"""
        return True

    def identity(self, name: str, resource: Resource, fields: Mapping[str, str]) -> object:
        """What stays the same when a resource's address changes, or None if nothing does.

        `fields` has the digest of each field that we own.
        """
        return None

    def beside(
        self, workspace: Workspace, provider: Provider, ours: Desired
    ) -> list[Resource] | None:
        """For an item of a list that people add to: all that the list holds now, or else None.

        State remembers those that were there first, so that `pull` can tell the new ones.
        """
        return None

    def resembles(self, entry: E, digests: Collection[str]) -> bool:
        """Could a resource whose fields have these digests be this entry under an earlier name?"""
        return False

    def alone(self, value: Value) -> Value:
        """An adopted value without what was added to it for the sake of other hosts' copies."""
        return value

    def leftovers(self, desired: Desired, document: Document) -> Iterator[tuple[Resource, str]]:
        """What another program has left in a file for the same job, each with a name."""
        yield from ()

    def approval(self, workspace: Workspace, provider: Provider) -> str:
        """What the user must do before the host uses a new or changed entry."""
        return ""

    def is_approved(self, workspace: Workspace, provider: Provider, found: Found) -> bool:
        return True
