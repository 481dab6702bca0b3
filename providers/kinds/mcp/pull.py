"""An edited server. One that is started through the launcher keeps its secrets."""

from collections.abc import Sequence
from functools import partial

from aletheia.providers.declarations import Server
from aletheia.providers.desired import UnsupportedError
from aletheia.providers.kinds import puller
from aletheia.providers.kinds.mcp import launcher, portable_server
from aletheia.providers.kinds.mcp.import_ import IMPORTER
from aletheia.providers.kinds.pull_draft import Copy, PullDraft
from aletheia.providers.kinds.puller import Puller
from aletheia.providers.provider import Provider
from aletheia.resources.values import Value


class ServerPuller(Puller):
    def pull(self, draft: PullDraft, provider: Provider, copies: Sequence[Copy]) -> None:
        for copy in puller.edited(draft, copies):
            with draft.attempt(copy, copy.entry):
                puller.by_fields(draft, provider, copy, partial(_parse, draft, provider, copy))


def _parse(draft: PullDraft, provider: Provider, copy: Copy, value: Value) -> Server:
    assert provider.mcp is not None
    found, asked = copy.found(provider.id, value), launcher.asked(provider.mcp, copy.desired.value)
    if launcher.asked(provider.mcp, value) != asked:
        raise UnsupportedError("the edit is in how it gets a secret")
    guess = portable_server.read(draft.workspace, provider, found, value) if asked else None
    if guess is None:
        return IMPORTER.parse(draft.workspace, provider, [found])
    return launcher.unwrapped(guess.server, knows_secrets=True)


PULLER = ServerPuller()
