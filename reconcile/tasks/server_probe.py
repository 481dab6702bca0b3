"""Starting a stdio server and completing the MCP handshake. Only `doctor --probe` runs this."""

import asyncio
import logging
import os
from pathlib import Path

from mcp import ClientSession, StdioServerParameters, stdio_client

TIMEOUT = 20.0


def handshake(
    program: str, args: list[str], env: dict[str, str], folder: Path | None
) -> tuple[bool, str]:
    """Whether it worked, and what happened. The server's own words may hold secrets, and go."""
    logging.getLogger("mcp").addHandler(logging.NullHandler())
    server = StdioServerParameters(command=program, args=args, env=env, cwd=folder)
    try:
        return True, asyncio.run(asyncio.wait_for(_talk(server), TIMEOUT))
    except TimeoutError:
        return False, f"no answer in {TIMEOUT:g} s"
    except Exception:  # noqa: BLE001 - a stranger's program can fail in any way
        return False, "it ended or failed before the handshake; start it by hand to see why"


async def _talk(server: StdioServerParameters) -> str:
    with open(os.devnull, "w") as nowhere:
        async with stdio_client(server, nowhere) as streams, ClientSession(*streams) as session:
            greeting = await session.initialize()
            tools = (await session.list_tools()).tools if greeting.capabilities.tools else []
    return f"handshake completed, {len(tools)} tools"
