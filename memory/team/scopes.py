"""Which files a memory is about. A scope is a glob from the project's root, or a plain path."""

from aletheia.runtime import globs


def normal(scope: object) -> str:
    """The scope as it is matched. "" is the whole project."""
    text = scope.strip().replace("\\", "/").removeprefix("./") if isinstance(scope, str) else ""
    return "" if text in ("project", ".", "**", "**/*") else text.strip("/")


def depth(scope: str) -> int:
    return sum(part not in ("", "*", "**") for part in scope.split("/"))


def covers(scope: str, path: str) -> bool:
    if not path.startswith(fixed := globs.fixed(scope)) and f"{path}/" != fixed:
        return False
    names = path.split("/")
    return any(_matches(glob.split("/"), names) for glob in globs.alternatives(scope))


def lies_under(scope: str, folder: str) -> bool:
    return not folder or scope.startswith(f"{folder}/")


def _matches(glob: list[str], names: list[str]) -> bool:
    reached = globs.reach(glob, names)
    may_be_folder = "*" not in glob[-1] and "?" not in glob[-1]
    return len(names) in reached or (bool(reached) and may_be_folder)
