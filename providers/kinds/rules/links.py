"""Links and `@` imports in a rule's text, which must reach their files from each copy."""

import os
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

from attrs import evolve

from aletheia.providers.kinds.rules.loader import LoadedRule
from aletheia.providers.workspace import Workspace, path_from
from aletheia.resources.formats.text import spliced
from aletheia.runtime import markdown

_REFERENCE = (
    r"(?m)(?:\]\(|^ {0,3}\[[^\[\]\n]++\]:) *+"
    r"(?:<(?P<angled>[^<>\n#]++)|(?P<link>(?:[^\s()#<]|\([^\s()]*+\))++))"
    rf"|(?<!\S)@(?P<import>{markdown.PATH})"
)


def moved(workspace: Workspace, rule: LoadedRule, copy: Path) -> str:
    """The rule's text as it must read in that file."""
    splices = []
    for found, file in _references(workspace, rule):
        form = str(found.lastgroup)
        # In `text`, a link starts at the root, where the model looks for it.
        if (rule.path or form == "import") and file != _target(copy.parent, found):
            path = path_from(copy.parent, file)
            if found[form].endswith("/"):
                path += "/"
            spelled = {"link": quote(path), "import": path.replace(" ", "\\ ")}.get(form, path)
            splices.append((*found.span(form), spelled))
    return spliced(rule.text, splices)


def without_imports(workspace: Workspace, rule: LoadedRule, files: Collection[Path]) -> LoadedRule:
    """The rule without the lines that do nothing but import one of these real paths."""
    lines = []
    for found, file in _references(workspace, rule, only_imports=True):
        if workspace.disk.real(file) in files:
            start = rule.text.rfind("\n", 0, found.start()) + 1
            line = rule.text[start:].partition("\n")[0]
            if line.strip() == found[0]:
                lines.append((start, start + len(line) + 1, ""))
    return evolve(rule, text=spliced(rule.text, lines).strip("\n")) if lines else rule


def has_imports(workspace: Workspace, rule: LoadedRule) -> bool:
    return any(_references(workspace, rule, only_imports=True))


def _references(
    workspace: Workspace, rule: LoadedRule, *, only_imports: bool = False
) -> Iterator[tuple[re.Match[str], Path]]:
    """Those outside code that lead to a file. `@types/node` and a web address lead to none."""
    text, root = rule.text, workspace.project or workspace.source
    for found, files in _candidates(text, rule.path, root):
        is_there = workspace.disk.is_file if found["import"] else workspace.disk.exists
        if only_imports and not found["import"]:
            continue
        for file in files:
            if workspace.may_open(file) and is_there(file) and _is_in_clones(workspace, rule, file):
                if not markdown.is_code(text, found.start()):
                    yield found, file
                break


def _is_in_clones(workspace: Workspace, rule: LoadedRule, file: Path) -> bool:
    """A copy must read the same on every machine, unless the rule itself is only on this one."""
    if not (workspace.scope.is_committed and workspace.is_ignored(file)):
        return True
    return workspace.is_ignored(rule.path or workspace.source / "aletheia.toml")


@lru_cache(maxsize=256)
def _candidates(
    text: str, source: Path | None, root: Path
) -> list[tuple[re.Match[str], list[Path]]]:
    """Each reference, and the files that it may mean."""
    if not any(sign in text for sign in ("@", "](", "]:")):
        return []
    candidates = []
    for found in re.finditer(_REFERENCE, text):
        spelled = found[str(found.lastgroup)]
        if re.match(r"[/\\]|(?!mdc:)[\w+.-]+:", spelled):
            continue
        # Cursor's `mdc:` links start at the root, and so do imports that find nothing nearer.
        folders = [source.parent] if source and not spelled.startswith("mdc:") else []
        if found["import"] or not folders:
            folders.append(root)
        files = (_target(folder, found) for folder in dict.fromkeys(folders))
        candidates.append((found, [file for file in files if str(file).isprintable()]))
    return candidates


def _target(folder: Path, found: re.Match[str]) -> Path:
    spelled = found[str(found.lastgroup)]
    path = spelled.replace("\\ ", " ") if found["import"] else unquote(spelled)
    return Path(os.path.normpath(os.path.join(folder, path.removeprefix("mdc:"))))
