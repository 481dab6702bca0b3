"""A repository with ignore rules, a teammate's clone of it, and what a commit would hold."""

from tests.personal.helpers import commit, git
from tests.sandbox import Sandbox

PRIVATE = "only-for-my-eyes"
SKILL = "---\nname: s\ndescription: A skill.\n---\nDo it.\n"


def repository(box, *ignored):
    git(box, "init", "-q")
    box.write(".gitignore", "".join(f"{line}\n" for line in ignored))


def clone(box):
    """Commits all that git takes. The teammate has a home, and so a data folder, of their own."""
    commit(box)
    other = Sandbox(box.root / "teammate")
    (other.project / ".git").rmdir()
    git(other, "clone", "-q", str(box.project), ".")
    return other


def follow(box, other):
    commit(box)
    git(other, "pull", "-q")


def committable(box):
    """The text of each file that `git add -A` would leave in the index."""
    names = git(box, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    return {name: box.read(name) for name in names if box.path(name).is_file()}


def leaks(box, text=PRIVATE):
    return [name for name, content in committable(box).items() if text in content]


def statuses(box):
    return [found["status"] for found in box.run("verify", "--json", status=None).json["resources"]]
