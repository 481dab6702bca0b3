"""How the CPU time of a command grows with inputs that invite quadratic work.

Commands run in this process, so that start-up hides nothing. Name jobs to run only those.
"""

import gc
import json
import sys
import tempfile
import time

from benchmarks import measure
from tests.sandbox import Sandbox

RULE = 'rules.a.text = "Be brief."\n'
TARGET = 12


def long_line(box, size):
    box.write("CLAUDE.md", f"@\n{' ' * size}x\n")
    box.declare("claude-code", RULE)
    return ["plan"]


def edited_hooks(box, size):
    hooks = (f'hooks.h{n} = {{ event = "stop", command = "check {n}" }}\n' for n in range(size))
    box.declare("claude-code", "".join(hooks))
    box.apply()
    box.replace(".claude/settings.json", "check ", "check --fast ")
    return ["plan", "--adopt"]


def edited_entries(box, size):
    """In JSON, TOML and YAML. Each finding needs its line, and each of Codex's hooks its trust."""
    entries = (
        f'mcp.s{n}.command = "serve-{n}"\nhooks.h{n} = {{ event = "stop", command = "h {n}" }}\n'
        for n in range(size)
    )
    box.declare("claude-code codex goose", "".join(entries), user=True)
    box.apply("--global")
    for file in ("~/.claude.json", "~/.codex/config.toml", "~/.config/goose/config.yaml"):
        box.replace(file, "serve-", "edited-")
    return ["verify", "--global"]


def shared_files(box, size):
    hosts = [f"h{n}" for n in range(2 * size)]
    tables = (
        f'providers.{host} = {{ dialect = "codex", rules.project = "R{n // 2}.md" }}\n'
        for n, host in enumerate(hosts)
    )
    box.declare(" ".join(hosts), "".join(tables) + RULE)
    return ["plan"]


def team_import(box, size):
    box.write("notes.md", "".join(f"- Service {n} keeps its own queue.\n" for n in range(size)))
    return ["team", "import", "notes.md", "--layer", "technical"]


def _awkward(size):
    """Long runs of what a scanner may start on again and again."""
    runs = [" ", "\t", "a", "a ", "a.", "- ", "> ", "`", "@a", "${a:-", "{a,", "<!--", "\\", "1"]
    return "\n".join(f"x{run * (size // len(run))}!" for run in runs) + "\n" * size + "x"


def long_rule(box, size):
    box.write("rule.md", _awkward(size))
    box.write("CLAUDE.md", _awkward(size))
    box.declare("claude-code", 'rules.a.file = "rule.md"')
    return ["plan"]


def long_values(box, size):
    text = json.dumps(_awkward(size).replace("${", "$("))
    box.write(".mcp.json", f'{{{" " * size}"other": {text}, "list": [{"1," * size}1]}}')
    box.write(".codex/config.toml", f"other = {text}\n" + "# remark\n" * (size // 10) + "b = 1\n")
    server = f'mcp.a = {{ command = "a", args = [{text}] }}\n'
    box.declare("claude-code codex", f'{server}hooks.a = {{ event = "stop", command = {text} }}')
    return ["plan"]


def long_import(box, size):
    text = _awkward(size)
    box.write(".mcp.json", {"mcpServers": {"a": {"command": "a", "args": text.split("\n")[:14]}}})
    hook = {"hooks": [{"type": "command", "command": text}]}
    box.write(".claude/settings.json", {"hooks": {"Stop": [hook]}})
    return ["import"]


def long_bullets(box, size):
    box.write("CLAUDE.md", "\n".join(f"- Use {line}" for line in _awkward(size).split("\n")[:14]))
    return ["rules", "import", "--dir", "."]


#: Each job, and the smaller of its two sizes.
JOBS = {
    long_line: 40_000,
    edited_hooks: 40,
    edited_entries: 40,
    shared_files: 16,
    team_import: 100,
    long_rule: 2_000,
    long_values: 2_000,
    long_import: 2_000,
    long_bullets: 2_000,
}


def cpu_time(job, size):
    with tempfile.TemporaryDirectory() as root:
        box = Sandbox(root)
        args = job(box, size)
        gc.collect()
        start = time.process_time()
        box.run(*args, status=1 if args[0] == "verify" else 0)
        return time.process_time() - start


def main(names):
    missed = False
    for job, size in JOBS.items():
        if job.__name__ in names or not names:
            # The sizes take turns, and the least time of each is the least disturbed.
            rounds = [
                (cpu_time(job, size), cpu_time(job, 10 * size)) for _ in range(measure.rounds(3))
            ]
            small, large = map(min, zip(*rounds, strict=True))
            times = f"{small * 1000:.0f} ms for {size:,}, {large * 1000:.0f} ms for {10 * size:,}"
            print(f"{job.__name__}: {large / small:.1f} (at most {TARGET}; {times})", flush=True)
            missed |= large / small > TARGET
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
