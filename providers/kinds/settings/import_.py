"""The keys of a host's settings file, as one table."""

from collections.abc import Sequence

from aletheia.providers.kinds.importer import Importer
from aletheia.providers.kinds.kind import Found
from aletheia.providers.kinds.settings import KIND
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.values import Table, nested


class SettingImporter(Importer[Table]):
    def parse(self, workspace: Workspace, provider: Provider, found: Sequence[Found]) -> Table:
        return dict(nested({item.resource.address: item.value for item in found}))


IMPORTER = SettingImporter(KIND)
