"""`aletheia remove`"""

import argparse

from aletheia.cli import options, review
from aletheia.providers import kinds
from aletheia.reconcile.tasks import entry_edits
from aletheia.resources.errors import AletheiaError

_KINDS = [kind.name for kind in kinds.every() if kind.has_named_entries]
_KINDS += ["secrets", "include", "host"]


class _Title(str):
    """A kind, as argparse checks it. Typed as `mcp.notes`, it comes with a name."""

    names: tuple[str, ...] = ()


def _title(word: str) -> _Title:
    word, dot, name = word.partition(".")
    spellings = (f"{word}s", f"{word}es", word.removesuffix("s"))
    title = _Title(next((kind for kind in _KINDS if kind in spellings), word))
    title.names = (name,) if dot else ()
    return title


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "kind",
        choices=_KINDS,
        type=_title,
        help="the kind of entry to remove, or `host`; the singular and KIND.NAME work too",
    )
    parser.add_argument("names", metavar="NAME", nargs="*", help="its name, or several names")
    options.amending(parser)
    options.local(parser)


def run(args: argparse.Namespace) -> int:
    kind = str(args.kind)
    others = (name.removeprefix(f"{kind}.") if args.kind.names else name for name in args.names)
    if not (names := list(dict.fromkeys([*args.kind.names, *others]))):
        raise AletheiaError("usage", "there is no name", f"Write `aletheia remove {kind} NAME`.")
    scope = options.scope_of(args)
    if options.resume(args, scope) and not entry_edits.has_any(scope, kind, names):
        return review.amend(lambda document: document, args)  # the killed run was this one
    if kind == "host":
        return review.amend(entry_edits.remove_hosts(names), args)
    entry_edits.refuse_elsewhere(scope, kind, names)
    if kind == "include":
        return review.amend(entry_edits.remove_includes(scope, names), args)
    return review.amend(entry_edits.remove(kind, *names), args)
