"""The before-tool hook of team memory, with 2,000 memory files. Exits 1 over 4 start-ups."""

import json
import random
import sys

from benchmarks import measure, synthetic
from tests.sandbox import Sandbox

TARGET = 4.0


def remember(box, chance, number, scope):
    texts = {"what": synthetic.words(chance, 8, 25), "why": synthetic.words(chance, 5, 15)}
    memory = {
        "uuid": f"u{number}",
        "layer": "technical",
        "scope": scope,
        "tags": ["config"],
        **texts,
    }
    box.write(f".aide/memories/technical/u{number}.json", memory)


def main():
    chance, worst = random.Random(0), 0
    with measure.installed() as install:
        box = Sandbox(install.root)
        for number in range(2000):
            shape = ("src/m{}/**", "src/m{}/**/*.ts", "src/**/m{}.{{ts,tsx}}")[number % 3]
            remember(box, chance, number, shape.format(number % 200))
        argv = [install.program("aletheia"), "hook", "claude-code", "PreToolUse", "--team"]

        def payload(tool, **given):
            return json.dumps({"session_id": "s", "tool_name": tool, "tool_input": given}).encode()

        for name, call in {
            "a read": payload("Read", file_path="src/m7/deep/users.ts"),
            "a search": payload("Grep", pattern="config"),
        }.items():
            assert b"Call aide_" in install.run(argv, call)[1]
            timing = install.time(argv, lambda _run, call=call: call)
            print(f"before {name}: {timing}")
            worst = max(worst, timing.ratio)

        def pulled(run):
            remember(box, chance, 2000 + run, "pulled/**")
            return payload("Read", file_path="pulled/a")

        print(f"just after a memory has arrived: {install.time(argv, pulled, runs=21)}")
        last = measure.rounds(21)
        assert b"%d memories" % (last + 1) in install.run(argv, pulled(last))[1]
    return worst > TARGET


if __name__ == "__main__":
    sys.exit(main())
