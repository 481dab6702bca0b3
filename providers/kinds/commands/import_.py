"""A command that a host has."""

from aletheia.providers.declarations import Prompt
from aletheia.providers.kinds.commands import KIND
from aletheia.providers.kinds.prompts.import_ import PromptImporter
from aletheia.providers.kinds.prompts.meaning import Meaning


class CommandImporter(PromptImporter[Prompt]):
    def entry(self, said: Meaning, host: str, text: str, description: str) -> Prompt:
        override = {host: said.native} if said.native else {}
        return Prompt(text=text, description=description, override=override)


IMPORTER = CommandImporter(KIND)
