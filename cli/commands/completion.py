"""`aletheia completion`"""

import argparse

from aletheia.cli import console
from aletheia.cli.commands import COMMANDS, parser_for


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell to complete in")


def run(args: argparse.Namespace) -> int:
    import shtab

    whole = argparse.ArgumentParser(prog="aletheia")
    commands = whole.add_subparsers(dest="command")
    for name, (summary, _) in COMMANDS.items():
        commands.add_parser(name, help=summary, parents=[parser_for(name)], add_help=False)
    console.verbatim([shtab.complete(whole, args.shell)])
    return 0
