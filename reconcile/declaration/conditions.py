"""`when`: entries and includes that are only for some profiles, systems or machines."""

from collections.abc import Container, Iterator
from typing import Final, get_args

from attrs import evolve

from aletheia.providers import kinds
from aletheia.providers.desired import EntryError
from aletheia.providers.origins import Layer
from aletheia.providers.workspace import Platform
from aletheia.reconcile.scope import PERSONAL, Scope
from aletheia.resources.errors import suggest
from aletheia.resources.values import Field, KeyPath, Table, Value, dotted, lookup
from aletheia.state.reader import Reader

#: The keys of `when`, each with what a message calls it.
FACTS: Final = {"profile": "profile", "os": "system", "hostname": "host name"}
_NOT_IN_A_PROJECT = (
    "cannot be in a project's declaration, whose files are the same on every machine"
)


def conditional(data: Table) -> Iterator[Field]:
    """The keys of the tables that have a `when`."""
    for kind in (*kinds.NAMES, "include"):
        tables = data.get(kind)
        if isinstance(tables, dict) and kind in kinds.NAMES and kinds.named(kind).shape == "single":
            if "when" in tables:
                yield (kind,)
        elif isinstance(tables, dict):
            yield from ((kind, n) for n, t in tables.items() if type(t) is dict and "when" in t)


class Conditions:
    """Decides each `when` of one declaration for this machine."""

    def __init__(self, scope: Scope, reader: Reader) -> None:
        self._scope, self._reader = scope, reader
        #: For each table whose `when` has switched it off, what completes "it is off, because".
        self.off: dict[Field, str] = {}
        #: Every profile that a `when` names.
        self.profiles: set[str] = set()

    def decided(self, layer: Layer, *, includes: bool, below: Container[Field] = ()) -> Layer:
        """The layer with no `when` in its includes, or else in its entries.

        A table whose `when` fails is off. If it changes an entry from `below`, it changes nothing.
        """
        data = dict(layer.data)
        for key in conditional(layer.data):
            is_judged_later = self._scope.is_committed and layer.source and not includes
            if (key[0] == "include") != includes or is_judged_later:
                continue
            table = dict(lookup(layer.data, key))
            try:
                reason = self._unmet((*key, "when"), table.pop("when"))
            except EntryError as error:
                raise error.at(*layer.place(error.path)) from None
            if reason and key in below and table:
                table = {}
            elif reason:
                table = {} if kinds.named(key[0]).shape == "native" else table | {"enabled": False}
                self.off[key] = reason
            data[key[0]] = data[key[0]] | {key[1]: table} if key[1:] else table
        return evolve(layer, data=data)

    def check_included(self, tables: dict[Field, Table]) -> None:
        """A project can use a source that has a `when`, as long as it does without that entry."""
        for key, table in tables.items():
            if "when" in table and table.get("enabled") is not False:
                remedy = (
                    f"Leave the entry out with `only`, or set `enabled = false` in a table "
                    f"[{dotted(key)}] of your own."
                )
                raise _invalid((*key, "when"), _NOT_IN_A_PROJECT, remedy)
            tables[key] = {name: value for name, value in table.items() if name != "when"}

    def _unmet(self, path: KeyPath, when: Value) -> str:
        if self._scope.is_committed:
            remedy = f"Move the entry to {PERSONAL}, or remove `when`."
            raise _invalid(path, _NOT_IN_A_PROJECT, remedy)
        if not (isinstance(when, dict) and when):
            raise _invalid(path, "is empty or not a table", 'Write it like { profile = "work" }.')
        wanted = {fact: _values((*path, fact), value) for fact, value in when.items()}
        self.profiles.update(wanted.get("profile", ()))
        for fact, values in wanted.items():
            actual = self._fact(fact)
            # A host name may come with its domain, as `laptop.local` does on macOS.
            names = {actual.lower(), actual.lower().partition(".")[0]}
            if actual in values or (fact == "hostname" and names & {v.lower() for v in values}):
                continue
            here = f'this machine\'s is "{actual}"' if actual else "this machine has none"
            listed = " or ".join(f'"{value}"' for value in values)
            return f"it is for the {FACTS[fact]} {listed}, and {here}"
        return ""

    def _fact(self, name: str) -> str:
        scope = self._scope
        if name == "profile":
            return scope.last_profile(self._reader) if scope.profile is None else scope.profile
        return scope.machine.platform if name == "os" else self._reader.inputs.hostname()


def _values(path: KeyPath, value: Value) -> list[str]:
    if path[-1] not in FACTS:
        raise _invalid(path, "is not a known key", suggest(str(path[-1]), FACTS))
    values = value if isinstance(value, list) else [value]
    if not (values and all(isinstance(item, str) and item for item in values)):
        raise _invalid(path, "is empty or has the wrong type", "Give a name, or a list of names.")
    if path[-1] == "os":
        for item in values:
            if item not in get_args(Platform):
                raise _invalid(path, f'cannot be "{item}"', "Choose from: linux, macos, windows.")
    return values


def _invalid(path: KeyPath, cause: str, remedy: str) -> EntryError:
    return EntryError(path, "invalid", f"`{dotted(path)}` {cause}", remedy)
