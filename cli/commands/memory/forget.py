"""`aletheia forget`"""

import argparse

from aletheia.cli import console, options
from aletheia.cli.commands.memory import shared


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="+", metavar="ID", type=number, help="a memory's number, as `search` shows it"
    )
    options.as_json(parser)
    shared.data_dir(parser)


def number(text: str) -> int:
    return int(text.removeprefix("#"))


def run(args: argparse.Namespace) -> int:
    from aletheia.memory.erasure import quoting

    with shared.store(args) as store:
        gone = store.forget(args.ids)
        store.scrub()
        copies = quoting(store.db, gone)
    if copies:
        command = f"aletheia forget {' '.join(map(str, copies))}"
        console.warnings([f"Other memories hold the same text. `{command}` deletes them."])
    lines = [f"Forgot {memory.line}" for memory in gone]
    return shared.report(args, lines, forgotten=[memory.id for memory in gone], copies=copies)
