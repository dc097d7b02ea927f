"""A run speaks up when it is wrong, its remedy works, and it is silent otherwise."""

import csv

import pytest

from conftest import SOURCE_DIR
from scene_runs import Run

CHAIN = """
world: {frames: 120, solver: classic}
bodies:
  - {repeat: {i: 20}, name: "link{i}", type: dynamic, position: [0, -0.25 - i/2],
     fixtures: [{shape: box, size: [0.1, 0.5], density: 2000 if i == 19 else 1}]}
joints:
  - {type: revolute, body_b: link0, anchor: [0, 0]}
  - {repeat: {i: 19}, name: "pin{i}", type: revolute, body_a: "link{i}", body_b: "link{i + 1}",
     anchor: [0, -0.5 - i/2]}
"""
CRUSH = """
world: {frames: 120, solver: classic}
bodies:
  - {name: ground, fixtures: [{shape: box, size: [20, 1], center: [0, -0.5]}]}
  - {name: box, type: dynamic, position: [0, 0.25], fixtures: [{shape: box, size: [1, 0.5]}]}
  - {name: press, type: dynamic, position: [0, 1], fixed_rotation: true,
     fixtures: [{shape: box, size: [1, 1], density: 500}]}
"""
POOL = """
params: {speed: 10, swept: 0}
world: {frames: 30, gravity: [0, 0]}
defaults: {body: {type: dynamic}, fixture: {shape: circle, radius: 0.0285, restitution: 0.95}}
bodies:
  - {name: cue, position: [-0.65, 0], linear_velocity: [speed, 0], bullet: swept, fixtures: [{}]}
  - {name: red, fixtures: [{}]}
"""
BOLAS = """
world: {frames: 300, solver: classic, gravity: [0, 0]}
bodies:
  - {repeat: {i: 3}, name: "disc{i}", type: dynamic, position: [2*i - 2, 0], angular_velocity: 10,
     linear_velocity: [0, 20*(i - 1) + 2*(i == 1)], fixtures: {shape: circle, radius: 0.04}}
joints:
  - {repeat: {i: 2}, type: revolute, body_a: "disc{i}", body_b: "disc{i + 1}", anchor: [2*i - 1, 0],
     spring: {hertz: 4, damping_ratio: 0.5}}
"""
TANK = """
params: {passes: 2}
world: {frames: 60}
bodies:
  - {type: kinematic, velocity: [15, 0],
     fixtures: [{shape: chain, vertices: [[-0.5, 1], [-0.5, 0], [0.5, 0], [0.5, 1]]}]}
particles:
  radius: 0.04
  iterations: passes
  groups: [{name: water, shape: box, size: [0.9, 0.3], position: [0, 0.2], velocity: [15, 0]}]
"""
SOFT = ["--solver", "soft"]

# What overlaps, passes through or cannot be assembled on purpose.
MEANT = {"overlap_recovery", "hundred_on_one_spot", "fast_swarm"}


@pytest.mark.parametrize("scene, kind, words, remedies", [
    (CHAIN, "joint", "has opened by", [SOFT, ["--substeps", 32]]),
    (CRUSH, "overlap", "body 'box' stays", [["--substeps", 16], [*SOFT, "--substeps", 16]]),
    (POOL, "tunnel", "'cue' passed through 'red' at 10 m/s", [["--set", "swept=1"],
                                                              ["--dt", "1/600", "-n", 300]]),
    (BOLAS, "energy", "J of energy", [SOFT]),
    (TANK, "particles", "'water', are held to 9.6 m/s", [["--set", "passes=8"]]),
], ids=["joint", "overlap", "tunnel", "energy", "particles"])
def test_a_wrong_run_says_so_once_and_the_remedies_work(phys2d, scene, kind, words, remedies):
    run = Run(phys2d, scene, "--also", "doubts")
    assert kind in run.summary["doubts"] and run.summary["status"] == "ok"
    assert run.messages.count(words) == 1
    row, = (row for row in run.table("doubts") if row["kind"] == kind)
    assert f"warning: {row['message']}" in run.messages
    assert row["message"].startswith(f"at frame {row['frame']}, ")
    assert Run(phys2d, scene, "--strict", status=1).summary["hash"] == run.summary["hash"]
    for remedy in remedies:
        assert Run(phys2d, scene, "--strict", *remedy).summary["doubts"] == []


def test_a_ball_is_doubted_exactly_when_it_went_through(phys2d):
    outcomes = set()
    for speed in (3, 5, 7, 9, 10, 11, 15, 17, 19, 23, 29, 37):
        run = Run(phys2d, POOL, "--set", f"speed={speed}")
        bodies = run.bodies()
        went_through = bodies["cue"]["x"] > bodies["red"]["x"]
        assert (run.summary["doubts"] == ["tunnel"]) == went_through, speed
        outcomes.add(went_through)
    assert outcomes == {True, False}


@pytest.mark.parametrize("stop", [10, 23, 40])
def test_a_resumed_run_has_the_same_doubts_and_warns_no_more_often(phys2d, stop):
    whole = Run(phys2d, BOLAS, "--also", "doubts", "-o", "whole.p2log")
    before = Run(phys2d, BOLAS, "--also", "doubts", "-n", stop, "--checkpoint", "state")
    after = Run(phys2d, BOLAS, "--also", "doubts", "--resume", "state")
    assert after.summary["doubts"] == whole.summary["doubts"]
    for words in ("J of energy", "has opened"):
        assert (before.messages + after.messages).count(words) == 1
    phys2d.diff("whole.p2log", "scene.p2log")


def test_the_examples_and_the_rigid_cases_are_not_doubted(phys2d, sanitized):
    if sanitized:
        pytest.skip("other tests run these scenes under the sanitizer")
    cases = [path for path in sorted(SOURCE_DIR.glob("tests/cases/*/*.yaml"))
             if path.stem not in MEANT and "particles:" not in path.read_text()
             and path != SOURCE_DIR / "tests/cases/precise/gas.yaml"]  # which is slow
    for path in sorted(SOURCE_DIR.glob("scenes/*.yaml")) + cases:
        assert phys2d.run(path, "--no-log", "--json", "-j", 1, "--strict").json()["doubts"] == []


def messages(folder):
    with open(f"{folder}/messages.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_sweep_lists_doubts_and_errors_however_it_is_divided(phys2d, write):
    write("pool.yaml", POOL + "expect: [{that: speed > 1}]\n")
    sweep = ["pool.yaml", "--format", "none", "--vary", "speed=1,10,2,10"]
    assert phys2d.sweep(*sweep, "-o", "whole", "--json", status=1).json()["doubtful"] == 2
    rows = messages("whole")
    assert [(row["run"], row["kind"]) for row in rows] == [
        ("0", "error"), ("1", "tunnel"), ("3", "tunnel")]
    assert "speed > 1" in rows[0]["message"] and "'cue' passed" in rows[1]["message"]
    phys2d.sweep(*sweep, "-o", "whole", status=1)
    assert messages("whole") == rows

    phys2d.sweep(*sweep, "-o", "halves", "--shard", "0/2", status=1)
    phys2d.sweep(*sweep, "-o", "halves", "--shard", "1/2")
    phys2d.sweep(*sweep, "-o", "halves", "--shard", "1/2", "--strict", status=1)
    phys2d.sweep("--merge", "-o", "halves", status=1)
    assert messages("halves") == rows


def test_energy_from_a_restitution_above_one_is_blamed_on_that(phys2d, write):
    write(
        "a.yaml",
        """
        world: {duration: 8}
        bodies:
          - {fixtures: {shape: box, size: [9, 1], center: [0, -0.5]}}
          - {type: dynamic, position: [0, 2], fixtures: {shape: circle, radius: 1, restitution: 2}}
        """,
    )
    assert "unless a restitution is above 1" in phys2d.run("a.yaml", "--no-log").stderr
