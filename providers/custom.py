"""A provider that a user declares: one of our dialects, in files of its own."""

from attrs import evolve

from aletheia.providers.declarations import CustomHost, Places
from aletheia.providers.dialects import Files, Instructions
from aletheia.providers.prompt_dialects import Prompts
from aletheia.providers.provider import Evidence, Provider


def provider(host: str, custom: CustomHost, dialect: Provider) -> Provider:
    mcp, hooks, rules, settings = dialect.mcp, dialect.hooks, dialect.rules, dialect.settings
    return Provider(
        id=host,
        title=custom.title or host,
        evidence=Evidence(date=""),
        mcp=evolve(mcp, files=_files(custom.mcp)) if mcp else None,
        hooks=evolve(
            hooks,
            files=_files(custom.hooks),
            approval="",
            trusted=None,
            speaks=hooks.speaks or dialect.id,
        )
        if hooks
        else None,
        rules=rules
        and evolve(
            rules,
            project=_instructions(custom.rules.project),
            user=_instructions(custom.rules.user),
            elsewhere={},
            folder=None,
            listed_in=None,
        ),
        skills=(*_one(custom.skills.project), *_one(custom.skills.user)),
        agents=_prompts(dialect.agents, custom.agents),
        commands=_prompts(dialect.commands, custom.commands),
        skill_reader=dialect.skill_reader,
        permissions=evolve(dialect.permissions, files=_files(custom.permissions), guarded=()),
        settings=evolve(settings, files=_files(custom.settings)) if settings else None,
    )


def _one(path: str) -> tuple[str, ...]:
    return (path,) if path else ()


def _files(places: Places) -> Files:
    return Files(project=_one(places.project), user=_one(places.user))


def _instructions(path: str) -> Instructions | None:
    return Instructions(places=(path,)) if path else None


def _prompts(dialect: Prompts | None, places: Places) -> Prompts | None:
    return dialect and dialect.moved(*_one(places.project), *_one(places.user))
