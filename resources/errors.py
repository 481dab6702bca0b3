"""The one error that Aletheia raises on purpose."""

from collections.abc import Iterable

from aletheia.scanner import scrub


class Lines(str):
    """A cause or a remedy of several lines. Line breaks in any other text are escaped."""

    __slots__ = ("parts",)
    parts: tuple[str, ...]

    @classmethod
    def of(cls, *parts: str) -> "Lines":
        text = cls("\n".join(parts))
        text.parts = parts
        return text


def _parts(text: str) -> tuple[str, ...]:
    return text.parts if isinstance(text, Lines) else (text,)


def _scrubbed(text: str) -> str:
    return Lines.of(*map(scrub, text.parts)) if isinstance(text, Lines) else scrub(text)


class AletheiaError(Exception):
    """A refusal: where it is, what caused it, and how to go on.

    `code` is stable and meant for programs. No part may quote a value from a user's file,
    since any value can be a secret. What the scanner knows for one is masked all the same.
    """

    def __init__(
        self,
        code: str,
        cause: str,
        remedy: str = "",
        *,
        file: str = "",
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        self.code = code
        self.cause = _scrubbed(cause)
        self.remedy = _scrubbed(remedy)
        super().__init__(self.cause)
        self.file = scrub(str(file))
        self.line = line
        self.column = column

    def at(self, file: object, line: int | None = None) -> "AletheiaError":
        """Name the place, unless the code that raised this already did."""
        if not self.file:
            self.file = scrub(str(file))
            self.line = self.line or line
        return self

    @property
    def summary(self) -> str:
        """`file:line:column: cause`, as editors and CI logs expect it."""
        return self._placed(self.cause)

    @property
    def lines(self) -> list[str]:
        """The whole message, broken only where we broke it."""
        first, *rest = _parts(self.cause)
        if self.remedy:
            rest += _parts(self.remedy)
        return [self._placed(first), *rest]

    @property
    def in_one_line(self) -> str:
        cause = " ".join(part.strip() for part in _parts(self.cause)).removesuffix(".")
        return f"{self._placed(cause)}. {self.remedy}"

    def _placed(self, cause: str) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {cause}" if self.file else cause

    def __str__(self) -> str:
        return f"{self.summary}\n{self.remedy}".rstrip()


def unparsable(cause: str, line: int | None = None, column: int | None = None) -> AletheiaError:
    remedy = (
        "Correct the file and run again. Aletheia never writes over a file that it cannot read."
    )
    return AletheiaError("unparsable", cause, remedy, line=line, column=column)


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a wrong name: the nearest right one, or else all of them."""
    from difflib import get_close_matches

    names = list(choices)
    close = get_close_matches(word, names, n=1) or [n for n in names if word in n or n in word]
    return f'Did you mean "{close[0]}"?' if close else f"Choose from: {', '.join(names)}."
