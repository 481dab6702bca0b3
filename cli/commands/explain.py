"""`aletheia explain`"""

import argparse
from collections.abc import Iterator

from aletheia.cli import console, options
from aletheia.cli.console import Line, paint
from aletheia.reconcile.reporting import printed
from aletheia.reconcile.tasks import explanations
from aletheia.reconcile.tasks.explanations import Explanation

_COLOURS = {"same": "green", "differs": "yellow", "skipped": "red"}
_SHOWN_FILES = 2


def configure(parser: argparse.ArgumentParser) -> None:
    text = "such as hooks.guard, or a whole kind (default: every entry)"
    parser.add_argument("names", metavar="ENTRY", nargs="*", help=text)
    for flags in (options.scope, options.hosts, options.as_json):
        flags(parser)


def run(args: argparse.Namespace) -> int:
    entries = explanations.explain(options.scope_of(args), args.names, args.hosts)
    if args.json:
        console.document(entries=[printed.part(entry) for entry in entries])
    else:
        lines = [line for entry in entries for line in ("", *_lines(entry))]
        console.result(lines[1:] or ["Nothing is declared."])
    return 0


def _lines(entry: Explanation) -> Iterator[Line]:
    origin = f"{entry.file}:{entry.line}" + (f", from {entry.source}" if entry.source else "")
    title = f"{entry.title} (personal)" if entry.personal else entry.title
    yield paint("bold", title), paint("dim", f"  ({origin})")
    if entry.include:
        yield f"  It comes from include.{entry.include}{_at(entry.commit)}."
    yield from (f"  `{o.key}` is set in {o.file}:{o.line}." for o in entry.overrides)
    yield from (f"  It leaves out {what}." for what in entry.left_out)
    if entry.off:
        yield f"  It is off, because {entry.off}."
    elif entry.kind == "include":
        yield f"  It is read from {'git' if entry.commit else 'a folder'}{_at(entry.commit)}."
    elif entry.personal and not entry.enabled:
        yield "  It is switched off for you."
    elif entry.kind == "secrets" and not entry.hosts:
        yield "  No server uses it."
    elif not entry.hosts:
        yield "  It is for none of the hosts." if entry.enabled else "  It is disabled."
    width = max(map(len, entry.hosts), default=0)
    for host, on_host in entry.hosts.items():
        result, files = on_host.result, on_host.files
        more = f" and {len(files) - _SHOWN_FILES} more" if files[_SHOWN_FILES:] else ""
        where = f"{' ' * (9 - len(result))}{', '.join(files[:_SHOWN_FILES])}{more}".rstrip()
        yield f"  {host:<{width}}  ", paint(_COLOURS[result], result), where
        yield from (f"      It {detail}." for detail in on_host.details)
        yield from (paint("dim", f"      To do: {step}.") for step in on_host.to_do)


def _at(commit: str) -> str:
    return f", at commit {commit[:12]}" if commit else ""
