"""`[include.*]`: entries from other folders, and the tables that change them."""

import re
import sys

import jsonschema
import pytest

BASELINE = """
hosts = ["zed"]

[mcp.tracker]
command = "tracker"
env = { TEAM = "all", LEVEL = "info" }

[mcp.docs]
url = "https://docs.example.com/mcp"

[rules.style]
file = "style.md"
"""
INCLUDE = '[include.base]\npath = "base"\n'


@pytest.fixture
def base(box):
    box.write("base/aletheia.toml", BASELINE)
    box.write("base/style.md", "Keep it short.\n")
    return box


def test_a_table_of_an_included_name_changes_it_key_by_key(base):
    base.declare("claude-code", INCLUDE + '[mcp]\ntracker.env.TEAM = "a"\ndocs.enabled = false\n')
    base.apply()
    assert base.data(".mcp.json")["mcpServers"] == {
        "tracker": {"command": "tracker", "env": {"TEAM": "a", "LEVEL": "info"}}
    }
    assert "Keep it short." in base.read("CLAUDE.md")
    assert not base.path(".zed").exists()
    base.run("verify")


def test_an_error_names_the_file_that_set_the_key(base):
    base.declare("claude-code", INCLUDE + "[mcp.tracker]\nargs = 1\n")
    assert "aletheia.toml:5: `mcp.tracker.args`" in base.refused("plan")
    base.declare("claude-code", INCLUDE)
    base.replace("base/aletheia.toml", '"info"', "1")
    assert "base/aletheia.toml:6: `mcp.tracker.env.LEVEL`" in base.refused("plan")


def test_only_takes_what_matches_and_refuses_a_pattern_that_matches_nothing(base):
    base.declare("claude-code", INCLUDE + 'only = ["mcp.tr*"]\n')
    base.apply()
    assert list(base.data(".mcp.json")["mcpServers"]) == ["tracker"]
    assert not base.path("CLAUDE.md").exists()
    base.declare("claude-code", INCLUDE + 'only = ["rules.stile"]\n')
    said = base.refused("plan")
    assert 'aletheia.toml:4: include.base has no entry that matches "rules.stile"' in said
    assert 'Did you mean "rules.style"?' in said


def test_an_override_may_change_the_sort_of_entry_and_names_the_users_own_file(base):
    base.write("style.md", "Ours.\n")
    changes = 'rules.style.file = "style.md"\nmcp.docs.command = "docs"\n'
    base.declare("claude-code", changes + INCLUDE)
    base.apply()
    assert "Ours." in base.read("CLAUDE.md")
    assert base.data(".mcp.json")["mcpServers"]["docs"] == {"command": "docs"}


def test_an_override_of_nothing_is_refused_unless_an_include_is_off(base):
    base.declare("claude-code", "mcp.trackr.enabled = false\n" + INCLUDE)
    assert 'Did you mean "mcp.tracker"?' in base.refused("plan")
    base.declare("claude-code", f'mcp.tracker.args = ["-v"]\n{INCLUDE}enabled = false\n')
    assert "No changes" in base.run("plan").out


def test_explain_and_list_follow_an_entry_through_nested_includes(base):
    base.write("base/aletheia.toml", 'include.core.path = "core"\nmcp.notes.args = ["-q"]\n')
    base.write("base/core/aletheia.toml", '\n[mcp.notes]\ncommand = "notes"\n')
    base.declare("codex", 'mcp.notes.env.A = "b"\n' + INCLUDE)
    base.apply()
    assert base.data(".codex/config.toml")["mcp_servers"]["notes"]["args"] == ["-q"]
    assert base.run("explain", "notes").out.startswith(
        "mcp.notes  (base/core/aletheia.toml:2)\n"
        "  It comes from include.base/core.\n"
        "  `args` is set in base/aletheia.toml:2.\n"
        "  `env.A` is set in aletheia.toml:2.\n"
    )
    assert "include.base/core (overridden: args, env.A)" in base.run("list").out
    (row,) = base.run("list", "--json").json["entries"]
    assert row["overrides"][1] == {"key": "env.A", "file": "aletheia.toml", "line": 2}


def test_a_name_from_two_sources_is_refused_and_one_source_reached_twice_is_not(base):
    base.write("other/aletheia.toml", 'mcp.docs.command = "docs"\n')
    base.declare("codex", INCLUDE + '[include.other]\npath = "other"\n')
    said = base.refused("plan")
    assert "other/aletheia.toml:1: mcp.docs is given by both include.other and include.base" in said
    assert "base/aletheia.toml:8" in said
    base.declare("codex", INCLUDE + '[include.again]\npath = "base"\n')
    base.apply()


@pytest.mark.parametrize(("outer", "inner"), [(".", "."), ("base", "."), ("base", "core")])
def test_a_circle_is_refused(base, outer, inner):
    base.write("base/aletheia.toml", f'include.inner.path = "{inner}"\n')
    base.write("base/core/aletheia.toml", 'include.back.path = ".."\n')
    base.declare("codex", f'include.base.path = "{outer}"\n')
    assert "in a circle" in base.refused("plan")


def test_a_sources_hosts_narrow_an_entry_and_never_fail_the_run(base):
    hook = 'hooks.bye = { event = "session_end", command = "bye", hosts = ["opencode", "cursor"] }'
    base.write("base/aletheia.toml", hook)
    base.declare("opencode codex", INCLUDE)
    said = base.apply().text
    assert "skipped for opencode" in said
    assert "cursor" not in said
    assert not base.path(".codex").exists()


def test_remove_pull_and_import_leave_an_included_entry_to_its_source(base):
    base.declare("claude-code", 'mcp.tracker.env.TEAM = "mine"\n' + INCLUDE)
    base.apply()
    assert "set `enabled = false` in a table [mcp.tracker]" in base.refused(
        "remove", "mcp", "tracker"
    )
    assert "nothing to import" in base.run("import").text
    base.replace(".mcp.json", "docs.example.com", "docs.example.org")
    base.replace("CLAUDE.md", "short", "brief")
    before = base.tree()
    said = base.run("pull", "--yes", status=None).text
    assert said.count("it comes from include.base; make the change in that source") == 2
    assert base.tree() == before
    base.replace(".mcp.json", "mine", "ours")
    base.run("pull", "--yes", status=None)
    assert base.data("aletheia.toml")["mcp"] == {"tracker": {"env": {"TEAM": "ours"}}}


def test_the_schema_takes_a_partial_table_only_beside_an_include(box):
    validator = jsonschema.Draft202012Validator(box.run("schema").json)
    data = {"hosts": [], "hooks": {"guard": {"enabled": False}}}
    assert not validator.is_valid(data)
    assert validator.is_valid(data | {"include": {"base": {"path": "base"}}})


def test_a_declaration_without_includes_loads_none_of_their_code(box):
    box.declare("codex", 'rules.a.text = "Be brief."\nmcp.a.command = "a"')
    loaded = box.spawn(
        "plan", command=[sys.executable, "-X", "importtime", "-m", "aletheia.cli"]
    ).err
    assert "declaration.typed_data" in loaded
    assert not re.search(r"aletheia\.\S*(include|layers)", loaded)


def test_a_folder_that_holds_skills_is_a_source(box):
    box.write("all/pdf/SKILL.md", "---\nname: pdf\ndescription: Reads PDFs\n---\n")
    box.declare("claude-code", 'include.all.path = "all"')
    box.apply()
    assert box.read(".claude/skills/pdf/SKILL.md") == box.read("all/pdf/SKILL.md")


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("base/style.md", "which is a file"),
        ("acme/baseline", "A repository needs its whole address"),
        ("outer", "the path ../base leads outside the files of include.x\n"),
    ],
)
def test_a_wrong_path_is_told_by_its_cause(base, path, words):
    base.write("outer/aletheia.toml", 'include.inner.path = "../base"\n')
    base.declare("codex", f'include.x.path = "{path}"')
    assert words in base.refused("plan")


def test_a_program_that_is_about_to_be_copied_is_not_called_missing(box):
    box.write("~/base/aletheia.toml", 'mcp.db.command = "./run.sh"\n')
    box.write("~/base/run.sh", "#!/bin/sh\n", 0o755)
    box.declare("codex", 'include.base.path = "~/base"', user=True)
    assert "does not exist" not in box.apply("--global").text
    assert box.path("~/.agents/includes/base/run.sh").exists()


def test_an_edit_of_a_copied_script_is_sent_to_the_source(box):
    box.write("base/aletheia.toml", 'mcp.db.command = "./run.sh"\n')
    box.write("base/run.sh", "one\n", 0o755)
    box.declare("codex", INCLUDE)
    box.apply()
    box.write("base/run.sh", "two\n")
    assert "undoes an edit" not in box.run("verify", status=1).text
    box.write(".agents/includes/base/run.sh", "three\n")
    assert "undoes an edit" in box.run("verify", status=1).text
    assert "make the change in that source" in box.run("pull").text


def test_a_link_that_leaves_a_skill_is_named(box):
    box.write("base/SKILL.md", "---\nname: pdf\ndescription: Reads PDFs\n---\n")
    box.link("base/notes/more", box.write("notes.md", "Ours.\n"))
    box.declare("codex", INCLUDE)
    assert "notes/more: this leads outside the files of include.base" in box.refused("plan")
