"""What the rows of the contacts table mean."""

import pytest

from scene_runs import Run, in_space

WALL = "{name: wall, type: static, fixtures: [{name: face, sensor: %s}]}"
BALL = "{name: ball, position: [-2.5, %s], velocity: [4, 0], fixtures: [{name: skin}]}"


def contacts(phys2d, *bodies):
    return Run(phys2d, in_space(f"bodies: [{', '.join(bodies)}]"), "--every", 100).table("contacts")


@pytest.mark.parametrize("order, names, nx", [(1, ["wall", "ball"], -1), (-1, ["ball", "wall"], 1)])
def test_the_older_body_is_a_and_the_normal_points_to_b(phys2d, order, names, nx):
    row = contacts(phys2d, *[WALL % "false", BALL % 0][::order])[0]
    assert [row["event"], row["frame"], row["body_a"], row["body_b"]] == ["begin", 4, *names]
    assert [row["fixture_a"], row["fixture_b"]] == ["face", "skin"][::order]
    assert [row["nx"], row["ny"], row["speed"]] == pytest.approx([nx, 0, 4], abs=1e-3)
    assert [row["x"], row["impulse"]] == pytest.approx([-0.5, 4], abs=0.02)


def test_coming_near_is_no_contact(phys2d):
    assert contacts(phys2d, WALL % "false", BALL % 1.02) == []


def test_a_sensor_is_entered_and_left_without_an_impulse(phys2d):
    rows = contacts(phys2d, WALL % "true", BALL % 0)
    assert [(row["event"], row["frame"], row["impulse"]) for row in rows] == [
        ("enter", 4, 0),
        ("leave", 9, 0),
    ]


def test_many_events_of_a_frame_are_in_order_of_creation(phys2d):
    """Enough bodies that several share a range of the engine's sort, in shuffled places."""
    scene = """
    bodies:
      - {name: b0, type: static, fixtures: [{size: [4000, 1], center: [2000, -1]}]}
      - repeat: {i: 1500}
        name: "b{i + 1}"
        position: [(i * 7 % 1500) * 1.5 + (i * 7 % 2) * -0.5 + 1, 0]
        fixtures: [{}]
    """
    rows = Run(phys2d, in_space(scene, frames=1)).table("contacts")
    pairs = [(int(row["body_a"][1:]), int(row["body_b"][1:])) for row in rows]
    assert len(pairs) == 1500 + 750
    assert pairs == sorted(set(pairs))
