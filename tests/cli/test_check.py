"""phys2d-check."""

import os
import pathlib
import shlex
import shutil
import signal
import subprocess
from xml.etree import ElementTree

import pytest

from sweeps import files_of, wait_for

DROP = """\
params: {height: 2}
world: {frames: 60}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [20, 1], center: [0, -0.5]}]}
  - name: ball
    type: dynamic
    position: [0, height]
    fixtures: [{shape: circle, radius: 0.5, restitution: 0.5}]
"""
BOUNCIER = DROP.replace("restitution: 0.5", "restitution: 0.6")
EXPLODING = (
    DROP.replace("frames: 60", "max_speed: inf")
    + "events: [{do: [{apply_impulse: {body: ball, impulse: [3e38, 0]}}]}]"
)


@pytest.fixture
def project(phys2d, write):
    write("scenes/drop.yaml", DROP)
    write("scenes/deep/er.yml", BOUNCIER)
    phys2d.check("--update")


def labels(result):
    """From each path in the text report to its label."""
    lines = (line for line in result.stdout.splitlines()[:-1] if line[:1].strip())
    return {line[8:].partition(": ")[0]: line[:8].strip() for line in lines}


def hint(result, purpose):
    (line,) = (line for line in result.stdout.splitlines() if f"{purpose}: " in line)
    return shlex.split(line.partition(": ")[2])


def test_goldens_mirror_the_scenes_and_equal_a_plain_run(phys2d, project):
    phys2d.run("scenes/drop.yaml")
    goldens = files_of("golden")
    assert set(goldens) == {"drop.p2log", "deep/er.p2log"}
    assert goldens["drop.p2log"] == pathlib.Path("drop.p2log").read_bytes()
    result = phys2d.check()
    assert result.stdout == "ok      scenes/deep/er.yml\nok      scenes/drop.yaml\n2 passed\n"
    assert phys2d.check("--quiet").stdout == result.stderr == ""


@pytest.mark.parametrize(
    "words", ["scenes/deep", "./scenes//deep/", "scenes/deep/er.yml", "scenes/deep scenes/deep"]
)
def test_a_part_finds_the_same_golden(phys2d, project, words):
    assert labels(phys2d.check(*words.split())) == {"scenes/deep/er.yml": "ok"}


def test_from_another_folder(phys2d, project, folder):
    assert "2 passed" in phys2d.check(folder / "scenes", cwd="/").stdout
    assert "1 passed" in phys2d.check("er.yml", cwd="scenes/deep").stdout
    assert "2 passed" in phys2d.check(".", cwd="scenes").stdout


def test_other_folders(phys2d, project, write):
    os.rename("scenes", "inputs")
    os.rename("golden", "expected")
    assert "2 passed" in phys2d.check("inputs", "--golden-dir", "expected").stdout
    write("inputs/deep/er.yml", DROP)
    result = phys2d.check("inputs", "--golden-dir", "expected", status=1)
    subprocess.run(hint(result, "to accept it"), check=True)
    assert "2 passed" in phys2d.check("--scene-dir", "inputs", "--golden-dir", "expected").stdout
    assert "not inside" in phys2d.check("--scene-dir", "expected", "inputs", status=2).stderr


def test_what_is_passed_over(phys2d, project, write):
    for name in "_parts/arm.yaml", ".#drop.yaml", "notes.txt":
        write(f"scenes/{name}", "not: a scene")
    os.symlink("..", "scenes/deep/loop")
    assert labels(phys2d.check("--exclude", "deep/*")) == {"scenes/drop.yaml": "ok"}
    result = phys2d.check("--exclude", "drop", "--exclude", "*.yml", status=2)
    assert "every scene is excluded" in result.stderr


def test_a_missing_golden_fails(phys2d, project, write):
    write("scenes/new.json", '{"world": {"frames": 1}}')
    result = phys2d.check(status=1)
    assert "scenes/new.json: the golden golden/new.p2log is missing" in result.stdout
    subprocess.run(hint(result, "to record it"), check=True)
    phys2d.check()


def test_orphans(phys2d, project):
    os.remove("scenes/deep/er.yml")
    for words in [], ["--update"]:
        assert labels(phys2d.check(*words))["golden/deep/er.p2log"] == "orphan"
    assert "golden/" not in phys2d.check("scenes/drop.yaml").stdout
    assert labels(phys2d.check("--orphans", "fail", status=1))["golden/deep/er.p2log"] == "FAIL"
    phys2d.check("--update", "--orphans", "delete")
    assert set(files_of("golden")) == {"drop.p2log"}


def test_checking_another_folder_orphans_no_golden_of_the_scenes(phys2d, project, write):
    write("drafts/new.yaml", DROP)
    write("golden/gone.p2log", b"")
    phys2d.check("drafts", "--update", "--orphans", "delete")
    assert set(files_of("golden")) == {"drop.p2log", "deep/er.p2log", "new.p2log"}


def test_a_changed_scene_is_explained_and_its_commands_work(phys2d, project, write):
    write("scenes/drop.yaml", BOUNCIER)
    result = phys2d.check(status=1)
    assert "FAIL    scenes/drop.yaml: the scene changed\n" in result.stdout
    assert "ball" in result.stdout and "engine" not in result.stdout
    subprocess.run(hint(result, "to see it"), check=True)
    assert "<html" in pathlib.Path("drop.html").read_text()
    subprocess.run(hint(result, "to accept it"), check=True)
    phys2d.check()


def test_a_suggested_command_holds_no_control_character(phys2d, write):
    write("scenes/a\x1b[2J.yaml", DROP)
    report = phys2d.check(status=1).stdout
    assert "to record it" in report and "\x1b" not in report


def test_a_changed_include_is_a_changed_scene(phys2d, write):
    write("scenes/top.yaml", "include: [{file: _parts/drop.yaml}]\nworld: {frames: 60}")
    write("scenes/_parts/drop.yaml", DROP)
    phys2d.check("-u")
    write("scenes/_parts/drop.yaml", BOUNCIER)
    assert "top.yaml: the scene changed\n" in phys2d.check(status=1).stdout


@pytest.mark.parametrize(
    "words",
    [
        "-n 59",
        "--dt 1/50",
        "--set height=3",
        "--solver classic",
        "--substeps 2",
        "-i 4,2",
        "--velocity-iterations 2 --position-iterations 1 --particle-iterations 2 --seed 1",
    ],
)
def test_a_golden_needs_the_options_that_made_it(phys2d, project, words):
    words = ["scenes/drop.yaml", *words.split()]
    result = phys2d.check(*words, status=1)
    assert "drop.yaml: the options changed\n" in result.stdout
    subprocess.run(hint(result, "to accept it"), check=True)
    phys2d.check(*words, "-j", 3, "--simd", "scalar", "--limit-scale", 2)
    assert "the options changed\n" in phys2d.check(status=1).stdout


def test_update_touches_only_what_differs(phys2d, project, write):
    before = files_of("golden")
    write("scenes/drop.yaml", DROP + "# a remark\n")
    write("scenes/deep/er.yml", DROP)
    assert list(labels(phys2d.check("--update")).values()) == ["updated", "ok"]
    after = files_of("golden")
    assert [name for name in before if before[name] != after[name]] == ["deep/er.p2log"]


def test_a_thin_golden_stays_thin_and_exact(phys2d, project, write):
    assert "2 updated" in phys2d.check("--update", "--every", 1000).stdout
    assert "2 passed" in phys2d.check("--update").stdout
    blip = "{at: %d, do: [{set_body: {body: ball, angular_velocity: %s}}]}"
    write("scenes/drop.yaml", DROP + f"events: [{blip % (7, '1e-30')}, {blip % (8, 0)}]")
    assert "frame 8" in phys2d.check(status=1).stdout
    phys2d.check("--update")
    assert [row["frame"] for row in phys2d.dump("golden/drop.p2log").rows()] == ["0", "60"]


@pytest.mark.parametrize("option", ["--abs", "--rel"])
def test_tolerances(phys2d, write, option):
    write("scenes/drop.yaml", DROP.replace("60", "10"))
    phys2d.check("--update")
    write("scenes/drop.yaml", DROP.replace("60", "10").replace("height: 2", "height: 2.0001"))
    phys2d.check(option, "1e-6", status=1)
    phys2d.check(option, "1e-2")


@pytest.mark.parametrize(
    "scene, status, message",
    [
        (DROP + "expect: [{that: ball.y > 9}]", 1, "ball.y > 9"),
        (BOUNCIER + "expect: [{that: ball.y > 9}]", 1, "the scene changed; an expectation failed"),
        (DROP + "bodys: []", 2, "did you mean"),
        (DROP.replace("radius: 0.5", "radius: -height"), 2, "drop.yaml:8:"),
        (EXPLODING, 3, "ball"),
    ],
    ids=["expect", "expect and difference", "key", "value", "nonfinite"],
)
def test_a_bad_run_never_becomes_a_golden(phys2d, project, write, scene, status, message):
    before = files_of("golden")
    write("scenes/drop.yaml", scene)
    write("scenes/new.yaml", scene)
    for words in [], ["--update"]:
        result = phys2d.check(*words, status=status)
        assert message in result.stdout and labels(result)["scenes/deep/er.yml"] == "ok"
    assert files_of("golden") == before


@pytest.mark.parametrize(
    "damage, status",
    [
        (lambda data: data[:-1], 1),
        (lambda data: data[:-300] + bytes([data[-300] ^ 1]) + data[-299:], 2),
        (lambda data: b"", 2),
    ],
)
def test_a_damaged_golden_fails_and_is_mended(phys2d, project, write, damage, status):
    before = files_of("golden")
    write("golden/drop.p2log", damage(before["drop.p2log"]))
    assert "changed" not in phys2d.check(status=status).stdout
    phys2d.check("--update")
    assert files_of("golden") == before


def test_a_signal_leaves_the_golden_as_it_was(phys2d, project, write):
    before = files_of("golden")
    write("scenes/drop.yaml", DROP.replace("frames: 60", "frames: 300000, allow_sleep: false"))
    process = phys2d.start("check", "--update")
    wait_for(pathlib.Path("golden/drop.p2log.partial").exists)
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 143 and files_of("golden") == before


@pytest.fixture
def mixed(project, write):
    """A pass, a failure with an awkward name, an error and an orphan."""
    name = "a<&\"' # TODO \u00e9"
    shutil.copy("golden/drop.p2log", f"golden/{name}.p2log")
    write(f"scenes/{name}.yaml", BOUNCIER)
    write("scenes/bad.yaml", "]]>: 1")
    os.remove("scenes/deep/er.yml")
    return f"scenes/{name}.yaml"


def test_tap(phys2d, mixed):
    lines = phys2d.check("--format", "tap", status=2).stdout.splitlines()
    assert [line for line in lines if line[:1] not in ("#", "")] == [
        "TAP version 13",
        "1..4",
        "not ok 1 - " + mixed.replace("#", "\\#"),
        "not ok 2 - scenes/bad.yaml",
        "ok 3 - scenes/drop.yaml",
        "ok 4 - golden/deep/er.p2log # SKIP orphaned: it has no scene",
    ]
    assert lines[3] == "# failed: the scene changed"


def test_junit_in_a_file_beside_the_text(phys2d, mixed):
    result = phys2d.check("--format", "junit", "-o", "report.xml", status=2)
    assert hint(result, "to see it")[1] == mixed
    suite = ElementTree.parse("report.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("4111")
    assert [[part.tag for part in case] for case in suite] == [
        ["failure"],
        ["error"],
        [],
        ["skipped"],
    ]
    assert suite[0].get("name") == mixed and "]]>: 1" in suite[1][0].text


def test_junit_names_the_file_of_a_variant(phys2d, write):
    write("scenes/a.yaml", "variants: {long: {world: {frames: 2}}}\nworld: {frames: 1}")
    phys2d.check("--update", "--format", "junit", "-o", "report.xml")
    cases = ElementTree.parse("report.xml").iter("testcase")
    assert [(case.get("name"), case.get("file")) for case in cases] == [
        ("scenes/a.yaml", "scenes/a.yaml"),
        ("scenes/a.yaml@long", "scenes/a.yaml"),
    ]


def test_the_report_does_not_depend_on_threads(phys2d, mixed):
    printed = phys2d.check("-j", 1, "-o", "report.txt", status=2).stdout
    assert printed == phys2d.check("-j", 8, status=2).stdout
    assert printed == pathlib.Path("report.txt").read_text()


def test_determinism_needs_no_golden(phys2d, write):
    write("scenes/drop.yaml", DROP + "expect: [{that: ball.y > 9}]")
    write("scenes/stops.yaml", DROP + "events: [{at: 20, do: [{stop: {}}]}]")
    lines = phys2d.check("--determinism").stdout.splitlines()
    assert lines[0].endswith("agree up to frame 60") and lines[1].endswith("up to frame 20")
    assert "frame 0" in phys2d.check("--determinism", "-", "-n", 0, stdin=DROP).stdout
    phys2d.check("--determinism", "-", stdin=EXPLODING, status=3)
    assert not os.path.exists("golden")


def test_the_examples_are_deterministic(phys2d, source_dir):
    phys2d.check("--determinism", "--frames", 12, source_dir / "scenes")


@pytest.mark.parametrize(
    "words, message",
    [
        ("absent", "cannot read absent"),
        ("golden", "found no scene"),
        ("-", "standard input"),
        ("--determinism --update", "uses no goldens"),
        ("--orphans delete", "needs --update"),
        ("--format xml", "junit"),
        ("--abs -1", "--abs"),
        ("-o scenes/drop.yaml", "would replace"),
        ("-o absent/report.txt", "cannot write"),
        ("--scene-dir absent", "no folder 'absent'"),
    ],
)
def test_bad_usage(phys2d, project, words, message):
    assert message in phys2d.check(*words.split(), status=2).stderr


def test_two_scenes_cannot_share_a_golden(phys2d, project, write):
    write("scenes/drop.json", "{}")
    assert "would share the golden" in phys2d.check("--update", status=2).stderr
