"""The lines that differ between two texts.

The real lines are compared, and only then masked, so a changed secret is still a changed line.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher

from aletheia.resources import masking

_WIDTH = 400
#: difflib takes quadratic time, so it gets a long text in slices of this many lines.
_SLICE = 500
_CONTEXT = 3


def changed(before: str, after: str) -> list[str]:
    """The removed lines, each starting with `-`, and the added ones, each starting with `+`."""
    return [line for line in _signed(before, after) if line[0] != " "]


def hunks(before: str, after: str) -> Iterator[str]:
    """The body of a unified diff."""
    lines = _signed(before, after)
    groups: list[list[int]] = []
    for index in (index for index, line in enumerate(lines) if line[0] != " "):
        if not groups or index - _CONTEXT > groups[-1][1]:
            groups.append([max(index - _CONTEXT, 0), 0])
        groups[-1][1] = index + _CONTEXT + 1
    old = new = position = 0
    for start, end in groups:
        old, new, position = old + start - position, new + start - position, end
        gone, come = (sum(line[0] != sign for line in lines[start:end]) for sign in "+-")
        # A side without lines is numbered by the line before it.
        yield f"@@ -{old + 1 if gone else old},{gone} +{new + 1 if come else new},{come} @@"
        yield from lines[start:end]
        old, new = old + gone, new + come


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _signed(before: str, after: str) -> list[str]:
    # Each text is masked whole, since a private key is known only by its first line.
    old, new = (
        _split(masking.scrub_file(text.removesuffix("\n")) + "\n") for text in (before, after)
    )
    lines = []
    for is_equal, gone, come in _runs(_split(before), _split(after)):
        if is_equal:
            # A line that is masked on either side is shown masked.
            pairs = zip(old[gone], new[come], strict=True)
            lines += [f" {_cut(a if a == b else masking.MASK, [])}" for a, b in pairs]
            continue
        for sign, own, other in (("-", old[gone], new[come]), ("+", new[come], old[gone])):
            lines += [sign + _cut(line, other[n : n + 1]) for n, line in enumerate(own)]
    return lines


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[bool, slice, slice]]:
    i = j = 0
    while i < len(old) or j < len(new):
        runs = SequenceMatcher(None, old[i : i + _SLICE], new[j : j + _SLICE]).get_opcodes()
        if len(runs) > 1 and runs[-1][0] != "equal" and max(runs[-1][1], runs[-1][3]) > _SLICE / 2:
            runs.pop()  # its counterpart may lie just past the slice
        for tag, a, b, c, d in runs:
            yield tag == "equal", slice(i + a, i + b), slice(j + c, j + d)
        i, j = i + runs[-1][2], j + runs[-1][4]


def _cut(line: str, counterpart: list[str]) -> str:
    """Shorten a long line to the part where it starts to differ from its counterpart."""
    if len(line) <= _WIDTH:
        return line
    other = "".join(counterpart)
    same = next((n for n, (a, b) in enumerate(zip(line, other, strict=False)) if a != b), None)
    same = min(len(line), len(other)) if same is None else same
    start = same - _WIDTH // 4 if same > _WIDTH * 3 // 4 else 0
    head = "..." if start else ""
    tail = "..." if start + _WIDTH < len(line) else ""
    return head + line[start : start + _WIDTH] + tail
