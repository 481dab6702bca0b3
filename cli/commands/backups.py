"""`aletheia backups`"""

import argparse

from aletheia.cli import console, options
from aletheia.reconcile.tasks import restoration
from aletheia.state.backups import stamp


def configure(parser: argparse.ArgumentParser) -> None:
    options.scope(parser)
    options.local(parser)
    options.as_json(parser)


def run(args: argparse.Namespace) -> int:
    scope = options.scope_of(args)
    found = [
        {"file": scope.label(file), "backup": stamp(copy), "path": str(copy)}
        for file, copies in restoration.find(scope).items()
        for copy in copies
    ]
    if args.json:
        console.document(backups=found)
    elif found:
        rows = [(row["file"], row["backup"]) for row in found]
        console.result(console.table(("file", "backup (UTC)"), rows))
    else:
        console.result(["There are no backups."])
    return 0
