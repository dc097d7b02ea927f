"""The commands of docs/goldens.md and docs/datasets.md work, and print what the pages show.

A YAML block whose first line is a comment is saved under that name, a Python block is run, and a
console block is replayed. In its output, `...` stands for any text.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest


def replay(session):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
        result = subprocess.run(
            command, shell=True, encoding="utf-8", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, result.stdout, re.S), f"$ {command}\n{result.stdout}"
        assert (result.returncode != 0) == ("FAIL" in shown or "error:" in shown), command


@pytest.fixture
def follow(source_dir, write):
    def follow_page(name):
        page = (source_dir / "docs" / name).read_text(encoding="utf-8")
        for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
            if language == "yaml" and block.startswith("# "):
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
