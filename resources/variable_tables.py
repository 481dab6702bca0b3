"""Where the values of variables and headers lie, when no parsed table says so.

An agent's file is shown as lines of text, and `sh` gets a server's variables as arguments.
"""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

_TABLE = r"(?:envs?|environment|(?:http_)?headers|[a-z]++(?:Env|Environment|Headers))"
_OPENING = rf"""(?<![\w-]){_TABLE}["']?[ \t]*+[:=][ \t]*+(?:&\S++[ \t]*+)?"""
_STRING = r""""{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)|"(?:[^"\\]|\\.)*+"|(?:'[^']*+')++"""
_NAME = r"""["']?(?P<name>[\w.-]++)["']?"""
_ASSIGNED = rf"{_NAME}[ \t]*+=[ \t]*+(?P<value>{_STRING}|[^\r\n]++)"
_BARE = r"(?:\$\{[^{}]*+\}|[^,{}\[\]\r\n])++"
_IN_BRACKETS = (
    r"(?P<opens>[{\[])|(?P<closes>[}\]])"
    rf"|(?<![\w.-]){_NAME}\s*+[:=]\s*+(?P<value>{_STRING}|{_BARE})"
)


@frozen
class NamedValue:
    name: str
    start: int
    end: int


def in_text(text: str) -> Iterator[NamedValue]:
    """Each value in a table such as `env`, in YAML, TOML or JSON. The text need not parse."""
    for found in re.finditer(rf"(?<![\w-]){_TABLE}\.{_ASSIGNED}", text):
        yield NamedValue(found["name"], *found.span("value"))
    starts = re.compile(
        rf"(?m)^[ \t]*+\[(?P<section>(?:[^\[\]\n]*\.)?{_TABLE})\]"
        rf"|{_OPENING}(?:(?P<brackets>(?=\s*+[{{\[]))|(?:#[^\r\n]*+)?\r?$)"
    )
    position = 0
    while table := starts.search(text, position):
        if table["section"]:
            values, position = _section(text, table.end())
        elif table["brackets"] is not None:
            values, position = _bracketed(text, table.end())
        else:
            values, position = _indented(text, table)
        yield from values


def _section(text: str, start: int) -> tuple[list[NamedValue], int]:
    values: list[NamedValue] = []
    for found in re.compile(rf"(?m)^[ \t]*+(?:\[|{_ASSIGNED})").finditer(text, start):
        if not found["name"]:
            return values, found.start()
        values.append(NamedValue(found["name"], *found.span("value")))
    return values, len(text)


def _bracketed(text: str, start: int) -> tuple[list[NamedValue], int]:
    values, depth = [], 0
    for found in re.compile(_IN_BRACKETS).finditer(text, start):
        if found["name"]:
            value = found["value"].rstrip()
            values.append(
                NamedValue(found["name"], found.start("value"), found.start("value") + len(value))
            )
        else:
            depth += 1 if found["opens"] else -1
            if not depth:
                return values, found.end()
    return values, len(text)


def _indented(text: str, key: re.Match[str]) -> tuple[list[NamedValue], int]:
    """A line that is indented further than a variable's name goes on with its value."""
    lead = text[text.rfind("\n", 0, key.start()) + 1 : key.start()]
    outer = len(lead) - len(lead.lstrip(" \t-"))
    values: list[NamedValue] = []
    name, inner = "", 0
    for line in re.compile(r"\n([ \t]*+)(- ++)?([^\r\n]++)").finditer(text, key.end()):
        width = len(line[1]) + len(line[2] or "")
        if width <= outer and not line[3].startswith("#"):
            return values, line.start()
        if name and len(line[1]) > inner:
            values.append(NamedValue(name, *line.span(3)))
        elif pair := re.match(rf"(?:#[ \t]*+)?{_NAME}[ \t]*+[:=][ \t]*+", line[3]):
            name, inner = pair["name"], width
            values.append(NamedValue(name, line.start(3) + pair.end(), line.end()))
    return values, len(text)


def in_arguments(words: Sequence[str]) -> dict[int, int]:
    """For each argument that a `sh -c` script exports, where its part of the value starts.

    In `sh -c 'set -- "$1$HOME$2" "$3"; export "$1"' NAME KEY=a b run`, those are `a` and `b`.
    """
    at = next((n for n, word in enumerate(words[1:], 1) if "export " in word), 0)
    if not at or words[at - 1] != "-c":
        return {}
    script = words[at].replace("{dollar}", "$")  # as `aletheia run mcp` is given it
    parameters = [[index] for index in range(at + 2, len(words))]
    starts: dict[int, int] = {}
    for step in re.finditer(r'set --((?: "[^"]*+")++)|\bshift\b|export "\$1"', script):
        if step[1]:
            parameters = [
                [at + 1 + int(number) for number in re.findall(r"\$\{?(\d+)", template)]
                for template in re.findall(r'"([^"]*)"', step[1])
            ]
        elif step[0] == "shift":
            parameters = parameters[1:]
        elif parameters and (pieces := [index for index in parameters[0] if index < len(words)]):
            starts |= dict.fromkeys(pieces, 0)
            starts[pieces[0]] = words[pieces[0]].find("=") + 1
    return starts
