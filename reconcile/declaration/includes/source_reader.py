"""Telling what sort of source a folder is, and reading it as a layer."""

import attrs

from aletheia.providers.declarations import Declaration
from aletheia.providers.desired import EntryError
from aletheia.providers.origins import Included, Layer
from aletheia.providers.packages import relocation
from aletheia.providers.packages.folder import SourceFolder
from aletheia.providers.workspace import Workspace
from aletheia.reconcile.declaration.layers import pointing
from aletheia.reconcile.scope import DECLARATION
from aletheia.resources.errors import suggest

#: With these, a source could run a command for a secret, or write to any file.
_NOT_IN_SOURCES = ("secrets", "providers")


def layer(workspace: Workspace, source: Included) -> Layer:
    folder = SourceFolder(workspace, source)
    if folder.has(DECLARATION):
        found = _declaration(folder)
    else:
        from aletheia.providers.packages import formats

        found = formats.layer(folder)
    with pointing(found.place):
        return relocation.relocated(workspace, found)


def _declaration(folder: SourceFolder) -> Layer:
    document, label, source = folder.document(DECLARATION), folder.label(DECLARATION), folder.source
    found = Layer(document.data, source.folder, lambda key: (label, document.line(key)), source)
    known = [key for key in attrs.fields_dict(Declaration) if key not in _NOT_IN_SOURCES]
    with pointing(found.place):
        for key in document.data:
            if key in _NOT_IN_SOURCES:
                cause = f"`{key}` cannot be in a source, and this is include.{source.name}"
                raise EntryError((key,), "invalid", cause, "Move it to your own declaration.")
            if key not in known:
                cause = f"`{key}` is not a known key"
                raise EntryError((key,), "invalid", cause, suggest(key, known))
    return found
