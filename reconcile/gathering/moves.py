"""Resources that go from one of a host's files to another."""

from collections.abc import Collection, Iterable
from pathlib import Path

from attrs import evolve

from aletheia.providers.desired import Desired
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.resources.hook import Handler
from aletheia.resources.values import Table, merged, without
from aletheia.state.records import Record


def destination(
    workspace: Workspace, providers: Iterable[Provider], file: Path, record: Record
) -> Path | None:
    """Where a resource that was recorded in `file` is now, unchanged, if not there."""
    for provider in providers:
        for files in provider.config_files():
            if files.formerly and provider.may_load(workspace, files, file):
                if workspace.holds(file, record.resource):
                    return None
                for path in provider.candidates(workspace, files):
                    if record.matches(workspace.read(path, record.resource)):
                        return path
    return None


def why_vacated(workspace: Workspace, providers: Iterable[Provider], file: Path) -> str:
    """Why our resources leave a file that the host has vacated, or "" if they do not."""
    for provider in providers:
        for vacated in provider.vacated:
            is_there = any(map(file.is_relative_to, provider.in_scope(workspace, [vacated.path])))
            if is_there and (not vacated.variable or workspace.machine.env.get(vacated.variable)):
                return vacated.why
    return ""


def carry_fields(workspace: Workspace, files: Collection[ManagedFile]) -> None:
    """A resource that changes files starts in the new one with what the user had added to it."""
    left: dict[object, Table] = {}
    for managed in files:
        for resource, record in managed.records.items():
            # Of a project's files, the new one may be committed where the old one was not.
            is_safe = isinstance(resource, Handler) or not workspace.scope.has_root
            if is_safe and resource not in managed.desired and not record.adopted:
                observed = workspace.read(managed.path, resource)
                if isinstance(observed, dict):
                    left[_identity(record)] = without(observed, record.owned)
    if not left:
        return
    for managed in files:
        for resource, desired in managed.desired.items():
            if resource not in managed.records and (added := left.get(_identity(desired))):
                managed.desired[resource] = evolve(desired, initial=merged(desired.initial, added))


def _identity(side: Desired | Record) -> object:
    """A hook's address starts otherwise in a file that has its events at the top."""
    resource = side.resource
    address = resource.address[-3:] if isinstance(resource, Handler) else resource.address
    return side.kind, side.name, side.hosts, resource.type, address
