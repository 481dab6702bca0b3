"""A throw-away copy of a repository, as a project or, for dotfiles, as a home."""

import hashlib
import os
import re
import shutil
from pathlib import Path

from benchmarks.repositories import arrival

#: Where a folder of this name in someone's dotfiles belongs in the home.
_IN_HOME = {
    **{name: f".{name}" for name in ("claude", "codex", "gemini", "qwen", "cursor", "agents")},
    "opencode": ".config/opencode",
}
#: The declaration, the lock and the backups that stay after `destroy`.
_OWN = re.compile(r"^aletheia\.(toml|local\.toml|lock)$|\.aletheia-bak-")


def is_dotfiles(repository):
    return "dotfiles" in repository.name.lower()


def lay(repository, box):
    """Gives the folder that holds the setup."""
    if not is_dotfiles(repository):
        ignore = shutil.ignore_patterns(".git")
        shutil.copytree(repository, box.project, symlinks=True, ignore=ignore, dirs_exist_ok=True)
        return box.project
    for name, place in _IN_HOME.items():
        spellings = (f".{name}", f"dot_{name}", *([] if name == "agents" else [name]))
        folders = [
            path
            for depth in range(3)
            for spelling in spellings
            for path in sorted(repository.glob("*/" * depth + spelling))
            if path.is_dir() and not (path / place).exists()  # as in a package for Stow
        ]
        if fullest := max(folders, key=lambda folder: len([*folder.rglob("*")]), default=None):
            shutil.copytree(fullest, box.home / place, symlinks=True)
    return box.home


def new_host(root):
    """None if the repository has them all."""
    unused = (host for host, own in arrival.HOSTS.items() if not (root / own["folder"]).exists())
    return next(unused, None)


def contents(root):
    """Each file's digest and mode, each link's target and each folder, but for Aletheia's own."""
    found = {}
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if name not in ("aletheia", ".aletheia")]
        for path in (Path(folder, name) for name in (*inner, *names)):
            if path.is_symlink():
                found[path] = os.readlink(path)
            elif path.is_file() and not _OWN.search(path.name):
                found[path] = hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mode
            elif path.is_dir() and path != root / ".config":
                found[path] = None
    return found
