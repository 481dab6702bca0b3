"""`aletheia restore`"""

import argparse
import os
from pathlib import Path

from aletheia.cli import console, draw_plan, options
from aletheia.reconcile import apply
from aletheia.reconcile.tasks import restoration
from aletheia.state.backups import stamp


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the file to restore")
    text = "which backup, as `aletheia backups` shows it (default: the newest)"
    parser.add_argument("backup", metavar="BACKUP", nargs="?", default="", help=text)
    for flags in (options.scope, options.writing, options.output):
        flags(parser)


def run(args: argparse.Namespace) -> int:
    scope = options.scope_of(args)
    file = Path(os.path.abspath(Path(args.dir or "", scope.machine.expand(args.file) or args.file)))
    scope = restoration.owner(scope, file)
    backup = restoration.choose(scope, file, args.backup)
    plan, label = restoration.plan(scope, file, backup), scope.label(file)
    changed = restoration.changes(plan, file)
    if not (args.json and args.yes):
        (console.aside if args.json else console.result)(draw_plan.weakenings(plan))
    if changed and not args.yes:
        console.confirm(f"Replace {label} with its backup of {stamp(backup)}?")
    apply(plan, **options.applying(args))
    if args.json:
        weakens = plan.to_json()["weakens"]
        console.document(changed=changed, weakens=weakens, file=label, backup=stamp(backup))
    elif changed:
        console.result(
            [f"Restored {label} from {stamp(backup)}. The replaced content is backed up too."]
        )
    elif not args.quiet:
        console.result([f"{label} already has the content of that backup."])
    return 0
