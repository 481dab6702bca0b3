"""`aletheia uninstall`"""

import argparse

from aletheia.cli import installs, options
from aletheia.reconcile import Scope
from aletheia.reconcile.tasks import installation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hosts",
        metavar="HOST",
        nargs="+",
        help="the hosts to disconnect; `aletheia install --list` shows their ids",
    )
    installs.configure(parser)
    options.adopt(parser, "also back up and remove rules that were edited by hand")


def run(args: argparse.Namespace) -> int:
    return installs.conclude(
        installation.uninstall(Scope.user(), args.hosts, adopt=args.adopt), args, leaving=True
    )
