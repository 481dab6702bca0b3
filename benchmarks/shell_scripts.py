"""Lines from real shell scripts, and the places in them where a command can stand.

shfmt finds both, so that none of the guard's code has a part in it. Nothing is run.
"""

import json
import re
import subprocess
from dataclasses import dataclass

_LONGEST = 1500
_SHEBANG = re.compile(rb"#!.*\b(ba)?sh\b")


@dataclass(frozen=True)
class Line:
    """One statement of a script or of a function. It may be a whole `if` or loop."""

    text: bytes
    #: Where the words of each simple command start and end.
    calls: list[tuple[int, int]]

    def replaced(self, call, chance):
        """With `call` for one of its commands, in that one's pipe, branch or substitution."""
        start, end = chance.choice(self.calls)
        return (self.text[:start] + call.encode() + self.text[end:]).decode()

    def followed(self, call):
        return f"{self.text.decode()}\n{call}"


def lines_of(repository, count, chance):
    """Up to `count` different lines, from scripts in random order and at most 12 from each."""
    files = sorted(path for path in repository.rglob("*") if _is_script(path))
    chance.shuffle(files)
    found = {}
    for path in files:
        lines = list(_lines(path.read_bytes()))
        for line in chance.sample(lines, min(len(lines), 12)):
            if parsed(line.text):
                found[line.text] = line
        if len(found) >= count:
            break
    return list(found.values())[:count]


def parsed(text):
    """shfmt's tree, or None if the text is not valid."""
    done = subprocess.run(["shfmt", "--to-json"], input=text, capture_output=True, check=False)
    return None if done.returncode else json.loads(done.stdout)


def _is_script(path):
    if ".git" in path.parts or path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as stream:
        return path.suffix in (".sh", ".bash") or bool(_SHEBANG.match(stream.readline(100)))


def _lines(script):
    for statement in _statements(parsed(script) or {}):
        start, end = statement["Pos"].get("Offset", 0), statement["End"]["Offset"]
        nodes = list(_nodes(statement))
        # A here-document's body lies behind the end of its statement.
        end = max([end, *(node["Hdoc"]["End"]["Offset"] for node in nodes if node.get("Hdoc"))])
        calls = [
            (args[0]["Pos"].get("Offset", 0) - start, args[-1]["End"]["Offset"] - start)
            for node in nodes
            if node.get("Type") == "CallExpr" and (args := node.get("Args"))
        ]
        if calls and end - start <= _LONGEST:
            yield Line(script[start:end], calls)


def _statements(block):
    for statement in block.get("Stmts", []):
        command = statement.get("Cmd", {})
        if command.get("Type") == "FuncDecl":
            yield from _statements(command["Body"]["Cmd"])
        else:
            yield statement


def _nodes(tree):
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _nodes(branch)
