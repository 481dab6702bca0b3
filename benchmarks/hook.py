"""How long a hook takes with 50,000 rows stored. Exits 1 if storing takes over 3 start-ups."""

import json
import sys

from aletheia.memory.status import status
from benchmarks import measure, synthetic

ROWS, RUNS, TARGET = 50_000, 31, 3.0
OUTPUT = "".join(f"tests/test_cart.py::test_total_{number} PASSED\n" for number in range(40))
SECRET = "export GITHUB_TOKEN=ghp_" + "a1" * 18
CASES = {
    "a prompt": ("UserPromptSubmit", {"prompt": "Why does the cart total drop the discount?"}),
    "a tool call": ("PostToolUse", {"tool_input": {"command": "make test"}}),
    "a tool call with a secret": ("PostToolUse", {"tool_input": {"command": SECRET}}),
    "an answer": ("Stop", {"last_assistant_message": "The discount is now applied last."}),
    "session start, which stores nothing": ("SessionStart", {"source": "startup"}),
}


def time_case(install, event, fields):
    def payload(run):
        common = {"cwd": str(install.project), "session_id": f"timed{run // 25}"}
        call = {"tool_name": "Bash", "tool_response": {"stdout": OUTPUT, "stderr": ""}}
        return json.dumps(common | call | fields | {"prompt_id": f"p{run}", "tool_use_id": "t"})

    argv = [install.python, "-EPm", "aletheia.cli", "hook", "claude-code", event]
    return install.time(argv, lambda run: payload(run).encode(), RUNS)


def main():
    worst = 0
    with measure.installed() as install:
        folder = install.home / ".aletheia"
        (install.project / ".git/HEAD").touch()  # so that the hook has a mark to read
        synthetic.fill(folder, [install.project], ROWS)
        for name, (event, fields) in CASES.items():
            timing = time_case(install, event, fields)
            print(f"{name}: {timing}")
            worst = max(worst, timing.ratio if event != "SessionStart" else 0)
        stored = status(str(folder)).rows - ROWS
    if stored != measure.rounds(RUNS) * (len(CASES) - 1):
        sys.exit(f"The hooks stored {stored} rows, so the times mean nothing.")
    return worst > TARGET


if __name__ == "__main__":
    sys.exit(main())
