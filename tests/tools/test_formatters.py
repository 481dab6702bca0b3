"""The real Prettier, markdownlint and taplo, over everything that Aletheia writes."""

import json
import os
from pathlib import Path

import pytest

from aletheia.providers.hosts import IDS
from tests import lived_in

TOOLS = Path(__file__).parents[2] / "build/formatters"
#: Each line has something that one of the tools would restyle.
UNTIDY = """Title
=====
#Heading.
Some *stress*, __weight__, a_b * c and https://example.com/bare,\tin one very long line.
| a | long heading |
|-|-|
| 1 | 2 |


```js
const  a = {'b':1}
```
1) one
1) two

* a list
    + at the end"""
LONG = 'It is "long", --- and so it\'s folded: ' * 4
DECLARATION = f"""{lived_in.EVERYTHING}
[rules.untidy]
text = {json.dumps(UNTIDY)}

[rules.scoped]
text = {json.dumps(UNTIDY)}
description = "{"It's long, and so it is folded: " * 4}#1"
globs = ["*.ts", "src/**/*.{{js,jsx}}"]

[rules.plain]
text = "Don't guess (ever): run `make *_test`, and/or say \\"no\\"!"
globs = ["lib/**", "a b/*"]

[skills.review]
path = "~/review"

[agents.untidy]
text = {json.dumps(UNTIDY)}
description = {json.dumps(LONG)}
tools = ["read", "search"]
override.claude-code.hooks = {{ Stop = [{{ command = "a: b" }}], b = 1 }}
override.codex = {{ unlimited = true, z = 1, a = {{ y = ["{"B" * 50}", "{"A" * 50}"], x = true }} }}

[commands."git:untidy"]
text = {json.dumps("$ARGUMENTS " + UNTIDY)}

[commands.plain]
text = "Say hi."

[settings.claude-code]
permissions.deny = ["Bash(rm *)", "Read(.env)"]

[settings.codex]
project_doc_fallback_filenames = ["{"B" * 50}.md", "{"A" * 50}.md"]
"""
STYLES = {
    "default": ("", ""),
    "other": (
        "--no-semi --single-quote --use-tabs --prose-wrap always --end-of-line crlf",
        "-o reorder_keys=true -o align_entries=true -o indent_tables=true",
    ),
}
#: Shows that the tools ran. Our JSON is already in Prettier's default style.
RESTYLED = {"default": {".js", ".toml"}, "other": {".js", ".json", ".md", ".toml"}}


def restyle(box, style="default", folder="."):
    """Run all three, and give the files that they changed."""
    prettier, taplo = STYLES[style]
    path = os.pathsep.join([f"{TOOLS}/node/bin", f"{TOOLS}/node_modules/.bin", os.defpath])
    before = box.tree()
    # Status 1 of markdownlint is for what it cannot fix. This taplo finds no files by itself.
    script = f"""PATH={path}
        prettier --write --log-level warn {prettier} .
        markdownlint --fix --dot --quiet '**/*.{{md,mdc}}' || [ $? = 1 ]
        for file in $(find . -name '*.toml'); do
            formatted=$(taplo fmt {taplo} - <"$file"); printf '%s\\n' "$formatted" >"$file"
        done"""
    box.spawn(command=["bash", "-ec", script], cwd=folder)
    return {name for name, found in box.tree().items() if found != before[name]}


def declare(box, hosts, more="", *, user=False):
    skill = "---\nname: review\ndescription: Review a change.\n---\n\n# Review\n\n- Read it.\n"
    source = "~/review" if user else "skills/review"
    box.write(f"{source}/SKILL.md", skill)
    box.declare(hosts, DECLARATION.replace("~/review", source) + more, user=user)


def assert_settled(box, *scope):
    box.run("verify", *scope)
    before = box.tree()
    assert "No changes" in box.apply(*scope).text
    assert box.tree() == before


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("user", [False, True], ids=["project", "home"])
def test_formatting_every_hosts_files_is_no_drift(box, user, style):
    scope = ["--global"] * user
    declare(box, " ".join(IDS), "[memory]\n" + "team = true\n" * (not user), user=user)
    box.write("~/.prettierignore" if user else ".prettierignore", ".cline/agents\n")
    before = box.tree().keys()
    box.apply(*scope)
    changed = restyle(box, style, "~/" if user else ".")
    assert {Path(name).suffix for name in changed} >= RESTYLED[style]
    assert_settled(box, *scope)
    box.destroy(*scope)
    assert box.tree().keys() == before


def test_destroy_leaves_the_users_own_text_as_the_formatters_want_it(box):
    box.write("AGENTS.md", "# Notes\n\n* mine\n")
    declare(box, "codex")
    box.apply()
    box.write("AGENTS.md", box.read("AGENTS.md") + "\nA  later note.\n\n#Last\n")
    restyle(box)
    box.destroy()
    assert box.read("AGENTS.md") == "# Notes\n\n- mine\n\nA later note.\n\n# Last\n"


def test_a_real_edit_is_still_drift(box):
    declare(box, "codex cursor opencode", "[memory]\nteam = true")
    box.apply()
    restyle(box)
    for file, old, new in [
        ("AGENTS.md", "* a list", "* no list"),
        ("AGENTS.md", "    + at the end", "+ at the end"),
        (".cursor/rules/aletheia-plain.mdc", "guess", "ask"),
        (".opencode/agents/untidy.md", "* a list", "- a list"),
        (".opencode/agents/untidy.md", '"bash": "deny"', '"bash": "ask"'),
        (".codex/agents/untidy.toml", "x = true", "x = false"),
        (".opencode/plugins/aletheia.js", "BLOCK = 2", "BLOCK = 3"),
        (".agents/skills/aletheia/SKILL.md", "do not edit", "edit"),
        (".agents/skills/aletheia/SKILL.md", "Use it before", "Use it after"),
    ]:
        before = box.read(file)
        box.replace(file, old, new)
        found = box.run("verify", "--json", status=1).json["resources"]
        assert [(f["file"], f["status"]) for f in found if f["status"] != "ok"] == [(file, "drift")]
        box.write(file, before)
