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
