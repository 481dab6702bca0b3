"""A program's arguments, as options and operands."""

from __future__ import annotations

from aletheia.runtime.shell_syntax import Word

#: Options that take a value.
GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"
GREP_OPTIONS = (
    "-e --regexp -f --file -A -B -C -m -d -D --include --exclude --exclude-dir --max-count"
    " --context --after-context --before-context"
)


class Arguments:
    """A program's options and operands. `valued` names the options that take a value."""

    def __init__(self, words: list[Word], valued: str = "", *, in_order: bool = False) -> None:
        """With `in_order`, the first operand ends the options."""
        self.options: dict[str, list[Word]] = {}
        self.operands: list[Word] = []
        self._valued = valued.split()
        self._rest = iter(words)
        for word in self._rest:
            if word == "--":
                self.operands += self._rest
            elif word.startswith("-") and word != "-":
                self._take(word)
            else:
                self.operands.append(word)
                if in_order:
                    self.operands += self._rest

    def _take(self, word: Word) -> None:
        name, equals, value = word.partition("=")
        if word.startswith("--") or name in self._valued:
            self._note(name, word.changed(value) if equals else None)
            return
        for at in range(1, len(word)):
            name = f"-{word[at]}"
            if name in self._valued:
                self._note(name, word.changed(word[at + 1 :]) if word[at + 1 :] else None)
                return
            self._note(name, None)

    def _note(self, name: str, value: Word | None) -> None:
        if value is None and name in self._valued:
            value = next(self._rest, None)
        values = self.options.setdefault(name, [])
        if value is not None:
            values.append(value)

    def has(self, names: str) -> bool:
        return any(name in self.options for name in names.split())

    def values(self, names: str) -> list[Word]:
        return [value for name in names.split() for value in self.options.get(name, ())]


def by_name(table: dict[str, str]) -> dict[str, str]:
    """A table whose keys each list several programs, with one row for each."""
    return {name: value for names, value in table.items() for name in names.split()}


def from_git_subcommand(args: list[Word]) -> list[Word]:
    return Arguments(args, GIT_OPTIONS, in_order=True).operands
