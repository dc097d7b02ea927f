"""Very many fixtures, joints or bodies in one place."""

import pytest

from scene_runs import Run, in_space

COMB = """
params: {n: 300}
world: {frames: 4, gravity: [0, 0]}
bodies:
  - name: comb
    type: dynamic
    angular_velocity: 1
    fixtures:
      - {repeat: {i: n}, name: "f{i}", shape: box, size: [1, 1], center: [i, 0]}
  - {name: other, type: dynamic, position: [0, 1000], mass_data: {mass: 5}}
probes:
  - {name: mass, value: comb.mass}
  - {name: centre, value: "local_x(comb, comb.cx, comb.cy)"}
  - {name: inertia, value: comb.inertia}
  - {name: other_centre, value: other.cx}
"""
TOOTH = "shape: box, size: [1, 1]"
HALF = "repeat: {i: n/2}"


@pytest.mark.parametrize(
    "action, teeth, density",
    [
        ("set_fixture: {fixture: 'comb.*', density: 2}", 300, 2),
        (f"{HALF}, destroy: {{fixture: 'comb.f{{n/2 + i}}'}}", 150, 1),
        (f"{HALF}, set_fixture: {{fixture: 'comb.f{{n/2 + i}}', body: other}}", 150, 1),
        (f"spawn: {{fixtures: {{{HALF}, body: comb, {TOOTH}, center: [n + i, 0]}}}}", 450, 1),
    ],
)
@pytest.mark.parametrize("solver", ["soft", "precise"])
def test_edits_of_many_fixtures_are_seen_by_the_next_action(
    phys2d, write, action, teeth, density, solver
):
    """A kick follows in the same event, before the mass is summed afresh."""
    kick = "apply_impulse: {body: comb, impulse: [comb.mass, 0], angular: comb.inertia}"
    write("comb.yaml", f"{COMB}events: [{{at: 0, do: [{{{action}}}, {{{kick}}}]}}]")
    probes = phys2d.run("comb.yaml", "--json", "-n", 1, "--solver", solver).json()["probes"]
    mass, centre = teeth * density, (teeth - 1) / 2
    assert probes["mass"] == mass and probes["centre"] == pytest.approx(centre, abs=1e-3)
    assert probes["inertia"] == pytest.approx(mass * (teeth**2 + 1) / 12, rel=1e-6)
    row = phys2d.dump("comb.p2log", "--bodies", "comb").rows()[-1]
    motion = [float(row[name]) for name in ("vx", "vy", "omega")]
    assert motion == pytest.approx([1, centre - 149.5, 2], abs=2e-3)


def test_a_light_remainder_is_not_lost_in_the_rounding_of_heavy_fixtures(phys2d):
    events = """events:
      - {at: 0, do: {repeat: {i: 9}, set_fixture: {fixture: "comb.f{i}", density: 1e25}}}
      - at: 1
        do:
          - {repeat: {i: 9}, set_fixture: {fixture: "comb.f{i}", density: 1}}
          - set_body: {body: other, position: [comb.mass, 1000]}
    """
    assert Run(phys2d, COMB + events).bodies()["other"]["x"] == 300


def test_names_of_many_fixtures_follow_moves_and_destruction(phys2d, write):
    events = f"""events:
      - at: 1
        do:
          - {{repeat: {{i: 100}}, set_fixture: {{fixture: "comb.f{{200 + i}}", body: other}}}}
          - set_fixture: {{fixture: other.f299, name: last}}
          - destroy: {{fixture: comb.f199}}
          - destroy: {{fixture: comb.f198}}
          - spawn: {{fixtures: {{body: comb, name: f199, {TOOTH}}}}}
      - {{at: 2, do: {{spawn: {{fixtures: {{body: other, name: f250, {TOOTH}}}}}}}}}
expect:
  - {{at: 2, that: exists(other.last) and exists(comb.f199) and exists(other.f200)}}
  - {{at: 2, that: not (exists(other.f299) or exists(comb.f198) or exists(comb.f200))}}
    """
    write("comb.yaml", COMB + events)
    result = phys2d.run("comb.yaml", "--json", status=2)
    assert "at frame 2: body 'other' already has a fixture named 'f250'" in result.stderr
    assert (result.json()["expectations_checked"], result.json()["expectations_failed"]) == (2, 0)


@pytest.mark.parametrize("apart", ["group: -1", "category: 2, mask: 1"])
@pytest.mark.parametrize("awake", ["true", "false"])
@pytest.mark.parametrize("solver", ["soft", "classic", "precise"])
def test_a_crowd_that_is_filtered_apart_still_meets_others(phys2d, write, apart, awake, solver):
    write(
        "crowd.yaml",
        f"""
        world: {{frames: 8, gravity: [0, 0]}}
        bodies:
          - repeat: {{i: 1200}}
            name: "c{{i}}"
            type: dynamic
            awake: {awake}
            fixtures: [{{shape: circle, radius: 0.5, {apart}}}]
          - {{name: plough, type: kinematic, position: [-1.6, 0], velocity: [3, 0],
             fixtures: [{{shape: circle, radius: 1}}]}}
        expect: [{{each: "c*", that: 0.2 < each.x < 0.5 and abs(each.y) < 0.01}}]
        """,
    )
    phys2d.run("crowd.yaml", "--no-log", "--limit-scale", 0.001, "--solver", solver)


@pytest.mark.parametrize(
    "solver, water",
    [("soft", ""), ("precise", ""), ("soft", "particles: {radius: 1, groups: {points: [[9, 0]]}}")],
)
def test_a_crowd_on_one_spot_meets_a_limit(phys2d, write, solver, water):
    body = "{repeat: {i: 300}, type: dynamic, fixtures: [{shape: circle, radius: 1}]}"
    write("spot.yaml", in_space(f"bodies: [{body}]\n{water}"))
    errors = phys2d.run("spot.yaml", "--solver", solver, "--limit-scale", 0.01, status=2).stderr
    assert "at frame 0: bodies such as 'body" in errors and "memory" not in errors
    assert "more than 30000 overlapping pairs" in errors
