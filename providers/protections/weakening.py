"""One protection that a host is about to lose."""

from typing import Literal

from attrs import field, frozen

from aletheia.resources import masking


@frozen
class Weakening:
    host: str
    kind: Literal["deny", "ask", "hook", "agent", "switch", "command"]
    #: What was protected, such as `git push`, or the protection's name.
    what: str = field(converter=masking.scrub)
    #: The file that has the protection now.
    path: str
    sentence: str = field(converter=masking.scrub)
    #: It only makes an exception to asking about everything, which is what an `allow` is for.
    is_exception: bool = False

    def __str__(self) -> str:
        return f"{self.host}: {self.sentence}"
