"""`aletheia memory`: the store as a whole."""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from aletheia.cli import console, options
from aletheia.cli.commands.memory import shared

if TYPE_CHECKING:
    from aletheia.memory.importing.new_memories import Additions


def configure(parser: argparse.ArgumentParser) -> None:
    add = options.actions(parser)
    summary = "add the memories of an export, or of aletheia-mem's hub.db"
    taking = add("import", _import, summary, "~/.aletheia/hub.db")
    taking.add_argument("file", metavar="FILE", help="the file, which is only read")
    options.yes(taking, "add them without asking")
    listing = add("projects", _projects, "list the projects that have memories", "--json")
    moving = add("move", _move, "give one project's memories to another", "/old/shop ~/code/shop")
    moving.add_argument("source", metavar="PROJECT", help="a project's folder or name")
    moving.add_argument(
        "target", metavar="FOLDER", nargs="?", default=".", help="default: the current project"
    )
    for action in (taking, listing, moving):
        options.as_json(action)
        shared.data_dir(action)


def _import(args: argparse.Namespace) -> int:
    from aletheia.memory.importing import export_file, new_memories

    with shared.translated():
        taking = new_memories.NoteImporter(export_file.read(args.file))
    with shared.store(args) as store:
        additions = taking.select(store)
    if not args.json:
        console.result(_shown(additions))
    if additions.new:
        if not args.yes:
            console.confirm(f"Add {console.count(len(additions.new), 'record')}?")
        with shared.store(args, create=True) as store:
            additions = taking.add(store)
    added = len(additions.new)
    text = f"Added {console.count(added, 'record')}." if added else "There is nothing to add."
    projects = Counter(memory.project for memory in additions.new)
    return shared.report(args, [text], added=added, projects=projects, skipped=additions.skipped)


def _shown(additions: "Additions") -> Iterator[str]:
    projects: dict[str, Counter[str]] = {}
    for memory in additions.new:
        projects.setdefault(memory.project, Counter()).update([memory.kind])
        if memory.pinned:
            projects[memory.project]["pin"] += 1
    away = [path for path in projects if not (os.path.isabs(path) and os.path.isdir(path))]
    for path, kinds in projects.items():
        counts = ", ".join(f"{kind} {number:,}" for kind, number in kinds.items())
        yield f"+ {path}{' (no such folder here)' if path in away else ''}: {counts}"
    yield from (f"  Left out {number:,}: {why}." for why, number in additions.skipped.items())
    if away:
        yield "To give a project its folder, run `aletheia memory move PROJECT FOLDER` afterwards."


def _projects(args: argparse.Namespace) -> int:
    with shared.store(args) as store:
        found = store.projects(limit=1_000_000).items
    lines = [f"{project.memories:>8,}  {project.path}" for project in found]
    listed = [asdict(project) for project in found]
    return shared.report(args, lines or ["Nothing is remembered yet."], projects=listed)


def _move(args: argparse.Namespace) -> int:
    from aletheia.memory import project_names

    with shared.store(args) as store:
        source, target, moved = project_names.move(store.db, args.source, args.target)
    text = f"Moved {console.count(moved, 'record')} from {source} to {target}."
    return shared.report(args, [text], moved=moved, source=source, target=target)
