"""Turning a folder of a commit into plain files, which are the same on every machine.

A link becomes a copy of what it leads to, since not every system has links.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import Final, TypeAlias

from attrs import frozen

from aletheia.resources.errors import AletheiaError
from aletheia.state.fetched.git import Git

MAX_FILES: Final = 10_000
MAX_BYTES: Final = 100 * 1024 * 1024
MAX_FILE_BYTES: Final = 50 * 1024 * 1024
MAX_DEPTH: Final = 32
_MAX_LINKS_IN_A_ROW = 16

#: macOS ignores these characters in a name.
_IGNORED = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_NOWHERE = re.compile(r"(?is)\.{0,2}|\.git[. ]*|git~1|.*[\\\x00-\x1f\ud800-\udfff].*")
_NOT_ON_WINDOWS = re.compile(r'(?i).*[<>:"|?*].*|.*[. ]|(con|prn|aux|nul|(com|lpt)\d) *(\..*)?')

Parts: TypeAlias = tuple[str, ...]


@frozen
class TreeFile:
    id: str
    size: int
    runs: bool


#: A file, the text of a link, or a folder.
Node: TypeAlias = TreeFile | str | dict[str, "Node"]


def files(git: Git, commit: str, path: str, *, windows: bool) -> dict[str, TreeFile] | None:
    """Each file by its name in the folder `path`. None if the commit has no such folder."""
    rows = git.tree(commit, path)
    if rows is None:
        return None
    _check_size([size for _, _, size, _ in rows])
    links = [blob for mode, blob, _, _ in rows if mode == "120000"]
    texts = dict(zip(links, git.blobs(links), strict=True))
    root: dict[str, Node] = {}
    spellings: dict[str, str] = {}
    for mode, blob, size, raw in rows:
        *above, last = parts = tuple(raw.decode(errors="surrogateescape").split("/"))
        _check_name(parts, spellings, windows=windows)
        folder: Node = root
        for name in above:
            folder = folder.setdefault(name, {}) if isinstance(folder, dict) else folder
        if not isinstance(folder, dict) or last in folder:
            raise _refused(parts, "is in the commit twice")
        is_link = mode == "120000"
        text = texts[blob].decode(errors="surrogateescape") if is_link else ""
        folder[last] = text if is_link else TreeFile(blob, size, mode == "100755")
    found: dict[str, TreeFile] = {}
    for count, (parts, node) in enumerate(_walk(root, root, (), [()])):
        if count > 2 * MAX_FILES:  # links to folders can multiply without end
            raise _too_large(f"it has more than {MAX_FILES:,} files")
        _check_depth(parts)
        if isinstance(node, TreeFile):
            found["/".join(parts)] = node
    _check_size([blob.size for blob in found.values()])
    return found


def _walk(
    root: dict[str, Node], folder: dict[str, Node], at: Parts, entered: list[Parts]
) -> Iterator[tuple[Parts, Node | None]]:
    """`entered` are the real places of the folders on the way, this one last."""
    for name in folder:
        real, node = _follow(root, (*entered[-1], name))
        yield (*at, name), node
        # A link to a folder that it lies in holds nothing new.
        if isinstance(node, dict) and not any(place[: len(real)] == real for place in entered):
            yield from _walk(root, node, (*at, name), [*entered, real])


def _follow(root: dict[str, Node], link: Parts) -> tuple[Parts, Node | None]:
    """The real place of a node and what is there, which is None for a broken link."""
    place, node, hops = link, _at(root, link), 0
    rest: list[str] = []
    while isinstance(node, str) or (rest and node is not None):
        if isinstance(node, str):
            if (hops := hops + 1) > _MAX_LINKS_IN_A_ROW:
                return link, None
            if re.match(r"[/\\]|\w:", node):
                raise _leads_out(link)
            place, rest = place[:-1], [*node.split("/"), *rest]
        step = rest.pop(0)
        if step == ".." and not place:
            raise _leads_out(link)
        place = place[:-1] if step == ".." else place if step in ("", ".") else (*place, step)
        node = _at(root, place)
    return place, node


def _at(root: dict[str, Node], place: Parts) -> Node | None:
    node: Node | None = root
    for name in place:
        node = node.get(name) if isinstance(node, dict) else None
    return node


def _check_name(parts: Parts, spellings: dict[str, str], *, windows: bool) -> None:
    _check_depth(parts)
    for end, name in enumerate(parts, 1):
        if _NOWHERE.fullmatch(_IGNORED.sub("", name)):
            raise _refused(parts, "has a name that is not safe to write")
        if windows and _NOT_ON_WINDOWS.fullmatch(name):
            raise _refused(parts, "has a name that Windows does not allow")
        path = "/".join(parts[:end])
        folded = unicodedata.normalize("NFD", _IGNORED.sub("", path)).casefold()
        if (other := spellings.setdefault(folded, path)) != path:
            raise _refused(parts[:end], f"and {other} would be one name on macOS or Windows")


def _check_depth(parts: Parts) -> None:
    if len(parts) > MAX_DEPTH:
        raise _too_large(f"its folders are more than {MAX_DEPTH} deep")


def _check_size(sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES:
        raise _too_large(f"it has more than {MAX_FILES:,} files")
    if max(sizes, default=0) > MAX_FILE_BYTES:
        raise _too_large(f"it has a file of more than {MAX_FILE_BYTES >> 20} MiB")
    if sum(sizes) > MAX_BYTES:
        raise _too_large(f"its files have more than {MAX_BYTES >> 20} MiB")


def _too_large(why: str) -> AletheiaError:
    remedy = "Name the folder that you need with `path`."
    return AletheiaError("too-large", f"the source is too large: {why}", remedy)


def _refused(parts: Parts, why: str, code: str = "invalid") -> AletheiaError:
    remedy = "Change that in the source, or name a folder without it with `path`."
    return AletheiaError(code, f"in the source, {'/'.join(parts)} {why}", remedy)


def _leads_out(link: Parts) -> AletheiaError:
    return _refused(link, "is a link that leads outside it", "outside-source")
