"""What must hold after every command. Each judge gives a sentence for each fault that it sees."""

import re
from typing import NamedTuple

from tests.faults.team.protections import ALLOWED, COMMANDS, DENIED, HELD, LEVELS, OPEN, Question

#: Every text that a person types has a word of its own. It is `hushN` if git ignores the file.
OWN_WORD = re.compile(r"(?:hush|mine)\d+x")
MARK = re.compile(r"hush\d+x")
#: The kinds under `weakens` that can tell of each kind of question.
KINDS = {"call": {"deny", "ask"}, "hook": {"hook", "switch"}}


class First(NamedTuple):
    """Something that was in a file before Aletheia came to it."""

    file: str
    text: str
    #: An entry with this word is that very entry. None for what no removal may take.
    entry: str | None = None
    #: For a permission, its effect.
    effect: str | None = None

    def is_named_in(self, text):
        return bool(self.entry) and (self.entry in text or self.text in text)

    def is_there(self, clone):
        if self.effect and self.file == "opencode.json":
            # A pattern has one effect here, so a stricter one has to take the place of the user's.
            rules = clone.table(self.file).get("permission", {}).get("bash", {})
            return self.text in rules and LEVELS[rules[self.text]] >= LEVELS[self.effect]
        if self.effect:
            return self.text in clone.table(self.file).get("permissions", {}).get(self.effect, [])
        return self.text in clone.text(self.file)


def shared_marks(clone):
    """Each marked word that git would commit, with a file that has it."""
    files = sorted(clone.shared_files())
    return {mark: file for file in files for mark in MARK.findall(f"{file} {clone.text(file)}")}


def leaks(clone, published):
    for mark, file in shared_marks(clone).items():
        if mark not in published:
            yield f"leak: git would commit {mark} in {file}"


def losses(clone, firsts):
    for first in sorted(firsts, key=str):
        if not first.is_there(clone):
            yield f"loss: {first.text} was in {first.file} first, and is gone"


def weakened(before, after):
    """A hook that is gone stops nothing. An agent, command or server that is gone does no harm."""
    for question, level in before.items():
        gone = OPEN if question.kind == "hook" else level
        if level > OPEN and after.get(question, gone) < level:
            yield question


def unlisted(before, after, listed):
    for question in weakened(before, after):
        if not any(_tells_of(item, question) for item in listed):
            yield f"unlisted: {_name(question)} is weakened, and the plan does not say so"


def _tells_of(item, question):
    words = f"{item['what']} {item['sentence']}".replace(":", " ")  # Cursor has `git:push`
    is_covered = question.kind == "call" and question.subject.startswith(f"{item['what']} ")
    return (
        question.host in (None, item["host"])
        and item["kind"] in KINDS.get(question.kind, {question.kind})
        and (is_covered or question.subject in words)
    )


def harms(before, after):
    """For `import`, a new host and a new include, which may weaken nothing."""
    for question in weakened(before, after):
        yield f"weakened: {_name(question)}, by a step that may weaken nothing"
    for question in sorted(after.keys() - before.keys(), key=str):
        elsewhere = {level for other, level in before.items() if other[1:] == question[1:]}
        is_own = OWN_WORD.fullmatch(question.subject)
        if is_own and elsewhere == {HELD} and after[question] == OPEN:
            yield f"weakened: {_name(question)} arrived without the limit that it has at home"


def out_of_force(declaration, after):
    """After an apply, each host denies the commands that the team denies for all."""
    for entry in declaration.get("permissions", {}).values():
        if entry.get("effect") != "deny" or entry.keys() & {"hosts", "enabled"}:
            continue
        for command in sorted(set(COMMANDS).intersection(entry.get("shell", []))):
            for host in declaration["hosts"]:
                if after[Question(host, "call", command)] != DENIED:
                    yield f"out of force: {host} does not deny {command}"


def revoked(command, after):
    """After an apply, no host allows a command that nothing and nobody allows any more."""
    for question, level in after.items():
        if question.subject == command and level == ALLOWED:
            yield f"revoked: {question.host} still allows {command}"


def _name(question):
    return f"{question.host or 'a host'}'s {question.kind} {question.subject}"
