"""The user's rules in projects. The user's state records those files, and keeps them current."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from aletheia.providers.desired import DesiredState
from aletheia.reconcile.declaration.loader import LoadedDeclaration
from aletheia.reconcile.request import Request
from aletheia.reconcile.scope import ProjectScope
from aletheia.state.reader import Reader
from aletheia.state.records import State


def hosts_by_project(state: State) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for record in state.records:
        if record.project:
            found.setdefault(record.project, set()).update(record.hosts)
    return found


def desired_states(
    request: Request, loaded: LoadedDeclaration, state: State, reader: Reader
) -> Iterator[tuple[str, DesiredState]]:
    """For each project that is still there."""
    audiences: Mapping[str, Collection[str]] = {**hosts_by_project(state), **request.projects}
    for project, hosts in audiences.items():
        if reader.exists(Path(project)):
            scope = ProjectScope(request.scope.machine, Path(project), request.scope.declaration)
            known = set(hosts).intersection(loaded.known_hosts)
            yield project, loaded.rules_for(scope.workspace(reader), known)
