"""Reading TOML 1.1."""

import re

import tomli

from aletheia.resources.errors import unparsable
from aletheia.resources.values import Table

_QUOTATION = re.compile(r""" (?:\(.*\)|'.*'|".*")(?=(?: twice)?$)""")


def parse(text: str) -> Table:
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        # Apart from what it expected, what the parser quotes is from the file and may be secret.
        cause = error.msg if error.msg.startswith("Expected") else _QUOTATION.sub("", error.msg)
        cause = cause.replace("Cannot declare twice", "Cannot declare a table twice")
        raise unparsable(f"not valid TOML: {cause}", error.lineno, error.colno) from None
