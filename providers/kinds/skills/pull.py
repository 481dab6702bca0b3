"""A file that was edited, added or deleted in a copy of a skill, as a change of its folder."""

import stat
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from attrs import evolve

from aletheia.providers.declarations import EntryKey
from aletheia.providers.desired import UnsupportedError
from aletheia.providers.kinds import pull_draft
from aletheia.providers.kinds.pull_draft import Copy, PullDraft, as_content, as_text
from aletheia.providers.kinds.puller import Puller
from aletheia.providers.kinds.skills import loader
from aletheia.providers.provider import Provider
from aletheia.resources import masking
from aletheia.resources.document import verbatim
from aletheia.resources.values import ABSENT, Table
from aletheia.resources.whole_file import WholeFile

_BACKUP = ".aletheia-"


class SkillPuller(Puller):
    def pull(self, draft: PullDraft, provider: Provider, copies: Sequence[Copy]) -> None:
        folders: dict[tuple[EntryKey, Path], list[Copy]] = {}
        mains = {c.desired.file.parent for c in copies if c.desired.file.name == "SKILL.md"}
        for copy in copies:
            tops = (folder for folder in reversed(copy.desired.file.parents) if folder in mains)
            folders.setdefault((copy.entry, next(tops, copy.desired.file.parent)), []).append(copy)
        for (entry, folder), group in folders.items():
            main = next((c for c in group if c.desired.file == folder / "SKILL.md"), None)
            if main is None or main.value is ABSENT:
                for copy in (copy for copy in group if copy.value is ABSENT):
                    draft.deleted(copy, entry)
                continue
            known = {copy.desired.file for copy in group}
            for copy in _within_limits(
                draft, folder, chain(group, _added(draft, main, folder, known))
            ):
                if copy.is_edited:
                    with draft.attempt(copy, entry):
                        _pull_file(draft, copy, copy.desired.file.relative_to(folder))


def _within_limits(draft: PullDraft, folder: Path, copies: Iterable[Copy]) -> list[Copy]:
    """A copy that has outgrown a skill is refused before the rest of it is read."""
    files, count, size = [], 0, 0
    for copy in copies:
        files.append(copy)
        if copy.value is not ABSENT:
            count, size = count + 1, size + len(copy.value["content"])
            loader.check_size(count, size, draft.workspace.label(folder))
    return files


def _added(draft: PullDraft, main: Copy, folder: Path, known: set[Path]) -> Iterator[Copy]:
    disk = draft.workspace.disk
    names = (name for name in disk.names(folder) if name not in loader.LITTER)
    new = [folder / name for name in names if _BACKUP not in name and folder / name not in known]
    for path in _not_ignored(draft, main, new):
        copy = Copy(evolve(main.desired, file=path, value=ABSENT), WholeFile(()), ABSENT)
        with draft.attempt(copy, main.entry):
            if disk.real(path) != disk.real(folder) / path.name:
                raise UnsupportedError("it is a link")
            if disk.is_dir(path):
                yield from _added(draft, main, path, known)
            elif disk.real(path) not in draft.recorded:
                runs = bool(disk.mode(path) & stat.S_IXUSR)
                yield evolve(
                    copy, value=WholeFile.value(disk.snapshot(path).raw or b"", executable=runs)
                )


def _not_ignored(draft: PullDraft, main: Copy, paths: list[Path]) -> list[Path]:
    """Without what git ignores in the copy or would in the source, unless it ignores them whole."""
    workspace, top = draft.workspace, main.desired.file.parent
    source = draft.loaded("skills")[main.entry[1]].folder
    if not (workspace.scope.is_committed and source and paths):
        return paths
    if "SKILL.md" not in workspace.ignored_in(top):
        paths = [path for path in paths if path.name not in workspace.ignored_in(path.parent)]
    if "SKILL.md" in workspace.ignored_in(source):
        return paths
    places = {}
    for path in paths:
        if not workspace.disk.is_dir(path):
            places[path] = source / path.relative_to(top)
        elif not workspace.disk.is_dir(place := source / path.relative_to(top)):
            places[path] = place / "SKILL.md"  # only so can git tell that it will be a folder
    ignored = workspace.ignored(places.values())
    return [path for path in paths if places.get(path) not in ignored]


def _pull_file(draft: PullDraft, copy: Copy, name: Path) -> None:
    skill: loader.LoadedSkill = draft.loaded("skills")[copy.entry[1]]
    assert skill.folder is not None
    file, original = skill.folder / name, skill.files.get(name.as_posix())
    if original is None and copy.desired.value is not ABSENT:
        raise UnsupportedError("Aletheia writes this file for the host, and the source has none")
    if name == Path("SKILL.md"):
        verbatim(copy.value["content"])
    if copy.value is ABSENT:
        if draft.workspace.disk.real(file) != file:
            raise UnsupportedError("it was deleted there, and its source is a link")
        draft.write(copy, copy.entry, file, ABSENT)
    elif masking.is_private_file(name.name):
        raise UnsupportedError(pull_draft.SECRET)
    elif copy.desired.value is not ABSENT:
        draft.write(copy, copy.entry, file, _carried(copy, draft.text_of(file)))
    elif original is None:  # or else the source has gained it too, and the plan says so
        pull_draft.refuse_secrets("", as_text(copy.value["content"]))
        draft.write(copy, copy.entry, file, {"executable": False} | copy.value)


def _carried(copy: Copy, original: str) -> Table:
    rendered, edited = as_text(copy.desired.value["content"]), as_text(copy.value["content"])
    runs = {"executable": "executable" in copy.value}
    if "\0" in rendered + edited or not (original and edited):
        pull_draft.refuse_secrets(rendered, edited)
        return as_content(edited) | runs
    return as_content(pull_draft.carried_text(rendered, edited, original)) | runs


PULLER = SkillPuller()
