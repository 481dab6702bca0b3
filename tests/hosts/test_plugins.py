"""A plugin for Claude Code, included for hosts that it was not written for."""

import shutil

import pytest

from tests.plugins import GREETING, PLUGIN, lay


@pytest.mark.parametrize("host", ["codex", "opencode"])
def test_a_plugins_parts_reach_another_host_without_the_source(lab, host):
    server = "#!/bin/sh\nexec " + " ".join(f"'{word}'" for word in lab.stdio_server("kit"))
    servers = {"kit": {"command": "${CLAUDE_PLUGIN_ROOT}/lib/serve"}}
    stamp = PLUGIN["commands/stamp.md"].replace("---\n", "---\nallowed-tools: Bash\n", 1)
    own = {".mcp.json": servers, "lib/serve": server, "commands/stamp.md": stamp}
    lay(lab, "~/kit", PLUGIN | own)
    lab.write("aletheia.toml", f'hosts = ["{host}"]\ninclude.kit.path = "~/kit"\n')
    assert lab.aletheia("apply", "--yes", "--allow-outside").status == 0
    shutil.rmtree(lab.home / "kit")

    prompt, args = ("$stamp", []) if host == "codex" else ("now", ["--command", "stamp"])
    turn = lab.turn(host, prompt=prompt, args=args, env=lab.with_aletheia())
    assert turn.count("Looks for slips") == turn.count("tidy/SKILL.md") == 1
    assert turn.count("Stamp it" if host == "codex" else "Stamp it with-the-seal") == 1
    assert turn.count(GREETING) == 1
    assert turn.server("kit")

    assert lab.aletheia("destroy", "--yes").status == 0
    assert not (lab.project / ".agents").exists()
    after = lab.turn(host, env=lab.with_aletheia())
    assert (after.count(GREETING), after.count("Looks for slips"), after.server("kit")) == (
        0,
        0,
        [],
    )
