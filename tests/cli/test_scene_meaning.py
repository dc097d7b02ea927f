"""What params, loops, draws, prefabs and run-time names mean. Each scene states its own result, and
its expansion must run to the same hash."""

import textwrap

import pytest

HEADER = """\
world: {gravity: [0, 0], frames: 12}
defaults: {body: {type: dynamic}, fixture: {shape: circle, radius: 0.5}, joint: {type: weld}}
"""
LONG_LET = "{" + ", ".join(f"a{i}: {i}" for i in range(20)) + "}"

SCENES = {
    "loops nest and depend on outer ones": """
        bodies: [{repeat: {i: 3, j: 3 - i}, if: j != 1, position: [i, j]}]
        expect:
          - that: body1.y == 2 and body2.x == 1 and body3.x == 2 and not exists("body4")
    """,
    "let reads the previous turn": """
        bodies: [{repeat: {i: 6}, let: {a: b, b: "max(1, b + old)", old: a}, position: [b, 0]}]
        expect: [{that: body4.x == 5 and body5.x == 8}]
    """,
    "locals hide params, and holes build names": """
        params: {i: 7, size_0: 10, size_1: 20}
        bodies:
          - {repeat: {i: 2}, name: "b_{i - 1}", position: ["size_{i}", 0]}
          - {name: plain, position: [i, 0]}
        probes: [{name: picked, value: "size_{frame % 2}"}]
        expect:
          - {repeat: {k: 2}, that: "b_{k - 1}.x == 10*(k + 1) and plain.x == 7"}
          - {repeat: {k: 2}, that: "exists(b_{k - 1})"}
          - {at: 3, that: picked == 20}
    """,
    "what resembles a boolean is an expression": """
        params: {n: 5, o: 2, n_o: 7, gap: n - o, back: o - n, same: n_o, lit: ON}
        bodies: [{name: a, angle: n - o, user_data: t_rue}]
        expect: [{that: gap == 3 == a.angle and back == -3 and same == 7 and lit == 1}]
    """,
    "seconds may be any expression": """
        params: {wait: 0.05}
        bodies: [{name: a}]
        events:
          - {at: (wait + 0.05)s, do: [{set_body: {body: a, angle: frame}}]}
          - {at: 3*wait s, do: [{set_body: {body: a, position: [frame, 0]}}]}
        expect: [{that: a.angle == 6 and a.x == 9}]
    """,
    "a spawn may guard against the frame": """
        events:
          - until: 2
            do: [{spawn: {bodies: [{repeat: {i: 2/frame if exists("body0") else 1}}]}}]
        expect: [{that: exists("body3") and not exists("body4")}]
    """,
    "a name is looked up inside and then outside": """
        prefabs:
          cart:
            bodies: [{name: wheel, position: [1, 0]}]
            joints: [{name: tie, type: rope, body_a: post, body_b: wheel}]
            events:
              - {at: 1, do: [{destroy: {body: wheel}}]}
              - {at: 2, do: [{destroy: {body: wheel}}, {destroy: {body: "pebble*"}}]}
        bodies: [{name: wheel}, {name: post}, {name: pebble1}]
        include: [{prefab: cart, name: my cart, position: [2, 0]}]
        expect:
          - {at: 0, that: 'exists("my cart.tie")'}
          - {that: 'exists("wheel") and not exists("my cart.*") and not exists("pebble1")'}
    """,
    "placements compose, in actions too": """
        prefabs:
          inner:
            bodies: [{name: b, position: [1, 0], fixtures: [{}]}]
            joints: [{name: rail, type: prismatic, body_b: b}]
            events: [{at: 0, do: [{set_body: {body: b, velocity: [5, 0]}}]}]
          outer: {include: [{prefab: inner, name: i, position: [2, 0], angle: 90deg}]}
        include: [{prefab: outer, name: o, position: [0, 10], angle: 90deg}]
        expect:
          - {at: 0, that: "hypot(o.i.b.x + 1, o.i.b.y - 12, o.i.b.angle - pi) < 1e-5"}
          - {that: abs(o.i.b.vx + 5) < 1e-3 and abs(o.i.rail.position - 1) < 1e-3}
    """,
    "defaults merge key by key, and skip what does not apply": """
        prefabs:
          p:
            defaults:
              fixture: {density: 4, size: [1, 2]}
              joint: {motor: {speed: 1, max_torque: 9}, axis: [0, 1]}
            bodies:
              - {name: round, fixtures: [{}]}
              - {name: square, position: [5, 0],
                  fixtures: [{shape: box, half_size: [1, 1], radius: 0}]}
            joints: [{type: revolute, body_b: round}, {type: prismatic, body_b: square}]
        events: [{at: 0, do: [{spawn: {include: [{prefab: p, name: late, position: [0, 9]}]}}]}]
        include: [{prefab: p}]
        expect:
          - {that: abs(round.mass - pi) < 1e-5 and square.mass == 16 == late.square.mass}
          - {that: abs(round.omega - 1) + abs(late.round.omega - 1) < 1e-3 and square.speed == 0}
    """,
    "a long let is read like a short one": f"""
        bodies: [{{}}]
        probes: [{{name: p, let: {LONG_LET}, value: a3}}]
        events: [{{let: {LONG_LET}, at: a2, do: [{{set_body: {{body: body0, angle: a1}}}}]}}]
        expect: [{{let: {LONG_LET}, that: p == a3 == 3 and body0.angle == 1}}]
    """,
    "a name may start like a role": """
        bodies: [{name: first.arm}]
        joints: [{type: rope, body_b: first.arm}]
        events: [{at: 0, do: [{set_body: {body: first.arm, angle: 1}}]}]
        expect: [{that: first.arm.angle == 1}]
    """,
    "a gear that follows its joints keeps its place": r"""
        bodies: [{name: a}, {name: b}]
        joints:
          - {name: 'p\*', type: revolute, body_b: a}
          - {name: q, type: revolute, body_b: b}
          - {name: gear, type: gear, joint_a: 'p\*', joint_b: q}
          - {body_b: a}
        expect: [{that: exists("joint3")}]
    """,
    "a gear may come before its joints": """
        bodies: [{name: a, angular_velocity: 2, fixtures: [{}]},
            {name: b, position: [3, 0], fixtures: [{}]}]
        joints:
          - {type: gear, joint_a: p, joint_b: q}
          - {name: p, type: revolute, body_b: a}
          - {name: q, type: revolute, body_b: b}
        expect: [{that: abs(a.omega - 1) < 1e-3 and abs(b.omega + 1) < 1e-3}]
    """,
    "times combine, in frames and in seconds": """
        bodies: [{repeat: {i: 3}}]
        events:
          - {from: 1, until: 0.15s, every: 4,
              do: [{set_body: {body: body0, position: [frame, count]}}]}
          - {when: frame > 3, once: true, do: [{set_body: {body: body1, position: [frame, 0]}}]}
          - {repeat: {i: 2}, let: {k: 2*i + 5}, at: k,
              do: [{set_body: {body: body2, position: [k, t]}}]}
        expect: [{that: body0.x == 9 and body0.y == 2 and body1.x == 4 and body2.x == 7}]
    """,
    "let remembers between firings": """
        bodies: [{name: a}, {name: b}]
        events:
          - {let: {n: n + 1}, when: n % 5 == 0, do: [{set_body: {body: a, position: [n, count]}}]}
          - every: 4
            do:
              - {let: {sum: sum + frame}, set_body: {body: b, position: [sum, 0]}}
              - spawn: {bodies: [{let: {x: x + 2}, name: "s{count}", position: [x, 0]}]}
        expect: [{that: a.x == 10 and a.y == 1 and b.x == 12 and s2.x == 6}]
    """,
    "probes read the previous frame of later ones": """
        bodies: [{}]
        probes: [{name: a, value: b}, {name: b, value: b + 2, initial: 1}, {name: c, value: b}]
        expect: [{from: 0, that: a == 2*frame + 1 and c == a + 2}]
    """,
    "patterns and escapes": r"""
        bodies:
          - {name: 'a*', fixtures: [{name: x}]}
          - {name: ab, position: [5, 0], fixtures: [{name: x}, {name: y}]}
          - {name: '\{c}'}
        events:
          - {at: 1, do: [{destroy: {body: 'a\*'}}, {destroy: {body: '\{c}'}}]}
          - {at: 2, each: 'a?', do: [{destroy: {fixture: each.x}}]}
        expect:
          - {at: 1, that: 'exists("a\*.x") and exists("\{c}")'}
          - {that: 'exists("ab.y") and not (exists("a\*") or exists("*.x") or exists("\{c}"))'}
    """,
    "points go between frames": """
        bodies: [{name: a, position: [1, 2], angle: 90deg}]
        expect:
          - that: abs(world_x(a, 3, 1)) + abs(world_y("a", 3, 1) - 5) < 1e-6
          - that: abs(local_x(a, 0, 5) - 3) + abs(local_y(a, 0, 5) - 1) < 1e-6
    """,
    "set_fixture and set_joint keep what they leave out": """
        bodies: [{name: a, position: [3, 0],
            fixtures: [{shape: box, size: [2, 1], center: [1, 0], radius: 0}]}]
        joints: [{name: j, type: revolute, body_b: a, anchor: [4, 0],
            motor: {speed: 1, max_torque: 1e4}}]
        events:
          - {at: 1,
              do: [{set_fixture: {fixture: a.fixture0, size: [4, 1]}},
              {set_joint: {joint: j, motor: {speed: 3}}}]}
          - {at: 8,
              do: [{set_joint: {joint: j, motor: false}},
              {set_body: {body: a, angular_velocity: 7}}]}
        expect:
          - {at: 8,
              that: abs(a.mass - 4) < 1e-5 and abs(a.cx - 4) < 1e-3 and abs(a.omega - 3) < 1e-3}
          - {that: abs(a.omega - 7) < 1e-3}
    """,
    "draws while running differ by frame, body and turn": """
        params: {reach: 1}
        prefabs: {p: {bodies: [{name: b, position: ["uniform(0, reach)", 0]}]}}
        bodies: [{repeat: {i: 4}, name: "b{i}"}]
        events:
          - {repeat: {i: 2}, at: 0,
              do: [{set_body: {body: "b{i}", position: ["uniform(0, reach)", 0]}}]}
          - {at: 0, each: "b*", do: [{set_body: {body: each, angle: "normal(0, 1)"}}]}
          - {at: 1, do: [{set_body: {body: "b*", velocity: ["uniform(0, 1)", 0]}}]}
          - {until: 1, do: [{spawn: {include: [{prefab: p, name: "p{count}"}]}}]}
        expect:
          - that: b0.x != b1.x and b2.angle != b3.angle and b2.vx != b3.vx and p0.b.x != p1.b.x
    """,
    "a spawned prefab runs its own events, and may spawn itself": """
        prefabs:
          cell:
            params: {left: 2}
            bodies: [{name: b, position: [1, 0]}]
            events:
              - {if: left > 0, at: frame + 2,
                  do: [{spawn: {include: [{prefab: cell, name: c, position: [1, 0],
                  params: {left: left - 1}}]}}]}
              - {let: {age: age + 1}, when: age == 5, do: [{destroy: {body: b}}]}
        events: [{at: 1, do: [{spawn: {include: [{prefab: cell, name: c}]}}]}]
        expect:
          - {at: 6, that: c.b.x == 1 and c.c.b.x == 2 and c.c.c.b.x == 3}
          - {at: 9, that: 'not exists("c.b") and not exists("c.c.b") and exists("c.c.c.b")'}
    """,
    "a file can be spawned, with prefabs of its own": """
        events: [{at: 1,
            do: [{spawn: {include: [{file: part.yaml, name: f, params: {x: frame + 1}}]}}]}]
        expect: [{that: f.b.x == 2 and f.b.mass == 0}]
    """,
    "a name is known though what would spawn it is dropped": """
        params: {hard: false}
        bodies: [{name: hero, fixtures: [{}]}]
        events:
          - {if: hard, at: 1, do: [{spawn: {bodies: [{name: boss, fixtures: [{name: claw}]}]}}]}
          - {touch: [hero, boss.claw], do: [{destroy: {body: boss}}]}
        expect: [{that: not exists("boss")}]
    """,
    "a name may come back as something else": """
        bodies: [{name: a, fixtures: [{}]}]
        joints: [{name: j, body_b: a}]
        events:
          - at: 1
            do:
              - destroy: {body: a}
              - spawn:
                  bodies: [{name: a, fixtures: [{shape: box, size: [1, 1], radius: 0}]}]
                  joints: [{name: j, type: revolute, body_b: a}]
              - set_joint: {joint: j, motor: {speed: 2, max_torque: 1e3}}
              - set_fixture: {fixture: a.fixture0, size: [1, 3]}
        expect: [{that: a.mass == 3 and abs(a.omega - 2) < 1e-3}]
    """,
    "avoid_overlap keeps its gap, at the start and in actions": """
        defs:
          - &scattered
            repeat: {i: 4}
            position: ["uniform(0, 7)", "uniform(0, 7)"]
            avoid_overlap: {gap: 0.5}
            fixtures: [{}]
        bodies: [*scattered]
        events:
          - {at: 0, do: [{spawn: {bodies: [*scattered]}}]}
          - at: 1
            each: "body*"
            do:
              - let: {x: "uniform(0, 7)"}
                set_body: {body: each, position: [x, each.y], avoid_overlap: {gap: 0.5}}
        expect:
          - repeat: {i: 8, j: i}
            from: 1
            that: hypot(body{i}.x - body{j}.x, body{i}.y - body{j}.y) > 1.499
    """,
}


@pytest.fixture
def scene(write, request):
    write(
        "part.yaml",
        """
        params: {x: 0}
        prefabs: {p: {bodies: [{name: b, position: [x, 0]}]}}
        include: [{prefab: p}]
        """,
    )
    return write("scene.yaml", HEADER + textwrap.dedent(SCENES[request.param]))


def final_hash(phys2d, path, *options):
    result = phys2d.run(path, "--no-log", "--json", *options)
    assert "skipped" not in result.stderr
    return result.json()["hash"]


@pytest.mark.parametrize("scene", SCENES, indirect=True)
def test_the_scene_holds_and_so_does_its_expansion(phys2d, scene):
    phys2d.scene("expand", scene, "-o", "expanded.yaml")
    assert final_hash(phys2d, scene) == final_hash(phys2d, "expanded.yaml")


@pytest.mark.parametrize("scene", [key for key in SCENES if "spawn" in SCENES[key]], indirect=True)
def test_a_resumed_run_keeps_its_events_and_their_memory(phys2d, scene):
    whole = final_hash(phys2d, scene)
    for frame in (2, 4, 7):
        phys2d.run(scene, "--no-log", "-n", frame, "--checkpoint", "state", status=None)
        assert final_hash(phys2d, scene, "--resume", "state") == whole


def test_a_failed_expectation_shows_what_it_read(phys2d, write):
    write("a.yaml", HEADER + "bodies: {name: a}\nexpect: {repeat: {i: 1}, that: a.x > i + a.x}")
    assert "a.x = 0, i = 0" in phys2d.run("a.yaml", "--no-log", status=1).stderr
