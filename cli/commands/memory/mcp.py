"""`aletheia mcp`"""

import argparse

from aletheia.cli.commands.memory import shared
from aletheia.memory import places
from aletheia.memory.errors import RefusedError
from aletheia.resources.errors import AletheiaError


def configure(parser: argparse.ArgumentParser) -> None:
    text = "offer the aide_* tools even if the project has no .aide/ yet"
    parser.add_argument("--team", action="store_true", help=text)
    shared.data_dir(parser)


def run(args: argparse.Namespace) -> int:
    from aletheia.memory import server

    server.serve(places.data_folder(args.data_dir), _rules, team=args.team)
    return 0


def _rules() -> dict[str, str]:
    """Read at each call, since a server outlives edits of the rules."""
    from aletheia.reconcile import Scope
    from aletheia.reconcile.tasks import rulebook

    try:
        scopes = {"user": Scope.user(), "project": Scope.project()}
        return {
            f"{name} ({owner})": text
            for owner, scope in scopes.items()
            for name, text in rulebook.texts(scope).items()
        }
    except AletheiaError as error:
        raise RefusedError(error.code, error.summary, error.remedy) from error
