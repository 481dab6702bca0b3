"""Aletheia beside rulesync: giving a large Claude Code setup to Codex, Cursor and Copilot.

With no argument, the setup is that of `large_setup`. Any arguments are folders of repositories.
"""

import json
import re
import shutil
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from benchmarks import large_setup, measure
from tests.sandbox import Sandbox

#: How many times as long rulesync must take.
TARGETS = {"import": 2, "first apply": 3, "apply after one edit": 4, "check": 6}
_FEATURES = "--features rules,mcp,subagents,commands,skills,hooks,permissions"
_GENERATE = f"rulesync generate --targets claudecode,codexcli,cursor,copilotcli {_FEATURES}"
TOOLS = {
    "aletheia": {
        "import": f"aletheia {large_setup.IMPORT}",
        "apply": "aletheia apply --yes",
        "check": "aletheia verify",
        "agents": ".claude/agents",
    },
    "rulesync": {
        "import": f"rulesync import --targets claudecode {_FEATURES}",
        "apply": _GENERATE,
        "check": f"{_GENERATE} --check",
        "agents": ".rulesync/subagents",
    },
}
EDIT = "This sentence was added later."


def timed(box, line):
    """The wall time and the CPU time of a command that finds no cache."""
    shutil.rmtree(box.path("~/.aletheia/cache"), ignore_errors=True)
    start, cpu = time.perf_counter(), measure.cpu_of_children()
    box.spawn(command=line.split())
    return time.perf_counter() - start, measure.cpu_of_children() - cpu


def text_in(box, place):
    """The name and the text of this file, or of each in this folder."""
    files = (path for path in (box.path(place), *box.path(place).rglob("*")) if path.is_file())
    return "\n".join(f"<{file}>\n{file.read_text(errors='replace')}" for file in files)


def agents(box):
    """For the file of each of Claude Code's agents, a pattern of its name in Codex's copy."""
    folder, patterns = box.path(".claude/agents"), {}
    for file in sorted(folder.rglob("*.md")):
        if found := re.match(r"---\n(?:.*\n)*?name:(.*)", file.read_text()):
            name = r"\W+".join(re.findall(r"\w+", found[1]))
            patterns[file.relative_to(folder)] = rf'(?im)^name = "{name}\W*"'
    return patterns


def expected(box):
    """For each kind, a pattern for each item, and the places where it may arrive."""
    servers = box.data(".mcp.json")["mcpServers"] if box.path(".mcp.json").exists() else {}
    skills = box.project.glob(".claude/skills/*/SKILL.md")
    commands = box.project.glob(".claude/commands/**/*.md")
    return {
        "agents": (list(agents(box).values()), [".codex/agents"]),
        "skills": (
            [f"/{re.escape(file.parent.name)}/SKILL.md>" for file in skills],
            [".codex/skills", ".agents/skills"],
        ),
        "commands": (
            [f"{re.escape(file.stem)}(/SKILL)?.md>" for file in commands],
            [".cursor/commands", ".agents/skills"],
        ),
        "servers": ([rf"{re.escape(name)}\"?\]" for name in servers], [".codex/config.toml"]),
    }


def expected_of_large_setup(box):
    def numbered(word, count):
        return [rf"{word}{n}\b" for n in range(count)]

    size = large_setup.SIZE
    return expected(box) | {
        "rules": (numbered("area", size["rules"]), [".cursor/rules"]),
        "hooks": (numbered("hook-", size["hooks"]), [".codex/hooks.json"]),
        "allows": (numbered("program", size["permissions"] * 4 // 5), [".cursor/cli.json"]),
        "Copilot's file of hooks": ([r"\.json>"], [".github/hooks"]),
    }


def require_arrival(box, tool, wanted, share):
    counts = {}
    for kind, (patterns, places) in wanted.items():
        text = "".join(text_in(box, place) for place in places)
        arrived = sum(bool(re.search(pattern, text)) for pattern in patterns)
        counts[kind] = f"{arrived} of {len(patterns)}"
        if arrived < share * len(patterns):
            sys.exit(f"{tool} carried over {counts[kind]} {kind}, so its time means nothing.")
    print(f"  {tool} carried over {json.dumps(counts)}", flush=True)


def compare(install, source, wanted, share):
    """In each round, each tool gets a fresh clone, and the two take turns at every task."""
    times = defaultdict(list)
    for number in range(measure.rounds(5)):
        boxes = {tool: clone(install, source, tool) for tool in TOOLS}
        turns = list(boxes.items())
        if number % 2:
            turns.reverse()
        for task, verb in (("import", "import"), ("first apply", "apply")):
            for tool, box in turns:
                times[task, tool].append(timed(box, TOOLS[tool][verb]))
        in_codex = text_in(boxes["aletheia"], ".codex/agents")
        edited = next(file for file, name in agents(source).items() if re.search(name, in_codex))
        for tool, box in turns:
            file = f"{TOOLS[tool]['agents']}/{edited}"
            box.write(file, f"{box.read(file)}\n{EDIT}\n")
            if not number:
                require_arrival(box, tool, wanted, share)
                box.spawn(command=TOOLS[tool]["check"].split(), status=1)  # it sees the edit
            times["apply after one edit", tool].append(timed(box, TOOLS[tool]["apply"]))
            assert EDIT in text_in(box, ".codex/agents"), f"{tool} did not carry the edit over"
        for tool, box in turns:
            times["check", tool].append(timed(box, TOOLS[tool]["check"]))
    return report(times)


def clone(install, source, tool):
    shutil.rmtree(install.root / tool, ignore_errors=True)
    box = Sandbox(install.root / tool)
    box.env["PATH"] = install.path_with_peers
    box.path(".git").rmdir()
    box.spawn("clone", "--quiet", source.project, ".", command=["git"])
    return box


def report(times):
    missed = False
    for task, target in TARGETS.items():
        ours, our_cpu = map(statistics.median, zip(*times[task, "aletheia"], strict=True))
        theirs, their_cpu = map(statistics.median, zip(*times[task, "rulesync"], strict=True))
        print(
            f"  {task}: {theirs / ours:.1f} times (at least {target}; {theirs:.2f} s against "
            f"{ours:.2f} s; CPU {their_cpu:.2f} s against {our_cpu:.2f} s)",
            flush=True,
        )
        missed |= theirs / ours < target
    return missed


def main(*repositories):
    measure.go_offline()
    missed = False
    with measure.installed() as install:
        if not repositories:
            print("the large setup:")
            source = Sandbox(install.root / "source")
            large_setup.lay(source)
            return compare(install, source, expected_of_large_setup(source), share=1)
        for number, repository in enumerate(map(Path, repositories)):
            print(f"{repository.name}:")
            source = Sandbox(install.root / f"source-{number}")
            ignore = shutil.ignore_patterns(".git")
            shutil.copytree(
                repository, source.project, symlinks=True, ignore=ignore, dirs_exist_ok=True
            )
            large_setup.commit(source)
            # Aletheia keeps an agent from a host that cannot hold it to its tools.
            missed |= compare(install, source, expected(source), share=0.5)
    return missed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
