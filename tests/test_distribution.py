"""What users first meet: the demo and the wheel."""

import shutil
import sys
import zipfile
from pathlib import Path

from tests.lived_in import EVERYTHING, HOSTS

REPOSITORY = Path(__file__).parents[1]


def test_the_demo_runs_to_its_end_and_spares_a_repository_around_its_folder(box):
    box.env["TMPDIR"], before = str(box.project), box.tree()
    said = box.spawn(command=[sys.executable, REPOSITORY / "examples/demo.py"]).out
    assert box.tree() == before
    assert said.rstrip().endswith("Every byte of the project is as it was at the start.")


def test_the_wheel_has_one_import_name_and_works_alone(box):
    source, site = box.root / "source", box.root / "site"
    ignored = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    shutil.copytree(REPOSITORY, source, ignore=ignored)
    box.spawn("--wheel", "--no-isolation", source, command=[sys.executable, "-m", "build"])
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["aletheia"]
    packaged = {path.relative_to(site / "aletheia") for path in site.glob("aletheia/**/*.*")}
    folders = {path.parts[0] for path in packaged}
    assert packaged == {p.relative_to(source) for f in folders for p in (source / f).rglob("*.*")}

    # Without `site`, the checkout's editable install is out of reach and its libraries are not.
    paths = [str(site), *(path for path in sys.path if path.endswith("site-packages"))]
    start = f"import sys; sys.path[:0] = {paths!r}; from aletheia.cli.start import run; run()"
    box.declare(HOSTS, EVERYTHING)
    for args in (["apply", "--yes"], ["verify"], ["destroy", "--yes"]):
        box.spawn(*args, command=[sys.executable, "-S", "-c", start])
