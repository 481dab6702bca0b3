"""A further scope needs only a class of its own, and the hosts' paths for it."""

import json
import stat
from pathlib import Path

import pytest
from attrs import evolve, field, frozen

from aletheia.providers import hosts
from aletheia.providers.hosts import claude_code, windsurf
from aletheia.reconcile import AletheiaError, Scope, apply, destroy, plan, verify
from aletheia.reconcile.tasks import saved
from tests.platforms import needs_modes

SERVER = '[mcp.docs]\ncommand = "docs-mcp"\nargs = ["--port", "80"]\n'
DENY = '[permissions.company]\neffect = "deny"\nshell = ["terraform apply"]\n'
SERVERS, SETTINGS = "etc/claude/servers.json", "etc/claude/settings.json"


@frozen
class SiteScope(Scope):
    """It has no project, and is not in the home."""

    level = "site"
    has_root = False
    is_committed = False
    is_personal = False
    is_in_home = False
    is_portable = False
    is_trusted = True
    file_mode = 0o640
    state_mode = 0o600
    flag = "--site"

    folder: Path = field(kw_only=True)

    @property
    def base(self):
        return self.folder

    @property
    def state_file(self):
        return self.folder / "var/state.lock"


@pytest.fixture
def site(box, monkeypatch):
    host = claude_code.PROVIDER
    servers = evolve(host.mcp.files, elsewhere=(f"site:{SERVERS}",))
    settings = evolve(host.permissions.files, elsewhere=(f"site:{SETTINGS}",))
    host = evolve(
        host,
        mcp=evolve(host.mcp, files=servers),
        permissions=evolve(host.permissions, files=settings),
        skills=(*host.skills, "site:etc/claude/skills"),
    )
    monkeypatch.setattr(claude_code, "PROVIDER", host)
    hooks = windsurf.PROVIDER.hooks
    hooks = evolve(hooks, files=evolve(hooks.files, elsewhere=("site:etc/windsurf/hooks.json",)))
    monkeypatch.setattr(windsurf, "PROVIDER", evolve(windsurf.PROVIDER, hooks=hooks))
    hosts.built_in.cache_clear()
    folder = box.root / "site"
    (folder / "etc").mkdir(parents=True)
    yield SiteScope(box.machine, None, folder / "etc/aletheia.toml", folder=folder)
    hosts.built_in.cache_clear()


def declare(scope, text, hosts=("claude-code",)):
    scope.declaration.write_text(f"hosts = {json.dumps(hosts)}\n{text}")


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def data(scope, name):
    return json.loads((scope.base / name).read_bytes())


def outside_the_data_folder(box):
    return {name for name in files(box.home) if not name.startswith(".aletheia/")}


def test_it_applies_verifies_and_destroys_in_its_own_files_alone(box, site):
    theirs = b'{\n  "theme": "dark"\n}\n'
    box.write(site.base / SETTINGS, theirs)
    declare(site, SERVER + DENY)
    assert not verify(site).ok

    apply(plan(site))
    server = data(site, SERVERS)["mcpServers"]["docs"]
    assert (server["command"], server["args"]) == ("docs-mcp", ["--port", "80"])
    assert data(site, SETTINGS)["permissions"]["deny"] == ["Bash(terraform apply *)"]
    assert files(site.base) == {"etc/aletheia.toml", "var/state.lock", SERVERS, SETTINGS}
    assert not outside_the_data_folder(box)
    assert not files(box.project)
    assert not Scope.user(machine=box.machine).state_file.exists()
    assert verify(site).ok
    assert not plan(site).changed

    box.replace(site.base / SERVERS, "docs-mcp", "other-mcp")
    assert [found.name for found in verify(site).resources if found.status == "drift"] == ["docs"]
    box.replace(site.base / SERVERS, "other-mcp", "docs-mcp")

    destroy(site)
    assert files(site.base) == {"etc/aletheia.toml", SETTINGS}
    assert (site.base / SETTINGS).read_bytes() == theirs


@needs_modes
def test_its_files_get_its_modes(site):
    declare(site, SERVER)
    apply(plan(site))
    assert stat.S_IMODE((site.base / SERVERS).stat().st_mode) == 0o640
    assert stat.S_IMODE(site.state_file.stat().st_mode) == 0o600


def test_what_a_host_has_no_place_for_goes_neither_to_the_home_nor_to_a_project(box, site):
    box.write(site.base / "etc/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidy\n---\nTidy.\n")
    others = """
        [skills.tidy]
        path = "tidy"
        [rules.short]
        text = "Be short."
        [hooks.check]
        event = "before_tool"
        command = "check"
        [agents.helper]
        description = "Helps"
        text = "Help."
        [commands.go]
        text = "Go."
    """
    declare(site, SERVER + DENY + others, [host for host in hosts.IDS if host != "windsurf"])
    done = apply(plan(site))
    own = {"etc/aletheia.toml", "etc/tidy/SKILL.md", "var/state.lock"}
    assert files(site.base) - own == {SERVERS, SETTINGS, "etc/claude/skills/tidy/SKILL.md"}
    assert not outside_the_data_folder(box)
    assert not files(box.project)
    assert any("has no MCP servers in site scope" in each.detail for each in done.differences)


def test_its_guard_runs_from_its_own_folder(box, site):
    declare(site, DENY, ["windsurf"])
    apply(plan(site))
    guard = site.base / ".agents/aletheia.hooks"
    handlers = [
        h for group in data(site, "etc/windsurf/hooks.json")["hooks"].values() for h in group
    ]
    assert handlers
    assert all(str(guard) in handler["command"] for handler in handlers)
    assert guard.is_file()
    assert not outside_the_data_folder(box)


def test_the_user_and_a_project_do_not_write_its_files(box, site):
    for user in (True, False):
        box.declare("claude-code", SERVER + DENY, user=user)
    box.apply()
    box.apply("--global")
    assert not files(site.base)
    assert not [name for name in files(box.root) if "etc/claude" in name]


def test_it_has_none_of_the_users_secrets(site):
    declare(site, '[secrets.TOKEN]\ncommand = "pass show token"\n')
    with pytest.raises(AletheiaError, match="your own declaration"):
        plan(site)


def test_advice_names_its_flag(site):
    with pytest.raises(AletheiaError, match="`aletheia init --site`"):
        plan(site)


def test_its_plan_is_not_saved_as_the_users(box, site):
    declare(site, SERVER)
    with pytest.raises(AletheiaError, match="`aletheia apply --site`"):
        saved.save(plan(site), box.root / "plan.json")
