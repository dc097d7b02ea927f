"""What keeps the bits of 1.0: the classic solver, free flight and LiquidFun's particles."""

import pytest

from conftest import OldPrograms

SOURCE = OldPrograms.source
SCENES = sorted(
    str(path.relative_to(SOURCE))
    for folder in ("scenes", "tests/cases", "tests/joints", "tests/physics", "tests/sim/scenes")
    for path in (SOURCE / folder).rglob("*.yaml")
)
CORRECTED = {
    "tests/physics/seams/one_sided.yaml": "1.0 lifts a body that is half through a one-way chain",
    "tests/sim/scenes/edits.yaml": "1.0 misses a touch of a sensor, on which an event fires",
}

FLIGHT = """
world: {frames: 300}
bodies:
  - repeat: {i: 40}
    name: "b{i}"
    type: dynamic
    position: [1000*i, "uniform(-50, 50)"]
    velocity: ["uniform(-30, 30)", "uniform(0, 30)"]
    angular_velocity: "uniform(-20, 20)"
    linear_damping: i % 3 * 0.1
    angular_damping: i % 4 * 0.1
    gravity_scale: i % 5 / 2
    fixtures: [{repeat: {k: 1 + 5*i}, shape: box, size: [1, 0.5], center: [0.05*k, 0.3]}]
  - {type: dynamic, position: [-900, 0], velocity: [20, 20], fixtures: [{shape: circle, radius: 1}],
     drag: {constant: 0.1, point: [-1, 0]}}
  - {type: dynamic, position: [-1900, 0], velocity: [9, 20], align_to_velocity: true}
events:
  - {every: 7, do: {apply_force: {body: "b1*", force: [3, 4], local_point: [1, 0]}}}
  - {at: 50, do: {set_fixture: {fixture: "b*.*", density: "uniform(1, 3)"}}}
  - {at: 90, do: {destroy: {fixture: "b*.fixture1*"}}}
  - {at: 99, do: {apply_impulse: {body: "b*", impulse: [1, 2], angular: 1}}}
"""

CROWD = """
world: {frames: 200, solver: classic}
bodies:
  - {fixtures: [{shape: chain, loop: true, vertices: [[-6, 0], [-6, 40], [6, 40], [6, 0]]}]}
  - repeat: {i: 2500}
    type: dynamic
    position: ["uniform(-2, 2)", "uniform(21, 23)"]
    velocity: ["uniform(-4, 4)", "uniform(-4, 4)"]
    fixtures: [{shape: circle, radius: 0.3, category: 2, mask: 1, restitution: 0.5}]
  - repeat: {i: 10, j: 8}
    type: dynamic
    position: [i - 4.5 + 0.1*j, 0.5 + 0.9*j]
    fixtures: [{shape: box, size: [0.8, 0.8]}]
"""


def assert_same_bits(phys2d, old, *arguments, differs=False):
    before = old.run(*arguments, "-j", 1, "-o", "old.p2log", status=None)
    after = phys2d.run(*arguments, "-j", 1, "-o", "new.p2log", status=None)
    assert before.status in (0, 1), before.stderr
    # 1.0 judges, which also shows that it reads the new log.
    report = old.diff("old.p2log", "new.p2log", status=None)
    assert report.status == differs, report.stdout + report.stderr + after.stderr
    assert differs or after.status == before.status


@pytest.mark.parametrize("scene", SCENES)
def test_the_classic_solver(phys2d, old, scene):
    options = ["--solver", "classic", "--every", 20]
    assert_same_bits(phys2d, old, SOURCE / scene, *options, differs=scene in CORRECTED)


@pytest.mark.parametrize("scene", sorted(SOURCE.glob("bench/scenes/*")), ids=lambda path: path.stem)
def test_large_worlds_on_the_classic_solver(phys2d, old, scene):
    """These have many bundles, hubs and sortings."""
    assert_same_bits(phys2d, old, scene, "--solver", "classic", "--every", 1000)


def test_a_filtered_crowd_on_the_classic_solver(phys2d, old, write):
    """The search passes over the balls. They must still decide when the boxes are sorted."""
    assert_same_bits(phys2d, old, write("crowd.yaml", CROWD), "--every", 50)


@pytest.mark.parametrize("seed", range(10))
def test_random_edits_without_sensors(phys2d, old, write, seed):
    text = (SOURCE / "tests/sim/scenes/edits.yaml").read_text()
    write("a.yaml", text.replace("sensor: x > 2, ", "").replace("sensor: true", "mask: 0"))
    assert_same_bits(phys2d, old, "a.yaml", "--solver", "classic", "--seed", seed)


@pytest.mark.parametrize("solver", ["soft", "classic"])
def test_free_flight(phys2d, old, write, solver):
    assert_same_bits(phys2d, old, write("flight.yaml", FLIGHT), "--solver", solver)


@pytest.mark.parametrize("scene", [s for s in SCENES if "particles:" in (SOURCE / s).read_text()])
def test_particles_on_the_soft_solver(phys2d, old, write, scene):
    """With its bodies static, so that no contact between bodies has a part in it."""
    text = (SOURCE / scene).read_text().replace("type: dynamic", "type: static")
    assert_same_bits(phys2d, old, write("a.yaml", text), "-n", 100, "--every", 20)


NEW_WORDS = "contact distance gap len choice interp force_x force_y data inputs labels task".split()


@pytest.mark.parametrize("word", NEW_WORDS)
@pytest.mark.parametrize(
    "scene",
    [
        "params: {@: 2}\nprobes: [{name: p, value: '@ + 1'}]",
        "probes: [{name: @, value: '@ + 1'}, {name: p, let: {k: @}, value: k}]",
        "probes: [{name: p, repeat: {@: 1}, value: '@ + 1'}]",
        "include: {scene: {bodies: {name: @, type: dynamic}}}\nprobes: [{name: p, value: @.y}]\n"
        "events: {touch: [a, b], do: {set_body: {body: @, position: [@.x + 1, @.speed]}}}",
    ],
)
def test_a_scenes_own_name_hides_a_new_word(phys2d, old, write, word, scene):
    shape = "fixtures: {shape: circle, radius: 1}"
    bodies = f"bodies: [{{name: a, {shape}}}, {{name: b, type: dynamic, {shape}}}]\n"
    write("a.yaml", bodies + scene.replace("@", word))
    assert_same_bits(phys2d, old, "a.yaml", "--solver", "classic", "-n", 5)
    phys2d.scene("validate", "--strict", "a.yaml")


def test_strict_validation_passes_what_it_passed(phys2d, old):
    paths = [*(SOURCE / scene for scene in SCENES), SOURCE / "tests/formats/scene-1.yaml"]
    passed = [path for path in paths if not old.scene("validate", "-q", path).stderr]
    assert len(passed) > 150
    phys2d.scene("validate", "--strict", *passed)
