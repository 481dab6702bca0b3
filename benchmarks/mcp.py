"""How long the MCP server takes to list its tools to a new client. It has no target."""

import json
import statistics
import subprocess
import sys
import time

from benchmarks import measure

HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}
MESSAGES = [
    {"id": 1, "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def seconds_to_tools(install):
    start = time.perf_counter()
    with subprocess.Popen(
        [install.python, "-EPm", "aletheia.cli", "mcp"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=install.env,
        cwd=install.project,
    ) as server:
        for message in MESSAGES:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        server.stdin.flush()
        server.stdout.readline()
        if not json.loads(server.stdout.readline())["result"]["tools"]:
            sys.exit("The server listed no tools, so the time means nothing.")
        return time.perf_counter() - start


def main():
    with measure.installed() as install:
        runs = [
            (seconds_to_tools(install), install.run([install.python, "-c", "pass"])[0])
            for _ in range(measure.rounds(5))
        ]
    timing = measure.Timing(*map(statistics.median, zip(*runs, strict=True)))
    print(f"initialize and tools/list: {timing}")


if __name__ == "__main__":
    main()
