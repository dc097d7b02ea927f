"""The commands of the guides in docs/ work, and print what the pages show.

A YAML, CSV or C++ block whose first line is a comment is saved under that name, a Python block is
run, and a console block is replayed.
"""

import csv
import os
import shutil
import subprocess
import sys

import pytest

from conftest import needs_library
from pages import blocks_of, replay


@pytest.fixture
def follow(source_dir, write):
    def follow_page(name):
        """Sections that need the Python package are followed in test_python.py."""
        page = source_dir / "docs" / name
        for language, block in blocks_of(page, lambda section: "import phys2d" not in section):
            if language in ("yaml", "csv", "cpp") and block.startswith(("# ", "// ")):
                write(block.split()[1], block)
            elif language == "python":
                subprocess.run([sys.executable, "-c", block], check=True)
            elif language == "console":
                replay(block)

    return follow_page


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_goldens(follow, write, monkeypatch, folder):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    settings = write("settings", "[user]\nname = test\nemail = test@localhost\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    subprocess.run(["git", "init", "--quiet"], check=True)
    follow("goldens.md")
    assert "<testcase" in (folder / "goldens.xml").read_text()


def test_datasets(follow, folder):
    pytest.importorskip("matplotlib")
    pandas = pytest.importorskip("pandas")
    follow("datasets.md")
    assert (folder / "shots.png").stat().st_size > 0
    runs = pandas.read_csv("shots/manifest.csv")
    upward = runs.speed * runs.tilt.transform("sin")
    assert (runs.peak - (1 + upward**2 / 20)).abs().max() < 0.05
    assert len(list(folder.glob("zipped/runs/*/*"))) == 8


@needs_library("cairo")
@pytest.mark.usefixtures("known_leaks")
def test_machines(follow, folder):
    follow("machines.md")
    assert (folder / "bucket.png").stat().st_size > 0


def test_data(follow, folder):
    follow("data.md")
    with open("fit/manifest.csv", encoding="utf-8") as manifest:
        best, second, *_ = sorted(csv.DictReader(manifest), key=lambda run: float(run["rms"]))
    assert (float(best["mu"]), float(best["e"])) == pytest.approx((0.2, 0.7))
    assert 0.004 < float(best["rms"]) < 0.009 and float(second["rms"]) > 3 * float(best["rms"])


@needs_library("cairo")
@pytest.mark.usefixtures("known_leaks")
@pytest.mark.skipif(
    not shutil.which("g++") or not os.path.exists("/usr/include/box2d/box2d.h"),
    reason="needs g++ and libbox2d-dev",
)
def test_comparing(follow, phys2d):
    follow("comparing.md")
    phys2d.diff("throw.p2log", "box2d.csv", "--tolerance", "position=0.01", status=1)
