"""Changing team memory. Every text is redacted first, since it will be committed."""

import json
import os
import re
import subprocess
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Final

from aletheia.memory import places
from aletheia.memory.errors import RefusedError
from aletheia.memory.redaction import redact
from aletheia.memory.team import index, scopes
from aletheia.memory.team.folder import Folder
from aletheia.memory.team.index import LAYERS, Note
from aletheia.memory.team.settings import TeamSettings
from aletheia.runtime import programs

MAX_TEXT: Final = 20_000
PRIORITIES: Final = ("normal", "always")
SOURCES: Final = ("conversation", "import", "agent_discovery", "elevated", "hook")
_CHOICES = {"layer": LAYERS, "priority": PRIORITIES, "source": SOURCES}
_PERSONAL = "memories/preferences/personal"


def remember(
    folder: Folder, *, shared: bool | None = None, tags: Sequence[str] = (), **given: str
) -> str:
    """`given` are the file's text fields. Gives the id; for a repeat, the one that it has."""
    return _remember_all(folder, [given], shared, tags)[0]


def _remember_all(
    folder: Folder, items: Sequence[dict[str, str]], shared: bool | None, tags: Sequence[str]
) -> list[str]:
    """All or none. The items are of one layer."""
    memories = [
        _checked(folder, {"what": "", "layer": ""} | {k: v for k, v in given.items() if v})
        for given in items
    ]
    layer = memories[0]["layer"]
    if shared is False and layer != "preferences":
        remedy = (
            "Use the layer `preferences`, or save it to your personal memory with `aletheia save`."
        )
        raise RefusedError("usage", "only a preference can be kept out of git", remedy)
    shared = layer != "preferences" or bool(
        TeamSettings(folder)["memories.defaultShared"] if shared is None else shared
    )
    known = {
        (note.what, note.scope): note.id
        for note in reversed(index.load(folder)[0])
        if note.layer == layer and shared != note.file.startswith(_PERSONAL)
    }
    ids, user = [], cache(lambda: _contributor(folder))
    for fields in memories:
        same = index.one_line(fields["what"] or ""), fields.get("scope") or ""
        if same not in known:
            fields["contributor"] = fields.get("contributor") or user()
            known[same] = _create(folder, fields, tags, shared=shared)
        ids.append(known[same])
    return ids


def _create(
    folder: Folder, fields: dict[str, str | None], tags: Sequence[str], *, shared: bool
) -> str:
    layer = fields["layer"]
    name, now = str(uuid.uuid4()), _now()
    data: dict[str, object] = {
        "uuid": name,
        "layer": None,
        "what": None,
        "why": None,
        "scope": None,
        "context_label": None,
        "contributor": None,
        "tags": [redact(tag) for tag in tags],
        "source": "conversation",
        "shared": shared,
        "priority": "normal",
        "generated_by": None,
        "derived_from": None,
        "created_at": now,
        "updated_at": now,
        **fields,
    }
    if shared:
        place = "memories/preferences/shared" if layer == "preferences" else f"memories/{layer}"
    else:
        place = _PERSONAL
        folder.keep_out_of_git(place)
    _write(folder, f"{place}/{name}.json", data)
    return index.id_of(name)


def update(folder: Folder, key: int | str, **given: str | None) -> Note:
    """None leaves a field as it is, and "" clears it. Fields that we do not know stay."""
    fields = _checked(folder, {name: text for name, text in given.items() if text is not None})
    if not fields:
        raise RefusedError("usage", "there is nothing to change", "Give at least one field.")
    note = index.current(_named(folder, key))[0]
    _write(folder, note.file, {**folder.read(note.file), **fields, "updated_at": _now()})
    return note


def forget(folder: Folder, key: int | str) -> Note:
    notes = _named(folder, key)
    for note in notes:
        os.remove(folder.path(note.file))
    index.load(folder)  # or its text would stay in the cache
    return notes[0]


def from_markdown(folder: Folder, content: str, **given: str) -> list[str]:
    """One memory for each list item, and for each other line of over 20 characters."""
    from aletheia.runtime import markdown  # no hook needs it here

    body = re.sub(r"(?s)\A---[^\S\n]*\n.*?\n---", "", redact(content).lstrip("\ufeff"))
    prose = markdown.without_code(body, keep_spans=True)
    texts = []
    unwrapped = re.sub(r"\r?\n[ \t]+(?![ \t]|[-*+] |\d+[.)] )(?=\S)", " ", prose)
    for line in map(str.strip, unwrapped.splitlines()):
        item = re.match(r"(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(.+)", line)
        if item or (len(line) > 20 and not line.startswith(("#", "|", "<!--"))):
            texts.append(item[1] if item else line)
    items = [{"what": text, "source": "import", **given} for text in texts]
    return list(dict.fromkeys(_remember_all(folder, items, None, ()))) if items else []


def _named(folder: Folder, key: int | str) -> list[Note]:
    text = str(key).strip("[] ")
    notes = [note for note in index.load(folder)[0] if note.id in (text, index.id_of(text))]
    if not notes:
        raise RefusedError(
            "not-found", "no memory has that id", "Search or list the memories to see their ids."
        )
    return notes


def _checked(folder: Folder, given: dict[str, str]) -> dict[str, str | None]:
    fields: dict[str, str | None] = {}
    for name, text in given.items():
        if name in _CHOICES and text not in _CHOICES[name]:
            raise RefusedError(
                "usage", f"that is not a valid {name}", f"Use one of: {', '.join(_CHOICES[name])}."
            )
        if len(text) > MAX_TEXT:
            raise RefusedError(
                "too-long", f"`{name}` has over {MAX_TEXT:,} characters", "Shorten it."
            )
        fields[name] = redact(_scope(folder, text) if name == "scope" else text).strip() or None
    if "what" in fields and not fields["what"]:
        raise RefusedError("usage", "the memory has no text", "Give it as `what`.")
    return fields


def _scope(folder: Folder, text: str) -> str:
    inside = places.relative(text.replace("\\", "/"), folder.root, folder.root)
    if inside is None:
        raise RefusedError(
            "outside-project",
            "the scope lies outside the project",
            "Give a pattern relative to the project's root, such as src/**.",
        )
    return scopes.normal(inside)


def _write(folder: Folder, file: str, data: dict[str, object]) -> None:
    folder.write(file, json.dumps(data, indent=2, ensure_ascii=False) + "\n")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _contributor(folder: Folder) -> str:
    git = programs.find("git", os.getenv("PATH", os.defpath))
    if git is None:
        return "unknown"
    try:
        name = subprocess.run(
            [git, "config", "user.name"],
            cwd=folder.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        ).stdout
    except OSError:
        name = b""
    return name.decode(errors="replace").strip() or "unknown"
