"""argparse, with our errors and with options anywhere among the other words."""

import argparse
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NoReturn

from aletheia.cli import console
from aletheia.resources.errors import AletheiaError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AletheiaError("usage", message, f"See `{self.prog} --help`.")

    def print_help(self, file: object = None) -> None:
        console.result(self.format_help().splitlines())

    def parse_known_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        # `parse_intermixed_args` takes no actions, and loses a `--` before Python 3.13.
        words = list(args or ())
        actions = [a.choices for a in self._actions if isinstance(a, argparse._SubParsersAction)]
        ordered = _action_first(words, actions[0]) if actions else self._options_first(words)
        return super().parse_known_args(ordered, namespace)

    def _options_first(self, words: list[str]) -> list[str]:
        options: list[str] = []
        others: list[str] = []
        remaining = iter(words)
        for word in remaining:
            if word == "--":
                return [*options, word, *others, *remaining]
            if self._parse_optional(word) is None:
                others.append(word)
            elif self.awaits_value(word):
                options += [word, *([*islice(remaining, 1)] or ["--"])]
            else:
                options.append(word)
        return options + others

    def awaits_value(self, word: str) -> bool:
        """Is the next word this one's value? Short options may stand together, as in `-ye`."""
        is_short = word.startswith("-") and not word.startswith("--")
        names = [f"-{letter}" for letter in word[1:]] if is_short else [word]
        known = self._option_string_actions
        taking = [name in known and known[name].nargs != 0 for name in names]
        return any(taking) and not any(taking[:-1])


def _action_first(words: list[str], actions: Mapping[str, Parser]) -> list[str]:
    for at, word in enumerate(words):
        if word in actions and not (at and actions[word].awaits_value(words[at - 1])):
            return [word, *words[:at], *words[at + 1 :]]
        if at == 0 and not word.startswith("-"):
            break
    return words
