"""YAML's values on one line: read as YAML 1.2 reads them, and written so that 1.1 agrees."""

import json
import re

from aletheia.resources.values import Value

_CORE_TAG = "tag:yaml.org,2002:"
_WORDS = {
    spelled: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelled in (word, word.title(), word.upper())
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]++)|(?P<based>0o[0-7]++|0x[0-9a-fA-F]++)"
    r"|(?P<named>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
    r"|[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?"
)
_NEEDS_QUOTES = re.compile(
    # What some reader takes for a boolean, a null, a number, a time or a date.
    r"\A(?:y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(?:inf|nan))\Z|\A[-+._]*+(?:\d|\Z)"
    # What is syntax.
    r"""|\A(?:[ ?:,\[\]{}#&*!|>'"%@`]|- |---|\.\.\.)|: | #|[: ]\Z""",
    re.IGNORECASE,
)
_FLOW_SYNTAX = re.compile(r"[,\[\]{}:?]")


def resolve(text: str, tag: str | None, *, plain: bool) -> Value:
    """A scalar's value. Dates stay strings, and so does whatever has an application's own tag."""
    if tag and not tag.startswith(_CORE_TAG):
        return f"{tag} {text}"
    if tag == f"{_CORE_TAG}str" or not (plain or tag):
        return text
    if number := _NUMBER.fullmatch(text):
        if number["decimal"] or number["based"]:
            return int(text, 0 if number["based"] else 10)
        return float(text.replace(".", "") if number["named"] else text)
    return _WORDS.get(text, text)


def render(value: Value, *, in_flow: bool) -> str:
    if isinstance(value, dict | list):
        inside = ", ".join(flow_items(value))
        return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"
    if isinstance(value, float):
        # YAML 1.1 needs a point in every float.
        return re.sub(r"^(-?\d+)(?=e)|^(-?)(?=inf|nan)", _with_point, repr(value))
    if value is None or isinstance(value, int):
        return json.dumps(value)
    text = str(value)
    is_syntax = _NEEDS_QUOTES.search(text) or (in_flow and _FLOW_SYNTAX.search(text))
    if text.isprintable() and not is_syntax:
        return text
    return "".join(map(_escaped, json.dumps(text, ensure_ascii=False)))


def flow_items(container: Value) -> list[str]:
    if isinstance(container, list):
        return [render(item, in_flow=True) for item in container]
    return [f"{render(k, in_flow=True)}: {render(v, in_flow=True)}" for k, v in container.items()]


def _with_point(found: re.Match[str]) -> str:
    return f"{found[1]}.0" if found[1] else f"{found[2]}."


def _escaped(character: str) -> str:
    if character.isprintable():
        return character
    code = ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
