"""Which declaration, which files and which state a run is about."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeAlias

from attrs import evolve, frozen

from aletheia.providers.workspace import Disk, Machine, Workspace
from aletheia.resources.errors import AletheiaError
from aletheia.state import codec, inputs, journal, keys
from aletheia.state.reader import Reader, is_work_tree, repository_of
from aletheia.state.records import State
from aletheia.state.stored import name_for

if TYPE_CHECKING:
    from aletheia.state.backups import Backups

DECLARATION: Final = "aletheia.toml"
PERSONAL: Final = "aletheia.local.toml"
_NOT_PROJECTS = ("node_modules", "site-packages", "__pycache__")
AnyPath: TypeAlias = str | os.PathLike[str]


@frozen
class Scope:
    """A project, or the user's home. Make one with `Scope.project` or `Scope.user`."""

    machine: Machine
    #: The project's root, or None in user scope.
    root: Path | None
    declaration: Path
    allow_outside: bool = False
    #: The profile for `when`, which an apply remembers. With None, it is the remembered one.
    profile: str | None = None
    #: For the scope of a project's personal file, the project's own.
    team: "Scope | None" = None

    @classmethod
    def project(
        cls,
        folder: AnyPath | None = None,
        *,
        config: AnyPath | None = None,
        allow_outside: bool = False,
        machine: Machine | None = None,
    ) -> "Scope":
        """The project in `folder`, or else the nearest one at or above the current folder."""
        machine, view = machine or Machine.current(), inputs.current()
        root = Path(view.real(folder)) if folder else _nearest(Path(view.current_folder()), machine)
        if not view.is_dir(root):
            raise AletheiaError(
                "not-found", "there is no such folder", "Check the path.", file=str(folder)
            )
        if config:
            declaration = Path(view.real(Path(config).parent), Path(config).name)
            return cls(machine, root, declaration, allow_outside)
        return cls(machine, root, root / DECLARATION, allow_outside)._or_remembered()

    @classmethod
    def user(cls, *, config: AnyPath | None = None, machine: Machine | None = None) -> "Scope":
        machine = machine or Machine.current()
        machine.path("~")  # the hosts' files are there, wherever ours are
        if config:
            return cls(machine, None, Path(inputs.current().absolute(config)))
        default = machine.path(f"${{XDG_CONFIG_HOME:-~/.config}}/aletheia/{DECLARATION}")
        return cls(machine, None, default)._or_remembered()

    def stored(self, reader: Reader) -> tuple[State, int | None]:
        """The state as its file has it, and the line of its first merge-conflict marker."""
        file = self.state_file
        try:
            if self.is_shared:
                self.confine(reader.real(file))
            return codec.load(file, reader.snapshot(file).raw)
        except AletheiaError as error:
            raise error.at(self.label(file)) from None

    def remembered(self) -> Path | None:
        """The declaration that the state follows, if there is any state."""
        state, _ = self.stored(Reader())
        return self.path(state.declaration) if state.records or state.pins else None

    @property
    def is_shared(self) -> bool:
        """Are its files committed, and so the same on every machine?"""
        return self.root is not None and self.team is None

    @property
    def personal(self) -> "Scope":
        """The scope of the project's `aletheia.local.toml`, whether that is there or not."""
        return evolve(self, declaration=self.declaration.with_name(PERSONAL), team=self)

    @property
    def has_personal(self) -> bool:
        """Is there such a file, or anything left of one?"""
        own, lexists = self.personal, inputs.current().lexists
        if not (self.is_shared and self.machine.has_data_folder):
            return False
        return any(map(lexists, (own.declaration, own.state_file, own.journal_file)))

    def stored_beside(self, reader: Reader) -> State:
        """For a project, the state of its personal file; and the reverse."""
        other = self.personal if self.has_personal else self.team
        return other.stored(reader)[0] if other else State()

    def last_profile(self, reader: Reader) -> str:
        from aletheia.state import profile

        has_folder = self.machine.has_data_folder
        return profile.read(reader, self.machine.data_folder) if has_folder else ""

    def _or_remembered(self) -> "Scope":
        """With no declaration in the usual place, the one that `--config` named before."""
        view = inputs.current()
        with contextlib.suppress(AletheiaError):  # reading the declaration reports it
            file = None if view.lexists(self.declaration) else self.remembered()
            if file and view.is_file(file):
                # A lock comes with the clone, and sources may lie anywhere beside a declaration.
                folder = Path(view.real(file.parent))
                self.confine(folder)
                self.confine(Path(view.real(file)))
                return evolve(self, declaration=folder / file.name if self.root else file)
        return self

    def or_repository(self) -> "Scope":
        """This project if it has a declaration, or else the repository that it is in."""
        is_declared = inputs.current().lexists(self.declaration)
        top = self.root and not is_declared and repository_of(self.root)
        # A repository of dotfiles does not make one project of all that is in the home.
        home = self.machine.home
        is_project = top and not (home and top == Path(inputs.current().real(home)))
        return self._at(top) if top and is_project else self

    def _at(self, root: Path) -> "Scope":
        return evolve(self, root=root, declaration=root / DECLARATION)._or_remembered()

    def below(self, unreadable: Callable[[OSError], None] | None = None) -> Iterator["Scope"]:
        """Every project at or under this one's root. Links to folders are not followed.

        `unreadable` is told of each folder that cannot be searched.
        """
        taken: set[Path] = set()
        view, waiting = inputs.current(), [str(self.root or self.declaration.parent)]
        # The data folder has the declarations of fetched sources.
        own = (
            view.real(self.machine.data_folder / "sources") if self.machine.has_data_folder else ""
        )
        while waiting:
            if (folder := waiting.pop()) == own:
                continue
            try:
                inner, files = view.survey(folder, DECLARATION, codec.LOCK)
            except OSError as error:
                if unreadable:
                    unreadable(error)
                continue
            names = (n for n in reversed(inner) if n not in _NOT_PROJECTS and not n.startswith("."))
            waiting += (os.path.join(folder, name) for name in names)
            is_own = DECLARATION in files and Path(folder, DECLARATION) not in taken
            if is_own or codec.LOCK in files:
                scope = self._at(Path(folder))
                taken.add(scope.declaration)
                yield scope

    def label(self, path: Path) -> str:
        return self.workspace(Reader()).label(path)

    @property
    def key(self) -> keys.Key | None:
        """What the data folder knows a project by, wherever it has moved."""
        return keys.of(self.machine.data_folder, self.root) if self.root else None

    def stored_as(self, path: Path) -> Path:
        """The name by which the data folder knows a file or folder."""
        key = self.key
        return key.stored_as(path) if key else path

    @property
    def backups(self) -> "Backups":
        from aletheia.state.backups import Backups

        return Backups(self.machine.data_folder, self.key)

    @property
    def state_file(self) -> Path:
        if self.root and self.team:
            name = name_for(self.stored_as(self.root))
            return self.machine.data_folder / "personal" / f"{name}.lock"
        return self.root / codec.LOCK if self.root else self.machine.data_folder / codec.MANIFEST

    @property
    def journal_file(self) -> Path:
        return journal.path_for(self.machine.data_folder, self.state_file)

    def interrupted(self, reader: Reader) -> journal.Journal | None:
        """The journal of a run that did not finish."""
        if not self.machine.has_data_folder:
            return None
        folder = self.machine.data_folder
        if reader.is_file(folder):
            remedy = "Move it out of the way, or set ALETHEIA_DATA_DIR."
            cause = "this is a file, where the data folder belongs"
            raise AletheiaError("unreadable", cause, remedy, file=self.label(folder))
        try:
            found = journal.load(reader, self.journal_file)
        except AletheiaError as error:
            raise error.at(self.label(self.journal_file)) from None
        if found or reader.exists(folder / journal.HELD_LOCKS):
            reader.inputs.repeatable = False
        return found

    def workspace(self, disk: Disk) -> Workspace:
        source = self.declaration.parent
        return Workspace(
            self.machine,
            disk,
            self.root,
            source,
            confined=not self.allow_outside,
            is_shared=self.is_shared,
        )

    def name(self, path: Path) -> str:
        """How state names a path. A project's state is committed, so it has no absolute ones."""
        if self.root is None or self.root.anchor != path.anchor:
            return str(path)
        if self.team and not path.is_relative_to(self.root):
            return str(path)
        return Path(os.path.relpath(path, self.root)).as_posix()

    def path(self, name: str) -> Path:
        return Path(os.path.normpath(os.path.join(self.root or "", name)))

    def confine(self, real: Path, *, also: Path | None = None, secret: bool = False) -> None:
        """Refuse a path that a cloned repository has no business with.

        A `secret` path has a variable's value in it, and is not shown.
        """
        if self.root is None or self.allow_outside:
            return
        if inputs.current().stays_within(real, filter(None, (self.root, also))):
            return
        raise AletheiaError(
            "outside-project",
            "this leads outside the project's files" + ("" if secret else f", to {real}"),
            "If you trust this project and mean that, run again with --allow-outside.",
        )


def is_there(path: Path) -> bool:
    """As `os.path.lexists`, but what cannot be looked at is an error and not an absence."""
    try:
        inputs.current().mode(path, follow=False)
    except FileNotFoundError:
        return False
    except OSError as error:
        remedy = "Check the folders that lead to it and their permissions."
        cause = f"cannot be read: {error.strerror}"
        raise AletheiaError("unreadable", cause, remedy, file=str(path)) from None
    return True


def _nearest(start: Path, machine: Machine) -> Path:
    declared, view = None, inputs.current()
    for folder in (start, *start.parents):
        if view.lexists(folder / codec.LOCK):
            # A declaration that was passed on the way may be the one that this lock follows.
            if declared and Scope.project(folder, machine=machine).declaration != declared:
                break
            return folder
        if not declared and view.lexists(folder / DECLARATION):
            declared = folder / DECLARATION
        if is_work_tree(folder, view):
            break
    return declared.parent if declared else start
