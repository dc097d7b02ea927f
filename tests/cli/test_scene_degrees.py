"""An angle that lacks its `deg` draws a warning, but not in a scene that phys2d wrote."""

import json

import pytest

BALL = "bodies: {name: a, type: dynamic, fixtures: {shape: circle, radius: 1}}\n"
HINGE = BALL + "joints: {name: j, type: revolute, body_b: a}\n"
SLIPS = [
    BALL + "joints: {type: revolute, body_b: a, limit: [-45, 1]}",
    BALL + "joints: {type: angular, body_b: a, limit: [-45, 1]}",
    BALL + "defaults: {joint: {type: revolute}}\njoints: {body_b: a, limit: [-45, 1]}",
    HINGE + "events: {at: 1, do: {set_joint: {joint: j, limit: [-45, 1]}}}",
    HINGE + "events: {at: 1, do: {set_body: {body: a, angle: -45}}}",
    "bodies: {type: dynamic, angle: -45}",
    "bodies: {type: dynamic, fixtures: {shape: box, size: [1, 2], angle: -45}}",
    BALL + "include: {angle: -45, scene: {bodies: {}, events: {at: 1, do: {stop: {}}}}}",
    BALL + "prefabs: {p: {bodies: {}}}\nevents: {do: {spawn: {include: {prefab: p, angle: -45}}}}",
]


@pytest.mark.parametrize("scene", SLIPS)
def test_a_round_number_of_radians_is_doubted(phys2d, scene):
    messages = phys2d.scene("validate", "-", stdin=scene).stderr
    assert messages.count("warning:") == 1
    assert "is in radians, so -45 is 7.2 turns; did you mean -45deg?" in messages


@pytest.mark.parametrize("angle", ["-45deg", "-45.0", "-9*5", "-44", "-10"])
def test_other_angles_pass(phys2d, angle):
    for scene in SLIPS:
        phys2d.scene("validate", "--strict", "-", stdin=scene.replace("-45", angle))


@pytest.mark.parametrize("use, words", [("tilt", "tilt"), ("-tilt", "minus tilt")])
@pytest.mark.parametrize("scene", SLIPS)
def test_a_round_param_is_doubted_but_passes_strict(phys2d, scene, use, words):
    scene = "params: {tilt: 30}\n" + scene.replace("-45", use).replace(", 1]", ", 99]")
    messages = phys2d.scene("validate", "--strict", "-", stdin=scene).stderr
    assert messages.count("warning:") == 1
    assert f"is {words} = 30 radians; did you mean 30deg?" in messages


RAMP = """
params: {a: %s, b: a}
prefabs: {p: {params: {c: 0}, bodies: {type: dynamic, angle: c}}}
include: {prefab: p, params: {c: b}}
"""


@pytest.mark.parametrize(
    "value, options, doubted",
    [
        ("30", [], True),
        ("0", ["--set", "a=30"], True),
        ("30", ["--set", "a=30deg"], False),
        ("30", ["--set", "a=30.0"], False),
        ("30.0", [], False),
        ("31", [], False),
    ],
)
def test_a_param_is_judged_as_it_was_given(phys2d, value, options, doubted):
    messages = phys2d.scene("validate", *options, "-", stdin=RAMP % value).stderr
    assert ("radians" in messages) == doubted


@pytest.mark.parametrize("keys", ["angle: a*pi/180", "angle: a, let: {a: 1}", "position: [a, 0]"])
def test_other_uses_of_a_round_param_pass(phys2d, keys):
    scene = f"params: {{a: 30}}\nbodies: {{type: dynamic, {keys}}}"
    assert "warning" not in phys2d.scene("validate", "-", stdin=scene).stderr


def test_a_variants_param_is_doubted(phys2d):
    scene = RAMP % 0 + "variants: {steep: {params: {a: 60}}}"
    assert "is c = 60 radians" in phys2d.scene("validate", "-", stdin=scene).stderr


def test_a_sweep_warns_once(phys2d, write):
    write("ramp.yaml", RAMP % 0)
    messages = phys2d.sweep("ramp.yaml", "--vary", "a=0:30:3", "--no-log", "-o", "out").stderr
    assert messages.count("radians; did you mean") == 1


def test_an_earlier_warning_does_not_hide_it_in_a_sweep(phys2d, write):
    write("a.yaml", "params: {a: 0}\nbodies:\n  - {angle: 45}\n  - {angle: a}\n")
    messages = phys2d.sweep("a.yaml", "--vary", "a=0:30:3", "--no-log", "-j", 1, "-o", "out").stderr
    assert messages.count("is a = 15 radians") == 1 and "is a = 30" not in messages


def test_a_limit_of_length_passes(phys2d):
    scene = BALL + "joints: {type: prismatic, body_b: a, limit: [-45, 15]}"
    phys2d.scene("validate", "--strict", "-", stdin=scene)


@pytest.mark.parametrize("scene", SLIPS)
def test_an_expanded_scene_passes(phys2d, scene):
    expanded = phys2d.scene("expand", "-", stdin=scene.replace("-45", "-9*5")).stdout
    assert "radians" not in phys2d.scene("validate", "-", stdin=expanded).stderr


def test_an_imported_scene_passes(phys2d):
    hinge = {"type": "revolute", "bodyA": 0, "bodyB": 1, "enableLimit": True, "upperLimit": 15}
    export = {"gravity": 0, "body": [{"type": 0}, {"type": 2, "angle": 90}], "joint": [hinge]}
    scene = phys2d.scene("import", "-", stdin=json.dumps(export)).stdout
    assert "angle: 90.0" in scene and "limit: [0, 15.0]" in scene
    assert "radians" not in phys2d.scene("validate", "-", stdin=scene).stderr
