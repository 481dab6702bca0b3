"""A baseline may drop an entry, whatever `import` has written about it."""

BASELINE = 'hosts = []\nmcp.tracker.command = "tracker-mcp"\n'
DENY = 'permissions.company = { effect = "deny", shell = ["git push"] }\n'


def test_a_table_that_only_kept_an_entry_to_its_hosts_does_not_stop_the_apply(box):
    box.write("base/aletheia.toml", BASELINE + DENY)
    box.declare("claude-code", 'include.base.path = "base"')
    box.apply()
    box.write(".cursor/mcp.json", {"mcpServers": {"mine": {"command": "my-server"}}})
    box.run("import", "--write")
    assert box.data("aletheia.toml")["permissions"] == {"company": {"hosts": ["claude-code"]}}

    box.write("base/aletheia.toml", BASELINE)
    assert "No include gives permissions.company" in box.apply().err
    assert not box.path(".claude/settings.json").exists()
    box.run("verify")
