"""An edited copy of a command."""

from aletheia.providers.kinds.commands import KIND
from aletheia.providers.kinds.prompts.pull import PromptPuller

PULLER = PromptPuller(KIND)
