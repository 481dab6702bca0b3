"""The order of a run's writes, so that a kill between any two leaves a setup that works."""

from collections.abc import Iterator
from enum import IntEnum

from attrs import evolve

from aletheia.providers import kinds
from aletheia.providers.workspace import Workspace
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.resources.errors import AletheiaError
from aletheia.state.write import Write


class _Turn(IntEnum):
    SET_ASIDE = 1
    #: A file that is to become a folder, or the files of a folder that is to become a file.
    CLEAR_THE_WAY = 2
    #: A hook may run a skill's script, so that is there before the hook and goes after it.
    COPY = 3
    EDIT = 4
    REMOVE_COPY = 5
    CLEAR_ASIDE = 6


class WriteOrder:
    def __init__(self) -> None:
        self._turns: list[tuple[_Turn, Write]] = []
        self._written: list[ManagedFile] = []

    def add(self, write: Write, managed: ManagedFile) -> None:
        turn = _Turn.EDIT
        if any(kinds.named(side.kind).copies_files for side in managed.sides):
            turn = _Turn.REMOVE_COPY if write.after is None else _Turn.COPY
        self._turns.append((turn, write))
        if write.after is not None:
            self._written.append(managed)

    def add_aside(self, write: Write) -> None:
        self._turns.append((_Turn.CLEAR_ASIDE if write.after is None else _Turn.SET_ASIDE, write))

    def check_the_way_is_cleared(self, workspace: Workspace) -> None:
        removed = {write.path for _, write in self._turns if write.after is None}
        for managed in self._written:
            for staying in sorted(set(managed.in_the_way) - removed):
                cause = f"{workspace.label(staying)} is in its way, and is not Aletheia's"
                raise AletheiaError("not-a-file", cause, "Move that away.", file=managed.label)

    def __iter__(self) -> Iterator[Write]:
        first = {path for managed in self._written for path in managed.in_the_way}
        # A backup beside such a file would be in the way as well.
        turns = [
            (_Turn.CLEAR_THE_WAY, evolve(write, backup="vault"))
            if write.path in first
            else (n, write)
            for n, write in self._turns
        ]
        return (write for _, write in sorted(turns, key=lambda turn: turn[0]))
