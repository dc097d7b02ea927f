"""What holds for every program: help, version, colour, locales, and names that stay text."""

import csv
import json
import os
import pty
import re
import shutil
import subprocess

import pytest

from conftest import PROGRAMS, needs_library
from scene_runs import SHOT, Run


@pytest.mark.parametrize("program", PROGRAMS)
def test_help_and_version_go_to_standard_output(phys2d, program):
    usage = phys2d.call(program, "--help")
    assert usage.stdout.startswith(f"Usage: phys2d-{program} ") and "\nExamples:\n" in usage.stdout
    version = phys2d.call(program, "--version")
    lines = rf"phys2d-{program} [\d.]+\nphysics revision \d+\nlog format \d+\nSIMD level \w+\n"
    assert re.fullmatch(lines, version.stdout)
    assert usage.stderr == version.stderr == ""


def test_the_version_names_the_simd_level_that_a_run_uses(phys2d):
    level = Run(phys2d, SHOT, "--no-log").summary["simd"]
    assert phys2d.run("--version").stdout.endswith(f"SIMD level {level}\n")


@pytest.mark.parametrize("program", PROGRAMS)
def test_an_unknown_option_is_bad_usage(phys2d, program):
    result = phys2d.call(program, "--no-such-option", status=2)
    assert result.stderr.startswith(f"phys2d-{program}: error: unknown option '--no-such-option'")
    assert result.stdout == ""


@pytest.mark.parametrize("no_color, colored", [("", True), ("1", False)])
def test_a_terminal_gets_color_unless_no_color_is_set(phys2d, no_color, colored):
    reader, terminal = pty.openpty()
    environment = {"TERM": "xterm", "NO_COLOR": no_color}
    phys2d.scene("validate", "-", stdin="bodis: []", status=2, stderr=terminal, env=environment)
    with os.fdopen(reader, "rb", buffering=0) as screen:
        shown = screen.read(4096)
    os.close(terminal)
    assert b"bod" in shown and (b"\x1b[" in shown) == colored


@pytest.fixture
def turkish(folder):
    """The environment of a locale that has a decimal comma, and in which I is not the capital i."""
    if not shutil.which("localedef"):
        pytest.skip("localedef is not installed")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR"])
    if not (folder / "tr_TR/LC_NUMERIC").exists():
        pytest.skip("the sources of the locales are not installed")
    return {"LOCPATH": str(folder), "LC_ALL": "tr_TR"}


def test_no_result_depends_on_the_locale(phys2d, write, turkish):
    def results(environment):
        commands = [
            ("run", "shot.yaml", "--dt", 0.01, "--set", "speed=2.5"),
            ("dump", "shot.p2log", "--fps", 7.5),
            ("scene", "expand", "shot.yaml"),
        ]
        return [phys2d.call(*command, env=environment).raw for command in commands]

    write("shot.yaml", SHOT.replace("dynamic", "DYNAMIC").replace("radius", "RADIUS"))
    assert results(turkish) == results({"LC_ALL": "C"})


@needs_library("cairo")
@pytest.mark.usefixtures("known_leaks")
def test_no_picture_depends_on_the_locale(phys2d, write, turkish):
    command = "render", write("shot.yaml", SHOT), "--format", "svg", "-o", "-"
    assert phys2d.call(*command, env=turkish).raw == phys2d.call(*command, env={"LC_ALL": "C"}).raw


NAMES = ['a,"b"', "two\nlines\r\t", "<b>&amp;</b>", " it's ", "\\", "#: - [x]", "é\u2028\x85", "=1"]


def test_names_stay_text_in_tables_summaries_manifests_and_expansions(phys2d):
    def as_csv(name):
        return "'" + name if name.startswith("=") else name

    scene = {
        "bodies": [{"name": name, "type": "dynamic"} for name in NAMES],
        "probes": [{"name": name + "p", "value": 1} for name in NAMES],
        "events": {"at": 1, "do": {"stop": {"reason": "".join(NAMES)}}},
    }
    run = Run(phys2d, json.dumps(scene))
    assert list(run.bodies()) == NAMES and run.summary["stop_reason"] == "".join(NAMES)
    assert list(run.summary["probes"]) == [name + "p" for name in NAMES]
    rows = phys2d.dump("scene.p2log", "--frames", 0).rows()
    assert [row["body"] for row in rows] == [as_csv(name) for name in NAMES]

    phys2d.sweep("scene.yaml", "-o", "runs")
    with open("runs/manifest.csv", newline="", encoding="utf-8") as manifest:
        (row,) = csv.DictReader(manifest)
    assert row["stop_reason"] == "".join(NAMES)
    assert list(row)[-len(NAMES):] == [as_csv(name + "p") for name in NAMES]

    expanded = Run(phys2d, phys2d.scene("expand", "scene.yaml").stdout)
    assert list(expanded.bodies()) == NAMES
    for key in ("hash", "probes", "stop_reason"):
        assert expanded.summary[key] == run.summary[key]
