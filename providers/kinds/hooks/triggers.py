"""A host's handler in portable terms: when it runs, and for how long."""

from itertools import combinations

from aletheia.providers.declarations import Event, Tool
from aletheia.providers.dialects import Hooks
from aletheia.providers.kinds.hooks import matchers, render
from aletheia.resources.hook import Handler
from aletheia.resources.values import Table


def trigger(dialect: Hooks, native: Handler) -> tuple[Event | None, tuple[Tool, ...] | None, Table]:
    """The event and the tools, and the override for whatever of them has no neutral name."""
    for moment, by_tool in dialect.tool_events.items():
        if tools := tuple(tool for tool in by_tool if by_tool[tool] == native.event):
            return moment, tools, {}
    event = next((key for key, name in dialect.events.items() if name == native.event), None)
    override: Table = {} if event else {"event": native.event}
    if not native.matcher:
        return event, None, override
    tools = ()
    if event in ("before_tool", "after_tool"):
        chosen = matchers.read(dialect, native.matcher)
        tools = chosen.tools if chosen and not chosen.served else ()
        tools = next(
            (
                some
                for count in range(len(dialect.tools), 0, -1)
                for some in combinations(dialect.tools, count)
                if render.matcher(dialect, some) == native.matcher
            ),
            tools,
        )
    if tools and render.matcher(dialect, tools) == native.matcher:
        return event, tools, override
    return event, tools or None, override | {"matcher": native.matcher}


def seconds_of(dialect: Hooks, native: Table) -> float | None:
    units = native.get(dialect.timeout or "")
    if isinstance(units, bool) or not isinstance(units, int | float) or units <= 0:
        return None
    seconds = units / (1000 if units >= dialect.milliseconds_from else dialect.units_per_second)
    if not float(units).is_integer():
        return None
    return int(seconds) if seconds.is_integer() else seconds
