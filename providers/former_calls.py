"""What the first release let a program call here, on top of today's kinds."""

from collections.abc import Iterable, Mapping

from attrs import asdict, evolve

from aletheia.providers.declarations import Declaration, Skill
from aletheia.providers.desired import DesiredState
from aletheia.providers.kinds.rendering import render
from aletheia.providers.kinds.skills.loading import LoadedSkill
from aletheia.providers.kinds.skills.rendering import Bundle
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace


def desire(
    site: Workspace,
    providers: Iterable[Provider],
    declaration: Declaration,
    bundles: Mapping[str, Bundle],
) -> DesiredState:
    """The desired state of a declaration, for all its hosts. `bundles` has each skill's files."""
    skills: dict[str, Skill] = {
        name: LoadedSkill(
            **asdict(skill, recurse=False), folder=bundles[name].source, files=bundles[name].files
        )
        for name, skill in declaration.skills.items()
        if skill.enabled
    }
    return render(site, providers, evolve(declaration, skills=skills))
