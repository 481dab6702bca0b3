"""Host-neutral declarations, the kinds of entry in them, and each host's data."""

from aletheia.providers import former_names

former_names.install()


def __getattr__(name: str) -> object:
    if name != "desire":
        raise AttributeError(name)
    from aletheia.providers.former_calls import desire

    return desire
