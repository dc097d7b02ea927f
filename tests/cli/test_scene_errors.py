"""Each mistake in a scene gets one message, at its place, that names the cause."""

import re

import pytest

BALL = "{name: a, type: dynamic, fixtures: [{name: f, shape: circle, radius: 1}]}"
BALLS = f"bodies: [{BALL}, {{name: b}}]\n"
WELD = "{name: w, type: weld, body_b: a}"
HINGES = BALLS + f"joints: [{WELD}, {{name: r, type: revolute, body_b: b}}]\n"


def body(keys):
    return f"bodies: [{{type: dynamic, {keys}}}]"


def fixture(keys):
    return body(f"fixtures: [{{{keys}}}]")


def joint(keys):
    return BALLS + f"joints: [{{{keys}}}]"


def action(text, scene=HINGES):
    return scene + f"events: [{{at: 99999, do: [{{{text}}}]}}]"


def field(keys):
    dust = "particles: {radius: 1, groups: [{name: g, points: [[9, 9]]}]}\n"
    return HINGES + dust + f"fields: [{{{keys}}}]"


def material(keys):
    return f"particles: {{spacing: 1, groups: {{points: [[0, 0]], material: {{{keys}}}}}}}"


def emitter(keys):
    return f"particles: {{radius: 1, emitters: {{points: [[0, 0]], {keys}}}}}"


def check(text):
    return HINGES + f"expect: [{{that: {text}}}]"


# The @ marks where the message must point.
MISTAKES = [
    # YAML and its traps
    ("bodies:\n@\t- {}", "tabs for indentation"),
    ("world: {@frames:1}", "put a space after the colon"),
    ("bodies: [{name: box_@{i}}]", 'as in "box_{i}"'),
    ("log: {bodies: [@*box]}", "put a pattern that starts with * in quotes"),
    ("world: {gravity: @[0, -9,81]}", "decimal comma"),
    ("world:\n  dt: 0@,01", "decimal comma"),
    ("view:\n  @background: #f00", "a # starts a comment"),
    (body("position: [@min(1, 2), 0]"), "put an expression that has a comma in quotes"),
    (action("set_world: {gravity: @[exists('('), 1, 2]}"), "has 3 items"),
    ("world: {}\n@---\nworld: {}", "second YAML document"),
    ("defs: &a [@*a]", "cycle"),
    ("name: @!shout x", "unknown tag"),
    ("@[1, 2]", "must be a mapping"),
    # Keys and values
    (joint("type: @hinge, body_b: a"), "did you mean 'revolute'?"),
    (joint("type: @slider, body_b: a"), "did you mean 'prismatic'?"),
    (joint("type: @spring, body_b: a"), "did you mean 'distance'?"),
    (joint("type: @fixed, body_b: a"), "did you mean 'weld'?"),
    (action("@set: {n: n + 1}"), "a counter is a probe that reads itself"),
    (action("@teleport: {}"), "in an action; it needs 'apply_force', "),
    (BALLS + "events: {touch: [a, b], @separate: [a, b], do: {stop: {}}}", "an event for each"),
    (fixture("shape: circle, radius: 1, @frction: 1"), "did you mean 'friction'?"),
    (body("@density: 1"), "it belongs under 'fixtures'"),
    (body("velocity: [0, 0], @linearVelocity: [0, 0]"), "duplicate key"),
    ("world: {dt: 1, @hz: 1}", "cannot be given with 'dt'"),
    ("events: [{@frame: 3, do: []}]", "did you mean 'at'?"),
    ("events: [{do: [{@create_body: {}}]}]", "did you mean 'spawn'?"),
    ("bodies: [{type: @dinamic}]", "did you mean 'dynamic'?"),
    ("version: @2", "version 1"),
    (body("angle: @010"), "leading zero"),
    (body("angle: 1@:30"), "colon"),
    (body("angle: @.nan"), "finite"),
    (body("angle: @inf"), "must be finite"),
    (body("angle: @1e39"), "cannot go past"),
    (body("angle: @true"), "is a boolean"),
    (body("linear_damping: @-1"), "0 or more"),
    (body("color: [0, @256, 0]"), "cannot go past 255"),
    (body("color: @'#12'"), "unknown value"),
    (body("@drag: {point: [0, 0]}"), "drag needs 'constant'"),
    ("world: {frames: @1.5}", "whole number"),
    ("world: {dt: @0}", "positive"),
    ("world: {solver: soft, @position_iterations: 3}", "only to the classic solver"),
    ("params: {s: 'randint(0, 9)'}\nworld: {seed: @s}", "cannot depend on a draw"),
    ("log: {precision: @1e-50}", "large enough for a 32-bit float"),
    ("world: {hz: @3e38}", "too short"),
    ("params: {speed: @NaN}", "'speed' must be a finite number"),
    ("events: {at: 10 + 2@s, do: {stop: {}}}", "frames and seconds cannot be mixed"),
    ("events: {at: (1) - (0.5)@s, do: {stop: {}}}", "the suffix s covers the whole time"),
    ("bodies: {name: b\u00e9}\nview: {follow: @be\u0301}", "accents are encoded another way"),
    ("view: {region: @[[0, 0], [0, 1]]}", "no area"),
    # Guesses
    (fixture("shape: circle, radius: 1, @mass: 2"), "its 'density', or the body's 'mass_data"),
    (fixture("shape: circle, radius: 1, @collide: false"), "'sensor: true'"),
    (body("@damping: 1"), "did you mean 'linear_damping'?"),
    ("bodies: {@static: true}", "write 'type: static'"),
    (joint("type: revolute, body_b: a, @friction: 1"), "a 'motor' with speed 0"),
    (joint("type: @pin_slot, body_b: a"), "did you mean 'wheel'?"),
    (joint("type: distance, body_b: a, @rest_length: 1"), "did you mean 'length'?"),
    (joint("type: distance, body_b: a, spring: {hertz: 1, @rest_length: 1}"), "mean 'target'?"),
    (joint("type: revolute, body_b: a, motor: {@rpm: 60, max_torque: 1}"), "'speed' in rad/s"),
    (material("like: sand, @angle_of_repose: 30deg"), "did you mean 'friction_angle'?"),
    (material("@grain: 1"), "it needs 'type' or 'like'"),
    (emitter("rate: 1, @speed: 1"), "did you mean 'linear_velocity'?"),
    (emitter("rate: 1, @duration: 1"), "give 'until'"),
    (emitter("@count: 9"), "give 'rate', in particles a second, and 'until'"),
    (check("@time > 0"), "did you mean 't'?"),
    (check("@a.position.x > 0"), "did you mean 'a.x'?"),
    (check("@a.ax > 0"), "accelerations are not kept, so take differences of 'a.vx'"),
    (field("each: a, torque: @each.velocity.y"), "did you mean 'each.vy'?"),
    (body("angle: @cosh(1)"), "write (exp(x) + exp(-x))/2"),
    # Expressions and names
    ("params: {speed: 1}\n" + body("angle: 2*@sped"), "did you mean 'speed'?"),
    ("params: {a: @b, b: 1}", "before it is defined"),
    (body("angle: 2@^3"), "a power is written **"),
    (body("angle: @sine(1)"), "did you mean 'sin'?"),
    (body("angle: @sqrt(-1)"), "not negative"),
    (body("repeat: {i: 3}, angle: @1/(i - 2)"), "division by zero (i = 2)"),
    (body("angle: @t"), "only while the scene runs"),
    (body("repeat: {i: @-1}"), "0 or more"),
    (body("name: 'b@{1/2}'"), "whole number"),
    ("bodies: [{name: a}, {name: @a}]", "duplicate name 'a'"),
    ("params: {a: 1}\nbodies: [{name: @a}]", "a param has it too"),
    ("bodies: [{name: body1}, @{}]", "duplicate name 'body1'"),
    (body("name: @first"), "reserved"),
    ("params: {@seed: 1}", "reserved"),
    ("probes: [{name: @time, value: 1}]", "reserved"),
    # Shapes
    (body("fixtures: [@{radius: 1}]"), "needs a 'shape'"),
    (body("fixtures: [@{shape: box}]"), "needs 'size'"),
    (fixture("shape: circle, radius: @0"), "must be positive"),
    (fixture("shape: circle, radius: 1, @size: [1, 1]"), "does not apply to a circle"),
    (fixture("shape: box, size: [1, @0]"), "must be positive"),
    (fixture("shape: box, corners: @[[0, 0], [2, 0], [1, 1], [0, 1]]"), "rectangle"),
    (fixture("shape: segment, vertices: @[[0, 0], [1, 0], [2, 0]]"), "has 2 vertices"),
    (fixture("shape: polygon, vertices: @[[0, 0], [2, 2], [2, 0], [0, 1]]"), "cross"),
    (fixture("shape: polygon, vertices: @[[0, 0], [1, 1], [2, 2]]"), "area"),
    (fixture("shape: circle, radius: 1, @transform: [{scale: [1, 2]}]"), "ellipse"),
    (fixture("shape: circle, radius: 1, mask: @2**64"), "cannot go past"),
    (
        "defaults: {fixture: {shape: circle, radius: 1}}\n"
        + body("fixtures: [{name: f}, @{name: f}]"),
        "duplicate name 'f' in one body",
    ),
    (
        body(
            "repeat: {i: 2}, position: ['uniform(0, 1)', 0], @avoid_overlap: {tries: 5}, "
            "fixtures: [{shape: circle, radius: 1}]"
        ),
        "in 5 tries",
    ),
    # Joints
    (BALLS + "joints: [@{body_b: a}]", "needs a 'type'"),
    (BALLS + "joints: [@{type: weld, body_a: a}]", "needs 'body_b'"),
    (joint("type: weld, body_b: @ghost"), "unknown body 'ghost'"),
    (joint("type: weld, body_a: @world, body_b: a"), "without body_a"),
    (joint("type: weld, body_a: a, body_b: @a"), "to itself"),
    (joint("type: weld, body_b: a, @limit: [0, 1]"), "does not apply to a weld joint"),
    (joint("type: motor, body_b: a, @anchor: [0, 1]"), "does not apply to a motor joint"),
    (joint("type: revolute, body_b: a, limit: @[1, 0]"), "inverted"),
    (joint("type: revolute, body_b: a, motor: {@max_force: 1}"), "does not apply"),
    (joint("type: revolute, body_b: a, @spring: {damping_ratio: 1}"), "needs 'hertz'"),
    (joint("type: prismatic, body_b: a, axis: @[0, 0]"), "no direction"),
    (joint("type: distance, body_b: a, limit: @[-2, -1]"), "below 0"),
    (joint("type: ratchet, body_b: a, step: @0"), "not 0"),
    (joint("type: angular, body_b: a, @ratio: 2, limit: [0, 1]"), "rigid"),
    (BALLS + "joints: [@{type: pulley, body_a: a, body_b: b}]", "needs 'ground_a'"),
    (HINGES[:-2] + ", {type: gear, joint_a: r, joint_b: @w}]", "'w' is of type weld"),
    (HINGES[:-2] + ", {type: gear, joint_a: r, joint_b: @r}]", "two different joints"),
    (HINGES[:-2] + ", {type: gear, joint_a: r, joint_b: @a}]", "'a' is a body, not a joint"),
    (joint("type: distance, body_b: a, spring: {hertz: 1, @stiffness: 1}"), "given with 'hertz'"),
    (joint("type: weld, body_b: a, spring: {damping: 1, @damping_ratio: 1}"), "with 'damping'"),
    (joint("type: revolute, body_b: a, spring: {hertz: 1, @max_force: 1}"), "does not apply"),
    (joint("type: revolute, body_b: a, @linear_spring: {hertz: 1}"), "does not apply"),
    (joint("type: rope, body_b: a, limit_restitution: @2"), "cannot go past 1"),
    # Fields
    (field("each: @aa, torque: 1"), "did you mean 'a'?"),
    (field("each: a, torque: @each.z"), "has no value 'z'"),
    (field("each: a, torque: @first.x"), "'first' is known only"),
    (field("each: a, torque: @distance"), "unknown name 'distance'"),
    (field("each: a, torque: @w.gap"), "not known within a step"),
    (field("each: a, torque: @world.kinetic"), "not known within a step"),
    (field("each: a, let: {u: @v, v: 1}, torque: u"), "used before it is defined"),
    (field("each: a, torque: '@b{each.x}'"), "cannot depend on what happens"),
    (field("each: a, torque: 1, @within: 1"), "cannot be given with 'each'"),
    (field("each: a, torque: 1, @local_point: [1, 0]"), "needs a 'force'"),
    (field("between: [a, b], pull: distance*@each.x"), "'each' is known only"),
    (field("between: [a, b], pull: distance*@k"), "unknown name 'k'"),
    (field("between: [a, b], pull: 1, @force: [1, 0]"), "cannot be given with 'between'"),
    (field("between: [a, b], pull: '@touching(first, second)'"), "both 'first' and 'second'"),
    (field("each: g, acceleration: [@each.mass, 0]"), "not known of a particle"),
    (field("each: @g, force: [1, 0]"), "takes 'acceleration'"),
    (BALLS + "fields: [@{each: a}]", "needs 'force', 'torque' or 'acceleration'"),
    (BALLS + "fields: [@{between: [a, b]}]", "needs 'pull'"),
    (BALLS + "fields: [@{torque: 1}]", "needs 'each' or 'between'"),
    # Includes
    ("prefabs: {wheel: {}}\ninclude: [{prefab: @whel}]", "did you mean 'wheel'?"),
    ("prefabs: {p: {params: {size: 1}}}\ninclude: [{prefab: p, params: {@sise: 2}}]", "'size'"),
    ("prefabs: {p: {include: [@{prefab: p}]}}\ninclude: [{prefab: p}]", "cycle"),
    ("include: [{file: @nowhere.yaml}]", "nowhere.yaml"),
    ("params: {a: 1}\ninclude: [{scene: {bodies: [{angle: @a}]}}]", "only its own params"),
    # Particles
    ("particles: @{density: 1}", "needs 'radius'"),
    ("particles: {radius: 1, groups: [{points: [[0, 0]], flags: [@vicous]}]}", "'viscous'"),
    ("particles: {radius: 1, drains: [{shape: @edge, vertices: [[0, 0], [1, 0]]}]}", "inside"),
    # What would go wrong only at a frame that is never reached
    (action("destroy: {body: @ghost}"), "unknown body 'ghost'"),
    (action("destroy: {body: '@ghost{count}'}"), "whatever its numbers"),
    (action("destroy: {fixture: @a.g}"), "unknown fixture 'a.g'; did you mean 'a.f'?"),
    (action("destroy: {fixture: @a}"), "written body.fixture"),
    (action("destroy: @a"), "as in {body: ...}"),
    (action("destroy: {body: @each}"), "only under the key 'each'"),
    (action("destroy: {body: a, @joint: w}"), "cannot be given with"),
    (action("@apply_force: {body: a}"), "needs 'force' or 'torque'"),
    (action("set_body: {body: a, @fixtures: []}"), "unknown key"),
    (action("set_joint: {joint: w, @motor: {speed: 1}}"), "does not apply to a weld joint"),
    (action("set_joint: {joint: r, limit: @[1, 0]}"), "inverted"),
    (action("set_fixture: {fixture: a.f, @size: [1, 1]}"), "does not apply to a circle"),
    (action("set_fixture: {fixture: 'a.*', density: @-1}"), "0 or more"),
    (action("spawn: {joints: [{type: weld, body_a: a, body_b: @a}]}"), "to itself"),
    (action("spawn: {joints: [{type: gear, joint_a: r, joint_b: @w}]}"), "of type weld"),
    (action("spawn: {bodies: [{fixtures: [@{shape: box}]}]}"), "needs 'size'"),
    (action("spawn: {@groups: [{points: [[0, 0]]}]}"), "needs a system"),
    (
        action(
            "spawn: {include: [{prefab: p, name: 'p{count}'}]}",
            "prefabs: {p: {events: [{do: [{destroy: {body: @ghost}}]}]}}\n",
        ),
        "unknown body 'ghost'",
    ),
    (BALLS + "events: [{touch: [a, @ghost], do: [{stop: {}}]}]", "unknown body 'ghost'"),
    (BALLS + "events: [{if: @a.x > 0, do: [{stop: {}}]}]", "only while the scene runs"),
    (BALLS + "events: [{at: @0.5, do: [{stop: {}}]}]", "seconds as in 1.5s"),
    (check("@a.omga > 0"), "did you mean 'omega'?"),
    (check("@w.x > 0"), "it has .position .speed .fx"),
    (check("@a > 0"), "'a' is a body, not a number"),
    (check("@count > 0"), "only in an event"),
    (check("'a.x > 0 or touching(a, @ghost)'"), "unknown body 'ghost'"),
    (BALLS + "view: {follow: @ghost}", "unknown body 'ghost'"),
]


@pytest.mark.parametrize("scene, message", MISTAKES, ids=[message for _, message in MISTAKES])
def test_a_mistake_is_reported_once_at_its_place(phys2d, scene, message):
    before = scene[: scene.index("@")].split("\n")
    result = phys2d.scene("validate", "-", stdin=scene.replace("@", ""), status=2)
    errors = re.findall(r"^<stdin>:(\d+):(\d+): error: (.*)", result.stderr, re.M)
    assert len(errors) == 1 and message in errors[0][2], result.stderr
    assert (int(errors[0][0]), int(errors[0][1])) == (len(before), len(before[-1]) + 1)


def test_a_key_that_is_there_is_not_asked_for(phys2d):
    errors = phys2d.scene("validate", "-", stdin=material("grain: 1, like: sand"), status=2).stderr
    assert "unknown key 'grain' in a material\n" in errors


def test_an_error_looks_like_a_compilers(phys2d, write):
    write("car.yaml", "bodies:\n- fixtures:\n    - shape: box\n      frction: 1\n      size: [1,1]")
    assert phys2d.scene("validate", "car.yaml", status=2).stderr == (
        "car.yaml:4:7: error: unknown key 'frction' in a fixture; did you mean 'friction'?\n"
        "    4 |       frction: 1\n"
        "      |       ^~~~~~~\n"
    )


def test_errors_of_every_stage_come_in_one_pass_and_in_order(phys2d):
    scene = "bodies:\n- {angle: 1/0}\n- {colr: red}\nexpect: [{that: ghost.x > 0}]\nvew: {}"
    errors = phys2d.scene("validate", "-", stdin=scene, status=2).stderr
    assert re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.M) == ["2", "3", "4", "5"]


def test_only_the_first_twenty_errors_are_shown(phys2d):
    scene = "bodies:\n" + "- {colr: red}\n" * 50
    errors = phys2d.scene("validate", "-", stdin=scene, status=2).stderr
    assert errors.count(": error: ") == 20 and "stopped after 20 errors" in errors


def test_an_error_in_an_included_file_names_that_file_and_the_placement(phys2d, write):
    write("parts/wheel.yaml", "params: {r: 1}\nbodies: [{fixtures: [{shape: circle, radius: r}]}]")
    write("car.yaml", "include: [{file: parts/wheel.yaml, name: rear, params: {r: -1}}]")
    errors = phys2d.scene("validate", "car.yaml", status=2).stderr
    assert errors.startswith("parts/wheel.yaml:2:46: error: ") and "(in 'rear')" in errors


@pytest.mark.parametrize(
    "scene, message",
    [
        ("# nothing", "this file is empty"),
        ("bodies: [{}]", "nothing in this scene can move"),
        (action("destroy: {body: 'ghost*'}"), "can never match"),
        (check("not exists('ghost')"), "ever called 'ghost'"),
        (joint("type: revolute, body_b: a, motor: {speed: 1}"), "until it has a 'max_torque'"),
        (BALLS + "events: [{from: 5, until: 4, do: [{stop: {}}]}]", "never fires"),
        ("bodies: {velocity: [1, 0]}", "a static body ignores 'linear_velocity'"),
        ("bodies: {angular_velocity: 1}", "a static body ignores 'angular_velocity'"),
        ("params: {on: 0}\n" + body("active: on"), "just 'on' is a boolean"),
        (BALLS + "probes: {name: No, value: 1}", "just 'No' is a boolean"),
    ],
)
def test_what_is_valid_but_useless_draws_a_warning(phys2d, scene, message):
    assert re.search(f"warning: .*{message}", phys2d.scene("validate", "-", stdin=scene).stderr)
    phys2d.scene("validate", "--strict", "-", stdin=scene, status=2)


def test_a_default_velocity_passes_over_static_bodies(phys2d):
    scene = "defaults: {body: {velocity: [1, 0]}}\n" + BALLS
    assert "warning" not in phys2d.scene("validate", "-", stdin=scene).stderr


def test_too_few_items_are_no_decimal_comma(phys2d):
    errors = phys2d.scene("validate", "-", stdin=body("color: [1,2]"), status=2).stderr
    assert "has 2 items\n" in errors


@pytest.mark.parametrize(
    "scene, quantity",
    [
        (fixture("shape: circle, radius: 10, density: 3e38"), "mass"),
        (fixture("shape: circle, radius: 1e12"), "inertia"),
        (BALLS + "events: {do: {set_fixture: {fixture: a.f, density: 3e38}}}", "mass"),
        (BALLS + "events: {do: {spawn: {fixtures: {body: a, shape: box, size: [1e20, 1e20]}}}}",
         "mass"),
        ("bodies: {name: a, fixtures: {shape: circle, radius: 10, density: 3e38}}\n"
         "events: {do: {set_body: {body: a, type: dynamic}}}", "mass"),
    ],
)
def test_a_mass_that_overflows_is_refused(phys2d, scene, quantity):
    errors = phys2d.run("-", "--no-log", stdin=scene, status=2).stderr
    assert re.search(rf"<stdin>:\d+:\d+: error: .*the {quantity} of body .* too large", errors)


@pytest.mark.parametrize(
    "setting, message",
    [("sped=1", "did you mean 'speed'?"), ("speed=1+", "ends where"), ("speed=1/0", "by zero")],
)
def test_a_bad_setting_is_named(phys2d, setting, message):
    result = phys2d.scene("validate", "--set", setting, "-", stdin="params: {speed: 1}", status=2)
    assert "cannot set" in result.stderr and message in result.stderr


@pytest.mark.parametrize(
    "events, message",
    [
        ("{at: 3, do: {set_body: {body: a, linear_damping: 2 - frame}}}", "0 or more"),
        ("{at: 3, do: {spawn: {bodies: {name: b}}}}", "'b'"),
        ("{at: 2, do: {destroy: {body: b}}}, {when: b.x, from: 3, do: {stop: {}}}", "no body 'b'"),
        ("{at: 3, do: {apply_force: {body: a, torque: 1/b.x}}}", "division by zero"),
    ],
)
def test_an_error_while_running_names_the_frame_and_the_line(phys2d, write, events, message):
    write("late.yaml", BALLS + f"events: [{events}]")
    errors = phys2d.run("late.yaml", "--no-log", status=2).stderr
    assert re.search(rf"late.yaml:2:\d+: error: at frame 3: .*{message}", errors), errors
