"""An edit of an agent's tools: the abilities that a copy has gained or lost go to the original."""

from aletheia.providers.desired import UnsupportedError
from aletheia.providers.kinds.agents import KIND, limits
from aletheia.providers.kinds.agents.limits import Limit
from aletheia.providers.kinds.prompts import meaning
from aletheia.providers.kinds.prompts.pull import PromptEdit, PromptPuller
from aletheia.providers.prompt_dialects import Tools
from aletheia.resources.values import ABSENT, Table, Value


class AgentEdit(PromptEdit):
    def key(self, key: str, old: Value, new: Value) -> None:
        tools, dialect, words = self.new.dialect.tools, self.dialect, self.entry.tools
        is_native = dialect and words is None and meaning.is_same_dialect(dialect, self.new.dialect)
        if key not in (tools.key, tools.denied) or is_native:
            super().key(key, old, new)
            return
        had, has = (limits.read(side.keys, tools).granted for side in (self.old, self.new))
        if words is not None:
            given = limits.of_words(words).granted
        else:
            given = limits.read(self.content.keys, dialect.tools).granted if dialect else limits.ALL
        # Taking a list away lifts the limit. Taking a switch away gives only what it withheld.
        is_lifted = has == limits.ALL and tools.form != "switch"
        wanted = limits.ALL if is_lifted else given - (had - has) | (has - had)
        if had == has or wanted == given:
            raise UnsupportedError("the other hosts have no name for that change of its tools")
        if dialect and words is None:
            self.keys |= _in_source(self.content.keys, dialect.tools, given, wanted)
        elif (now := Limit(wanted).words) is None:
            self.put(("tools",), ABSENT)
        elif set(now) == set(words or ()):
            raise UnsupportedError("`tools` has no word for that change")
        else:
            self.put(("tools",), list(dict.fromkeys(w for w in (*(words or ()), *now) if w in now)))


def _in_source(keys: Table, tools: Tools, given: frozenset[str], wanted: frozenset[str]) -> Table:
    """A list keeps the names that the edit is not about, such as `Bash(git:*)`."""
    spelled, lost = keys.get(tools.key), given - wanted
    if tools.form == "list" and spelled is not None and limits.ALL not in (given, wanted):
        names = limits.names_in(spelled)
        names = [n for n in names if lost.isdisjoint(limits.read({tools.key: [n]}, tools).granted)]
        if gained := wanted - given:
            names += limits.write(Limit(frozenset(gained)), tools, ())[0][tools.key]
        names = list(dict.fromkeys(names or tools.nothing))
        changed: Table = {
            tools.key: ", ".join(names) if isinstance(spelled, str) and names else names
        }
    elif limits.read(keys, tools).lost:
        raise UnsupportedError("its source limits its tools in a way that only its own host has")
    else:
        changed = {key: ABSENT for key in (tools.key, tools.denied) if key in keys}
        changed |= limits.write(Limit(wanted), tools, ())[0]
    return changed


PULLER = PromptPuller(KIND, AgentEdit)
