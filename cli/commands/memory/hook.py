"""`aletheia hook --help`. The hook itself is started by `cli.start`, with no parser in its way."""

import argparse

from aletheia.cli.commands.memory import shared
from aletheia.memory import hook
from aletheia.runtime.hosts import HOSTS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("host", metavar="HOST", help=f"one of: {', '.join(sorted(HOSTS))}")
    parser.add_argument("event", metavar="EVENT", help="the host's own name for the event")
    parser.add_argument(
        "--team", action="store_true", help="use the team memory only, and record nothing personal"
    )
    text = "with --team: do nothing when one of these hosts calls, because it has its own hook"
    parser.add_argument("--except", dest="others", metavar="HOSTS", default="", help=text)
    parser.add_argument("--debug", action="store_true", help="show a failure on stderr")
    shared.data_dir(parser)


def run(args: argparse.Namespace) -> int:
    flags = [f"--{name}" for name in ("team", "debug") if getattr(args, name)]
    flags += ["--except", args.others]
    hook.run([args.host, args.event, *flags, "--data-dir", args.data_dir or ""])
    return 0
