"""Is an installed host, or Python, older than a feature that it is given? Only `doctor` asks."""

import os
import re
import subprocess
from collections.abc import Sequence
from fnmatch import fnmatchcase

from aletheia.providers.kinds.hooks import runtime_start
from aletheia.providers.provider import Provider, Since
from aletheia.providers.workspace import Workspace
from aletheia.reconcile.reporting.findings import Finding

TIMEOUT = 15.0


def check(
    workspace: Workspace, provider: Provider, findings: Sequence[Finding]
) -> tuple[bool, str] | None:
    """Whether it is new enough, and why. None if it is not installed, or nothing depends on it."""
    used = [since for since in provider.since if any(_uses(f, since) for f in findings)]
    program = workspace.which(provider.programs[0]) if used else None
    # A relative folder on PATH could lead to a program of the project's.
    if not (program and os.path.isabs(program)):
        return None
    version = _ask(workspace, program)
    if not version:
        return True, f"`{provider.programs[0]} --version` gave no version"
    lacking = [since for since in used if _numbers(version) < _numbers(since.version)]
    if not lacking:
        return True, version
    needs = ", ".join(f"{since.feature} (since {since.version})" for since in lacking)
    return False, f"{version} is too old for {needs}. Update {provider.title}."


def of_runtime(workspace: Workspace) -> tuple[bool, str]:
    """Whether anything here can run the file that hooks need, and what that is."""
    for name in runtime_start.PYTHONS:
        program = workspace.which(name)
        version = _ask(workspace, program) if program and os.path.isabs(program) else ""
        if version and _numbers(version) >= [3, 9]:
            return True, f"{name} {version} runs the guards"
    if workspace.which("aletheia"):
        return True, "there is none, so `aletheia` runs the guards"
    return False, f"guards refuse every tool call. {runtime_start.MISSING}"


def _uses(finding: Finding, since: Since) -> bool:
    return finding.kind == since.kind or fnmatchcase(finding.file, since.file)


def _ask(workspace: Workspace, program: str) -> str:
    """It is asked in its own folder, so that it loads nothing from the project."""
    try:
        done = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=os.path.dirname(program),
            env=dict(workspace.machine.env),
            timeout=TIMEOUT,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    found = re.search(rb"\d{1,9}\.\d{1,9}\.\d{1,9}", done.stdout)
    return found[0].decode() if found else ""


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
