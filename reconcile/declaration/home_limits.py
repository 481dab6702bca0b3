"""The personal permissions that keep the team's from overruling those in the home."""

from aletheia.providers.workspace import Workspace
from aletheia.reconcile.declaration.loader import LoadedDeclaration
from aletheia.resources.values import Table


def tables(team: LoadedDeclaration, workspace: Workspace) -> dict[str, Table]:
    entries, found = team.declaration.permissions, dict[str, Table]()
    if all(entry.effect == "deny" for entry in entries.values()):
        return found
    for provider in map(team.provider, team.declaration.hosts):
        if provider.permissions.merged and provider.personal.settings:
            from aletheia.providers.protections import private_limits

            found |= private_limits.repeated(workspace, provider, entries)
    return found
