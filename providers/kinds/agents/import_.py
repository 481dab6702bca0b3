"""An agent that a host has, with its tools in the declaration's words."""

from aletheia.providers.declarations import Agent
from aletheia.providers.dialects import marked
from aletheia.providers.kinds.agents import KIND, limits, tool_keys
from aletheia.providers.kinds.prompts.import_ import PromptImporter
from aletheia.providers.kinds.prompts.meaning import Meaning


class AgentImporter(PromptImporter[Agent]):
    def entry(self, said: Meaning, host: str, text: str, description: str) -> Agent:
        tools, own = said.dialect.tools, tool_keys(said)
        words, native = limits.read(said.keys, tools).words, said.native
        plain, _ = limits.write(
            limits.Limit() if words is None else limits.of_words(words), tools, ()
        )
        if limits.read(plain, tools) != limits.read(own, tools):
            native |= own  # the declaration's words say less
        override = {host: native} if native else {}
        return Agent(text=text, description=description, tools=words, override=override)

    def own_limits(self, said: Meaning) -> list[str]:
        tools = said.dialect.tools
        keys = super().own_limits(said) + marked(said.keys, tools.planning)
        if tools.form == "denials" and limits.read(said.keys, tools).lost:
            keys += tool_keys(said)
        return keys


IMPORTER = AgentImporter(KIND)
