"""The guides to a new host, field and kind work when followed to the letter, on a copy."""

import json
import re
import shutil
import sys
from collections import Counter

import pytest

from tests.platforms import needs_sh
from tests.test_docs import REPOSITORY, blocks, read

FOLDERS = ["cli", "memory", "providers", "reconcile", "resources", "runtime", "scanner", "state"]
SNIPPETS = ".cursor/snippets.json"


def shown(language, text):
    (block,) = (block for block in blocks("CONTRIBUTING.md", language) if text in block)
    return block


def insert(file, text, *, before):
    source = file.read_text(encoding="utf-8")
    assert before in source
    file.write_text(source.replace(before, text + before, 1), encoding="utf-8")


@pytest.fixture
def package(box, tmp_path_factory):
    """A copy of the source, which the box's spawned commands run."""
    package = tmp_path_factory.mktemp("source") / "aletheia"
    for folder in FOLDERS:
        shutil.copytree(REPOSITORY / folder, package / folder)
    (package / "__init__.py").touch()  # so that it hides the installed package
    box.env["PYTHONPATH"] = str(package.parent)
    return package


@pytest.fixture
def with_acme(box, package):
    """A box whose spawned commands know the guide's host."""
    folder = package / "providers/hosts"
    (folder / "acme.py").write_text(shown("python", "PROVIDER ="), encoding="utf-8")
    insert(folder / "__init__.py", '    "acme",\n', before='    *("trae", ')
    script = "import runpy, sys; print(runpy.run_path(sys.argv[1])['source'](), end='')"
    generator = str(REPOSITORY / "tests/providers/host_table.py")
    table = box.spawn(command=[sys.executable, "-c", script, generator]).out
    (package / "runtime/host_table.py").write_text(table, encoding="utf-8")
    return box


def run_hook(box, file, event, status=0, **payload):
    (group,) = box.data(file)["hooks"][event]
    payload |= {"hook_event_name": event, "session_id": "one", "cwd": str(box.project)}
    # With -E, memory's hook would ignore PYTHONPATH and run the installed package.
    command = ["sh", "-c", group["hooks"][0]["command"].replace(" -EPm ", " -Pm ")]
    return box.spawn(command=command, stdin=json.dumps(payload).encode(), status=status)


@needs_sh
def test_the_guides_host_gets_a_guard_and_both_memories(with_acme):
    box = with_acme
    box.spawn(command=["git", "init", "-q"])
    box.declare("acme", 'permissions.careful = { effect = "deny", shell = ["git push"] }')
    box.spawn("apply", "--yes")
    for line, status in ("git push", 2), ("git status", 0):
        call = {"tool_name": "terminal", "tool_input": {"line": line}}
        run_hook(box, ".acme/hooks.json", "PreToolUse", status, **call)
    box.spawn("install", "acme", "--write")
    call = {"tool_name": "terminal", "tool_input": {"line": "make zebra"}, "tool_response": "ok"}
    run_hook(box, "~/.acme/hooks.json", "PostToolUse", **call)
    assert "make zebra" in box.spawn("search", "zebra").out
    call |= {"tool_input": {"line": "printenv"}, "tool_response": "walrus"}
    run_hook(box, "~/.acme/hooks.json", "PostToolUse", **call)
    assert "walrus" not in box.spawn("export").out
    box.declare("acme", "memory.team = true")
    box.spawn("apply", "--yes")
    assert "open_file" in box.read(".acme/hooks.json")


def test_the_guides_field_is_applied_pulled_and_imported(box, package):
    cells = re.findall(r"(?m)\| `([^`]*log_level[^`]*)` \|$", read("CONTRIBUTING.md"))
    places = [
        ("declarations.py", "    url: str = field(", "    {}\n"),
        ("dialects/servers.py", "    needs_args: ", "    {}\n"),
        ("hosts/cursor.py", "        reference=", "        {}\n"),
        ("kinds/mcp/render.py", "    if server.cwd:", "    {}\n"),
        ("kinds/mcp/portable_server.py", "            cwd=cwd,\n", "            {}\n"),
        ("kinds/mcp/portable_server.py", "*mcp.stdio}", "{} "),
    ]
    for cell, (file, before, form) in zip(cells, places, strict=True):
        insert(package / "providers" / file, form.format(cell), before=before)
    insert(
        package / "providers/kinds/mcp/portable_server.py", cells[4], before="env=env | exported"
    )
    box.declare("cursor", 'mcp.notes = { command = "notes-mcp", log_level = "info" }')
    box.spawn("apply", "--yes")
    servers = box.data(".cursor/mcp.json")["mcpServers"]
    assert servers["notes"]["logLevel"] == "info"
    servers["notes"]["logLevel"] = "debug"
    servers["mine"] = {"command": "mine-mcp", "logLevel": "error"}
    box.write(".cursor/mcp.json", {"mcpServers": servers})
    box.spawn("pull", "--yes")
    box.spawn("import", "--yes")
    assert box.data("aletheia.toml")["mcp"] == {
        "notes": {"command": "notes-mcp", "log_level": "debug"},
        "mine": {"command": "mine-mcp", "log_level": "error"},
    }


def test_a_remote_field_that_the_launcher_lacks_is_not_dropped_in_silence(box, package):
    field = '    region: str = field(default="", metadata=_REMOTE)\n'
    insert(package / "providers/declarations.py", field, before="    url: str = field(")
    server = 'mcp.notes = { url = "https://notes.example/mcp", region = "eu" }'
    box.declare("claude-desktop", server, user=True)
    box.write("~/.config/Claude/claude_desktop_config.json", {})
    assert "which has no `region`" in box.spawn("plan", "--global").text


@pytest.fixture
def extended(box, package):
    """A box whose spawned commands know the guide's kind."""
    providers = package / "providers"
    models, cursor = providers / "declarations.py", providers / "hosts/cursor.py"
    insert(models, shown("python", "class Snippet("), before="@frozen(kw_only=True)\nclass Hook")
    insert(models, shown("python", "dict[str, Snippet]"), before="    settings: dict[")
    insert(providers / "provider.py", shown("python", "Settings | None"), before="    settings: ")
    insert(cursor, "from aletheia.providers.dialects import Settings\n", before="PROVIDER = ")
    insert(cursor, shown("text", "snippets="), before="    mcp=")
    (providers / "kinds/snippets.py").write_text(shown("python", "KIND ="), encoding="utf-8")
    insert(providers / "kinds/__init__.py", '"snippets", ', before='"settings"')
    return box


def test_the_guides_kind_is_applied_pulled_imported_removed_and_checked(extended):
    box = extended
    original = '{"snippets": {"mine": "Hello."}}\n'
    box.write(SNIPPETS, original)
    box.declare("cursor", shown("toml", "[snippets."))
    box.spawn("apply", "--yes")
    assert box.data(SNIPPETS)["snippets"]["thanks"] == "Thank you for the review."
    box.write(SNIPPETS, box.read(SNIPPETS).replace("the review", "the patch"))
    box.spawn("pull", "--yes")
    assert box.data("aletheia.toml")["snippets"]["thanks"]["text"] == "Thank you for the patch."
    box.spawn("import", "--yes")
    assert box.data("aletheia.toml")["snippets"]["mine"]["text"] == "Hello."
    box.spawn("remove", "snippets", "thanks", "--yes")
    assert box.read(SNIPPETS) == original
    box.declare("cursor", 'snippets.x = { text = "x", override.cursor.a = 1 }')
    assert "does not go with a snippet" in box.spawn("verify", status=2).err


def test_no_two_classes_share_a_name():
    files = (
        file for folder in [*FOLDERS, "server"] for file in (REPOSITORY / folder).rglob("*.py")
    )
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    names = Counter(re.findall(r"^class (\w+)", text, re.MULTILINE))
    assert names["Scope"] == 1
    assert [name for name, count in names.items() if count > 1] == []
