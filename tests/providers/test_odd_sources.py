"""A source's text is refused by name if it cannot be read as lines, and its code stays code."""

import codecs

import pytest

TEXT = "---\nname: ship\ndescription: Ships it\n---\nShip it.\n\nThen rest.\n"
SAVED = {
    "utf-16": (TEXT.encode("utf-16"), "UTF-16"),
    "utf-16-be": (codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"), "UTF-16"),
    "no mark": (TEXT.encode("utf-16-le"), "UTF-16"),
    "latin-1": (TEXT.replace("rest", "caf\xe9").encode("latin-1"), "not UTF-8"),
    "cr, then lf": (TEXT.replace("\n", "\r").encode() + b"\n", "CR alone"),
}
KINDS = {
    "skills": ("skills/ship/SKILL.md", 'skills.ship.path = "kit/skills/ship"'),
    "agents": ("agents/ship.md", 'agents.ship.file = "kit/agents/ship.md"'),
    "commands": ("commands/ship.md", 'commands.ship.file = "kit/commands/ship.md"'),
    "rules": ("rules/ship.md", 'rules.ship.file = "kit/rules/ship.md"'),
}
each_saving = pytest.mark.parametrize(("raw", "cause"), SAVED.values(), ids=SAVED)
each_kind = pytest.mark.parametrize(("file", "entry"), KINDS.values(), ids=KINDS)


@each_saving
@each_kind
def test_it_is_refused_as_a_source_and_in_an_include(box, file, entry, raw, cause):
    box.write(f"kit/{file}", raw)
    box.write("kit/aletheia.toml", entry.replace("kit/", ""))
    for declared in (entry, 'include.kit.path = "kit"'):
        box.declare("claude-code codex", declared)
        said = box.refused("apply", "--yes")
        assert (cause in said, file.rpartition("/")[2] in said) == (True, True), said


@each_saving
@each_kind
def test_import_leaves_it_out_and_says_why(box, file, entry, raw, cause):
    box.write(f".claude/{file}", raw)
    box.write(".mcp.json", {"mcpServers": {"notes": {"command": "notes-mcp"}}})
    assert cause in box.run("import", "--write").text
    assert "ship" not in box.read("aletheia.toml")


@each_saving
@pytest.mark.parametrize("kind", ["skills", "agents", "commands"])
def test_a_copy_that_was_saved_so_is_not_pulled(box, kind, raw, cause):
    file, entry = KINDS[kind]
    box.write(f"kit/{file}", TEXT)
    box.declare("claude-code", entry)
    box.apply()
    box.write(f".claude/{file}", raw)
    assert cause in box.run("pull", "--yes", status=None).text
    assert box.read(f"kit/{file}") == TEXT


@each_kind
def test_cr_alone_is_read_where_the_copy_is_written_anew(box, file, entry):
    def applied(text):
        box.write(f"kit/{file}", text)
        box.declare("claude-code codex", entry)
        return box.apply(status=None)

    applied(TEXT)
    result = applied(TEXT.replace("\n", "\r"))
    is_copied = file.endswith("SKILL.md")
    assert ("SKILL.md: its lines end in CR alone" if is_copied else "No changes") in result.text


@each_kind
def test_crlf_and_one_stray_cr_are_no_fault(box, file, entry):
    box.write(f"kit/{file}", TEXT.replace("\n", "\r\n").replace("Then", "10%\r20%"))
    box.declare("claude-code codex", entry)
    box.apply()
    box.run("verify")


CODE = [
    "~~~\n@app.get\n~~~",
    "````\n```\n@app.get\n````",
    "- Like this:\n  ~~~py\n  @app.get\n  ~~~",
    "> ```\n> @app.get\n> ```",
    "Like this:\n\n    @app.get",
    "Write `a @app.get b` or `` ` @app.get ``.",
    "A fence starts with ``` alone.",
]


@pytest.mark.parametrize("code", CODE)
def test_a_mention_in_code_includes_no_file(box, code):
    box.write("kit/route.md", f"{code}\n\nRead @app.get first.\n")
    box.declare("gemini-cli", 'commands.route.file = "kit/route.md"')
    box.apply()
    prompt = box.data(".gemini/commands/route.toml")["prompt"]
    assert prompt.strip() == f"{code}\n\nRead @{{app.get}} first."


@pytest.mark.parametrize("code", CODE)
def test_an_import_in_a_rules_code_is_not_moved(box, code):
    box.write("kit/app.get", "")
    box.write("kit/style.md", f"{code}\n\nRead @app.get first.\n")
    box.declare("codex", 'rules.style.file = "kit/style.md"')
    box.apply()
    assert f"{code}\n\nRead @kit/app.get first." in box.read("AGENTS.md")


def test_team_memory_takes_no_line_of_code(box):
    box.write("notes.md", "- Money is in cents.\n\n~~~\n- a removed line of a patch\n~~~\n")
    box.run("team", "import", "--layer", "guidelines", "notes.md")
    stored = "".join(path.read_text() for path in box.path(".aide").rglob("*.json"))
    assert ("in cents" in stored, "a patch" in stored) == (True, False)
