"""The names that moved modules had in the first release. Programs may still import them."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

#: For each package, the modules that left it, by the package that they are in now.
_MOVED = {
    "reconcile": {
        "reconcile.declaration": "amending structuring validation config=loading",
        "reconcile.gathering": "claims inventory moves synced",
        "reconcile.planning": "planner takeover",
        "reconcile.reporting": "changes strict tolerance verification",
        "reconcile.writing": "applying plans rewrite writes",
        "resources": "masking",
    },
    "providers": {
        "providers": "site=workspace commands=command_lines",
        "providers.kinds": "memory=memory.rendering overlap settings hooks=hooks.rendering "
        "rules=rules.rendering servers=mcp.rendering skills=skills.rendering",
        "providers.kinds.rules": "instructions rule_text scoped_rules",
    },
}
_RENAMED = {
    "Config": "LoadedDeclaration",
    "Site": "Workspace",
    "Survey": "InstructionFiles",
    "Target": "ManagedFile",
}
#: For a moved module, the names that it lost, by the module that has them now.
_HANDED_ON = {
    "reconcile.amending": {
        "providers.kinds.draft": "unused",
        "reconcile.reporting.amendments": "describe",
    },
    "reconcile.changes": {"reconcile.reporting.shown_values": "masked masked_before"},
    "reconcile.planner": {"reconcile.planning.steps": "Action"},
    "reconcile.plans": {"reconcile.writing.plan": "Work"},
    "reconcile.verification": {"reconcile.reporting.findings": "Status"},
}


def _new_name(name: str) -> str | None:
    package, _, module = name.removeprefix("aletheia.").rpartition(".")
    for home, modules in _MOVED.get(package, {}).items() if name.startswith("aletheia.") else ():
        for old, _, new in (word.partition("=") for word in modules.split()):
            if old == module:
                return f"aletheia.{home}.{new or old}"
    return None


class _Finder:
    """Python asks it last, so it costs an ordinary import nothing."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if _new_name(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        new = import_module(_new_name(module.__name__) or "")
        for old, name in _RENAMED.items():
            if hasattr(new, name):
                setattr(new, old, getattr(new, name))
        for home, names in _HANDED_ON.get(module.__name__.removeprefix("aletheia."), {}).items():
            for name in names.split():
                setattr(new, name, getattr(import_module(f"aletheia.{home}"), name))
        import_module("aletheia.providers.former_keywords").accept_in(new)
        sys.modules[module.__name__] = new


def install() -> None:
    sys.meta_path.append(_Finder())
