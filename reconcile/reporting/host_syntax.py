"""Warnings for files that Aletheia can read and their hosts cannot."""

from aletheia.providers.dialects import BOM
from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.gathering.managed_file import ManagedFile


def warnings(inventory: Inventory, managed: ManagedFile) -> list[str]:
    document = managed.document
    if document.syntax != "json" or not managed.desired:
        return []
    from aletheia.resources.formats.json_parse import liberties

    found = liberties(document.text) | ({BOM} if document.bom else set())
    rejected = {host: found.intersection(files.rejects) for host, files in inventory.about(managed)}
    return [
        f"{managed.label} has {' and '.join(sorted(what))}, so {host} does not load it."
        for host, what in rejected.items()
        if what
    ]
