"""The bytes that each host gets for one sample declaration, kept in expected/HOST.txt.

`.venv/bin/python -m tests.providers.test_expected` writes those files anew. Check each line that
changes against the host's documentation, since many hosts cannot be run in a test.
"""

import json
import sys
import tempfile
from pathlib import Path

import pytest

from aletheia.providers import hosts
from tests import archive
from tests.sandbox import Sandbox

EXPECTED = Path(__file__).with_name("expected")
SKILL = "---\nname: review\ndescription: Reviews a diff.\n---\n\nRead the diff.\n"


def applied(box, host, *, user):
    """The host's files, and the warnings. A name starts with `~/` if it is in the home."""
    box.declare(host, (EXPECTED / "aletheia.toml").read_text(), user=user)
    box.write("~/.config/aletheia/kit/SKILL.md" if user else "kit/SKILL.md", SKILL)
    before = box.tree()
    warnings = box.apply("--json", *["--global"] * user).json["warnings"]
    files = {
        name.replace("home/", "~/", 1) if user else name.removeprefix("project/"): archive.File(raw)
        for name, (raw, _) in box.tree().items()
        if name not in before and raw is not None and name != "project/aletheia.lock"
    }
    # The generated program has its own tests, and changes with each module of the runtime.
    programs = [name for name in files if name.endswith("aletheia.hooks")]
    files |= dict.fromkeys(programs, archive.File(b"@RUNTIME@\n"))
    # A warning's wording is tested elsewhere. Here it only explains why an entry is missing.
    return files, sorted({w.split()[0].rstrip(":") for w in warnings if "is skipped" in w})


def page(root, host):
    heading, sections = "", ""
    for scope in ("project", "user"):
        box = Sandbox(Path(root, scope))
        files, skipped = applied(box, host, user=scope == "user")
        heading += f"Skipped in {scope} scope: {', '.join(skipped) or 'nothing'}\n"
        sections += archive.dump(files).replace(box.root.as_posix(), "@ROOT@")
    sections = sections.replace(json.dumps(sys.executable), '"@PYTHON@"')
    return f"{heading}\n{sections}"


@pytest.mark.parametrize("host", hosts.IDS)
def test_a_host_gets_the_expected_bytes(tmp_path, host):
    assert page(tmp_path, host) == (EXPECTED / f"{host}.txt").read_bytes().decode()


def test_every_file_belongs_to_a_host():
    assert {path.stem for path in EXPECTED.glob("*.txt")} == set(hosts.IDS)


if __name__ == "__main__":
    for name in hosts.IDS:
        with tempfile.TemporaryDirectory() as folder:
            (EXPECTED / f"{name}.txt").write_bytes(page(folder, name).encode())
