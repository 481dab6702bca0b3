"""Any tool that reads `AGENTS.md`."""

from aletheia.providers.dialects import NESTED_AGENTS_MD, Instructions, Rules
from aletheia.providers.provider import Provider

PROVIDER = Provider(
    id="agents-md",
    title="AGENTS.md",
    markers=("AGENTS.md",),
    is_convention=True,
    rules=Rules(project=Instructions(places=("AGENTS.md",)), folder=NESTED_AGENTS_MD),
    notes=("It has no file for rules in your home. Use `rules sync` to put them in a project.",),
)
