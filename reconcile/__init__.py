"""Aletheia's Python API.

    scope = Scope.project("my-repo")
    apply(plan(scope))
    assert verify(scope).ok
    destroy(scope)

Every refusal is an `AletheiaError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from aletheia.providers.workspace import Machine
from aletheia.reconcile.api import apply, destroy, plan, verify
from aletheia.reconcile.reporting.findings import Finding
from aletheia.reconcile.reporting.verification import Verification
from aletheia.reconcile.scope import Scope
from aletheia.resources.errors import AletheiaError
from aletheia.resources.values import ABSENT

if TYPE_CHECKING:
    from aletheia.reconcile.reporting.changes import Change, FieldChange
    from aletheia.reconcile.tasks.pull_plan import Pull, pull
    from aletheia.reconcile.writing.plan import Plan

__all__ = [
    "ABSENT",
    "AletheiaError",
    "Change",
    "FieldChange",
    "Finding",
    "Machine",
    "Plan",
    "Pull",
    "Scope",
    "Verification",
    "apply",
    "destroy",
    "plan",
    "pull",
    "verify",
]

# `verify` runs on every commit, and needs none of these.
_ON_FIRST_USE = {
    "Change": "reporting.changes",
    "FieldChange": "reporting.changes",
    "Plan": "writing.plan",
    "Pull": "tasks.pull_plan",
    "pull": "tasks.pull_plan",
}


def __getattr__(name: str) -> object:
    if name not in _ON_FIRST_USE:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
