"""phys2d-check --convergence."""

import re

import pytest

DOUBLE_PENDULUM = """
world: {solver: %s, duration: 60}
bodies:
  - {name: elbow, type: dynamic, position: [1, 0], mass_data: {mass: 1}}
  - {name: tip, type: dynamic, position: [1, 1], mass_data: {mass: 1}}
joints:
  - {type: distance, body_b: elbow, anchor_a: [0, 0]}
  - {type: distance, body_a: elbow, body_b: tip}
"""

# Semi-implicit Euler falls too far by g t h / 2, and an eighth of the step leaves an eighth of it.
FALL = """
world: {solver: classic, duration: 1}
bodies:
  - {name: ball, type: dynamic}
"""


def horizon(result):
    return float(re.search(r"trusted until ([0-9.]+) s", result.stdout).group(1))


@pytest.mark.parametrize("events", ["", "events: [{at: 100, do: [{stop: {}}]}]"])
def test_the_horizon_is_where_the_known_error_passes_a_centimetre(phys2d, write, events):
    write("s.yaml", FALL + events)
    result = phys2d.check("--convergence", "s.yaml", status=1)
    assert horizon(result) == pytest.approx(0.01 / (10 / 60 / 2 * 7 / 8), abs=1 / 60)
    assert ("--substeps 8" if events else "--dt 0.00208") in result.stdout


@pytest.mark.parametrize("check, status", [
    ("{until: 0.1s}", 0), ("{until: 0.2s}", 1), ("{tolerance: {position: 0.1}}", 0),
    ("{tolerance: {position: 0.05}}", 1), ("{tolerance: {velocity: 0.001}}", 0),
    ("{tolerance: {force: 1}}", 2),
])
def test_the_scene_says_what_it_needs(phys2d, write, check, status):
    write("s.yaml", f"{FALL}check: {check}")
    phys2d.check("--convergence", "s.yaml", status=status)


@pytest.mark.parametrize("kind, words", [("position", "position of ball"),
                                         ("probe", "value of height")])
def test_what_differs_is_named(phys2d, write, kind, words):
    write("s.yaml", FALL.replace("bodies:", "bodies:\n  - {name: ground}")
          + "probes: [{name: one, value: 1}, {name: height, value: ball.y}]\n"
          + f"check: {{tolerance: {{{kind}: 0.01}}}}")
    assert f"the {words} differs" in phys2d.check("--convergence", "s.yaml", status=1).stdout


@pytest.mark.parametrize("condition", ["ball.y < -1.28", "ball.y > -1.28"])
def test_a_finer_run_may_stop_neither_earlier_nor_later(phys2d, write, condition):
    """At frame 30 the ball has fallen 1.292 m, and with finer steps less than 1.28."""
    scene = FALL + f"events: [{{at: 30, do: [{{if: {condition}, stop: {{}}}}]}}]\n"
    write("s.yaml", scene + "check: {tolerance: {position: 1}}")
    result = phys2d.check("--convergence", "s.yaml", status=1)
    assert "trusted until 0.5 s, and needed until 1 s" in result.stdout
    assert "only one of the runs has stopped" in result.stdout
    write("s.yaml", scene + "check: {tolerance: {position: 1}, until: 0.5s}")
    phys2d.check("--convergence", "s.yaml")


def test_a_chaotic_scene_gets_a_horizon_on_every_solver(phys2d, write):
    horizons = {}
    for solver in ("soft", "precise"):
        write("s.yaml", DOUBLE_PENDULUM % solver)
        horizons[solver] = horizon(phys2d.check("--convergence", "s.yaml", status=1))
    assert 0 < horizons["soft"] < horizons["precise"] / 2 < 25


def test_an_exact_result_is_trusted_to_the_end(phys2d, write):
    write("s.yaml", FALL)
    result = phys2d.check("--convergence", "--solver", "precise", "s.yaml")
    assert "trusted to the end, at 1 s" in result.stdout


def test_events_do_not_hide_the_horizon_of_the_precise_solver(phys2d, write):
    """Its frames are so short that every tolerance takes the same steps."""
    write("s.yaml", DOUBLE_PENDULUM % "precise, tolerance: 1e-3"
          + "events: [{at: 9999, do: [{stop: {}}]}]")
    assert 3 < horizon(phys2d.check("--convergence", "s.yaml", status=1)) < 50


@pytest.mark.parametrize("system, group", [("spacing", ", material: water"), ("radius", "")])
def test_particles_get_finer_steps(phys2d, write, system, group):
    """They fall too far by g t h / 2, which is under a centimetre but over a micrometre."""
    scene = f"""
world: {{frames: 6}}
particles: [{{{system}: 0.05, groups: [{{shape: box, size: [0.2, 0.2]{group}}}]}}]
events: [{{at: 100, do: [{{stop: {{}}}}]}}]
"""
    write("s.yaml", scene)
    assert "trusted to the end" in phys2d.check("--convergence", "s.yaml").stdout
    write("s.yaml", scene + "check: {tolerance: {position: 1e-6}}")
    assert "--particle-iterations" in phys2d.check("--convergence", "s.yaml", status=1).stdout


@pytest.mark.parametrize("option", ["--update", "--determinism", "--summary"])
def test_it_takes_no_other_mode(phys2d, option):
    assert "--convergence" in phys2d.check("--convergence", option, status=2).stderr
