"""What `install` and `uninstall` share: a line for each step, and nothing written until --write."""

import argparse
from collections.abc import Iterator

from aletheia.cli import console, draw_differences, options, review
from aletheia.cli.console import Line, paint
from aletheia.reconcile import Plan, apply
from aletheia.reconcile.tasks import detection, installation

_COLOURS = {"write": "green", "remove": "red", "BLOCK": "red", "done": "dim"}


def configure(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    mode = parser.add_mutually_exclusive_group()
    options.write(mode)
    mode.add_argument("--dry-run", action="store_true", help="only show the steps (the default)")
    options.waiting(parser)
    options.output(parser)
    return mode


def conclude(plan: Plan, args: argparse.Namespace, *, leaving: bool = False) -> int:
    if args.write and not plan.refusal:
        plan = apply(plan, exact=False, **options.applying(args))
    if args.json or args.quiet:
        return review.show(plan, args, applied=args.write and not plan.refusal)
    console.result(_steps(plan, leaving=leaving))
    draw_differences.show(plan.warnings, plan.differences, plan.affected)
    if plan.refusal:
        raise plan.refusal
    if not plan.changed:
        console.result(["Nothing to change."])
    elif args.write:
        console.result(["Done. The memories are kept." if leaving else "Done."])
        console.aside(plan.next_steps)
    else:
        verb = "remove" if leaving else "apply"
        console.result([f"Dry run: nothing was written. Add --write to {verb}."])
    return 0


def _steps(plan: Plan, *, leaving: bool) -> Iterator[Line]:
    for host in detection.survey(plan.request.scope):
        if host.id not in (
            *plan.request.hosts,
            *plan.request.selection.more_hosts.get("rules", ()),
        ):
            continue
        standing = "" if leaving else f" \u2014 {host.capability}, {host.evidence.level}"
        yield paint("bold", f"{host.title} ({host.id})"), standing
        for step in installation.steps(plan, host.id, leaving=leaving):
            yield (
                "  ",
                paint(_COLOURS[step.state], f"{step.state:<6}"),
                f" {step.kind:<8} {step.file}  ({', '.join(step.names)})",
            )
        yield from (f"  note   {note}" for note in host.notes if not leaving)
    for file in dict.fromkeys(change.file for change in plan.amendments):
        yield paint("bold", "Declaration")
        keys = ", ".join(change.title for change in plan.amendments)
        yield "  ", paint("green", "write "), f" {'toml':<8} {file}  ({keys})"
