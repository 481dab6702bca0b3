"""Memory's server, as the entry that gives it."""

from collections.abc import Sequence

from aletheia.providers.declarations import MemorySetup
from aletheia.providers.kinds import importer
from aletheia.providers.kinds.importer import Importer
from aletheia.providers.kinds.kind import Found
from aletheia.providers.kinds.memory import KIND
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace


class MemoryImporter(Importer[MemorySetup]):
    def parse(
        self, workspace: Workspace, provider: Provider, found: Sequence[Found]
    ) -> MemorySetup:
        return MemorySetup(
            team="--team" in importer.of("mcp").parse(workspace, provider, found).args
        )


IMPORTER = MemoryImporter(KIND)
