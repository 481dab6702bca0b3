"""`aletheia destroy`"""

import argparse

from aletheia import reconcile
from aletheia.cli import options, review


def configure(parser: argparse.ArgumentParser) -> None:
    for flags in (options.scope, options.hosts, options.writing, options.output):
        flags(parser)
    options.adopt(parser, "also back up and remove entries that were edited by hand")


def run(args: argparse.Namespace) -> int:
    scope = options.scope_of(args)
    options.resume(args, scope)
    plan = reconcile.plan(scope, hosts=args.hosts, adopt=args.adopt, destroy=True)
    return review.carry_out(plan, args)
