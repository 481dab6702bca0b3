"""`.aide/config.json`. A key that is absent, or has a wrong value, has its default."""

from collections.abc import Iterator

from aletheia.memory.errors import RefusedError
from aletheia.memory.team.folder import Folder

FILE = "config.json"
DEFAULTS: dict[str, object] = {
    "hooks.correction.enabled": True,
    "hooks.correction.escalate": "off",
    "hooks.edit.maxBlocks": 1,
    "hooks.precompact.mode": "cleanup",
    "hooks.read.maxBlocks": 1,
    "hooks.search.mode": "soft",
    "hooks.stop.mode": "block",
    "hooks.stop.schedule": [{"until": 9, "every": 3}, {"until": 29, "every": 5}, {"every": 10}],
    "hooks.visible": True,
    "injection.area_context": False,
    "injection.enabled": True,
    "injection.excludeScopedPreferences": False,
    "injection.guidelines": "all",
    "injection.maxChars": 1200,
    "injection.preferences": 15,
    "injection.priorityAlwaysOverride": True,
    "injection.technical": False,
    "memories.defaultShared": True,
    "recall.limit": 20,
    "recall.minScopeDepth": 1,
}
_WORDS = {
    "hooks.correction.escalate": ("off", "block"),
    "hooks.precompact.mode": ("cleanup", "off"),
    "hooks.search.mode": ("soft", "block", "off"),
    "hooks.stop.mode": ("block", "off"),
}
_AMOUNTS = ("area_context", "guidelines", "preferences", "technical")
_TYPES: dict[type, str] = {bool: "true or false", int: "a whole number", list: "a list"}


def _lacks(key: str, value: object) -> str:
    """What the value should have been, or "" if it will do."""
    if key in _WORDS:
        return "" if value in _WORDS[key] else " or ".join(f'"{word}"' for word in _WORDS[key])
    if key.removeprefix("injection.") in _AMOUNTS:
        return "" if isinstance(value, int) or value == "all" else 'a number, "all" or false'
    wanted = type(DEFAULTS[key])
    return "" if type(value) is wanted else _TYPES[wanted]


class TeamSettings:
    def __init__(self, folder: Folder) -> None:
        self._data: object = {}
        #: Why the file is ignored, if it is.
        self.problem = ""
        try:
            self._data = folder.read(FILE)
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RefusedError) as error:
            self.problem = str(error)

    def _given(self, key: str) -> object:
        value = self._data
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return DEFAULTS[key] if value is None else value

    def __getitem__(self, key: str) -> object:
        value = self._given(key)
        return DEFAULTS[key] if _lacks(key, value) else value

    def mistakes(self) -> Iterator[str]:
        for key in DEFAULTS:
            if wanted := _lacks(key, self._given(key)):
                yield f"`{key}` is ignored: it must be {wanted}"

    def number(self, key: str) -> int:
        value = self[key]
        assert isinstance(value, int), f"{key} is not a numeric setting"
        return max(value, 0)

    def reflects_on(self, turn: int) -> bool:
        """Each phase of the schedule counts from the end of the one before."""
        schedule, start, every = self["hooks.stop.schedule"], 0, 5
        if not isinstance(schedule, list):
            schedule = []
        for phase in schedule:
            step, until = (
                phase.get(key) if isinstance(phase, dict) else 0 for key in ("every", "until")
            )
            every = step if isinstance(step, int) and step > 0 else every
            if not isinstance(until, int) or turn <= until:
                break
            start = until
        return (turn - start) % every == 0
