"""Lint finds circles among siblings. This also finds one between a package and its own modules."""

import ast
from graphlib import TopologicalSorter

from tests.test_docs import REPOSITORY

PACKAGES = "cli memory providers reconcile resources runtime scanner server state"


def modules():
    for package in PACKAGES.split():
        for file in (REPOSITORY / package).rglob("*.py"):
            name = ".".join(("aletheia", *file.relative_to(REPOSITORY).with_suffix("").parts))
            yield name.removesuffix(".__init__"), file


def imported(file, known):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in known else node.module


def test_no_modules_import_each_other_in_a_circle():
    files = dict(modules())
    graph = {name: files.keys() & imported(file, files) for name, file in files.items()}
    assert "aletheia.state.repository" in graph["aletheia.state.reader"]
    TopologicalSorter(graph).prepare()  # its CycleError names the circle
