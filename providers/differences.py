"""Where a host does not do with an entry what the entry says."""

from typing import Literal

from attrs import frozen


@frozen
class Difference:
    kind: str
    name: str
    host: str
    result: Literal["differs", "skipped"]
    #: Completes "it ...", where "it" is the host.
    detail: str
    #: The warning that says the same, if it is worth one.
    warning: str = ""

    @property
    def entry(self) -> tuple[str, str]:
        return self.kind, self.name

    @property
    def title(self) -> str:
        return f"{self.kind}.{self.name}" if self.name else self.kind
