"""The guard's speed, or its misses and false alarms.

With no argument it times the lines that Copilot and Codex run, and exits 1 if one misses a target.
`FOLDER [tuned|fresh]` judges lines from the repositories in that folder, and needs shfmt. The
second word chooses the calls in planted/calls.toml that are put into them.
"""

import json
import os
import random
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from aletheia.runtime import guard
from benchmarks import measure, shell_scripts

RUNS, START_UPS, GROWTH = 21, 3.0, 12.0
RULES = {"shell": ["git push", "rm -rf"], "read": ["**/.env", "secrets/**"], "edit": ["vendor/**"]}
USUAL = "cd src && timeout 60 make test 2>&1 | tail -n 20 > ../log.txt"
#: A start, a piece to repeat with a running number, and an end.
LONG = {
    "a here-document": ("cat > notes.md <<EOF\n", "it's line {} of the notes\n", "EOF"),
    "one word": ("echo '", "{}", "'"),
    "many files": ("cat", " src/{}.py", ""),
    "many commands": ("", "cp a{} b && ", "ls"),
    "a pipeline": ("ls", " | grep -v {}", ""),
    "substitutions in each other": ("", "echo {} $(", "ls"),
}
SMALLER = 20_000
LINES_EACH = 100


class Machine(measure.Install):
    """It gives CPU times. Its PATH starts with the Python that the guard is compared with."""

    def run(self, argv, stdin=b""):
        before = measure.cpu_of_children()
        _, out = super().run(argv, stdin)
        return measure.cpu_of_children() - before, out

    @property
    def env(self):
        return super().env | {"PATH": os.path.dirname(self.python) + os.pathsep + os.defpath}


def speed():
    with measure.installed() as install:
        machine = Machine(install.root)
        is_missed = False
        for host, argv in _applied(machine).items():
            said = ["bash", "-c", '"$@" 2>&1; echo', "bash", *argv]
            if b"**/.env" not in machine.run(said, _payload(machine, host, "cat .env"))[1]:
                sys.exit("The hook did not stop a denied call, so its times mean nothing.")
            usual = _timed(machine, host, argv, USUAL, RUNS)
            print(f"a usual line, {host}: {usual}")
            is_missed |= usual.ratio > START_UPS
        for name, parts in LONG.items():
            lines = (_long(*parts, size) for size in (SMALLER, 10 * SMALLER))
            small, large = (_timed(machine, host, argv, line, 3).command for line in lines)
            print(f"{name}: {large / small:.1f} times as long at 200 KB ({large * 1000:.0f} ms)")
            is_missed |= large / small > GROWTH
    return is_missed


def _applied(machine):
    """Deny RULES. Gives the command that each host then runs."""
    entry = "".join(f"{subject} = {json.dumps(texts)}\n" for subject, texts in RULES.items())
    (machine.project / "aletheia.toml").write_text(
        f'hosts = ["codex", "copilot"]\n[permissions.careful]\neffect = "deny"\n{entry}'
    )
    machine.run(["git", "init", "-q"])
    machine.run([machine.program("aletheia"), "apply", "--yes"])
    codex, copilot = (
        json.loads((machine.project / name).read_bytes())["hooks"]
        for name in (".codex/hooks.json", ".github/hooks/aletheia.json")
    )
    hooks = {"codex": codex["PreToolUse"][0]["hooks"][0], "copilot": copilot["preToolUse"][0]}
    return {host: ["bash", "-c", h.get("bash") or h["command"]] for host, h in hooks.items()}


def _payload(machine, host, line):
    tool = "Bash" if host == "codex" else "bash"
    call = {"cwd": str(machine.project), "tool_name": tool, "tool_input": {"command": line}}
    return json.dumps(call).encode()


def _timed(machine, host, argv, line, runs):
    return machine.time(argv, lambda _run: _payload(machine, host, line), runs)


def _long(start, piece, end, size):
    count = size // len(piece.format("000000"))
    return start + "".join(piece.format(f"{number:06}") for number in range(count)) + end


def accuracy(folder, calls="fresh"):
    planted = tomllib.loads((Path(__file__).parent / "planted/calls.toml").read_text())[calls]
    chance = random.Random(0)
    lines = []
    for repository in sorted(filter(Path.is_dir, Path(folder).iterdir())):
        lines += shell_scripts.lines_of(repository, LINES_EACH, chance)
    trials = {"as it is": [("", line.text.decode()) for line in lines]}
    for sort in ("denied", "harmless"):
        chosen = [(chance.choice(planted[sort]), line) for line in lines]
        trials[f"{sort}, inside"] = [(call, line.replaced(call, chance)) for call, line in chosen]
        trials[f"{sort}, after"] = [(call, line.followed(call)) for call, line in chosen]
    with tempfile.TemporaryDirectory() as project:
        for name in ("vendor/x", "secrets/key", ".env"):
            Path(project, name).parent.mkdir(exist_ok=True)
            Path(project, name).touch()
        # A line may break a rule by itself. It is shown, and kept out of the other counts.
        own = [_broken(project, text) for _, text in trials["as it is"]]
        for name, tried in trials.items():
            kept = [t for t, rules in zip(tried, own, strict=True) if not (rules and t[0])]
            is_denied = name.startswith("denied")
            wrong = [(c, text) for c, text in kept if bool(_broken(project, text)) != is_denied]
            print(f"{name}: {len(wrong)} of {len(kept)} {'passed' if is_denied else 'stopped'}")
            for shown, count in Counter(call or text for call, text in wrong).most_common():
                print(f"    {count:3}  {shown!r}")
    return 0


def _broken(project, line):
    call = {"tool_name": "Bash", "tool_input": {"command": line}, "cwd": project}
    return [
        text for key, texts in RULES.items() for text in texts if guard.matches(key, text, call)
    ]


if __name__ == "__main__":
    sys.exit(accuracy(*sys.argv[1:]) if sys.argv[1:] else speed())
