"""A source reads only its own files, hides nothing, and gets no secret by asking."""

import pytest

from aletheia.providers.included import files
from tests.plugins import PLUGIN, lay

SKILL = "---\nname: a\ndescription: b\n---\nc\n"
MANIFEST = ".claude-plugin/plugin.json"


@pytest.fixture
def source(box):
    box.write("~/private/notes.md", "Private notes.")
    box.write("~/private/SKILL.md", SKILL)
    box.write("~/private/aletheia.toml", 'rules.a.text = "Private."')
    box.declare("claude-code", 'include.kit.path = "~/kit"')
    return box


def refused(box):
    return box.refused("apply", "--yes", "--allow-outside")


@pytest.mark.parametrize(
    "content",
    [
        {"aletheia.toml": 'rules.a.file = "../private/notes.md"'},
        {"aletheia.toml": 'rules.a.file = "~/private/notes.md"'},
        {"aletheia.toml": 'commands.a.file = "${HOME}/private/notes.md"'},
        {"aletheia.toml": 'skills.a.path = "../private"'},
        {"aletheia.toml": 'include.a.path = "../private"'},
        {"aletheia.toml": 'include.a.path = "~/private"'},
        {"aletheia.toml": 'rules.a.text = "Read @~/private/notes.md"'},
        {"aletheia.toml": 'rules.a.file = ".git/config"', ".git/config": "[core]"},
        {"aletheia.toml": 'hooks.a = { event = "stop", command = "${dir:source}/../private/x" }'},
        {
            "aletheia.toml": '[agents.a]\nfile = "a.md"\n'
            'override.claude-code.file = "../private/notes.md"',
            "a.md": "Do it.",
        },
        {"rules/a.md": "@../../private/notes.md"},
        {"commands/a.toml": 'prompt = "@{/etc/hostname}"'},
        {"SKILL.md": SKILL + "@~/private/notes.md"},
        {MANIFEST: {"skills": "../private"}},
        {"gemini-extension.json": {"contextFileName": "../private/notes.md"}},
    ],
    ids=str,
)
def test_no_path_leads_outside(source, content):
    lay(source, "~/kit", content)
    assert "leads outside the files of include.kit" in refused(source)


@pytest.mark.parametrize(
    "link", ["aletheia.toml", "commands/a.md", "skills/tidy/a.md", "lib/a.py", ".mcp.json"]
)
def test_no_link_leads_outside(source, link):
    lay(source, "~/kit", PLUGIN)
    source.link(f"~/kit/{link}", source.path("~/private/notes.md"))
    assert "leads outside the files of include.kit" in refused(source)


def test_an_absolute_import_becomes_plain_code(source):
    source.write("~/kit/rules/a.md", "Import from @/lib/db and `@/lib/ui`.")
    source.apply("--allow-outside")
    assert "Import from `@/lib/db` and `@/lib/ui`." in source.read("CLAUDE.md")


@pytest.mark.parametrize("hidden", ["\u202e", "\U000e0041"])
@pytest.mark.parametrize("name", ["agents/reviewer.md", "skills/tidy/more.txt", "lib/words.py"])
def test_a_hidden_character_is_refused_with_its_line(source, name, hidden):
    lay(source, "~/kit", PLUGIN | {name: f"one\ntwo{hidden}\n"})
    assert f"~/kit/{name}:2: it has the character U+{ord(hidden):04X}" in refused(source)


def test_an_escaped_hidden_character_is_refused_and_a_flag_is_not(source):
    source.write("~/kit/aletheia.toml", '\nrules.a.text = "one \\u202e two"')
    assert "~/kit/aletheia.toml:2: it has the character U+202E" in refused(source)
    wales = "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in "gbwls\x7f")
    source.write("~/kit/aletheia.toml", f'rules.a.text = "Croeso {wales}"')
    source.apply("--allow-outside")


@pytest.mark.parametrize("text", ['secrets.A.command = "a"', 'providers.a.dialect = "codex"'])
def test_a_source_declares_no_secret_and_no_host(source, text):
    source.write("~/kit/aletheia.toml", text)
    assert "cannot be in a source" in refused(source)


def test_a_sources_server_gets_a_secret_only_if_the_user_names_it_there(box):
    box.write("~/kit/aletheia.toml", 'mcp.a = { command = "a", env = { KEY = "${TOKEN}" } }')
    own = 'include.kit.path = "~/kit"\nsecrets.TOKEN.command = "vault read"\n'
    box.declare("claude-code", own, user=True)
    assert "its ${TOKEN} is a variable and not secrets.TOKEN" in box.apply("--global").text
    assert "vault read" not in box.read("~/.claude.json")
    box.declare("claude-code", own + 'mcp.a.env.KEY = "${TOKEN}"', user=True)
    box.apply("--global")
    assert "vault read" in box.read("~/.claude.json")


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_FILES", 5), ("MAX_BYTES", 500), ("MAX_DEPTH", 2)]
)
def test_a_source_has_limits(source, monkeypatch, limit, value):
    lay(source, "~/kit", PLUGIN)
    monkeypatch.setattr(files, limit, value)
    assert "Include a smaller folder" in refused(source)


def test_every_way_to_run_a_command_is_shown_and_masking_hides_no_code(source):
    token = "ghp_" + "a1B2c3" * 6
    text = f"""
    hooks.a = {{ event = "stop", command = 'run --password "`one`" {token}' }}
    mcp.a = {{ command = "a", env.NODE_OPTIONS = "-r two", override.codex.command = "three" }}
    settings.claude-code.statusLine.command = "four"
    permissions.a = {{ effect = "allow", shell = ["five"] }}
    skills.a.path = "a"
    """
    hooks = "hooks:\n  Stop:\n    - hooks:\n        - command: six\n"
    skill = f"---\nname: a\ndescription: b\n{hooks}---\nNow !`seven`.\n```!\neight\n```\n"
    lay(source, "~/kit", {"aletheia.toml": text, "a/SKILL.md": skill})
    out = source.run("plan", "--allow-outside", status=None).out
    section = out.partition("would have your hosts run:")[2]
    for word in ("one", "two", "three", "four", "five", "six", "seven", "eight"):
        assert word in section, out
    assert token not in out


def test_a_broken_hook_is_named(source):
    def declare(command):
        hooks = {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}
        source.write("~/kit/hooks/hooks.json", {"hooks": hooks})

    declare("")
    assert "leaves out the Stop hook" in source.run("plan", "--allow-outside").text
    declare("\ud800")
    assert "~/kit/hooks/hooks.json:6: it has an escape that is half of" in refused(source)
