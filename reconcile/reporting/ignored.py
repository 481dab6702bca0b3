"""The files of a project that git ignores, and that a clone therefore lacks."""

from collections.abc import Collection

from aletheia.reconcile.gathering.inventory import Inventory

_SHOWN = 5


def among(inventory: Inventory, labels: Collection[str]) -> set[str]:
    """There are none outside a repository, or without git."""
    if not inventory.scope.is_committed:
        return set()
    root = inventory.scope.base
    real = {label: inventory.reader.real(root / label) for label in labels}
    found = inventory.workspace.ignored(path for path in real.values() if path.is_relative_to(root))
    return {label for label, path in real.items() if path in found}


def listed(labels: Collection[str]) -> str:
    names = sorted(labels)
    return ", ".join(names[:_SHOWN]) + (
        f" and {len(names[_SHOWN:])} more" if names[_SHOWN:] else ""
    )


def warnings(inventory: Inventory, written: Collection[str]) -> list[str]:
    # The state's write has to ask about every file. One question to git serves for both.
    labels = [managed.label for managed in inventory.managed_files.values()] if written else []
    found = among(inventory, labels).intersection(written)
    pronoun = "it" if len(found) == 1 else "them"
    note = (
        f"Git ignores {listed(found)}, so a clone gets {pronoun} only by running "
        f"`aletheia apply`. `verify --tracked` leaves {pronoun} out."
    )
    return [note] if found else []
