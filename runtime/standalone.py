"""The start of the generated file that holds the runtime, for a machine without Aletheia."""

import marshal
import os
import sys
from importlib.machinery import ModuleSpec

MODULES = {"aletheia": "", "aletheia.runtime": ""}


class TextModules:
    """Imports from `MODULES`."""

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        return ModuleSpec(name, self, is_package=True) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: object) -> None:
        name = vars(module)["__name__"]
        if source := MODULES[name]:
            exec(marshal.loads(compiled(name, source)), vars(module))


def compiled(name: str, source: str) -> bytes:
    """Compiling takes longer than judging, so the result is kept, and outside the project."""
    data = os.path.expanduser(os.getenv("ALETHEIA_DATA_DIR") or "~/.aletheia")
    path = os.path.join(data, "cache", f"{name}-{len(source)}-{sys.hexversion:x}")
    is_kept = os.path.isabs(data) and os.getenv("ALETHEIA_NO_CACHE", "") in ("", "0")
    start = f"{sys.version}\n{source}\0".encode()
    if is_kept and (found := read(path)).startswith(start) and found.endswith(b"\0end"):
        return found[len(start) :]
    code = marshal.dumps(compile(f"from __future__ import annotations\n{source}", name, "exec"))
    if is_kept:
        write(path, start + code + b"\0end")
    return code


def read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            is_own = os.name == "nt" or os.fstat(file.fileno()).st_uid == os.getuid()
            return file.read() if is_own else b""
    except OSError:
        return b""


def write(path: str, content: bytes) -> None:
    folder, draft = os.path.dirname(path), f"{path}.{os.getpid()}"
    try:
        for each in (os.path.dirname(folder), folder):
            if not os.path.isdir(each):
                os.mkdir(each, 0o700)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        os.replace(draft, path)
    except OSError:
        return


def main(args: "list[str]") -> None:
    """A status other than 0 and 2 makes the hook try the next Python."""
    if sys.version_info < (3, 9):  # noqa: UP036 - it is run by any Python
        sys.exit(1)
    sys.meta_path.insert(0, TextModules())
    from aletheia.runtime.hosts import HOSTS

    if args[1] not in HOSTS:
        sys.exit(f"This file does not know {args[1]}. Run `aletheia apply`.")
    name = {"guard": "aletheia.runtime.guard", "hook": "aletheia.runtime.adapter"}[args[0]]
    __import__(name)
    os._exit(sys.modules[name].run(args[1:]))
