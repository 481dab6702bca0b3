"""The Rules tab. It changes the user's declaration, and only its rules.

The page is one form, so whichever button is pressed, what was typed elsewhere comes back.
A rule's fields are `text:NAME`, and `seen:NAME` for the version that the page was made from.
"""

from collections.abc import Mapping

from attrs import frozen
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from aletheia.providers.declarations import Rule
from aletheia.reconcile import AletheiaError, Plan, Scope, apply
from aletheia.reconcile.request import of_kind
from aletheia.reconcile.tasks import rulebook
from aletheia.server.notices import Notice
from aletheia.server.web import form, go_on, machine_of, notice_of, page, paged


@frozen
class Editor:
    name: str
    rule: Rule
    #: What was typed and is not saved, if anything.
    draft: str | None
    #: The file's text has changed since the draft was begun.
    is_overtaken: bool

    @property
    def seen(self) -> str:
        return rulebook.version(self.rule.text)


def show(request: Request) -> Response:
    return _page(request, notice_of(request))


def _page(request: Request, notice: Notice | None, status: int = 200) -> Response:
    typed = notice.typed if notice else {}
    drafts = _drafts(typed)
    try:
        rules = rulebook.declared(Scope.user(machine=machine_of(request)))
    except AletheiaError as error:
        unsaved = list(filter(None, [typed.get("text"), *drafts.values()]))
        return page(request, "error", status=400, error=str(error), unsaved=unsaved)
    editors = []
    for name, rule in rules.items():
        draft, now = drafts.pop(name, None), rulebook.version(rule.text)
        draft = None if draft is None or rulebook.version(draft) == now else draft
        editors.append(
            Editor(name, rule, draft, draft is not None and typed[f"seen:{name}"] != now)
        )
    shown = paged(request, editors)
    # A draft is shown even if its rule has moved to another page, or is gone.
    strays = [e for e in editors if e.draft is not None and e not in shown.items]
    new = "\n\n".join(filter(None, [typed.get("text"), *drafts.values()]))
    return page(request, "rules", status=status, notice=notice, rules=shown, strays=strays, new=new)


def _drafts(fields: Mapping[str, str]) -> dict[str, str]:
    texts = {key[5:]: text for key, text in fields.items() if key.startswith("text:")}
    return {
        name: text
        for name, text in texts.items()
        if fields.get(f"seen:{name}") not in (None, rulebook.version(text))
    }


def change(request: Request, fields: Mapping[str, str]) -> Response:
    # A button sends `save:NAME`. A script may send `action`, `name` and `text`.
    action, _, name = fields.get("action", "").partition(":")
    if action not in ("add", "save", "remove"):
        raise AletheiaError("usage", "the action must be add, save or remove")
    own = f"text:{name}" if name else "text"
    name = name or fields.get("name", "")
    scope, seen = Scope.user(machine=machine_of(request)), fields.get(f"seen:{name}", "")
    try:
        said = _carry_out(scope, action, name, fields.get(own, ""), seen)
    except AletheiaError as error:
        status = {"not-found": 404, "stale-plan": 409, "locked": 503}.get(error.code, 400)
        message = f"{error.cause.removesuffix('.')}. {error.remedy}"
        return _page(request, Notice(f"Not done: {message}", "bad", fields), status)
    rest = {key: text for key, text in fields.items() if key != own}
    return go_on(request, "/rules", Notice(said, typed=rest))


def _carry_out(scope: Scope, action: str, name: str, text: str, seen: str) -> str:
    """The second click of a double click finds the work done, and says what is true."""
    if action == "add":
        plan = apply(rulebook.add(scope, [text], name.strip()), exact=False)
        added = [change.name for change in of_kind("rules", plan.amendments)]
        return f"Added {added[0]}.{_hint(plan)}" if added else "That rule is in the list."
    if action == "save":
        if seen == rulebook.version(text):
            return f"You have not changed {name}, so there was nothing to save."
        plan = apply(rulebook.edit(scope, name, text, seen=seen), exact=False)
        return f"Saved {name}.{_hint(plan)}"
    try:
        return (
            f"Removed {name}.{_hint(apply(rulebook.remove(scope, name, seen=seen), exact=False))}"
        )
    except AletheiaError as error:
        if error.code != "not-found" or not seen or name in rulebook.declared(scope):
            raise
    return f"The rule {name} has been removed."


def _hint(plan: Plan) -> str:
    if plan.has_no_host:
        return " No tool gets your rules yet. To choose one, run `aletheia add host ID --global`."
    return " To update your tools, run `aletheia apply --global`."


ROUTES = [Route("/rules", show), Route("/rules", form(change), methods=["POST"])]
