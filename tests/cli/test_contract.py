"""The features of 1.1 in combination, on every solver, against the answers of mechanics."""

import math

import pytest

from scene_runs import Run

pytestmark = pytest.mark.parametrize("solver", ["soft", "classic", "precise"])

# Each is a scene, and the last values of its probes.
CASES = {
    "a_timed_field_reaches_a_spawned_prefab": ("""
        world: {frames: 60, gravity: [0, 0]}
        prefabs: {kite: {bodies: [{name: sail, type: dynamic, mass_data: {mass: 2}}]}}
        events: [{at: 15, do: [{spawn: {include: [{prefab: kite, name: late}]}}]}]
        fields: [{each: "late.*", repeat: {i: 3}, if: i != 1, force: [2, 0], until: 44}]
        probes:
          - {name: speed, each: "late.*", max: each.vx, initial: -1}
          - {name: work, value: world.work}
    """, {"speed": 1, "work": 1}),
    "a_field_follows_a_table_within_the_step": ("""
        world: {frames: 10, dt: 0.1, gravity: [0, 0]}
        data: {pad: {time: [0, 0.5, 1], push: [0, 10, 4]}}
        inputs: {side: {initial: 3}}
        bodies: [{name: b, type: dynamic}]
        fields: [{each: b, force: ["interp(t, pad.time, pad.push)", side]}]
        probes: [{name: vx, value: b.vx}, {name: vy, value: b.vy}]
    """, {"vx": 6, "vy": 3}),
    "work_counts_what_is_spawned_and_destroyed": ("""
        world: {frames: 30, gravity: [0, 0]}
        bodies: [{name: b, type: dynamic, mass_data: {mass: 2}}]
        events:
          - at: 5
            do:
              - apply_impulse: {body: b, impulse: [4, 0]}
              - spawn: {bodies: [{type: dynamic, velocity: [2, 0]}]}
          - {at: 20, do: [{destroy: {body: b}}]}
        probes: [{name: work, value: world.work}, {name: lost, value: world.lost}]
    """, {"work": 2, "lost": 0}),
    "a_limit_and_a_rope_lose_what_their_restitution_says": ("""
        world: {frames: 40, gravity: [0, 0]}
        bodies: [{repeat: {i: 2}, name: "b{i}", type: dynamic, velocity: [4, 0]}]
        joints:
          - {type: prismatic, body_b: b0, limit: [-9, 1], limit_restitution: 0.5}
          - {type: rope, body_b: b1, anchor_a: [-1, 0], max_length: 3, limit_restitution: 0.5}
        probes: [{name: speed, each: "b*", mean: each.vx}, {name: lost, value: world.lost}]
    """, {"speed": -2, "lost": 12}),
    "two_bodies_orbit_out_of_range_of_a_third": ("""
        world: {frames: 60, gravity: [0, 0]}
        defaults: {body: {type: dynamic}}
        bodies:
          - {name: s0, position: [-1, 0], velocity: [0, -0.5]}
          - {name: s1, position: [1, 0], velocity: [0, 0.5]}
          - {name: s2, position: [4.5, 0]}
        fields: [{between: ["s*", "s*"], pull: first.mass*second.mass/distance**2, within: 3}]
        probes: [{name: near, value: s1.x}, {name: far, value: s2.vx}]
    """, {"near": math.cos(0.5), "far": 0}),
}


@pytest.mark.parametrize("case", CASES)
def test_a_run_its_branch_and_its_expansion_give_the_answer(phys2d, solver, case):
    scene, answers = CASES[case]
    whole = Run(phys2d, scene, "--solver", solver).summary
    assert whole["probes"] == pytest.approx(answers, abs=1e-4)

    words = "scene.yaml", "--solver", solver
    phys2d.run(*words, "-n", whole["frames"] // 2, "--checkpoint", "half.ckpt", "--no-log")
    phys2d.scene("expand", *words, "-o", "flat.yaml")
    for other in (*words, "--from", "half.ckpt"), ("flat.yaml",):
        again = phys2d.run(*other, "--no-log", "--json").json()
        assert (again["hash"], again["probes"]) == (whole["hash"], whole["probes"])
