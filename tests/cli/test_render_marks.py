"""Where phys2d-render puts labels and panels, and what it leaves unseen, judged from its SVG."""

import re
import xml.etree.ElementTree as ElementTree

import pytest

from conftest import needs_library

pytestmark = [needs_library("cairo"), pytest.mark.usefixtures("known_leaks")]

# 20 pixels to a metre, with the origin in the middle.
VIEW = ("--size", "200x200", "--region", "-5,-5,5,5")


@pytest.fixture
def draw(phys2d, write):
    def svg(scene, *arguments):
        write("s.yaml", scene)
        return phys2d.render("s.yaml", "-n", "1", *arguments, "--format", "svg", "-o", "-").raw

    return svg


def texts_of(svg):
    """Each text, with its place in pixels."""
    return {
        node.text: tuple(map(int, re.findall(r"-?\d+", node.get("transform"))[:2]))
        for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    }


def test_a_label_stands_on_its_body_wherever_the_origin_is(draw):
    scene = """
        world: {gravity: [0, 0]}
        bodies:
          - {name: floor, fixtures: [{shape: box, size: [8, 1], center: [0, -4]}]}
          - name: posts
            fixtures: [{repeat: {i: 2}, shape: circle, radius: 0.5, center: [2 + 2*i, 1]}]
          - {name: bare, position: [1, 4]}
          - name: mallet
            type: dynamic
            position: [-4, 2]
            fixtures: [{shape: circle, radius: 0.5},
                       {shape: circle, radius: 0.5, center: [4, 0], density: 3}]
    """
    assert texts_of(draw(scene, "--labels", *VIEW)) == {
        "floor": (100, 180), "posts": (160, 80), "bare": (120, 20), "mallet": (80, 60)}


def test_labels_that_share_a_centre_stand_one_below_another(draw):
    scene = """
        bodies: [{name: rim}, {name: hub}, {name: axle, position: [0.1, 0]},
                 {name: corner, position: [-5, -5]}, {name: apart, position: [3, 0]}]
    """
    texts = texts_of(draw(scene, "--labels", *VIEW))
    assert [texts[name] for name in ("rim", "hub", "axle", "apart")] == [
        (100, 100), (100, 114), (102, 129), (160, 100)]


def test_values_share_a_panel_only_if_they_share_a_unit(draw):
    scene = """
        bodies: [{repeat: {i: 2}, name: "b{i}", type: dynamic, position: [1 + i, 0]}]
        joints: [{name: pin, type: revolute, body_b: b0, anchor: [0, 0]}]
    """
    texts = texts_of(draw(scene, "--plot", "b0.speed,pin.speed,b1.speed"))
    assert texts["b0.speed"][1] == texts["b1.speed"][1] < texts["pin.speed"][1]
    assert {"speed (m/s)", "speed (rad/s)"} <= set(texts)


@pytest.mark.parametrize("color, dots", [("blue", 1), ("transparent", 0)])
def test_a_transparent_particle_is_not_drawn(draw, color, dots):
    scene = f"particles: {{radius: 1, groups: [{{points: [[0, 0]], color: {color}}}]}}"
    assert draw(scene, *VIEW).count(b"<path") == dots
