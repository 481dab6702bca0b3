"""The differences that come of hosts reading each other's files."""

from collections.abc import Sequence

from aletheia.providers.desired import DesiredState
from aletheia.resources.titles import joined_name, title_of


def repeated(
    desired_state: DesiredState, kind: str, names: Sequence[str], host: str, where: str
) -> None:
    listed = title_of(kind, joined_name(names))
    warning = f"{listed} reaches {host} more than once: in {where}."
    for name in names:
        desired_state.differs(
            kind, name, host, f"gets it more than once: in {where}", warning=warning
        )


def unwanted(
    desired_state: DesiredState, kind: str, names: Sequence[str], host: str, where: str
) -> None:
    warning = not_for(kind, names, host, where)
    how = f"is not meant to get it, but reads it in {where}"
    for name in names:
        desired_state.differs(kind, name, host, how, warning=warning)


def not_for(kind: str, names: Sequence[str], host: str, where: str) -> str:
    verb, pronoun = ("is", "it") if len(names) == 1 else ("are", "them")
    listed = title_of(kind, joined_name(names))
    return f"{listed} {verb} not for {host}, which reads {pronoun} in {where} anyway."
