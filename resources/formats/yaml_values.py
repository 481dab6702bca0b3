"""The value after one key of front matter. Most need no YAML parser, which is slow to import."""

import re

from aletheia.resources import formats
from aletheia.resources.errors import AletheiaError
from aletheia.resources.values import Value

_PLAIN = r"[^\W\d](?:[^:#\n]++|:(?=\S)|(?<=\S)#)*+"
_SCALAR = rf"""{_PLAIN}|'(?:[^'\n]|'')*+'|"[^"\\\n]*+\""""
#: The commonest slip, as in `description: Use when: ...`.
_SECOND_COLON = re.compile(rf" ++{_PLAIN}:\s")
_ONE = re.compile(rf" ++({_SCALAR})\s*+")
_LIST = re.compile(rf" *+(?P<bullet>\n *+- )(?:{_SCALAR})(?:(?P=bullet)(?:{_SCALAR}))*+\s*+")
_BLOCK = re.compile(r" ++([|>])(-?)\n((?P<indent> ++)\S.*+\n(?:(?P=indent)\S.*+\n)*+)\n*+")
_WORDS = {
    spelled: value
    for word, value in {"true": True, "false": False, "null": None}.items()
    for spelled in (word, word.title(), word.upper())
}


def parse(spelled: str) -> Value:
    """`spelled` is all that follows the key's colon. Raises `AletheiaError` if it is not YAML."""
    text = spelled.replace("\r\n", "\n")
    if text.replace("\n", "").isprintable():
        if one := _ONE.fullmatch(text):
            return _scalar(one[1])
        if items := _LIST.fullmatch(text):
            return [_scalar(item) for item in text.split(items["bullet"])[1:]]
        if block := _BLOCK.fullmatch(text):
            lines = (line.lstrip(" ") for line in block[3].splitlines())
            joined = ("\n" if block[1] == "|" else " ").join(lines)
            return joined if block[2] else f"{joined}\n"
        if _SECOND_COLON.match(text):
            raise AletheiaError("unparsable", "a value with `: ` in it needs quotes")
    return formats.parse("yaml", f"key:{spelled}").get("key")


def _scalar(spelled: str) -> Value:
    word = spelled.strip()
    if word[0] == "'":
        return word[1:-1].replace("''", "'")
    return word[1:-1] if word[0] == '"' else _WORDS.get(word, word)
