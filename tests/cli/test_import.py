"""phys2d-scene import: R.U.B.E. exports become scenes that run as they did in Box2D."""

import csv
import json
import math
import os
import pathlib
import re

import pytest

from conftest import SOURCE_DIR

yaml = pytest.importorskip("yaml")

# To test real exports too, set PHYS2D_RUBE_DIR to a folder of them. It also needs reference.csv,
# whose columns are the file, the index of a body, and its x and y after 60 steps in Box2D.
EXPORTS_DIR = os.environ.get("PHYS2D_RUBE_DIR")
EXPORTS = sorted(pathlib.Path(EXPORTS_DIR).resolve().glob("*.json")) if EXPORTS_DIR else []
DISC = {"circle": {"center": 0, "radius": 0.5}, "density": 1}


def vector(x, y):
    return {"x": x, "y": y}


def outline(*points):
    return {"vertices": vector(*map(list, zip(*points)))}


def body(x=0, y=0, fixtures=(DISC,), **keys):
    return {"type": 2, "awake": True, "position": vector(x, y), "fixture": fixtures,
            "massData-mass": math.pi / 4, "massData-I": math.pi / 32, **keys}


@pytest.fixture
def convert(phys2d, write):
    """Returns the scene as data, with the warnings. It must be valid, and is left in s.yaml."""

    def imported(bodies, joints=(), **world):
        write("s.json", json.dumps({"gravity": vector(0, -10), "body": bodies, "joint": joints,
                                    "warmStarting": True, **world}, indent=1))
        warnings = phys2d.scene("import", "s.json", "-o", "s.yaml").stderr
        phys2d.scene("validate", "s.yaml")
        scene = yaml.safe_load(pathlib.Path("s.yaml").read_text())
        return {**scene, "warnings": [line for line in warnings.splitlines() if "warning" in line]}

    return imported


def position(row):
    return float(row["x"]), float(row["y"])


def final_rows(phys2d, scene, frames):
    rows = phys2d.run(scene, "-n", frames, "-o", "-").rows()
    return {row["body"]: row for row in rows if row["frame"] == str(frames)}


def test_the_world_is_box2ds(convert):
    world = convert([body()])["world"]
    assert (world["solver"], world["hz"]) == ("classic", 60)
    assert (world["velocity_iterations"], world["position_iterations"]) == (8, 3)
    assert world["allow_sleep"] is False
    given = {"stepsPerSecond": 30.0, "velocityIterations": 6, "positionIterations": 2}
    world = convert([body()], **given)["world"]
    assert (world["hz"], world["velocity_iterations"], world["position_iterations"]) == (30, 6, 2)


def test_a_zero_vector_may_have_a_decimal_point(convert):
    assert convert([body(position=0.0)])["bodies"] == convert([body(position=0)])["bodies"]


def test_an_old_file_with_hex_floats_comments_and_crlf(phys2d, write):
    write("old.json", b"""\xef\xbb\xbf{\r
\t"gravity" : { "x" : 0, "y" : "C1200000" },\r
\t"body" : \r
\t[ { "name" : "a // b", "awake" : true,\r
\t\t"type" : 2, //dynamic\r
\t\t"position" : { "x" : "41200000", "y" : 5 } } ]\r
}""")
    write("old.yaml", phys2d.scene("import", "old.json").stdout)
    row = final_rows(phys2d, "old.yaml", 60)["a // b"]
    assert float(row["x"]) == 10 and float(row["y"]) == pytest.approx(5 - 5 * 61 / 60, abs=1e-4)


def test_every_shape(convert):
    corners = [(0, 0), (2, 0), (2, 1), (0, 1)]
    shapes = [
        {"circle": {"center": vector(1, 2), "radius": "3F000000"}},
        {"polygon": outline(*corners)},
        {"polygon": outline(*corners[:3])},
        {"polygon": outline(*corners[:2])},
        {"edge": {"vertex1": 0, "vertex2": vector(1, 1)}},
        {"chain": outline(*corners)},
        {"chain": {**outline(*corners, corners[0]), "hasPrevVertex": True}},
        {"loop": outline(*corners)},
    ]
    scene = convert([body(fixtures=shapes)])
    fixtures = scene["bodies"][0]["fixtures"]
    assert [(f["shape"], len(f.get("vertices", ())), f.get("loop", False)) for f in fixtures] == [
        ("circle", 0, False), ("box", 0, False), ("polygon", 3, False), ("segment", 2, False),
        ("segment", 2, False), ("chain", 4, False), ("chain", 4, True), ("chain", 4, True)]
    assert (fixtures[0]["radius"], fixtures[0]["center"]) == (0.5, [1, 2])
    assert (fixtures[1]["size"], fixtures[1]["center"]) == ([2, 1], [1, 0.5])
    assert fixtures[0]["density"] == fixtures[0]["friction"] == 0 and not scene["warnings"]


def test_polygons_keep_box2ds_skin_and_their_mass(convert, phys2d):
    square = {"polygon": outline((-1, -1), (1, -1), (1, 1), (-1, 1)), "density": 1}
    crate = body(0, 2.1, [square], **{"massData-mass": 4, "massData-I": 8 / 3})
    convert([{"fixture": [square]}, crate])
    assert position(final_rows(phys2d, "s.yaml", 60)["body1"])[1] == pytest.approx(2.015, abs=0.004)
    row = phys2d.run("s.yaml", "-n", 0, "-o", "-", "--table", "properties").rows()[1]
    assert (float(row["mass"]), float(row["inertia"])) == pytest.approx((4, 8 / 3))


def test_filters_and_custom_properties(convert, phys2d):
    properties = [{"name": "lives", "int": 3}, {"name": "rate", "float": "3F000000"},
                  {"name": "say", "string": "no: {x} #"}, {"name": "at", "vec2": vector(1, 2)},
                  {"name": "on", "bool": True}, {"name": "tint", "color": [1, 2, 3, 4]}]
    fixture = {**DISC, "sensor": True, "filter-categoryBits": 4, "filter-maskBits": 65531,
               "filter-groupIndex": -2}
    kept = convert([body(fixtures=[fixture], customProperties=properties)])["bodies"][0]
    assert [kept["fixtures"][0][key] for key in ("sensor", "category", "mask", "group")] == [
        True, 4, 65531, -2]
    row = phys2d.run("s.yaml", "-n", 0, "-o", "-", "--table", "properties").rows()[0]
    assert json.loads(row["user_data"]) == {
        "lives": 3, "rate": 0.5, "say": "no: {x} #", "at": [1, 2], "on": True, "tint": [1, 2, 3, 4]}


def test_mass_data_replaces_the_fixtures_and_is_about_the_origin(convert, phys2d):
    lopsided = {"massData-mass": 2, "massData-center": vector(3, 0), "massData-I": 23}
    unstated = {"type": 2, "position": vector(-5, 0), "fixture": [DISC]}
    scene = convert([body(), body(5, angularVelocity=2, **lopsided), unstated])
    assert "mass_data" not in scene["bodies"][0] and scene["bodies"][2]["awake"] is False
    assert scene["bodies"][1]["linear_velocity"] == [0, 6]
    rows = phys2d.run("s.yaml", "-n", 0, "-o", "-", "--table", "properties").rows()
    assert [[float(row[key]) for key in ("mass", "inertia", "local_cx")] for row in rows[1:]] == [
        [2, 5, 3], [1, 0, 0]]


def test_names_are_kept_in_order_and_made_unique(convert, phys2d):
    names = ["wheel", "wheel", "", "wheel_2", "world", "no", "a{b}*", "010", 'é "x"\n\\']
    joints = [{"type": "weld", "name": "wheel", "bodyA": 6, "bodyB": 8}]
    scene = convert([body(2 * i, name=name) for i, name in enumerate(names)], joints)
    assert list(final_rows(phys2d, "s.yaml", 1)) == [
        "wheel", "wheel_3", "body2", "wheel_2", "world_2", *names[5:]]
    assert scene["joints"][0]["name"] == "wheel_4"


def test_every_joint_type_does_its_job(convert, phys2d):
    """Disc i starts at (3 i, 0), and is joined to the ground, whose origin is the world's."""
    driven = {"enableMotor": True, "motorSpeed": 1, "maxMotorTorque": 1e3, "maxMotorForce": 1e3}
    above = {"anchorA": (0, 2)}
    cases = [  # the joint, then the disc's x, y and angle after a second
        ("revolute", driven, (0, 0, 1)),
        ("prismatic", {"localAxis1": vector(0, 1), "enableLimit": True, "lowerLimit": -1},
         (0, -1, 0)),
        ("wheel", {"localAxisA": vector(0, 1), "springFrequency": 2, "springDampingRatio": 1,
                   **driven}, (0, -10 / (4 * math.pi) ** 2, 1)),
        ("distance", {**above, "length": 2.5}, (0, -0.5, 0)),
        ("rope", {**above, "maxLength": 3}, (0, -1, 0)),
        ("weld", {"refAngle": 0.5}, (0, 0, 0.5)),
        ("friction", {"maxForce": 100, "maxTorque": 1}, (0, 0, 0)),
        ("motor", {"anchorA": (0, 1), "refAngle": 1, "maxForce": 1e3, "maxTorque": 1e3,
                   "correctionFactor": 0.2}, (0, 1, 1)),
        ("mouse", {"anchorB": (0, 0), "target": (1, 0), "maxForce": 1e4, "frequency": 10,
                   "dampingRatio": 1}, (1, 0, 0)),
        ("revolute", {}, (0, 0, -0.5)),
    ]
    joints = [{"type": "gear", "joint1": 0, "joint2": 9, "ratio": 2}]
    for i, (kind, keys, _) in enumerate(cases, 1):
        placed = {key: vector(3 * i + value[0], value[1]) if isinstance(value, tuple) else value
                  for key, value in {"anchorA": (0, 0), **keys}.items()}
        joints.append({"type": kind, "bodyA": 0, "bodyB": i, **placed})
    scene = convert([{}, *(body(3 * i) for i in range(1, len(cases) + 1))], joints)
    rows = final_rows(phys2d, "s.yaml", 60)
    assert not scene["warnings"] and scene["joints"][7]["correction_factor"] == 0.2
    for i, (kind, _, wanted) in enumerate(cases, 1):
        x, y, angle = (float(rows[f"body{i}"][key]) for key in ("x", "y", "angle"))
        assert (x - 3 * i, y, angle) == pytest.approx(wanted, abs=0.02), kind


def test_a_pulley_keeps_its_ratio(convert, phys2d):
    pulley = {"type": "pulley", "bodyA": 0, "bodyB": 1, "groundAnchorA": vector(0, 5),
              "groundAnchorB": vector(3, 5), "lengthA": 5, "lengthB": 5, "ratio": 2}
    convert([body(0), body(3)], [pulley])
    a, b = (float(row["y"]) for row in final_rows(phys2d, "s.yaml", 30).values())
    assert b > 0.1 and a == pytest.approx(-2 * b, abs=0.01)


@pytest.mark.parametrize(
    "x, fixture, joints, falls",
    [
        (1.19, {}, [], True),
        (1.21, {}, [], False),
        (1.1, {"sensor": True}, [], False),
        (1.1, {"filter-maskBits": 2}, [], False),
        (1.1, {"filter-maskBits": 2, "filter-groupIndex": 1}, [], True),
        (1.1, {}, [{"type": "rope", "bodyA": 2, "bodyB": 1, "maxLength": 9}], False),
    ],
)
def test_sleepers_wake_where_box2d_would_pair_them(convert, phys2d, x, fixture, joints, falls):
    # The box of the whole chain holds both discs, but those of its edges do not.
    ground = {"fixture": [{"chain": outline((-10, 9), (-10, 0), (10, 0))}]}
    discs = [body(place, 5, [{**DISC, **fixture}], awake=False) for place in (0, x)]
    scene = convert([ground, *discs], joints, allowSleep=True)
    assert [disc.get("awake", True) for disc in scene["bodies"][1:]] == [falls, falls]
    if not fixture:
        heights = [position(row)[1] for row in final_rows(phys2d, "s.yaml", 120).values()]
        assert heights == pytest.approx([0.5 if falls else 5] * 2, abs=0.02)


@pytest.mark.parametrize(
    "points, warnings",
    [
        ([(-2, 0), (2, 2), (2, 0), (-2, 2)], 0),
        ([(-2, 0), (2, 0), (2, 2), (0, 0.5), (-2, 2)], 1),
        ([(2, 2), (0, 0), (-2, 2), (2, 0), (2, 2), (-2, 0)], 1),
    ],
)
def test_a_polygon_is_the_hull_of_its_points(convert, points, warnings):
    scene = convert([{"fixture": [{"polygon": outline(*points)}]}])
    (fixture,) = scene["bodies"][0]["fixtures"]
    assert (fixture["shape"], fixture["size"], fixture["center"]) == ("box", [4, 2], [0, 1])
    assert len(scene["warnings"]) == warnings and all("(1 in" in w for w in scene["warnings"])


def test_values_that_box2d_never_checks_import_with_a_warning(convert):
    joints = [{"type": "revolute", "bodyB": 1, "maxMotorTorque": -5},
              {"type": "prismatic", "bodyB": 1, "localAxisA": vector(1, 0), "maxMotorForce": -5},
              {"type": "motor", "bodyB": 1, "correctionFactor": 1.5}]
    scene = convert([{}, body()], joints)
    assert "motor" not in scene["joints"][0] and scene["joints"][2]["correction_factor"] == 1
    negative, large = scene["warnings"]
    assert "are off (2 in all)" in negative and "correction factor" in large


def test_each_kind_of_loss_gets_one_warning(convert):
    joints = [{"type": "elastic", "bodyB": 1}, {"type": "weld", "bodyB": 7}, {"type": "weld"}]
    scene = convert([body(), body(2, fixtures=[{}])], joints, image=[{}, {}, {}])
    assert [line.split("dropped ")[1] for line in scene["warnings"]] == [
        "fixtures with no shape (1 in all)", "joints of an unknown type (1 in all)",
        "joints that do not join two of the file's bodies (2 in all)", "images (3 in all)"]


@pytest.mark.parametrize(
    "text, message",
    [
        ('{"metaworld": {}}', "export the scene"),
        ('{"nodes": []}', "not a R.U.B.E. export"),
        ("", "bad.json"),
        ('{"body": [{"type": 2}', "bad.json:"),
        ('{"body": [\n{"type": 5}]}', "bad.json:2:10"),
        ('{"body": [{"angle": "7FC00000"}]}', "'angle' is not finite"),
        ('{"body": [{"angle": "0.5"}]}', "8 hex digits"),
        ('{"body": [{"position": [1, 2]}]}', "'position' must be"),
        ('{"body": {}}', "'body' must be an array"),
        ('{"body": [{"fixture": [{"circle": {"radius": -1}}]}]}', "'radius' may not be negative"),
        ('{"body": [{"angle": "x", "fixture": [{"circle": {"radius": 1}}]}]}', "8 hex digits"),
    ],
)
def test_a_bad_file_is_refused_and_harms_no_earlier_scene(phys2d, write, text, message):
    old = write("s.yaml", "old")
    result = phys2d.scene("import", write("bad.json", text).name, "-o", old, status=2)
    assert message in result.stderr and old.read_text() == "old"


@pytest.mark.skipif(not EXPORTS_DIR, reason="PHYS2D_RUBE_DIR names no folder of exports")
@pytest.mark.parametrize("export", EXPORTS, ids=[path.name for path in EXPORTS])
def test_real_exports_move_as_in_box2d(phys2d, write, export):
    reference = csv.DictReader(export.with_name("reference.csv").read_text().splitlines())
    scene = phys2d.scene("import", export).stdout
    write("s.yaml", scene.encode())
    phys2d.run("s.yaml", "-n", 60)
    rows = phys2d.dump("s.p2log", "--static", "--frames", "60:60").rows()
    near = [math.dist(position(known), position(rows[int(known["index"])])) <= 0.1
            for known in reference if known["file"] == export.name]
    assert rows and sum(near) >= 0.9 * len(near)


@pytest.mark.parametrize(
    "body_keys, fixture_keys, advice",
    [
        ("", "isSensor: true", "did you mean 'sensor'?"),
        ("isSensor: true", "", "write 'sensor' under 'fixtures'"),
        ("", "filter: {groupIndex: 1}", "write 'category', 'mask' and 'group' in its place"),
        ("filter: {maskBits: 1}", "", "write 'category', 'mask' and 'group' under 'fixtures'"),
    ],
)
def test_box2ds_keys_for_filtering_are_answered_with_ours(phys2d, body_keys, fixture_keys, advice):
    scene = f"bodies: [{{fixtures: [{{shape: circle, radius: 1, {fixture_keys}}}], {body_keys}}}]"
    assert advice in phys2d.scene("validate", "-", stdin=scene, status=2).stderr


def test_the_guide_for_box2d_users_has_a_scene_that_holds(phys2d, write):
    guide = (SOURCE_DIR / "docs/from-box2d.md").read_text()
    phys2d.run(write("s.yaml", re.search(r"```yaml\n(.*?)```", guide, re.S)[1]))
