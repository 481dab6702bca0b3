"""Carrying a plan out, under the locks and against the files as they are by then."""

import time
from pathlib import Path
from typing import Final, TextIO

from aletheia.reconcile.writing import plans
from aletheia.reconcile.writing.plan import Plan
from aletheia.resources.errors import AletheiaError
from aletheia.state import inputs, keys, locks, log, projects, transaction

#: How often to redo the edits when a host that takes no lock has written in between.
ATTEMPTS: Final = 5


def apply(plan: Plan, *, exact: bool, lock_timeout: float, verbose: TextIO | None) -> Plan:
    if plan.refusal:
        raise plan.refusal
    request = plan.request
    data_folder = request.scope.machine.data_folder
    traces = (transaction.left_traces(journal, data_folder) for journal in _journals(plan))
    key = request.scope.key
    if not (plan.work.writes or any(traces) or (key and key.has_moved)):
        return plan
    inputs.stop_sharing()
    command = "destroy" if request.destroy else "apply"
    scope, state = "project" if request.scope.root else "user", str(request.scope.state_file)
    try:
        with (
            locks.ours(data_folder, command, lock_timeout),
            log.opened(data_folder, verbose, command=command, scope=scope, state=state),
        ):
            for attempt in range(1, ATTEMPTS):
                try:
                    return _attempt(plan, exact=exact, lock_timeout=lock_timeout)
                except transaction.RacedError as error:
                    log.info("retry", file=error.file)
                    time.sleep(0.02 * attempt)
            return _attempt(plan, exact=exact, lock_timeout=lock_timeout)
    except OSError as error:
        remedy = "Nothing was changed. Fix that problem, then run the command again."
        file = str(error.filename or data_folder)
        raise AletheiaError(
            "write-failed", f"cannot be written: {error.strerror}", remedy, file=file
        ) from None


def _attempt(reviewed: Plan, *, exact: bool, lock_timeout: float) -> Plan:
    scope = reviewed.request.scope
    for journal in _journals(reviewed):
        if transaction.tidy(journal):
            log.info("recover")
    folders, files = _host_locks(reviewed)
    while True:
        with locks.of_hosts(scope.machine.data_folder, folders, files, lock_timeout):
            plan = plans.make(reviewed.request)
            needed = _host_locks(plan)
            if needed[0] <= folders and needed[1] <= files:
                _commit(plan, reviewed if exact else plan)
                break
        folders, files = folders | needed[0], files | needed[1]
    for journal in _journals(plan):
        transaction.finish(journal, plan.work.idle_folders)
    return plan


def _journals(plan: Plan) -> list[Path]:
    scope = plan.request.scope
    return [scope.journal_file, *([scope.personal.journal_file] if plan.work.personal else [])]


def _host_locks(plan: Plan) -> tuple[set[Path], set[Path]]:
    writes = plan.work.writes
    return {p for w in writes for p in w.lock_folders}, {p for w in writes for p in w.lock_files}


def _commit(plan: Plan, reviewed: Plan) -> None:
    scope, work = plan.request.scope, plan.work
    if work.basis != reviewed.work.basis:
        raise plans.stale()
    if plan.refusal:
        raise plan.refusal
    if scope.root:
        keys.note(scope.machine.data_folder, scope.root)
        projects.remember(scope.machine.data_folder, scope.root)
    if work.writes:
        run = transaction.Transaction(work.writes, scope.backups, scope.journal_file)
        others = {scope.personal.journal_file: work.personal} if work.personal else {}
        run.commit(work.before, work.after, work.idle_folders, others)
