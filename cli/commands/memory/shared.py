"""What the memory commands have in common."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from aletheia.cli import console
from aletheia.memory import places
from aletheia.memory.errors import RefusedError
from aletheia.resources.errors import AletheiaError

if TYPE_CHECKING:
    from aletheia.memory.store import Store


def data_dir(parser: argparse.ArgumentParser) -> None:
    text = "the data folder (default: $ALETHEIA_DATA_DIR, or ~/.aletheia)"
    parser.add_argument("--data-dir", metavar="FOLDER", help=text)


def project(parser: argparse.ArgumentParser, *, or_all: bool = False) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--project", help="a project's folder or name (default: the current project)"
    )
    if or_all:
        where.add_argument(
            "--scope", choices=["project", "all"], help="use all to include every project"
        )


def positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) <= 1_000_000):
        raise argparse.ArgumentTypeError("expected a whole number from 1 to 1000000")
    return int(text)


@contextmanager
def translated() -> Iterator[None]:
    """Turn the memory service's errors into AletheiaError, which that service cannot import."""
    try:
        yield
    except RefusedError as error:
        raise AletheiaError(error.code, error.cause, error.remedy, file=error.file) from error


@contextmanager
def store(args: argparse.Namespace, *, create: bool = False) -> Iterator["Store"]:
    from aletheia.memory.store import opened

    with translated(), opened(places.data_folder(args.data_dir), create=create) as found:
        yield found


def report(args: argparse.Namespace, text: str | list[str], **data: Any) -> int:
    if args.json:
        console.as_json({"format": 1, **data})
    else:
        console.result(text.split("\n") if isinstance(text, str) else text)
    return 0
