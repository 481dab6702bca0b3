"""The keywords that functions took in the first release.

Only a program that imports a module by its old name gets them, so no other run pays for a wrapper.
"""

import functools
import inspect
from collections.abc import Callable
from types import ModuleType

_RENAMED = {"site": "workspace", "target": "managed", "wishes": "desired_state"}


def accept_in(module: ModuleType) -> None:
    """Let the module's own functions and methods take the old keywords as well."""
    classes = [value for value in vars(module).values() if inspect.isclass(value)]
    for owner in (module, *classes):
        for name, value in list(vars(owner).items()):
            if inspect.isfunction(value) and value.__module__ == module.__name__:
                setattr(owner, name, _accepting(value))


def _accepting(function: Callable[..., object]) -> Callable[..., object]:
    takes = inspect.signature(function).parameters
    renamed = {old: new for old, new in _RENAMED.items() if new in takes and old not in takes}

    @functools.wraps(function)
    def call(*args: object, **keywords: object) -> object:
        return function(*args, **{renamed.get(key, key): keywords[key] for key in keywords})

    return call if renamed else function
