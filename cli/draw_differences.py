"""Warnings, and the differences between hosts, kept short."""

from collections.abc import Collection, Iterator, Sequence

from aletheia.cli import console
from aletheia.cli.console import Line, paint
from aletheia.providers.differences import Difference


def show(
    warnings: Sequence[str], differences: Sequence[Difference], in_full: Collection[str] = ()
) -> None:
    """The differences of the entries `in_full` are spelled out, and the others only counted."""
    console.warnings(others(warnings, differences))
    console.aside(_grouped([d for d in differences if d.title in in_full]))
    if counted := {d.title for d in differences if d.title not in in_full}:
        other = "other " if any(d.title in in_full for d in differences) else ""
        subject = (
            f"1 {other}entry is" if len(counted) == 1 else f"{len(counted)} {other}entries are"
        )
        text = f"{subject} skipped or different in some host. `aletheia explain` says how."
        console.aside([paint("dim", text)])


def others(warnings: Sequence[str], differences: Sequence[Difference]) -> list[str]:
    """The warnings that are not about a difference."""
    said = {difference.warning for difference in differences}
    return [warning for warning in warnings if warning not in said]


def _grouped(differences: Sequence[Difference]) -> Iterator[Line]:
    """One line for each reason, with all the hosts that have it for the same entries."""
    titles: dict[tuple[str, str, str], dict[str, Difference]] = {}
    for d in differences:
        titles.setdefault((d.result, d.detail, d.host), {})[d.title] = d
    hosts: dict[tuple[str, str, tuple[str, ...]], list[Difference]] = {}
    for (result, detail, _), found in titles.items():
        hosts.setdefault((result, detail, tuple(found)), []).extend(found.values())
    for (result, detail, names), group in hosts.items():
        warnings = {difference.warning for difference in group}
        whom = list(dict.fromkeys(difference.host for difference in group))
        listed = console.listed(names)
        if result == "skipped":
            verb = "are skipped for" if len(names) > 1 else "is skipped for"
        else:
            verb = "differ in" if len(names) > 1 else "differs in"
        subject = "each" if whom[1:] else "it"
        text = f"{listed} {verb} {', '.join(whom)}: {subject} {detail}."
        if any(warnings):
            yield paint("yellow", "Warning: "), warnings.pop() if len(warnings) == 1 else text
        else:
            yield paint("cyan", "Note: "), text
