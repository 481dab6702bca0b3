"""An edited copy of an agent or a command, as a change of its source or its entry."""

from collections.abc import Sequence

from aletheia.providers.desired import UnsupportedError
from aletheia.providers.kinds import pull_draft, puller
from aletheia.providers.kinds.kind import Found
from aletheia.providers.kinds.prompts import folders, loader, meaning, placeholders
from aletheia.providers.kinds.prompts.loader import LoadedPrompt
from aletheia.providers.kinds.prompts.prompt_kind import AnyPromptKind
from aletheia.providers.kinds.pull_draft import Copy, PullDraft
from aletheia.providers.kinds.puller import Puller
from aletheia.providers.provider import Provider
from aletheia.providers.workspace import Workspace
from aletheia.resources.document import Document
from aletheia.resources.toml_revision import revised
from aletheia.resources.values import ABSENT, Table, Value, same


class PromptEdit:
    def __init__(
        self, kind: AnyPromptKind, draft: PullDraft, provider: Provider, copy: Copy
    ) -> None:
        dialect = kind.dialect(provider)
        endings = dialect.endings if dialect else ()
        if not copy.desired.file.name.endswith((".md", *endings)):
            raise UnsupportedError("Aletheia writes this file for the host, and it has no source")
        self.draft, self.copy, self.host = draft, copy, provider.id
        self.entry: LoadedPrompt = draft.loaded(kind.name)[copy.entry[1]]
        version = self.entry.version(provider.id)
        self.source, self.content = version.source, version.content
        workspace = draft.workspace
        sides = [copy.found(provider.id, value) for value in (copy.desired.value, copy.value)]
        self.old, self.new = (kind.said(workspace, provider, found) for found in sides)
        self._texts = [source_text(kind, workspace, provider, found, self.entry) for found in sides]
        path = self.source.path if self.source else None
        author = path and folders.author(
            kind.name, workspace, [provider], workspace.disk.absolute(path)
        )
        #: The dialect of the source.
        self.dialect = kind.dialect(author) if author else None
        #: The keys to change in the source.
        self.keys: Table = {}

    def propose(self) -> None:
        if not self.new.text:
            raise UnsupportedError("it has no prompt")
        for key in self.old.keys | self.new.keys:
            old, new = self.old.keys.get(key, ABSENT), self.new.keys.get(key, ABSENT)
            if same(old, new):
                continue
            if reason := puller.objection((key,), old, new):
                raise UnsupportedError(reason)
            if self.draft.is_in_override(self.copy.entry, self.host, (key,), old):
                self.put(("override", self.host, key), new)
            else:
                self.key(key, old, new)
        if self.source:
            self._write()
        elif self._texts[0] != self._texts[1]:
            self.put(("text",), self._carried(self.entry.text))

    def put(self, key: tuple[str, ...], value: Value) -> None:
        self.draft.put(self.copy, self.copy.entry, key, value)

    def key(self, key: str, old: Value, new: Value) -> None:
        """It goes back to where it came from. A new one stays with its host, unless all know it."""
        dialect = self.dialect
        if key == "description" and (self.entry.description or not self.source):
            self.put((key,), new if new is ABSENT else meaning.as_text(new))
        elif key == "name":
            raise UnsupportedError("its name has changed, and that is its entry's")
        elif dialect and (
            key == "description"
            or (key in self.content.keys and old is not ABSENT)
            or (key in dialect.keys and key in self.new.dialect.keys)
            or meaning.is_same_dialect(dialect, self.new.dialect)
        ):
            self.keys[key] = new
        elif new is ABSENT:
            raise UnsupportedError(f"Aletheia writes its `{key}` for the host")
        else:
            self.put(("override", self.host, key), new)

    def _carried(self, original: str) -> str:
        old, new = self._texts
        return original if old == new else pull_draft.carried_text(old, new, original)

    def _write(self) -> None:
        assert self.source is not None
        file, text_key = self.source.path, self.content.text_key
        text = original = self.draft.text_of(file)
        if text_key:
            document = Document.load("toml", original.encode())
            for key, value in (
                self.keys | {text_key: self._carried(document.data[text_key])}
            ).items():
                document = revised(document, (key,), value)
            text = document.raw.decode()
        else:
            text = pull_draft.with_keys(self._carried(text), self.keys)
        expected = {k: v for k, v in (self.content.keys | self.keys).items() if v is not ABSENT}
        if not same(loader.parse(text, file.name).keys, expected):
            raise UnsupportedError("the front matter of its source cannot be edited safely")
        if text != original:
            self.draft.write(self.copy, self.copy.entry, file, pull_draft.as_content(text))


class PromptPuller(Puller):
    def __init__(self, kind: AnyPromptKind, edit: type[PromptEdit] = PromptEdit) -> None:
        self._kind, self._edit = kind, edit

    def pull(self, draft: PullDraft, provider: Provider, copies: Sequence[Copy]) -> None:
        for copy in puller.edited(draft, copies):
            with draft.attempt(copy, copy.entry):
                self._edit(self._kind, draft, provider, copy).propose()


def source_text(
    kind: AnyPromptKind, workspace: Workspace, provider: Provider, found: Found, entry: LoadedPrompt
) -> str:
    """The text of a copy, perhaps edited, as its source would have it below any keys."""
    said, version = kind.said(workspace, provider, found), entry.version(provider.id)
    source, content = version.source, version.content
    syntax = kind.portable
    if source:
        author = folders.author(kind.name, workspace, [provider], source.path)
        syntax = getattr(author, kind.name).syntax
    # Two spellings can have one translation, so a line that is unchanged keeps its own.
    given, _ = placeholders.translate(content.text, syntax, said.dialect.syntax)
    unchanged = dict(zip(given.split("\n"), content.text.split("\n"), strict=True))
    restored = placeholders.restore(said.text, said.dialect.syntax, syntax)
    lines = zip(said.text.split("\n"), restored.split("\n"), strict=True)
    return "\n".join(unchanged.get(line, back) for line, back in lines)
