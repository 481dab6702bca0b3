"""One server across its hosts: those that share a file, and limits that only some of them have."""

from pathlib import Path

from attrs import evolve

from aletheia.providers.declarations import Server
from aletheia.providers.desired import DesiredState
from aletheia.providers.kinds.mcp import render
from aletheia.resources.values import merged


def _files(desired_state: DesiredState, name: str) -> dict[str, Path]:
    workspace = desired_state.workspace
    places = {h: render.place(workspace, p, name) for h, p in desired_state.providers.items()}
    return {host: workspace.disk.real(file) for host, file in places.items() if file}


def pooled(desired_state: DesiredState, name: str, server: Server) -> Server:
    """Hosts that share a file share the entry, and so each other's `override`.

    Each keeps its own value for a field that both set, which is then reported as a clash.
    """
    if not server.override:
        return server
    files = {h: file for h, file in _files(desired_state, name).items() if server.is_for(h)}
    override = dict(server.override)
    for host, file in files.items():
        for other in (other for other in files if other != host and files[other] == file):
            override[host] = merged(server.override.get(other, {}), override.get(host, {}))
    return evolve(server, override=override)


def name_limits(desired_state: DesiredState, name: str, server: Server) -> None:
    """Say where a switch, a filter or a transport under `override` does not reach a host."""
    if not (server.override and server.enabled):
        return
    from aletheia.providers.kinds.mcp import native_fields

    files = _files(desired_state, name)
    written = {file for host, file in files.items() if server.is_for(host)}
    for host, file in files.items():
        for how in native_fields.limits_elsewhere(server, host):
            if file in written:
                desired_state.differs("mcp", name, host, how)
            else:  # it was kept from this host, as `import` does, and here is why
                reason = f"is not in the entry's `hosts`; if you add it, it {how}"
                desired_state.skip("mcp", name, evolve(server, hosts=None), host, reason)
