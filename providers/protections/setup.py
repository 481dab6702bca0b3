"""One host's files as it finds them in one folder: the person's, the project's and the user's."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from attrs import frozen

from aletheia.providers import hosts, personal
from aletheia.providers.kinds.prompts.folders import Folders, Place
from aletheia.providers.kinds.prompts.loader import parse
from aletheia.providers.prompt_dialects import Prompts
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources import masking
from aletheia.resources.errors import AletheiaError
from aletheia.resources.values import Table


@frozen
class Tier:
    """The host's files of one scope."""

    workspace: Workspace
    provider: Provider


class Setup:
    def __init__(self, workspace: Workspace, provider: Provider) -> None:
        self.workspace, self.provider = workspace, provider
        #: The nearest comes first.
        self.tiers = [Tier(workspace, provider)]
        # A project names the files of a provider that it declares, and may not send us to the home.
        is_built_in = provider.id in hosts.IDS and provider is hosts.built_in(provider.id)
        if (root := workspace.project) and is_built_in:
            own = personal.alone(personal.provider(provider, root, root))
            home = workspace.of_user()
            self.tiers = [Tier(workspace, own), *self.tiers, Tier(home, provider)]

    def has_any(self, files: Iterable[Path], written: Collection[Path]) -> bool:
        return any(self.workspace.disk.real(file) in written for file in files)

    def places(self, dialect: Prompts | None) -> Iterator[tuple[Tier, Place]]:
        """The files of its agents or its commands. Of two with one name, it loads the first."""
        for tier in self.tiers:
            if dialect and tier.provider is self.provider:
                for place in Folders(tier.workspace, self.provider, dialect).existing():
                    yield tier, place

    def label(self, file: Path) -> str:
        return masking.scrub(self.workspace.label(file))


def keys_of(workspace: Workspace, file: Path) -> Table | None:
    """The settings in a prompt's file, or None if no host would load it."""
    try:
        text = workspace.peek(file)
        return parse(text, file.name).keys if text else None
    except AletheiaError:
        return None


def written_stems(
    sides: Iterable[Iterable[tuple[Tier, Place]]], written: Collection[Path]
) -> set[str]:
    return {
        place.stem
        for places in sides
        for tier, place in places
        if tier.workspace.disk.real(place.file) in written
    }
