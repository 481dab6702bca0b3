"""Putting off the work of imports that `verify`, `plan` and `apply` may never need.

Only the console script does this, since it changes what the whole process imports.
"""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

#: attrs and pathlib import these at once, which would be a tenth of a first `verify`.
MODULES = ("attr.validators", "attrs.validators", "inspect", "ipaddress", "tokenize")


def install() -> None:
    for name in MODULES:
        if name not in sys.modules:
            _postpone(name)
    from aletheia.resources import models

    models.is_deferring = True


def _postpone(name: str) -> None:
    """The module gets its contents when something asks for one of them."""
    package = PathFinder.find_spec(name.partition(".")[0]) if "." in name else None
    spec = PathFinder.find_spec(name, package.submodule_search_locations if package else None)
    if not (spec and (loader := spec.loader)):
        return
    module = sys.modules[name] = module_from_spec(spec)

    # `importlib.util.LazyLoader` would load it at the second `import` statement that names it.
    def load(attribute: str) -> object:
        del vars(module)["__getattr__"]
        loader.exec_module(module)
        return getattr(module, attribute)

    vars(module)["__getattr__"] = load
