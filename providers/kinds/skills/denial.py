"""The rule that keeps a skill from the model, for a host that ignores the skill's own key."""

from attrs import evolve

from aletheia.providers.desired import DesiredState
from aletheia.providers.kinds.permissions.form import Claim, Form
from aletheia.providers.provider import Provider
from aletheia.resources.values import lookup


def is_possible(state: DesiredState, provider: Provider) -> bool:
    if not (provider.skill_reader.denied_by and provider.permissions.files):
        return False
    form = Form.of(state.workspace, provider)
    # One word for all tools leaves no place for a rule.
    return not isinstance(
        lookup(state.workspace.data(form.file, form.syntax), form.dialect.key), str
    )


def add(state: DesiredState, provider: Provider, name: str, called: str) -> None:
    """`called` is the name in the `SKILL.md` that the host reads."""
    form = Form.of(state.workspace, provider)
    rule = form.own("deny", provider.skill_reader.denied_by.format(called))
    assert rule is not None
    claims = [Claim(f"skill-{name}", rule)]
    for desired in form.place(claims):
        state.add(evolve(desired, entries=(("skills", name),)))
    for _, how in form.caveats(claims):
        warning = f"skills.{name} is only for you to start, but {provider.id} {how}."
        state.differs("skills", name, provider.id, how, warning=warning)
