"""`aletheia list`"""

import argparse

from attrs import frozen

from aletheia.cli import console, options
from aletheia.reconcile.gathering.inventory import Inventory
from aletheia.reconcile.reporting import printed
from aletheia.reconcile.tasks import explanations, listing
from aletheia.reconcile.tasks.explanations import Provenance
from aletheia.resources.titles import title_of
from aletheia.resources.values import Table

_COLOURS = {"off": "dim", "ok": "green", "unmanaged": "cyan", "-": "dim"}


def configure(parser: argparse.ArgumentParser) -> None:
    options.scope(parser)
    options.as_json(parser)


@frozen
class _Row:
    kind: str
    name: str
    statuses: dict[str, str]
    marks: dict[str, str]
    origin: Provenance | None
    #: Why its `when` has switched it off.
    off: str
    personal: bool
    #: For a file that cannot be read, its line and the cause.
    cause: str

    @property
    def title(self) -> str:
        title = title_of(self.kind, self.name)
        return f"{title} (personal)" if self.personal else title

    def to_json(self) -> Table:
        optional = {
            "differences": self.marks,
            "off": self.off,
            "personal": self.personal,
            "cause": self.cause,
        }
        return (
            {"kind": self.kind, "name": self.name, "hosts": self.statuses}
            | {key: value for key, value in optional.items() if value}
            | (printed.part(self.origin) if self.origin else {})
        )


def run(args: argparse.Namespace) -> int:
    scope = options.scope_of(args, new=True)
    tables = [_table(i) for i in (listing.gather(scope), listing.personal(scope)) if i]
    hosts = sorted({host for ids, _ in tables for host in ids})
    rows = [row for _, part in tables for row in part]
    if args.json:
        console.document(hosts=hosts, entries=[row.to_json() for row in rows])
    elif rows:
        head, lines = ["entry", *hosts], []
        for row in rows:
            cells = (_cell(row.statuses.get(host, ""), row.marks.get(host, "")) for host in hosts)
            lines.append([row.title, *cells])
        if any(row.origin for row in rows):
            head.append("from")
            for row, line in zip(rows, lines, strict=True):
                line.append(_origin(row.origin))
        console.result(console.table(head, lines))
        console.result(f"{row.title} is off, because {row.off}." for row in rows if row.off)
        console.result(dict.fromkeys(row.cause for row in rows if row.cause))
        if any(row.marks for row in rows):
            console.aside(["`aletheia explain` says how each differs, or why it is skipped."])
    else:
        console.result(["No host has an entry here, and none is declared."])
    return 0


def _table(inventory: Inventory) -> tuple[list[str], list[_Row]]:
    survey = listing.survey(inventory)
    table, marks = listing.of(inventory, survey), listing.marks(inventory)
    causes = {("file", error.file): error.summary for _, error in survey.unreadable}
    origins, off = listing.provenance(inventory), explanations.switched_off(inventory)
    is_personal = inventory.scope.is_personal
    return table.hosts, [
        _Row(
            *key,
            row,
            marks.get(key, {}),
            origins.get(key),
            off.get(key, ""),
            is_personal,
            causes.get(key, ""),
        )
        for key, row in table.rows.items()
    ]


def _cell(status: str, mark: str) -> str:
    text = ", ".join(filter(None, [status, mark])) or "-"
    is_only_marked = mark and status in ("", "ok")
    return console.paint("yellow" if is_only_marked else _COLOURS.get(text, "red"), text)


def _origin(origin: Provenance | None) -> str:
    if origin is None:
        return ""
    keys = ", ".join(dict.fromkeys(override.key for override in origin.overrides))
    return " ".join(filter(None, [origin.title, keys and f"(overridden: {keys})"]))
