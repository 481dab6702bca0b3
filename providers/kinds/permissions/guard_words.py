"""The rules in the command line of a guard's hook."""

import re
from typing import cast
from urllib.parse import unquote

from aletheia.providers.declarations import Effect, Subject
from aletheia.providers.kinds.permissions.meaning import SUBJECTS, Clause

_SUBJECT = "|".join(SUBJECTS)
_RULES = re.compile(rf"""\bguard['"]? \S+ \S+ ['"]?(deny|ask)['"]?( ['"]?(?:{_SUBJECT})=[^;]*)""")
#: A POSIX shell and PowerShell get single quotes, and cmd.exe double ones or none.
_RULE = re.compile(rf""" (?:['"]({_SUBJECT})=([^'"]*)['"]|({_SUBJECT})=([^\s'";]+))""")


def clauses_in(line: str) -> list[Clause]:
    """Nothing, if it is another hook's."""
    found = _RULES.search(line.replace("^", ""))  # the escapes of cmd.exe
    if not found:
        return []
    effect = cast("Effect", found[1])
    return [
        Clause(effect, cast("Subject", quoted or bare), unquote(text or word))
        for quoted, text, bare, word in _RULE.findall(found[2])
    ]
