"""Plots of expressions, patterns and tables, and pictures of forces and loads."""

import io
import xml.etree.ElementTree as ElementTree

import pytest

from conftest import needs_library

Image = pytest.importorskip("PIL.Image")
pytestmark = [needs_library("cairo"), pytest.mark.usefixtures("known_leaks")]

# 40 pixels to a metre, with the origin in the middle.
VIEW = ("--size", "400x400", "--region", "-5,-5,5,5")
RED, BLUE, VIOLET = (215, 38, 61), (31, 95, 191), (123, 47, 190)

MOVERS = """
    world: {gravity: [0, 0], dt: 1/16, frames: 16}
    bodies:
      - {repeat: {i: 3}, name: "b{i}", type: kinematic, position: [0, i], velocity: [i + 1, 0],
         angular_velocity: 1, fixtures: [{shape: circle, radius: 0.4}]}
    probes: [{name: h, value: b0.x}, {name: h2, value: 0}, {name: same, value: "FORMULA"}]
"""


@pytest.fixture
def plot(phys2d, write):
    def draw(items, *options, formula="0", medium="svg", status=0):
        write("s.yaml", MOVERS.replace("FORMULA", formula))
        arguments = "--plot", items, *options, "--format", medium, "-o", "-"
        return phys2d.render("s.yaml", *arguments, status=status)

    return draw


def texts_of(result):
    return [node.text for node in ElementTree.fromstring(result.raw).iter() if node.text]


def curves_of(result):
    """The paths that are drawn with the curves' pen."""
    nodes = ElementTree.fromstring(result.raw).iter()
    return [node.get("d") for node in nodes
            if "1.6" in node.get("style", "") + node.get("stroke-width", "")]


def points_of(result):
    numbers = curves_of(result)[0].replace("M", "").replace("L", "")
    return [float(number) for number in numbers.split()]


@pytest.mark.parametrize("formula", [
    "b2.x - 2*b0.x + t",
    "h*2",
    "max(b0.x, 0.5, frame / 32) ** 2",
    "hypot(b1.x, b1.y) if 0.25 < t <= 0.5 or not b0.x else -clamp(b2.x, 0, 2)",
    "world_x(b1, 1, 0) + local_y(b2, 3, 1)",
])
def test_an_expression_is_plotted_as_a_probe_of_it_would_be(plot, formula):
    curve, probe = (points_of(plot(item, formula=formula)) for item in (formula, "same"))
    assert curve == pytest.approx(probe, abs=0.02) and len(probe) >= 4


PILE = """
    world: {frames: 50}
    log: {bodies: [LOGGED]}
    bodies:
      - {name: floor, type: static, fixtures: [{shape: box, size: [20, 1]}]}
      - {repeat: {i: 2}, name: "box{i}", position: [0.2 * i, 1.2 + 1.3 * i], velocity: [1, 0],
         type: dynamic, angle: 0.1, fixtures: [{name: hull, shape: box, size: [1, 1]}]}
    probes: [{name: same, value: "FORMULA"}]
"""


@pytest.mark.parametrize("formula", [
    "force_y(floor, box0)",
    "force_x('box*', floor)",
    "force_y('box1.hull', box0) / box1.mass",
    "gap(floor, box1)",
    "gap('box*', 'box*')",
])
def test_forces_and_gaps_are_plotted_as_probes_of_them_would_be(phys2d, write, formula):
    logged = "box0" if "floor, box0" in formula else "'*'"
    write("s.yaml", PILE.replace("LOGGED", logged).replace("FORMULA", formula))
    curve, probe = (points_of(phys2d.render("s.yaml", "--plot", item, "--format", "svg", "-o", "-"))
                    for item in (formula, "same"))
    assert curve == pytest.approx(probe, abs=0.05) and len(probe) >= 10


def test_a_force_that_a_log_does_not_hold_is_not_plotted_as_zero(phys2d, write):
    def error(item):
        return phys2d.render("s.p2log", "--plot", item, "-o", "plot.svg", status=2).stderr

    write("s.yaml", PILE.replace("LOGGED", "box1").replace("FORMULA", "0"))
    phys2d.run("s.yaml")
    assert "--also forces" in error("force_y(floor, box1)")
    phys2d.run("s.yaml", "--also", "forces")
    assert "bodies or fixtures that it logs" in error("force_y(floor, box0)")
    assert "force_y('flor', 'box1')" in error("force_y(flor, box1)")


def test_a_pattern_gives_a_curve_for_each_match(plot):
    texts = texts_of(plot("b?.x,h*"))
    assert {"b0.x", "b1.x", "b2.x", "h", "h2"} <= set(texts) and texts.count("x (m)") == 1
    assert "same" not in texts and "b0.y" not in texts


@pytest.mark.parametrize("items, message", [
    ("b0.x + b9.x", "no value 'b9.x'"),
    ("c*.x", "matches no value"),
    ("b0.x +", "cannot plot 'b0.x +'"),
    ("touching(b0, b1)", "make it a probe"),
])
def test_what_cannot_be_plotted_is_named(plot, items, message):
    assert message in plot(items, status=2).stderr


def test_a_scene_logs_what_the_plot_needs_and_a_log_says_what_it_lacks(plot, phys2d):
    assert "lost (J)" in texts_of(plot("world.lost"))
    phys2d.run("s.yaml")
    failure = phys2d.render("s.p2log", "--plot", "world.lost", "-o", "a.svg", status=2).stderr
    assert "--also budget" in failure


def test_a_table_is_drawn_over_plots_and_pictures(plot, phys2d, write):
    write("b.csv", "t,px,py\n0,0,0\n0.5,-1,-2\n1,-3,-2\n")
    table = "--compare", "b.csv", "--map", "px=b0.x,py=b0.y"
    assert texts_of(plot("b0.x,b0.x+b0.y,b1.x", *table)).count("b.csv") == 2
    shown = phys2d.render("s.yaml", *table, *VIEW, "--frame", 12, "-o", "-")
    picture = Image.open(io.BytesIO(shown.raw)).convert("RGB")
    magenta = [(x, y) for x in range(400) for y in range(400)
               if picture.getpixel((x, y))[0] > 200 and picture.getpixel((x, y))[1] < 90]
    across, down = zip(*magenta)
    assert (min(across), max(across), min(down)) == pytest.approx((104, 136, 264), abs=2)
    assert "first differ at frame 8" in shown.stderr


def test_a_measurement_shows_where_it_agrees_with_the_run(plot, write):
    write("b.csv", "t,b1.y\n0,1\n1,1\n")
    picture = Image.open(io.BytesIO(plot("b1.y", "--compare", "b.csv", medium="png").raw))
    reds = [picture.convert("RGB").getpixel((x, 195))[0] for x in range(300, 320)]
    assert min(reds) < BLUE[0] + 20 and BLUE[0] + 80 < max(reds) < 200


@pytest.fixture
def picture(phys2d, write):
    def draw(scene, *options):
        raw = phys2d.render(write("s.yaml", scene).name, *options, *VIEW, "-o", "-").raw
        image = Image.open(io.BytesIO(raw)).convert("RGB")
        return lambda x, y: image.getpixel((int(200 + 40 * x), int(200 - 40 * y)))

    return draw


def is_near(color, wanted):
    return color == pytest.approx(wanted, abs=55)


# Balls of 1 and 2 kg rest on the floor.
BALLS = """
    world: {gravity: [0, -10], frames: 30}
    bodies:
      - {position: [0, -4.5], fixtures: [{shape: box, size: [10, 1]}]}
      - {repeat: {i: 2}, type: dynamic, position: [4*i - 2, -2], color: white,
         fixtures: [{shape: circle, radius: 2 - 0.001, density: (1 + i) / (4 * pi)}]}
"""


def test_an_arrow_is_as_long_as_its_force(picture):
    at = picture(BALLS, "--forces", "arrows")
    pixel = 1 / 40
    length = 70 * 0.85 * pixel  # of the longest, in a small picture

    def has_arrow(x, y):
        return any(at(x + step * pixel, y)[1] < 200 for step in (-1, 0))

    assert has_arrow(2, -4 + 0.9 * length) and not has_arrow(2, -4 + 1.1 * length)
    assert has_arrow(-2, -4 + 0.4 * length) and not has_arrow(-2, -4 + 0.6 * length)


def test_a_chain_is_as_thick_as_its_force(picture):
    at = picture(BALLS, "--forces", "chains")
    light, heavy = (sum(255 - at(x + n / 40, -3)[1] for n in range(-9, 10)) for x in (-2, 2))
    assert heavy == pytest.approx(2 * light, rel=0.1) and is_near(at(2, -3), VIOLET)
    assert at(2, -1) == (255, 255, 255)


def test_joints_are_coloured_by_their_loads(picture, phys2d):
    scene = """
        world: {gravity: [0, -10], frames: 30}
        bodies:
          - {repeat: {i: 2}, name: "m{i}", type: dynamic, position: [4*i - 2, 0],
             fixtures: [{shape: box, size: [1, 1]}]}
        joints:
          - {type: distance, body_b: m0, anchor_a: [-2, 3]}
          - {type: distance, body_b: m1, anchor_a: [2, -3]}
    """
    at = picture(scene, "--loads")
    assert is_near(at(-2, 2), RED) and is_near(at(2, -2), BLUE)
    assert not is_near(picture(scene, "--loads", "--force-scale", 100)(-2, 2), RED)
    phys2d.run("s.yaml")
    svg = phys2d.render("s.p2log", "--loads", "--format", "svg", "-o", "-").stdout
    assert "full colour: 10 N" in svg
    failure = phys2d.render("s.p2log", "--forces", "arrows", "-o", "a.png", status=2).stderr
    assert "--also forces" in failure
