"""When events fire. Each firing spawns a mark, whose birth and place the log shows."""

import pytest
from pytest import approx

from scene_runs import Run, in_space


def mark(x=0, y=0):
    body = f'{{name: "mark{{count}}", type: static, position: [{x}, {y}]}}'
    return f"do: [{{spawn: {{bodies: [{body}]}}}}]"


def idle(count):
    """Triggers that never fire. When there are many, contacts are searched through an index."""
    return f"{{repeat: {{i: {count}}}, touch: [cart, gate], when: false, do: [{{stop: {{}}}}]}}"


def marks(run):
    return [(row["x"], row["y"]) for name, row in run.bodies().items() if name.startswith("mark")]


@pytest.mark.parametrize(
    "trigger, frames",
    [
        ("", list(range(10))),
        ("at: 0,", [0]),
        ("at: 4,", [4]),
        ("at: 0.62s,", [6]),
        ("at: 10,", []),
        ("from: 7,", [7, 8, 9]),
        ("until: 2,", [0, 1, 2]),
        ("every: 4,", [0, 4, 8]),
        ("from: 1, until: 7, every: 3,", [1, 4, 7]),
        ("every: 0.3s, from: 0.2s,", [2, 5, 8]),
        ("when: cart.x > 0.75,", [8, 9]),
        ("when: cart.x > 0.25, once: true,", [3]),
        ("when: cart.x > 0.25, every: 4,", [4, 8]),
        ("when: count < 2, from: 5,", [5, 6]),
        ("when: t > 0.45 and frame % 2 == 0,", [6, 8]),
    ],
)
def test_schedules_and_conditions(phys2d, trigger, frames):
    scene = f"""
        bodies: [{{name: cart, velocity: [1, 0]}}]
        events: [{{{trigger} {mark()}}}]
    """
    assert Run(phys2d, in_space(scene)).births("mark") == frames


def test_each_goes_in_order_of_creation_and_sees_newcomers(phys2d):
    scene = f"""
        bodies:
          - {{name: egg_b, position: [1, 0]}}
          - {{name: hen, position: [2, 0]}}
          - {{name: egg_a, position: [3, 0]}}
          - {{name: egg_far, position: [30, 0]}}
        events:
          - at: 1
            do: [{{destroy: {{body: egg_b}}}}, {{spawn: {{bodies: [{{name: egg_0}}]}}}}]
          - {{each: "egg_*", when: each.x < 10, every: 2, until: 2, {mark("each.x", "frame")}}}
    """
    assert marks(Run(phys2d, in_space(scene))) == [(1, 0), (3, 0), (3, 2), (0, 2)]


def test_each_passes_over_a_body_that_an_earlier_firing_destroyed(phys2d):
    scene = """
        bodies: [{repeat: {i: 4}, name: "b{i}", position: [i, 0]}]
        events: [{at: 0, each: "b?", do: [{destroy: {body: "b{each.x + 1}"}}]}]
    """
    assert list(Run(phys2d, in_space(scene)).bodies()) == ["b0", "b2"]


# The cart's two boxes span x - 0.5 to x + 1.3 at 1 m/s, and the gate 2.05 to 3.05.
CART_AND_GATE = """
    bodies:
      - name: gate
        type: static
        position: [2.55, 0]
        fixtures: [{name: beam, sensor: true}]
      - name: cart
        velocity: [1, 0]
        fixtures: [{name: back}, {name: front, center: [0.8, 0]}]
"""


@pytest.mark.parametrize(
    "trigger, frames",
    [
        ("touch: [cart, gate]", [8]),
        ("separate: [cart, gate]", [36]),
        ("touch: [gate.beam, cart.back]", [16]),
        ("separate: [cart.front, gate]", [28]),
        ('touch: ["cart.*", gate]', [8, 16]),
        ('separate: [gate, "cart.*"]', [28, 36]),
        ('touch: ["c*", "g???"]', [8]),
        ('touch: ["*", "*"]', [8]),
        ('touch: ["cart.*", gate], once: true', [8]),
        ('touch: ["cart.*", gate], from: 9', [16]),
        ('touch: ["cart.*", gate], when: first.x > 1', [16]),
    ],
)
@pytest.mark.parametrize("rivals", [0, 20])
def test_touch_is_the_first_contact_and_separate_the_last(phys2d, trigger, frames, rivals):
    scene = in_space(CART_AND_GATE, 50) + f"events: [{idle(rivals)}, {{{trigger}, {mark()}}}]"
    assert Run(phys2d, scene).births("mark") == frames


def test_first_and_second_follow_the_trigger_and_pairs_the_order_of_creation(phys2d):
    scene = f"""
        bodies:
          - {{name: ball_z, position: [7, 1.25], velocity: [0, -1], fixtures: [{{}}]}}
          - {{name: floor, type: static, position: [1, 0], fixtures: [{{size: [40, 1]}}]}}
          - {{name: ball_a, position: [3, 1.25], velocity: [0, -1], fixtures: [{{}}]}}
        events: [{{touch: [floor, "ball*"], {mark("first.x", "second.x")}}}]
    """
    run = Run(phys2d, in_space(scene))
    assert marks(run) == [approx((1, 7), abs=1e-3), approx((1, 3), abs=1e-3)]
    assert run.births("mark") == [3, 3]


@pytest.mark.parametrize("solver", ["soft", "classic"])
def test_a_bounce_within_one_step_touches_and_separates(phys2d, solver):
    scene = """
        bodies:
          - {name: wall, type: static, position: [5, 0], fixtures: [{size: [0.1, 9]}]}
          - {name: shot, velocity: [80, 0], fixtures: [{size: [0.1, 0.1], restitution: 1}]}
        events:
          - {touch: [shot, wall], do: [{spawn: {bodies: [{name: "touch{count}"}]}}]}
          - {separate: [shot, wall], do: [{spawn: {bodies: [{name: "parting{count}"}]}}]}
    """
    run = Run(phys2d, in_space(scene), "--solver", solver)
    assert run.births("touch") == [1] and run.births("parting") == [2]
    assert run.bodies()["shot"]["vx"] == approx(-80, rel=0.01)


@pytest.mark.parametrize("rivals", [0, 20])
def test_a_destruction_separates(phys2d, rivals):
    scene = in_space(CART_AND_GATE, 30) + (
        "events:\n"
        "  - {at: 20, do: [{destroy: {body: cart}}]}\n"
        f"  - {idle(rivals)}\n"
        f'  - {{separate: [cart, "ga*"], {mark("second.x")}}}\n'
    )
    run = Run(phys2d, scene)
    assert run.births("mark") == [21] and marks(run) == [approx((2.55, 0))]


def test_triggers_need_no_log(phys2d):
    scene = in_space(CART_AND_GATE, 50) + "events: [{touch: [cart, gate], do: [{stop: {}}]}]"
    assert Run(phys2d, scene, "--no-log").summary["frames"] == 8


def test_events_fire_in_file_order_and_see_earlier_effects(phys2d):
    scene = """
        bodies: [{name: a}]
        events:
          - {at: 0, do: [{set_body: {body: a, position: [2, 0]}}]}
          - at: 0
            when: a.x == 2
            do:
              - {set_body: {body: a, position: [3*a.x, 0]}}
              - {set_body: {body: a, position: [a.x + 1, 0]}}
    """
    run = Run(phys2d, in_space(scene))
    assert run.bodies(0)["a"]["x"] == 0 and run.bodies(1)["a"]["x"] == 7


def test_the_events_of_a_spawned_prefab_act_on_its_own_bodies(phys2d):
    scene = """
        prefabs:
          rocket:
            bodies: [{name: hull, fixtures: [{sensor: true}]}]
            events: [{do: [{apply_impulse: {body: hull, impulse: [0, 1]}}]}]
        events: [{every: 4, do: [{spawn: {include: [{prefab: rocket, name: "r{count}"}]}}]}]
    """
    speeds = {name: row["vy"] for name, row in Run(phys2d, in_space(scene)).bodies().items()}
    assert speeds == approx({"r0.hull": 9, "r1.hull": 5, "r2.hull": 1})
