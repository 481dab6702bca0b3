"""`aletheia init`"""

import argparse

from aletheia.cli import console, options
from aletheia.reconcile import apply
from aletheia.reconcile.request import NO_RESOURCE, Request
from aletheia.reconcile.tasks import entry_edits
from aletheia.reconcile.writing import plans


def configure(parser: argparse.ArgumentParser) -> None:
    for flags in (options.scope, options.hosts, options.waiting, options.output):
        flags(parser)
    parser.add_argument(
        "--team-memory",
        action="store_true",
        help="turn on the memory that the team shares in this project",
    )


def run(args: argparse.Namespace) -> int:
    args.dir = args.dir or (None if args.team_memory else ".")  # a new project may lie in another
    scope = options.scope_of(args, new=True)
    amend = entry_edits.init(scope, args.hosts, team_memory=args.team_memory)
    plan = plans.make(Request(scope, NO_RESOURCE, amend=amend))
    plan = apply(plan, exact=False, **options.applying(args))
    if args.json:
        console.as_json(plan.to_json())
    elif not args.quiet:
        hosts = ", ".join(plan.hosts) or "no host yet; `aletheia hosts` lists the ids"
        console.result([f"{'Wrote' if plan.changed else 'Kept'} {scope.declaration}, for {hosts}."])
        following = (
            f"Next, run `{scope.command('import')}` to declare what these hosts already have, or "
            "`aletheia add` to add something new."
        )
        console.aside(
            [
                "Next, run `aletheia apply` to connect the hosts to the team memory."
                if args.team_memory
                else following
            ]
        )
    return 0
