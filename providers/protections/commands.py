"""The commands and skills that only the user may start."""

from collections.abc import Collection, Iterator
from pathlib import Path

from attrs import frozen

from aletheia.providers.dialects import USER_ONLY
from aletheia.providers.kinds.commands import user_only
from aletheia.providers.kinds.prompts.folders import Place
from aletheia.providers.protections.setup import Setup, Tier, keys_of, written_stems
from aletheia.providers.protections.weakening import Weakening
from aletheia.resources.values import Table, lookup

_SKILL = "SKILL.md"


@frozen
class Startable:
    file: Path
    is_users: bool


def weakened(before: Setup, after: Setup, written: Collection[Path]) -> Iterator[Weakening]:
    """One that goes cannot be started at all, so only one that stays can be weakened."""
    sides = [list(_places(before))]
    if not sides[0]:
        return
    sides.append(list(_places(after)))
    stems = written_stems(sides, written)
    if policy := before.provider.skill_reader.policy_file:
        skills = (place for _, place in sides[0] if place.file.name == _SKILL)
        stems |= {p.stem for p in skills if before.has_any([p.file.parent / policy], written)}
    old = {name: found for name, found in _read(sides[0], stems).items() if found.is_users}
    for name, found in _read(sides[1], old).items():
        if not found.is_users:
            sentence = f"only you could start {name}, and the model will be able to"
            yield Weakening(
                before.provider.id, "command", name, before.label(old[name].file), sentence
            )


def _places(setup: Setup) -> Iterator[tuple[Tier, Place]]:
    """Its commands and its skills. Of two with one name, the first counts."""
    dialect = setup.provider.commands
    skills = (
        (tier, Place(file, file.parent.name, is_foreign=False))
        for tier in setup.tiers
        for folder in tier.provider.skill_folders(tier.workspace)
        for file in tier.workspace.disk.glob(folder, f"*/{_SKILL}")
    )
    if dialect and dialect.skill_hides:
        yield from skills
    yield from setup.places(dialect)
    yield from skills


def _read(places: list[tuple[Tier, Place]], names: Collection[str]) -> dict[str, Startable]:
    found: dict[str, Startable] = {}
    for tier, place in places:
        file, name = place.file, place.stem
        if name in names and name not in found and tier.workspace.peek(file):
            found[name] = Startable(file, _is_users(tier, file))
    return found


def _is_users(tier: Tier, file: Path) -> bool:
    workspace, reader, commands = tier.workspace, tier.provider.skill_reader, tier.provider.commands
    if file.name != _SKILL and commands and not commands.as_skill:
        return user_only.is_user_only(_keys(tier, file), commands)
    if reader.policy_file:
        policy = workspace.data(file.parent / reader.policy_file, "yaml")
        return lookup(policy, ("policy", "allow_implicit_invocation")) is False
    if file.name == _SKILL and USER_ONLY not in reader.knows:
        return False
    return _keys(tier, file).get(USER_ONLY) in (True, "true")


def _keys(tier: Tier, file: Path) -> Table:
    """Few files have the key, and parsing the others would cost time."""
    has_key = USER_ONLY in tier.workspace.peek(file)
    return (keys_of(tier.workspace, file) or {}) if has_key else {}
