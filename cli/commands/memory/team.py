"""`aletheia team`: the tools of team memory, by hand."""

import argparse
import inspect
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from aletheia.cli import console, options
from aletheia.cli.commands.memory import shared
from aletheia.memory import limits
from aletheia.memory.team.index import LAYERS
from aletheia.memory.team.memories import PRIORITIES
from aletheia.memory.team.recall import problems
from aletheia.memory.team.tools import TeamTools
from aletheia.resources.document import MAX_PROSE, prose
from aletheia.resources.errors import AletheiaError


def configure(parser: argparse.ArgumentParser) -> None:
    add = options.actions(parser)

    def action(name: str, tool: str, summary: str, example: str) -> argparse.ArgumentParser:
        command = add(name, partial(_call, tool), summary, example)
        command.add_argument("--dir", metavar="FOLDER", default=".", help="the project's folder")
        options.as_json(command)
        return command

    recall = action(
        "recall", "aide_recall", "show the memories about some files", "src/api/users.ts"
    )
    recall.add_argument(
        "paths",
        metavar="PATH",
        nargs="*",
        type=_located,
        help="a path, relative to this folder or to the project's root",
    )
    recall.add_argument("--id", dest="ids", action="append", help="show the memory with this id")
    recall.add_argument("--query", help="put memories that match this text first")
    recall.add_argument(
        "--layer", dest="layers", action="append", choices=LAYERS, help="only this layer"
    )
    remember = action(
        "remember", "aide_remember", "keep a fact", '"Retries stop at five." --layer technical'
    )
    remember.add_argument("what", metavar="TEXT", help="the fact")
    remember.add_argument(
        "--tag", dest="tags", action="append", help="add a tag; repeat the flag for more"
    )
    remember.add_argument(
        "--personal",
        dest="shared",
        action="store_false",
        default=None,
        help="keep a preference out of git",
    )
    update = action("update", "aide_update", "change a memory", '12 --why "The queue fills up."')
    update.add_argument("--what", metavar="TEXT", help="the fact")
    forget = action("forget", "aide_forget", "delete a memory", "12")
    search = action("search", "aide_search", "search the memories", "retry")
    search.add_argument("keyword", help="the text to find")
    listing = action("list", "aide_memories", "list the memories", "--layer guidelines")
    taking = action(
        "import", "aide_import", "add the items of a Markdown file", "NOTES.md --layer guidelines"
    )
    taking.add_argument(
        "content", metavar="FILE", type=_text_of, help="the Markdown file, or - for stdin"
    )
    for command in (update, forget):
        command.add_argument("id", help="the memory's number or uuid")
    for command in (remember, taking, search, listing):
        command.add_argument(
            "--layer",
            choices=LAYERS,
            required=command in (remember, taking),
            help="the kind of memory",
        )
    for command in (remember, update, taking, listing):
        command.add_argument("--scope", metavar="GLOB", help="the files that the memory is about")
    for command in (remember, update, taking):
        command.add_argument(
            "--context-label",
            metavar="TEXT",
            help="a name for the part of the project that it is about",
        )
    for command in (remember, update):
        command.add_argument("--why", metavar="TEXT", help="the reason")
        command.add_argument(
            "--priority", choices=PRIORITIES, help="use always to show it in every session"
        )
    for command in (recall, remember, listing):
        command.add_argument(
            "--contributor", metavar="NAME", help="the person that the memory comes from"
        )
    for command in (recall, search, listing):
        command.add_argument(
            "--limit", type=shared.positive, help="show at most this many memories"
        )


def _located(path: str) -> str:
    return str(Path(path).absolute()) if Path(path).exists() else path


def _text_of(name: str) -> str:
    with (
        nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as stream,
        shared.translated(),
    ):
        raw = limits.read(stream, MAX_PROSE, "Import it in smaller parts.", name)
    try:
        return prose(raw)
    except AletheiaError as error:
        raise error.at(name) from None


def _call(name: str, args: argparse.Namespace) -> int:
    if not Path(args.dir).is_dir():
        raise AletheiaError(
            "not-found", "there is no such folder", "Check the path.", file=args.dir
        )
    tool = getattr(TeamTools(args.dir), name)
    known = inspect.signature(tool).parameters
    with shared.translated():
        console.warnings(problems(args.dir))
        text = tool(**{key: v for key, v in vars(args).items() if key in known and v is not None})
    return shared.report(args, text, result=text)
