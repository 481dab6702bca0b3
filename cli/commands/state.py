"""`aletheia state`"""

import argparse

from attrs import evolve

from aletheia.cli import console, options, review
from aletheia.reconcile.reporting import printed
from aletheia.reconcile.tasks import records


def configure(parser: argparse.ArgumentParser) -> None:
    action = options.actions(parser)
    listing = action("list", _list, "list the entries that Aletheia manages", "--global")
    options.scope(listing)
    options.local(listing)
    options.as_json(listing)
    forget = action(
        "forget",
        _forget,
        "stop managing entries, and leave them in the hosts' files",
        "mcp.notes --yes",
    )
    forget.add_argument(
        "names", metavar="ENTRY", nargs="+", help="an entry's name, as `state list` shows it"
    )
    for flags in (options.scope, options.local, options.hosts, options.writing, options.output):
        flags(forget)


def _list(args: argparse.Namespace) -> int:
    scope = options.scope_of(args)
    found = [evolve(r, file=scope.label(scope.path(r.file))) for r in records.of(scope)]
    if args.json:
        console.document(records=[printed.part(record, printed.RecordJson) for record in found])
    elif found:
        rows = [
            (
                r.title,
                r.file,
                ", ".join(r.hosts),
                "adopted" if r.adopted else "created",
            )
            for r in found
        ]
        console.result(console.table(("entry", "file", "hosts", "origin"), rows))
    else:
        console.result(["Nothing is recorded here."])
    return 0


def _forget(args: argparse.Namespace) -> int:
    return review.carry_out(records.forget(options.scope_of(args), args.names, args.hosts), args)
