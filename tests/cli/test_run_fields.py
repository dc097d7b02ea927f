"""What `fields` can read, how they converge and how they fail. See also tests/physics/fields."""

import math

import pytest

from scene_runs import Run, in_space

KEPLER = """
params: {GM: 4*pi*pi}
world: {gravity: [0, 0], frames: 100, dt: 0.01}
bodies: [{name: planet, type: dynamic, position: [0.5, 0], velocity: [0, sqrt(3*GM)]}]
fields:
  - each: planet
    let: {k: "-GM/hypot(each.x, each.y)**3"}
    acceleration: [k*each.x, k*each.y]
"""


@pytest.mark.parametrize("solver", ["soft", "classic"])
def test_an_orbit_converges_with_the_square_of_the_substep(phys2d, solver):
    def miss(substeps):
        end = Run(phys2d, KEPLER, "--solver", solver, "--substeps", substeps).bodies()["planet"]
        return math.hypot(end["x"] - 0.5, end["y"])

    assert 14 < miss(2) / miss(8) < 18


EXPRESSIONS = [
    "each.x + 2*each.y - each.cx*each.cy + each.angle + each.mass/each.inertia",
    "-each.x**2 + each.y**-3 + each.x**2.5 + each.x**0.3 + each.x**0 + 7//each.x + 7%each.y",
    "min(each.x, 1, each.y) + max(each.x, 1) + clamp(each.y, 0, 1) + hypot(each.x, each.y, 2)",
    "atan2(each.y, each.x) + round(each.angle, 1) + log(each.x, 2) + exp(each.angle)",
    "(1 < each.x < 9) + 2*(each.x < 1 < 9) + 4*(each.x and each.y) + (0 or each.x) + (not each.x)",
    "1/(each.x - each.x) if each.x < 0 else 3",
    "(1/zero if zero else each.x) + (zero and 1/zero)",
    "world_x(each, 1, 2) + 2*world_y(each, 1, 2)",
    "3*local_x(post, each.x, 1) + local_y(post, 3, 2)",
    "post.angle + each.awake + exists('post') + touching(each, post)",
    "each.x + (gone.x if exists(gone) else 2)",
    "interp(each.x, hill.x, hill.y) + hill.y[each.x - 4] + len(hill)",
    "interp(-each.x, hill.x, hill.y) + interp(9*each.x, hill.x, hill.y)",
    "level + push + frame",
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_a_field_computes_what_an_event_does(phys2d, expression):
    """The torque acts for a moment on a body that barely turns, so its spin gives the value."""
    scene = f"""
        params: {{zero: 0}}
        world: {{gravity: [0, 0], frames: 1, dt: 1e-3}}
        data: {{hill: {{x: [0, 2, 5], y: [1, 4, zero]}}}}
        inputs: {{push: {{initial: 3}}}}
        defaults: {{body: {{type: dynamic, position: [3, 2], angle: 0.67}}}}
        bodies:
          - {{name: post, type: static, position: [-4, 1]}}
          - {{repeat: {{i: 2}}, name: "b{{i}}", mass_data: {{mass: 2, inertia: 5, center: [0, 0]}}}}
        probes: [{{name: level, value: 5}}]
        fields: [{{each: b0, torque: "{expression}"}}]
        events:
          - {{each: b1, do: [{{apply_force: {{body: each, torque: "{expression}"}}}}]}}
          - {{at: 9, do: [{{spawn: {{bodies: [{{name: gone}}]}}}}]}}
    """
    bodies = Run(phys2d, scene).bodies()
    assert bodies["b0"]["omega"] == pytest.approx(bodies["b1"]["omega"], rel=1e-4)
    assert bodies["b0"]["omega"] != 0


JOINTS = {
    "revolute": "anchor: [1, 1], reference_angle: 0.3",
    "prismatic": "axis: [1, 2]",
    "wheel": "axis: [1, 2], anchor: [2, 1]",
    "distance": "anchor_a: [0, 1], anchor_b: [3, 1], spring: {hertz: 0.2}",
    "pulley": "anchor_a: [0, 1], ground_a: [0, 9], ground_b: [3, 9]",
    "mouse": "anchor: [3, 1], target: [5, 5], max_force: 1",
}


@pytest.mark.parametrize("solver", ["soft", "precise"])
@pytest.mark.parametrize("kind", JOINTS)
def test_a_field_reads_a_joint_within_the_step(phys2d, kind, solver):
    """Free bodies integrate what they read. Values from the start of each step would lag by 5%."""
    scene = in_space(f"""
        bodies:
          - {{name: a, angle: 0.4, angular_velocity: 0.5, fixtures: {{center: [0.3, 0.2]}}}}
          - {{name: b, position: [3, 0], velocity: [1, 1], fixtures: {{center: [0, 0.5]}}}}
          - {{name: meter, position: [50, 0]}}
        joints: [{{name: j, type: {kind}, body_a: a, body_b: b, {JOINTS[kind]}}}]
        fields: [{{each: meter, acceleration: [j.position, j.speed]}}]
        probes: [{{name: p, value: j.position}}]
    """)
    run = Run(phys2d, scene, "--solver", solver)
    path, meter = run.probe("p"), run.bodies()["meter"]
    change = path[-1] - path[0]
    simpson = (path[0] + 4 * sum(path[1::2]) + 2 * sum(path[2:-1:2]) + path[-1]) * 0.1 / 3
    assert abs(change) > 0.05
    assert meter["vx"] == pytest.approx(simpson, abs=0.01 * abs(change))
    assert meter["vy"] == pytest.approx(change, rel=0.02)


def test_a_field_reads_the_last_forces_and_misses_a_joint_that_is_gone(phys2d):
    scene = """
        world: {frames: 90}
        defaults: {body: {type: dynamic}, fixture: {shape: box, size: [1, 1]}}
        bodies:
          - {name: floor, type: static, fixtures: {}}
          - {name: crate, position: [0, 1], fixtures: {}}
          - {name: lamp, position: [5, 0], fixtures: {density: 3}}
          - {name: meter, position: [50, 0], gravity_scale: 0}
        joints: [{name: j, type: revolute, body_b: lamp}]
        fields: [{each: meter, from: 30, force: ["force_y(floor, crate)", j.fy + j.position]}]
        events: [{at: 60, do: {destroy: {joint: j}}}]
    """
    run = Run(phys2d, scene, status=2)
    meter = run.bodies(60)["meter"]
    assert (meter["vx"], meter["vy"]) == pytest.approx((5, 15), rel=0.01)
    assert "at frame 60, the field on body 'meter'" in run.messages


def test_draws_differ_by_body_step_and_seed(phys2d):
    scene = in_space("""
        bodies: [{repeat: {i: 400}}]
        fields: [{each: "*", acceleration: ["normal(0, 10)", "choice(-10, 10)"]}]
    """, frames=4)
    bodies = Run(phys2d, scene).bodies().values()
    for axis in "vx", "vy":
        assert 3 < sum(body[axis] ** 2 for body in bodies) / 400 < 5  # four steps of variance 1
    assert list(Run(phys2d, scene, "--seed", 1).bodies().values()) != list(bodies)


def test_a_name_of_the_scene_hides_distance(phys2d):
    scene = in_space("""
        probes: [{name: distance, value: 7}]
        bodies: [{name: a}, {name: b, position: [100, 0]}]
        fields: [{between: [a, b], pull: distance}]
    """)
    assert Run(phys2d, scene).bodies()["a"]["vx"] == pytest.approx(7)


def test_fields_of_an_included_file_see_its_names_and_survive_expand(phys2d, write):
    write("pair.yaml", """
        params: {k: 1}
        bodies: [{name: a, type: dynamic}, {name: b, position: [0, 1000]}]
        fields: [{repeat: {i: 2}, let: {j: i + 1}, between: [a, b], pull: k*j*b.y/distance}]
    """)
    scene = in_space("""
        include: [{repeat: {i: 2}, file: pair.yaml, name: "p{i}", params: {k: i + 1}}]
    """)
    run = Run(phys2d, scene)
    assert [run.bodies()[f"p{i}.a"]["vy"] for i in (0, 1)] == pytest.approx([3, 6], rel=0.002)
    expanded = Run(phys2d, phys2d.scene("expand", "scene.yaml").stdout)
    assert expanded.summary["hash"] == run.summary["hash"]


BODIES = """
bodies: [{name: a}, {name: b, position: [1, 0]}, {name: sun, position: [0, 9]}]
particles: {radius: 0.1, groups: [{name: dust, points: [[0, -5]]}]}
events: [{at: 4, do: [{destroy: {body: sun}}]}]
fields:
"""


FAULTS = [
    ("{each: a, force: [0, 1/(frame - 2)]}", 3, 2, "on body 'a'", "division by zero"),
    ("{each: a, force: [sqrt(0.55 - t), 0]}", 3, 5, "on body 'a'", "sqrt() needs"),
    ("{each: b, force: [1e39*each.x, 0]}", 3, 0, "on body 'b'", "the result is too large"),
    ("{between: [a, b], pull: log(distance - 1)}", 3, 0, "between bodies 'a' and 'b'", "log()"),
    ("{each: dust, acceleration: [1/each.x, 0]}", 3, 0, "on a particle of group 'dust'", "div"),
    ("{each: a, force: [sun.x, 0]}", 2, 4, "on body 'a'", "there is no body 'sun' now"),
    ("{each: a, force: [sun.awake, 0]}", 2, 4, "on body 'a'", "'sun.awake' has no value now"),
]


@pytest.mark.parametrize("field, status, frame, where, cause", FAULTS)
def test_a_fault_names_the_frame_the_body_and_the_line(phys2d, field, status, frame, where, cause):
    scene = in_space(BODIES) + f"  - {field}\n"
    run = Run(phys2d, scene, status=status)
    assert f"at frame {frame}, the field {where} is not finite: {cause}" in run.messages
    assert f"scene.yaml:{len(scene.strip().splitlines())}:" in run.messages


def test_a_short_range_field_pulls_only_neighbours_in_a_large_lattice(phys2d):
    scene = """
        world: {gravity: [0, 0], frames: 1, dt: 0.001, substeps: 1}
        bodies: [{repeat: {i: 150, j: 150}, type: dynamic, position: [i - 75, j - 75]}]
        fields: [{between: ["*", "*"], within: 1.2, pull: 1000}]
        expect:
          - each: "*"
            let: {x: round(each.x), y: round(each.y)}
            that: "hypot(each.vx - (x == -75) + (x == 74), each.vy - (y == -75) + (y == 74)) < 0.01"
    """
    assert Run(phys2d, scene, "--no-log").summary["expectations_checked"] == 1


def test_masses_may_differ_widely_where_bodies_cannot_collide(phys2d):
    scene = """
        params: {mask: 0}
        defaults: {body: {type: dynamic, fixtures: [{shape: circle, radius: 1, mask: mask}]}}
        bodies: [{mass_data: {mass: 1e6}}, {position: [9, 0]}]
    """
    assert "mass ratio" not in Run(phys2d, scene).messages
    assert "mass ratio" in Run(phys2d, scene, "--set", "mask=1").messages


def test_sign_and_tanh_are_alike_in_fields_and_probes(phys2d):
    scene = """
        params: {sign: -1}
        world: {gravity: [0, 0], frames: 4, dt: 0.25}
        bodies: [{name: b, type: dynamic, position: [0, -0.5]}]
        fields: [{each: b, acceleration: ["sign*sign(each.y)*tanh(each.y)", 0]}]
        probes: [{name: miss, value: "b.vx - t*sign*sign(b.y)*tanh(b.y)"}, {name: v, value: b.vx}]
    """
    run = Run(phys2d, scene)
    assert run.probe("v")[-1] == pytest.approx(math.tanh(-0.5))
    assert run.probe("miss") == pytest.approx([0] * 5, abs=1e-6)
