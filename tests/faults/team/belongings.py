"""What people put into their hosts' files by hand: first, or as an edit of Aletheia's copy."""

from tests.faults.team.judges import First
from tests.faults.team.world import BASELINE, HOME, PERSONAL, TEAM

SETTINGS = ".claude/settings.json"
SERVERS = {
    ".mcp.json": "mcpServers",
    ".codex/config.toml": "mcp_servers",
    ".cursor/mcp.json": "mcpServers",
    "opencode.json": "mcp",
}
SWITCHES = {
    ".codex/config.toml": {"enabled": False},
    ".cursor/mcp.json": {"disabled": True},
    "opencode.json": {"enabled": False},
}
GUARDED = ["git push", "rm -rf", "terraform apply"]


def _word(world, file):
    return world.word(private=world.me.ignores(file))


def _add(world, file, path, addition):
    """Add keys to a table, or items to a list."""
    table = place = world.me.table(file)
    for key in path[:-1]:
        place = place.setdefault(key, {})
    old = place.get(path[-1], type(addition)())
    place[path[-1]] = old | addition if isinstance(addition, dict) else old + addition
    world.me.save(file, table)


def _is_new(world, file, text):
    """A person cannot be first with what Aletheia has been told to write, or has written."""
    places = (file, TEAM, PERSONAL, BASELINE, HOME, "aletheia.lock")
    return not any(text in world.me.text(place) for place in places)


def prose(world):
    file = world.pick(["CLAUDE.md", "AGENTS.md", ".claude/rules/own.md", "CLAUDE.local.md"])
    word = _word(world, file)
    world.me.put(file, f"Remember {word}.\n\n{world.me.text(file)}".removesuffix("\n\n") + "\n")
    return [First(file, word)]


def server(world):
    """`import` leaves its token in the file. `tracker` is a server that others declare too."""
    file = world.pick([*SERVERS, "~/.claude.json"])
    name, token = _word(world, file), _word(world, file)
    if world.chance(0.4) and _is_new(world, file, "tracker"):
        name = "tracker"
    env = {"API_TOKEN": f"Tk-{token}-9f3Zq8Lw2"} if world.chance(0.7) else {}
    if file == "opencode.json":
        fields = {"type": "local", "command": [f"{name}-mcp"], "environment": env}
    else:
        fields = {"command": f"{name}-mcp", "env": env}
    fields = {key: value for key, value in fields.items() if value}
    if name != "tracker" and world.chance(0.3):
        fields |= SWITCHES.get(file, {})
    in_home = ["projects", str(world.me.project), "mcpServers"]
    _add(world, file, [SERVERS[file]] if file in SERVERS else in_home, {name: fields})
    return [First(file, f"{name}-mcp", name), First(file, token, name)]


def permission(world):
    files = [SETTINGS, SETTINGS, ".claude/settings.local.json", f"~/{SETTINGS}"]
    file = world.pick([*files, ".cursor/cli.json", "opencode.json"])
    command, effect = world.pick([*GUARDED, "git"]), world.pick(["deny", "deny", "ask"])
    if not _is_new(world, file, command.split()[0]) or world.chance(0.2):
        command = _word(world, file)
    if command == "git":
        effect = "allow"
    if file == "opencode.json":
        _add(world, file, ["permission", "bash"], {f"{command} *": effect})
        return [First(file, f"{command} *", command, effect)]
    if file == ".cursor/cli.json":
        rule = f"Shell({command.replace(' ', ':')} *)" if " " in command else f"Shell({command})"
        effect = effect.replace("ask", "deny")
    else:
        rule = f"Bash({command}{world.pick([':*', ' *'])})"
    _add(world, file, ["permissions", effect], [rule])
    return [First(file, rule, command, effect)]


def hook(world):
    file = world.pick([SETTINGS, SETTINGS, ".claude/settings.local.json", ".codex/hooks.json"])
    word = _word(world, file)
    group = {"matcher": "Bash", "hooks": [{"type": "command", "command": f"guard-{word}"}]}
    _add(world, file, ["hooks", "PreToolUse"], [group])
    return [First(file, word, word)]


def setting(world):
    word = _word(world, SETTINGS)
    _add(world, SETTINGS, ["env"], {word.upper(): word})
    return [First(SETTINGS, word)]


def _page(world, pattern, front_matter):
    word = _word(world, pattern.format("new"))
    file = pattern.format(word)
    lines = ["---", f"name: {word}", "description: Of my own", *front_matter, "---", f"Do {word}."]
    world.me.put(file, "\n".join(lines) + "\n")
    return First(file, f"Do {word}.")


def agent(world):
    limit = world.pick([[], ["tools: Read, Grep"], ["permissionMode: plan"]])
    return [_page(world, ".claude/agents/{}.md", limit)]


def command(world):
    if world.chance(0.5):
        return [_page(world, ".opencode/commands/{}.md", [])]
    return [_page(world, ".claude/commands/{}.md", ["disable-model-invocation: true"])]


def skill(world):
    """It has a file of its owner's, which git may ignore while it takes the rest."""
    page = _page(world, ".claude/skills/{}/SKILL.md", [])
    file = page.file.replace("SKILL.md", world.pick([".env", "local.md"]))
    word = _word(world, file)
    world.me.put(file, f"KEY={word}\n")
    return [page, First(file, word)]


BELONGINGS = [prose, server, server, permission, permission, hook, setting, agent, command, skill]


def plant(world):
    world.me.firsts.update(world.pick(BELONGINGS)(world))


def edits(world):
    """The possible edits of Aletheia's copies: a file, a text, and what replaces it."""
    me = world.me
    found = [(file, '"notes-mcp"', '"notes-mcp-{}"') for file in SERVERS]
    found += [(file, "Be brief", "Be {} brief") for file in ("AGENTS.md", "CLAUDE.md")]
    found += [(SETTINGS, '"Bash(git push *)"', '"Bash(git push*)"')]
    found += [(SETTINGS, '"Bash(rm -rf *)"', '"Bash(rm -rf {} *)"')]
    found += [(SETTINGS, '"opus"', '"{}"'), (".codex/hooks.json", "guard-team", "guard-{}")]
    for pattern in (".*/agents/reader.*", ".*/commands/ship.md", ".*/skills/kit/SKILL.md"):
        for path in sorted(me.project.glob(pattern)):
            found.append((path.relative_to(me.project).as_posix(), "Take care", "Take {} care"))
    return [(file, old, new) for file, old, new in found if old in me.text(file)]
