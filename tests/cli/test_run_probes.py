"""Probes, what expressions read while a scene runs, and expectations."""

import math
import textwrap

import pytest
from pytest import approx

from scene_runs import Run, in_space

RANGE = """
bodies:
  - {name: eye, position: [0, -5], angle: 90deg, fixtures: [{}]}
  - {name: glass, position: [2, 0], fixtures: [{sensor: true}]}
  - {name: off, position: [3, 0], active: false, fixtures: [{}]}
  - {name: near, position: [5, 0], fixtures: [{name: a}, {name: b, center: [0, 1]}]}
  - {name: far, type: static, position: [8, 0], fixtures: [{category: 2}]}
  - {name: above, type: static, position: [0, 2], fixtures: [{}]}
particles:
  radius: 0.1
  groups: [{name: drops, points: [[1, 0], [6.5, 0], [6.5, 3]]}]
"""


def measure(phys2d, scene, probe):
    return Run(phys2d, in_space(scene, 0) + f"probes: [{{name: p, {probe}}}]\n").probe("p")[0]


@pytest.mark.parametrize(
    "probe, expected",
    [
        ("ray: [[0, 0], [20, 0]]", 4.5),
        ("ray: [[20, 0], [0, 0]]", 11.5),
        ("ray: [[0, 0], [20, 0]], mask: 2", 7.5),
        ("ray: [[0, 0], [4, 0]]", 4),
        ("ray: [[0, 0], [-3, -4]]", 5),
        ("ray: [[0, 0], [20, 0]], body: eye", 6.5),
        ("ray: [[0, 0], [20, 0]], group: drops", 0.9),
        ("ray: [[2, 0], [20, 0]], group: drops", 4.4),
        ("overlap: {shape: box, size: [20, 2]}", 2),
        ("overlap: {shape: box, size: [20, 2]}, mask: 2", 1),
        ("overlap: {shape: circle, radius: 0.7, center: [9, 1]}", 0),
        ("overlap: {shape: circle, radius: 0.71, center: [9, 1]}", 1),
        ("overlap: {shape: box, size: [14, 1]}, body: eye", 1),
        ("overlap: {shape: polygon, vertices: [[4, 3], [4, 2], [9, 2], [9, -1], [10, 3]]}", 0),
        ("overlap: {shape: box, size: [20, 2]}, group: drops", 2),
    ],
)
def test_rays_and_overlaps(phys2d, probe, expected):
    assert measure(phys2d, RANGE, probe) == approx(expected, abs=1e-4)


def test_a_ray_finds_the_nearest_of_many(phys2d):
    scene = """
        bodies:
          - repeat: {i: 20, j: 20}
            if: i != j or i > 12
            type: static
            position: [2*(19 - i), 2*(19 - j)]
            fixtures: [{}]
    """
    distance = measure(phys2d, scene, "ray: [[50, 50], [-5, -5]]")
    assert distance == approx((50 - 12.5) * math.sqrt(2), abs=1e-3)


def test_a_ray_passes_a_one_sided_chain_from_behind(phys2d):
    scene = "bodies: [{type: static, fixtures: [{shape: chain, one_sided: true,\n"
    scene += "          vertices: [[3, 0], [0, 0], [-3, 0]]}]}]\n"
    assert measure(phys2d, scene, "ray: [[1, 2], [1, -8]]") == approx(2)
    assert measure(phys2d, scene, "ray: [[1, -2], [1, 8]]") == approx(10)


def test_everything_that_an_expression_reads(phys2d):
    drop = (0.75 * 0.2) ** 2
    readings = {
        "b.x": 1, "b.y": 2, "b.cx": 1, "b.cy": 3, "b.angle": math.pi / 2,
        "b.vx": 3, "b.vy": 4, "b.speed": 5, "b.omega": 6, "b.mass": 2, "b.inertia": 1 / 3,
        "b.awake": 1, "b.active": 1, "rod.position": 7, "rod.speed": -2, "rod.force": 0,
        "g.count": 2, "g.x": 21, "g.y": 1, "g.vx": 1, "g.vy": 0,
        "g.min_x": 20, "g.max_x": 22, "g.min_y": -1, "g.max_y": 3,
        "world.kinetic": 25 + 6 + 2 + drop,
        "world.potential": 60 - 70 + 20 * drop,
        "world.px": 6 + 2 * drop,
        "world.py": 8 + 2,
        "world.angular_momentum": 2 * (1 * 4 - 3 * 3) + 2 - 2 * drop,
        "world_x('b', 2, 1)": 0, "world_y('b', 2, 1)": 4,
        "local_x('b', 0, 4)": 2, "local_y('b', 0, 4)": 1,
        "exists('b') + exists('rod') + exists('g') + exists('b.fixture0')": 4,
    }
    scene = """
        world: {frames: 0}
        bodies:
          - {name: b, type: dynamic, position: [1, 2], angle: 90deg, velocity: [3, 4],
             angular_velocity: 6,
             fixtures: [{shape: box, size: [1, 1], center: [1, 0], density: 2}]}
          - {name: bob, type: dynamic, position: [0, -7], velocity: [0, 2]}
        joints: [{name: rod, type: distance, body_b: bob, anchor_a: [0, 0]}]
        particles:
          radius: 0.1
          groups: [{name: g, points: [[20, -1], [22, 3]], linear_velocity: [1, 0]}]
        probes:
    """
    probes = "".join(f'  - {{name: p{n}, value: "{text}"}}\n' for n, text in enumerate(readings))
    values = Run(phys2d, textwrap.dedent(scene) + probes).summary["probes"].values()
    assert dict(zip(readings, values)) == approx(readings, abs=1e-4)


def test_a_joint_reads_its_load(phys2d):
    scene = """
        world: {frames: 60}
        bodies: [{name: arm, type: dynamic, fixtures: [{shape: box, size: [2, 1], center: [1, 0]}]}]
        joints: [{name: root, type: weld, body_b: arm}]
        probes: [{name: force, value: root.force}, {name: torque, value: root.torque}]
    """
    assert Run(phys2d, scene).summary["probes"] == approx({"force": 20, "torque": 20}, rel=0.01)


def test_probes_remember_the_frame_before(phys2d):
    scene = """
        probes:
          - {name: lagging, value: doubled}
          - {name: doubled, value: 2*doubled, initial: 3}
          - {name: present, value: doubled + t}
    """
    run = Run(phys2d, in_space(scene, 2))
    assert run.probe("lagging") == [3, 6, 12] and run.probe("doubled") == [6, 12, 24]
    assert run.probe("present") == approx([6, 12.1, 24.2])


@pytest.mark.parametrize(
    "a, b, expected",
    [
        ("low", "ground", 1),
        ("ground", "high", 0),
        ("high", "low.top", 1),
        ("high", "low.base", 0),
        ("low.b*", "gr*", 1),
        ("h*", "*", 1),
        ("hover", "*", 0),
        ("zone", "high", 1),
    ],
)
def test_touching_lasts_through_sleep(phys2d, a, b, expected):
    scene = f"""
        world: {{frames: 90}}
        defaults: {{fixture: {{shape: box, size: [1, 1]}}}}
        bodies:
          - {{name: ground, position: [0, -1], fixtures: [{{size: [9, 1]}}]}}
          - name: low
            type: dynamic
            fixtures: [{{name: base}}, {{name: top, center: [0, 1]}}]
          - {{name: high, type: dynamic, position: [0, 2], fixtures: [{{}}]}}
          - {{name: hover, type: dynamic, position: [3, 0.02], gravity_scale: 0, fixtures: [{{}}]}}
          - {{name: zone, position: [0, 2.8], fixtures: [{{sensor: true}}]}}
        probes: [{{name: p, value: "touching('{a}', '{b}')"}}]
        expect: [{{that: not high.awake}}]
    """
    assert set(Run(phys2d, scene).probe("p")) == {expected}


CARTS = 'bodies: [{repeat: {i: 3}, name: "cart{i}", velocity: [i, 0]}]\n'


@pytest.mark.parametrize(
    "expectation, message",
    [
        ("that: cart1.x < 0.5", "failed at frame 10: cart1.x < 0.5, where cart1.x = 1"),
        ("that: cart1.x < 0.25, at: 3", "failed at frame 3: cart1.x < 0.25, where cart1.x = 0.3"),
        ("that: cart1.x < 0.25, from: 0", "failed at frame 3 (and at 7 later frames)"),
        ("that: cart1.x < 0.25, until: 4", "failed at frame 3 (and at 1 later frame)"),
        ('that: each.vx == 0, each: "cart*"', "each.vx = 1, for 'cart1' and 1 more of 3 bodies"),
        ('that: each.x == 0, each: "cart??"', "no body matches 'cart??'"),
    ],
)
def test_a_failed_expectation_names_its_frame_and_values(phys2d, expectation, message):
    scene = CARTS + f"expect:\n  - {{{expectation}}}\n  - {{that: cart0.x == 0}}\n"
    run = Run(phys2d, in_space(scene), status=1)
    assert run.messages.startswith("scene.yaml:5:") and message in run.messages
    counts = run.summary["expectations_checked"], run.summary["expectations_failed"]
    assert (run.summary["frames"], run.summary["status"], counts) == (10, "expect_failed", (2, 1))
    assert run.table("bodies")[-1]["frame"] == 10


def test_an_expectation_is_checked_only_at_its_frames(phys2d):
    scene = CARTS + "expect: [{that: 3 <= frame <= 5, from: 3, until: 5}, {that: false, at: 11}]"
    run = Run(phys2d, in_space(scene))
    assert run.summary["expectations_checked"] == 1
    assert "warning: expectation skipped: it is for frame 11" in run.messages


def test_expectations_come_before_the_events_of_their_frame(phys2d):
    scene = CARTS + (
        "events: [{at: 4, do: [{destroy: {body: cart1}}]}]\n"
        """expect: [{from: 0, that: 'exists("cart1") == (frame <= 4)'}]\n"""
    )
    assert Run(phys2d, in_space(scene)).summary["bodies"] == 2
