"""What a host's files keep the model from doing, whoever wrote them. It needs no declaration.

Each module reads one sort of protection from a `Setup`, and says what another setup lacks of it.
"""

from collections.abc import Collection, Iterator
from pathlib import Path

from aletheia.providers.protections import agents, commands, hooks, permissions, switches
from aletheia.providers.protections.setup import Setup
from aletheia.providers.protections.weakening import Weakening


def weakened(before: Setup, after: Setup, written: Collection[Path]) -> Iterator[Weakening]:
    """The two differ only in the files whose real paths are `written`."""
    for sort in (permissions, hooks, agents, switches, commands):
        yield from sort.weakened(before, after, written)
