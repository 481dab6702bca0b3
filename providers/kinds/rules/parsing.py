"""The rules that a host has: the user's own files, and our managed blocks."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import translate
from pathlib import Path

from attrs import evolve

from aletheia.providers.declarations import Rule
from aletheia.providers.kinds.draft import ImportDraft, as_table, unused
from aletheia.providers.kinds.kind import Found
from aletheia.providers.kinds.rules import host_files, loading, rule_text
from aletheia.providers.kinds.rules.instructions import InstructionFiles
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace, is_anchored, path_from
from aletheia.resources.errors import AletheiaError
from aletheia.resources.rules import ManagedBlock, RulesFile
from aletheia.resources.values import Table, Value
from aletheia.resources.whole_file import WholeFile

SCOPE = re.compile(r"For files that match (`.+`):\n\n")
_NESTED = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "QWEN.md")
_HOST_FOLDERS = (".claude", ".cursor")
#: A folder with one of these is a project of its own, an installation, or a skill.
_FOREIGN = (".git", "aletheia.toml", "pyvenv.cfg", "SKILL.md")
_NOT_SEARCHED = (".git", "node_modules", "site-packages", "__pycache__", "vendor")


def discover(workspace: Workspace, provider: Provider) -> Iterator[Found]:
    """A file of the user's is a `WholeFile`. One that cannot be read is found all the same."""
    for path in dict.fromkeys(_files(workspace, provider)):
        is_own, data = host_files.is_own_file(path), workspace.data(path, RulesFile.syntax)
        name = _name(workspace, path)
        if "block" in data:
            resource = RulesFile(()) if is_own else ManagedBlock(())
            yield Found("rules", name, provider.id, path, resource, workspace.read(path, resource))
        is_blank = workspace.peek(path) and not data.get("rest") and "block" in data
        if not (is_own or is_blank):
            yield Found("rules", name, provider.id, path, WholeFile(()), None)


def _files(workspace: Workspace, provider: Provider) -> Iterator[Path]:
    """Those that it loads by their names. What they import is a part of them."""
    nests = workspace.project and provider.rules and provider.rules.folder
    for folder in ("", *(_folders(workspace) if nests else ())):
        files = InstructionFiles(workspace, [provider], folder)
        present = files.existing.present | files.existing.current
        for view in files.existing.views:
            loaded = (files.names[f] for f in sorted(view.loads(present) - files.only_imported))
            here = (path for path in loaded if _folder_of(workspace, path) == folder)
            yield from filter(workspace.disk.is_file, here)
        yield from host_files.in_rule_folders(workspace, provider, folder)


def _folders(workspace: Workspace) -> list[str]:
    """The folders of the project that have an instruction file."""
    root = workspace.project
    assert root is not None
    if _NESTED not in workspace.expanded:
        lines = workspace.peek(root / ".gitignore").splitlines()
        ignored = [line.strip().rstrip("/").removeprefix("**/") for line in lines]
        # A pattern that has exceptions needs git to be read, so it is left out.
        ignored = [
            p
            for p in ignored
            if p and not any(line.startswith(f"!{p.rstrip('*')}") for line in lines)
        ]
        workspace.expanded[_NESTED] = list(_search(workspace, root, ignored))
    return [workspace.label(folder) for folder in workspace.expanded[_NESTED]]


def _search(workspace: Workspace, root: Path, ignored: Sequence[str]) -> Iterator[Path]:
    skipped = re.compile("|".join(map(translate, [*_NOT_SEARCHED, *ignored])))
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        try:
            inner, files = workspace.disk.survey(root / folder, *_NESTED, *_FOREIGN)
        except OSError:
            continue  # no host could read it either
        if folder and not {*inner, *files}.isdisjoint(_FOREIGN):
            continue
        if folder and {*inner, *files} & {*_NESTED, *_HOST_FOLDERS}:
            yield root / folder
        for name in reversed(inner):
            path = f"{folder}/{name}"
            if name.isprintable() and not any(
                map(skipped.match, (name, path, f"/{path.lstrip('/')}"))
            ):
                waiting.append(path.lstrip("/"))


def _name(workspace: Workspace, path: Path) -> str:
    """`claude` for `CLAUDE.md`, `api` for `packages/api/AGENTS.md`, `db` for `rules/db.mdc`."""
    stem = re.sub(r"(\.instructions)?\.mdc?$", "", path.name)
    words = Path(_folder_of(workspace, path)).name if path.name in _NESTED else ""
    words = words or stem
    if not workspace.project and path.name in _NESTED:
        words = path.parent.name
    return "-".join(re.findall(r"[a-z0-9_]+", words.lower()))[:50] or "rule"


def _folder_of(workspace: Workspace, path: Path) -> str:
    """The `dir` of a rule whose file this is."""
    folders = workspace.label(path).split("/")[:-1] if workspace.project else []
    for depth, name in enumerate(folders):
        above = "/".join(folders[:depth])
        if name.startswith(".") and host_files.dialect_of(workspace, path, above):
            return above
    return "/".join(folders) if path.name in _NESTED else ""


def gather(draft: ImportDraft, entries: Sequence[Found]) -> None:
    """Each file is declared once where it lies, under whichever names hosts read it."""
    workspace = draft.workspace
    by_file: dict[tuple[Path, str], list[Found]] = {}
    for found in entries:
        if isinstance(found.resource, WholeFile):
            place = workspace.disk.real(found.file), _folder_of(workspace, found.file)
            by_file.setdefault(place, []).append(found)
        else:
            draft.leave(found, "its managed block belongs to another declaration")
    # The root's files come first, and of those the first host's.
    for (real, _), group in sorted(by_file.items(), key=lambda item: item[0][1]):
        found = min(group, key=lambda found: found.file != real)
        rule = parse(workspace, draft.provider(found.host), [found])
        try:
            if "${" in rule.file or not rule.file.isprintable():
                raise AletheiaError("invalid", "its name cannot be declared")
            loading.load(rule, draft.source(str(found.file)))
        except AletheiaError as error:
            draft.leave(found, error.cause)
        except OSError as error:
            draft.leave(found, f"it cannot be read: {error.strerror}")
        else:
            readers: dict[str, Table] = {f.host: {} for f in group if f.host in draft.hosts}
            table = {"dir": rule.dir} | as_table(rule)
            name = _free_name(draft, found)
            for item in group:
                draft.tie_if_off(
                    evolve(item, name=name), str(item.file), workspace.label(item.file)
                )
            draft.keep("rules", name, table, readers)


def _free_name(draft: ImportDraft, found: Found) -> str:
    taken = draft.names("rules")
    folders = draft.workspace.label(found.file).split("/")[:-1]
    hint = "-".join(re.findall(r"[a-z0-9_]+", "".join(folders[:1]).lower()))
    if found.file.name in _NESTED and hint in ("", found.name):
        hint = found.file.stem.lower()
    return unused(f"{hint}-{found.name}" if hint and found.name in taken else found.name, taken)


def parse(workspace: Workspace, provider: Provider, found: Sequence[Found]) -> Rule:
    """A file of the user's is declared where it lies."""
    file, folder = found[0].file, _folder_of(workspace, found[0].file)
    if isinstance(found[0].resource, WholeFile):
        is_beside = workspace.project and workspace.source != workspace.project
        spelled = path_from(workspace.source, file) if is_beside else workspace.label(file)
        # A leading `~` or `$` of a name in the project is no reference.
        file_key, dir_key = (
            "./" * bool(workspace.project and is_anchored(p)) + p for p in (spelled, folder)
        )
        return Rule(file=file_key, dir=dir_key)
    return evolve(_of_block(provider, found[0].value), dir=folder)


def _of_block(provider: Provider, written: Value) -> Rule:
    value, dialect = written if isinstance(written, dict) else {"block": written}, provider.rules
    assert dialect is not None
    text, front = value["block"].removeprefix(rule_text.NOTICE).strip(), value.get("front", {})
    if scope := SCOPE.match(text):
        return Rule(text=text[scope.end() :], globs=tuple(re.findall("`([^`]+)`", scope[1])))
    globs = () if front == dialect.always else front.get(dialect.globs, ())
    return Rule(
        text=text,
        globs=tuple(globs.split(",") if isinstance(globs, str) else globs),
        description=front.get(dialect.description, "") if globs else "",
    )
