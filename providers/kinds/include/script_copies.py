"""Copying a source's scripts into the scope, for the hosts whose files name them."""

import posixpath
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import evolve

from aletheia.providers.desired import Desired, DesiredState, EntryError
from aletheia.providers.included import files
from aletheia.providers.origins import Included
from aletheia.providers.workspace import Workspace
from aletheia.resources.values import Value
from aletheia.resources.whole_file import WholeFile

#: Scripts seldom need these, so each is copied only if an entry or its script names it.
_SPARE = (
    r"agents|commands|skills|rules|policies|docs?|tests?|evals|examples|assets|aletheia\.toml"
    r"|(?!LICEN[CS]E).*\.md"
)
#: A host would take these for the project's own instructions.
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "QWEN.md")
#: Scripts read their version from it.
_MANIFEST = ".claude-plugin/plugin.json"
_ADRIFT = "finds the source's files only when it is started in the project's root"


def add(desired_state: DesiredState, sources: Iterable[Included]) -> None:
    workspace = desired_state.workspace
    texts = [(d, text) for d in desired_state for text in _texts(d.value) if "includes" in text]
    for source in sources:
        name = files.copy_name(source)
        spelled = re.escape(name).replace("/", r"[/\\]+")
        pattern = re.compile(rf"{spelled}(?![\w+-]|\.\w)([/\\][\w./\\@+-]*)?")
        named: set[str] = set()
        hosts: set[str] = set()
        for desired, text in texts:
            if found := pattern.findall(text):
                named.update(_named(desired_state, source, desired, found))
                hosts.update(desired.hosts)
        folder, readers = files.copies(workspace) / name.rpartition("/")[2], tuple(sorted(hosts))
        if hosts:
            for path in _needed(workspace, source, named):
                raw, mode = files.read(workspace, source, path) or b"", workspace.disk.mode(path)
                value = WholeFile.value(raw, executable=bool(mode & stat.S_IXUSR))
                file = folder / path.relative_to(source.folder)
                copy = Desired("include", source.name, readers, file, WholeFile(()), value)
                if not (workspace.scope.has_root or source.commit) and workspace.is_ignored(path):
                    copy = evolve(copy, is_private=not files.is_private(workspace, source))
                is_closed = not (source.commit or mode & (stat.S_IRGRP | stat.S_IROTH))
                desired_state.add(evolve(copy, mask=0o700) if is_closed else copy)


def _named(
    desired_state: DesiredState, source: Included, desired: Desired, found: list[str]
) -> Iterator[str]:
    """The paths in the source that a resource names. "" stands for one that cannot be told."""
    workspace, is_run = desired_state.workspace, desired.kind in ("mcp", "hooks")
    if workspace.scope.has_root and not is_run:
        for host in desired.hosts:
            for entry in desired.entries:
                desired_state.differs(*entry, host, _ADRIFT)
    for spelled in found:
        path = posixpath.normpath("./" + re.sub(r"(?<=\w)\.+$", "", spelled.replace("\\", "/")))
        if is_run and path.partition("/")[0] == "..":
            error = files.outside(source, f"a path in {desired.title}")
            raise EntryError(desired.entries[0], error.code, error.cause, error.remedy)
        # Prose may speak of a file, such as `.env`, that was never meant to be handed on.
        is_hidden = path == "." or (not is_run and "/." in f"/{path}")
        file = source.folder / path
        is_there = workspace.disk.exists(file) and not files.is_left_out(workspace, source, file)
        yield path if is_there and not is_hidden else ""


def _texts(value: Value) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, str | bytes):
        yield value if isinstance(value, str) else value.decode(errors="replace")


def _needed(workspace: Workspace, source: Included, named: set[str]) -> list[Path]:
    """A script finds its helpers by itself, so all but the spare parts of the source go along."""

    def below(names: Iterable[str]) -> set[Path]:
        paths = (source.folder / name for name in names)
        return {file for path in paths for file in files.walk(workspace, source, path)}

    tops = files.names(workspace, source, source.folder)
    own = below(filter(None, named))
    scripts = {path for path in own if path.suffix != ".md"}
    if not (scripts or "" in named):
        return sorted(own)
    found = below([_MANIFEST, *(top for top in tops if not re.fullmatch(_SPARE, top))])
    beside = below({path.partition("/")[0] for path in named} & set(tops))
    code = b"\n".join(
        files.read(workspace, source, path) or b""
        for path in sorted(beside or found)
        if path.suffix != ".md"
    ).decode(errors="replace")
    found |= beside | below(t for t in tops if re.search(rf"""[/"']{re.escape(t)}[/"']""", code))
    return sorted(own | {path for path in found if path.name not in _INSTRUCTIONS})
