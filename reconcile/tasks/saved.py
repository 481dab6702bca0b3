"""A reviewed plan in a file. It holds no value: `apply` plans again and compares digests."""

import contextlib
import hashlib
import os
from functools import partial
from pathlib import Path
from typing import Final

from attrs import evolve, frozen

from aletheia.providers.workspace import Machine
from aletheia.reconcile.request import Pinning, Request, Selection
from aletheia.reconcile.scope import ProjectScope, Scope, UserScope
from aletheia.reconcile.writing import plans
from aletheia.reconcile.writing.plan import Plan
from aletheia.resources.document import decode
from aletheia.resources.errors import AletheiaError
from aletheia.state import disk, reader, stored
from aletheia.state.reader import Reader
from aletheia.state.records import Pin
from aletheia.state.write import Write

FORMAT: Final = 1


@frozen
class Saved:
    #: Tells this file from an equal plan, so that it is applied only once.
    ticket: str
    #: The project's root, or "" in user scope.
    root: str
    declaration: str
    hosts: tuple[str, ...]
    adopt: bool
    beside: bool
    digest: str
    #: For people: what it changes.
    changes: tuple[str, ...]
    #: It is applied at these commits, even if a branch has moved since.
    pins: tuple[Pin, ...] = ()
    profile: str | None = None


def save(plan: Plan, file: Path) -> None:
    request, ticket = plan.request, os.urandom(16).hex()
    if not (request.scope.has_root or request.scope.is_in_home):
        cause = "a saved plan can only be for a project or for your home"
        raise AletheiaError("usage", cause, f"Run `{request.scope.command('apply')}` instead.")
    saved = Saved(
        ticket=ticket,
        root=str(request.scope.root or ""),
        declaration=str(request.scope.declaration),
        hosts=request.hosts,
        adopt=request.adopt,
        beside=request.beside,
        digest=_digest(ticket, plan),
        changes=tuple(
            f"{change.action} {change.title} in {change.file}" for change in plan.changes
        ),
        pins=plan.work.pins,
        profile=request.scope.profile,
    )
    real = Path(os.path.realpath(file))
    if os.path.lexists(real) and b'"ticket"' not in (_read(real) or b'"ticket"'):
        cause = "this file exists, and is not a saved plan"
        raise AletheiaError("exists", cause, "Choose another name.", file=str(file))
    disk.write(real, stored.dump(saved, FORMAT, indent=2) + b"\n", 0o600, ticket[:8])


def load(file: Path, machine: Machine | None = None, *, allow_outside: bool = False) -> Plan:
    """The plan as it would be made now, if that is the one that was saved."""
    saved = _parse(file)
    machine, declaration = machine or Machine.current(), Path(saved.declaration)
    scope: Scope = UserScope(machine, None, declaration, allow_outside)
    if saved.root:
        scope = ProjectScope(machine, Path(saved.root), declaration, allow_outside)
    scope = evolve(scope, profile=saved.profile)
    request = Request(
        scope, Selection(saved.hosts), saved.adopt, saved.beside, pinning=Pinning(saved=saved.pins)
    )
    request = request.with_companions()
    plan = plans.make(
        evolve(request, extra_write=partial(_punch, scope.machine.data_folder, saved.ticket, file))
    )
    if _digest(saved.ticket, plan) != saved.digest:
        cause = "the declaration, the state or one of our entries changed after this plan was made"
        raise AletheiaError("stale-plan", cause, "Nothing was changed. Plan again.", file=str(file))
    return plan


def _digest(ticket: str, plan: Plan) -> str:
    return hashlib.sha256(f"{ticket}{plan.work.basis}".encode()).hexdigest()


def _punch(folder: Path, ticket: str, file: Path, files: Reader) -> Write:
    """Mark the plan as used, in the transaction that uses it."""
    name = hashlib.sha256(ticket.encode(errors="replace")).hexdigest()[:32]
    mark = files.snapshot(folder / "applied" / name)
    if mark.raw is not None:
        cause = "this plan has been applied already"
        raise AletheiaError("replayed-plan", cause, "Plan again.", file=str(file))
    return Write(mark, b"", 0o600, backup="")


def _read(file: Path) -> bytes | None:
    try:
        return reader.read(file).raw
    except AletheiaError as error:
        raise error.at(file) from None


def _parse(file: Path) -> Saved:
    raw, remedy = _read(file), "Make one with `aletheia plan --out FILE`."
    if raw is None:
        raise AletheiaError("not-found", "there is no such file", remedy, file=str(file))
    with contextlib.suppress(ValueError, AletheiaError):  # the file or a path is not valid text
        saved = stored.load(decode(raw).removeprefix("\ufeff"), Saved, FORMAT)
        if saved and b"\0" not in os.fsencode(saved.root + saved.declaration):
            return saved
    cause = "this is not a plan that this Aletheia saved"
    raise AletheiaError("unreadable-plan", cause, remedy, file=str(file))
