"""What a `protocol` adds to a script's time, by Copilot's line. Exits 1 if over 3 start-ups."""

import json
import sys

from benchmarks import measure
from benchmarks.guard import Machine

RUNS, TARGET = 21, 3.0
PAYLOAD = {"toolName": "bash", "toolArgs": {"command": "make test"}, "sessionId": "timed"}
SCRIPT = "cat > seen.json"
DECLARATION = f"""hosts = ["copilot"]
hooks.timed = {{ event = "before_tool", command = "{SCRIPT}", protocol = "claude-code" }}
"""


def main():
    with measure.installed() as install:
        machine = Machine(install.root)
        (machine.project / "aletheia.toml").write_text(DECLARATION)
        machine.run([machine.program("aletheia"), "apply", "--yes"])
        hooks = json.loads((machine.project / ".github/hooks/aletheia.json").read_bytes())
        (hook,) = hooks["hooks"]["preToolUse"]
        alone, adapted = (
            machine.time(["bash", "-c", line], lambda _run: json.dumps(PAYLOAD).encode(), RUNS)
            for line in (SCRIPT, hook["command"])
        )
        if json.loads((machine.project / "seen.json").read_bytes()).get("tool_name") != "Bash":
            sys.exit("The script did not get a translated payload, so the times mean nothing.")
    added = adapted.ratio - alone.ratio
    print(
        f"the script alone: {alone}\nthrough the adapter: {adapted}\nadded: {added:.1f} start-ups"
    )
    return added > TARGET


if __name__ == "__main__":
    sys.exit(main())
