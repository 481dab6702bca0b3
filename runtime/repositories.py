"""Telling one repository from another, wherever it lies.

A repository is known by a random mark in its git folder. A move keeps the mark, and a clone cannot
have it. A path or a remote would not do, since another repository can take either.
"""

import os

_MARK = "aletheia.v1.id"
_APPLIED = "applied "


def git_folder(root: str) -> str:
    """The folder that all worktrees of a repository share, or "" if `root` is no repository."""
    own = os.path.join(root, ".git")
    if not os.path.isabs(root):
        return ""
    if os.path.isdir(own):
        return own
    if not (pointer := _line(own)):
        is_bare = all(os.path.exists(os.path.join(root, name)) for name in ("HEAD", "objects"))
        return root if is_bare else ""
    private = os.path.join(root, pointer.removeprefix("gitdir: "))
    shared = os.path.realpath(os.path.join(private, _line(os.path.join(private, "commondir"))))
    # Each worktree has a clone of a submodule to itself, in `worktrees/NAME/modules/`.
    outer, _, inner = shared.rpartition(f"{os.sep}worktrees{os.sep}")
    main = os.path.join(outer, inner.partition(os.sep)[2])
    if outer and f"{os.sep}modules{os.sep}" in inner and os.path.isdir(main):
        return main
    return shared if os.path.isdir(shared) else ""


def mark_of(root: str, *, create: bool = False) -> str:
    """Empty for a plain folder, and for a repository that has no mark and is not given one."""
    folder = git_folder(root)
    # A sandbox may put an empty `.git` in place for a while, and a mark would keep it there.
    if not (folder and os.path.exists(os.path.join(folder, "HEAD"))):
        return ""
    file = os.path.join(folder, _MARK)
    if (mark := _line(file)) or not create:
        return mark
    if os.path.islink(file) or (os.path.exists(file) and not os.path.isfile(file)):
        return ""
    try:
        # Hooks that meet here each add a line, and all go by the first.
        with open(file, "ab") as stream:
            stream.write(f"{os.urandom(16).hex()}\n".encode())
    except OSError:
        return ""  # a read-only repository is known by its path
    return _line(file)


def applied_in(root: str) -> tuple[str, ...]:
    """The projects of this repository that were applied. A mark alone may be memory's."""
    if not mark_of(root):
        return ()
    try:
        with open(os.path.join(git_folder(root), _MARK), "rb") as stream:
            lines = stream.read(2**20).decode(errors="replace").splitlines()
    except OSError:
        return ()
    return tuple(line.removeprefix(_APPLIED) for line in lines if line.startswith(_APPLIED))


def note_applied(root: str, project: str) -> None:
    """Mark the repository, and add the project on a line below the mark."""
    if not (mark_of(root, create=True) and project.isprintable()) or project in applied_in(root):
        return
    file = os.path.join(git_folder(root), _MARK)
    if os.path.islink(file):
        return
    try:
        with open(file, "ab") as stream:
            stream.write(f"\n{_APPLIED}{project}\n".encode())
    except OSError:
        return  # without the note, all that an ignored file holds counts as the user's


def worktree_of(root: str) -> str:
    """Git's name for a linked worktree, which a move keeps. The first worktree has none."""
    pointer = _line(os.path.join(root, ".git"))
    return os.path.basename(pointer) if "/worktrees/" in pointer else ""


def are_one(root: str, other: str) -> bool:
    """Whether two paths lead to one repository, and not to a repository and its copy."""
    folders = git_folder(root), git_folder(other)
    return all(folders) and os.path.samefile(*folders)


def _line(file: str) -> str:
    if not os.path.isfile(file):
        return ""
    try:
        with open(file, "rb") as stream:
            return stream.readline(4096).strip().replace(b"\0", b"").decode(errors="replace")
    except OSError:
        return ""
