"""phys2d-diff on real runs. One-bit changes to each column are in tests/log."""

import pathlib

import pytest

SCENE = """
    params: {kick: 0}
    world: {frames: 130}
    bodies:
      - {name: ball, type: dynamic, gravity_scale: 0, linear_velocity: [1, 0]}
      - {name: "rock <1>", type: dynamic, gravity_scale: 0, linear_velocity: [0, 1]}
    events: [{at: 36, do: [{apply_impulse: {body: ball, impulse: [kick, 0]}}]}]
"""


@pytest.fixture(autouse=True)
def runs(phys2d, write):
    write("a.yaml", SCENE)
    phys2d.run("a.yaml")
    phys2d.run("a.yaml", "--set", "kick=0.001", "-o", "b.p2log")


def test_equal_logs_print_no_data(phys2d):
    phys2d.run("a.yaml", "-j", 2, "--simd", "scalar", "-o", "b.p2log")
    result = phys2d.diff("a.p2log", "-", stdin=pathlib.Path("b.p2log").read_bytes())
    assert result.stdout == "" and "are equal over 131 frames" in result.stderr
    assert phys2d.diff("a.p2log", "b.p2log", "--json").json()["first_frame"] is None


def test_the_report_tells_where_how_much_and_why(phys2d):
    text = phys2d.diff("a.p2log", "b.p2log", status=1).stdout
    assert text.startswith("a.p2log (A) and b.p2log (B) first differ at frame 37\n")
    assert "ball vx: A 1, B 1.001" in text and "rock" not in text
    assert "The options changed" in text and "B --set kick=0.001" in text
    assert phys2d.diff("-q", "a.p2log", "b.p2log", status=1).stdout == ""

    report = phys2d.diff("a.p2log", "b.p2log", "--json", status=1).json()
    assert (report["equal"], report["first_frame"], report["cause"]) == (False, 37, "options")
    worst = report["worst_bodies"][0]
    assert (worst["name"], worst["field"], worst["frame"]) == ("ball", "x", 130)
    assert [point["frame"] for point in report["growth"]] == [37, 38, 39, 41, 45, 53, 69, 101, 130]
    for point in report["growth"]:
        assert point["position"] == pytest.approx(0.001 * (point["frame"] - 36) / 60, rel=0.05)


def test_the_first_frame_is_exact_in_a_sparse_log(phys2d):
    phys2d.run("a.yaml", "--every", 60)
    report = phys2d.diff("a.p2log", "b.p2log", "--json", status=1).json()
    assert (report["first_frame"], report["tables"]["bodies"]["first_frame"]) == (37, 60)


def test_tolerances(phys2d):
    phys2d.diff("a.p2log", "b.p2log", "--abs", 0.002)
    phys2d.diff("a.p2log", "b.p2log", "--rel", 0.003)
    phys2d.diff("a.p2log", "b.p2log", "--rel", 0.0001, status=1)
    options = "--abs", 0.00121, "--ignore", "world,probes", "--json"
    report = phys2d.diff("a.p2log", "b.p2log", *options, status=1).json()
    assert report["first_frame"] == pytest.approx(36 + 1.21 * 60, abs=2)


def test_a_changed_scene_shows_its_lines(phys2d, write):
    phys2d.run(write("b.yaml", SCENE.replace("[0, 1]", "[0, 2]")))
    text = phys2d.diff("a.p2log", "b.p2log", status=1).stdout
    assert "rock <1> vy: A 1, B 2" in text and "The scene changed" in text
    assert [line[:12] for line in text.splitlines() if " | " in line] == [
        "    A    6 |",
        "    B    6 |",
    ]


def test_cut_and_damaged_logs_never_pass(phys2d, write):
    data = pathlib.Path("a.p2log").read_bytes()
    write("cut.p2log", data[:-1])
    assert "cut short" in phys2d.diff("cut.p2log", "cut.p2log", "--abs", 9, status=1).stdout
    write("bad.p2log", data[:900] + bytes([data[900] ^ 1]) + data[901:])
    assert "byte 900" in phys2d.diff("bad.p2log", "bad.p2log", status=2).stderr


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("a.p2log", "missing"),
        ("a.p2log none.p2log", "cannot read none.p2log"),
        ("a.p2log a.yaml", "a.yaml is not a phys2d log"),
        ("- -", "only one log"),
        ("a.p2log b.p2log --abs=-1", "--abs"),
        ("a.p2log b.p2log --ignore bodies,", "unknown table"),
    ],
)
def test_mistakes_are_named(phys2d, arguments, message):
    assert message in phys2d.diff(*arguments.split(), status=2).stderr
