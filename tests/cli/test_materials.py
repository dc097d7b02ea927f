"""Continuum materials: their physics against mechanics, their keys, and one result everywhere.

The scenes of tests/cases/materials run coarsely here. `./dev materials` runs them as written.
"""

import os

import numpy as np
import pytest
from PIL import Image

from conftest import SOURCE_DIR, needs_library

CASES = SOURCE_DIR / "tests/cases/materials"
FULL_SIZE = bool(os.environ.get("PHYS2D_FULL_SIZE"))

# The params of each run. A case that is not named here runs only at full size.
COARSE = {
    "archimedes": ["s=0.06"],
    "bucket": [""],
    "dam_front": ["s=0.025"],
    "drop": ["s=0.001"],
    "far_and_fast": ["", "x=1000", "v=200", "rate=10", "rate=1000"],
    "film": ["s=0.02"],
    "flush": [""],
    "gate": ["", "density=0.5"],
    "hanging_bar": ["s=0.04"],
    "light_float": [""],
    "momentum": ["", "density=5", "density=0.1"],
    "moving_tank": ["s=0.05"],
    "oil_and_water": ["s=0.04"],
    "piston": [""],
    "pour": ["", "phi=25deg", "phi=35deg"],
    "repose": ["s=0.025"],
    "runout": [""],
    "sliding": [""],
    "slot": ["s=0.02"],
    "slump": ["s=0.025"],
    "stamp": [""],
    "tap": [""],
}
# Those that full size adds to the scenes as written.
FURTHER = {"archimedes": ["ratio=0.25", "ratio=0.75"], "paste_film": ["k=0.9"]}


def runs():
    for path in sorted(CASES.glob("*.yaml")):
        choices = ["", *FURTHER.get(path.stem, [])] if FULL_SIZE else COARSE.get(path.stem, [])
        for setting in choices:
            options = ["--set", setting] if setting else []
            yield pytest.param(path, options, id=f"{path.stem}-{setting or 'as-written'}")


@pytest.mark.parametrize("path, options", runs())
def test_material_case_holds(phys2d, sanitized, path, options):
    if sanitized and path.stem not in ("far_and_fast", "momentum", "sliding"):
        pytest.skip("the mixture below takes the same paths in far less time")
    result = phys2d.run(path, "--no-log", "--json", "-j", 1, *options)
    assert result.json()["expectations_checked"] > 0
    assert "expectation skipped" not in result.stderr


# Every feature at once, in enough particles for several threads.
MIXTURE = """
world: {frames: 6, dt: 1/300}
bodies:
  - {name: tank, fixtures: [{shape: chain, vertices: [[0, 2], [0, 0], [2, 0], [2, 2]]}]}
  - {name: fence, fixtures: [{shape: segment, vertices: [[0.3, 0.1], [0.33, 1]], mask: 1}]}
  - name: cork
    type: dynamic
    position: [0.6, 0.3]
    velocity: [1, -1]
    fixtures: [{shape: capsule, vertices: [[0, 0], [0.1, 0.1]], radius: 0.03, density: 10}]
  - {name: handle, type: dynamic, position: [1.7, 1], fixtures: [{shape: circle, radius: 0.05}]}
particles:
  spacing: 0.025
  groups:
    - {name: water, material: water, shape: box, size: [0.8, 0.6], position: [0.4, 0.3]}
    - {name: sand, material: sand, shape: box, size: [0.4, 0.5], position: [1, 0.25]}
    - {material: goop, shape: box, size: [0.3, 0.5], position: [1.35, 0.25], lifetime: 0.013}
    - material: {like: water, surface_tension: 20}
      shape: box
      size: [0.5, 0.2]
      position: [0.3, 0.7]
      category: 2
    - name: jelly
      material: jelly
      shape: polygon
      vertices: [[0, 0], [0.5, 0], [0.2, 0.7]]
      position: [1.5, 0]
      fixed: {shape: circle, radius: 0.2, center: [0.2, 0.7], body: handle}
  emitters: [{material: syrup, shape: circle, radius: 0.1, position: [1, 0.7], rate: 900}]
  drains: [{shape: box, size: [0.1, 0.1], position: [1.95, 0.05]}]
events:
  - at: 2
    do: [{spawn: {groups: [{material: jelly, shape: circle, radius: 0.1, position: [1, 1]}]}}]
  - {from: 1, do: [{apply_force: {group: water, force: [100, 0]}}]}
  - {at: 4, do: [{destroy: {body: handle}}]}
probes: [{name: load, value: "force_y(water, tank)"}, {name: of, value: "force_x(sand, water)"}]
"""


def summary_of(phys2d, *arguments):
    summary = phys2d.run(*arguments, "--json").json()
    return summary["hash"], summary["probes"]


def test_levels_threads_checkpoints_and_expansion_give_one_result(phys2d, write):
    scene = write("mixture.yaml", MIXTURE)
    expected = summary_of(phys2d, scene, "--no-log", "-j", 1)
    assert expected[1]["load"] < 0 and expected[1]["of"] < 0
    assert summary_of(phys2d, scene, "--no-log", "-j", 3) == expected
    for level in "scalar", "sse2" if os.uname().machine == "x86_64" else "auto":
        assert summary_of(phys2d, scene, "--no-log", "--simd", level) == expected
    for frame in 1, 3, 5:
        phys2d.run(scene, "--no-log", "-n", frame, "--checkpoint", "a.ckpt")
        assert summary_of(phys2d, scene, "--resume", "a.ckpt", "--no-log", "-n", 6) == expected
    expanded = write("expanded.yaml", phys2d.scene("expand", scene).stdout)
    assert summary_of(phys2d, expanded, "--no-log") == expected


def system_of(group, system="spacing: 0.1"):
    return f"world: {{frames: 1}}\nparticles:\n  {system}\n  groups:\n    - {{{group}}}\n"


BOX = "shape: box, size: [1, 1]"


def test_a_shape_is_filled_with_cell_centres_of_the_right_mass(phys2d, write):
    group = "name: a, material: sand, shape: box, size: [0.34, 0.2], velocity: [1, 0]"
    names = "a.count", "a.min_x", "a.max_x", "a.min_y", "world.px"
    probes = ", ".join(f"{{name: p{i}, value: {name}}}" for i, name in enumerate(names))
    scene = write("a.yaml", f"{system_of(group)}probes: [{probes}]\n")
    values = phys2d.run(scene, "-n", 0, "--no-log", "--json").json()["probes"].values()
    assert list(values) == pytest.approx([6, -0.12, 0.08, -0.05, 6 * 1600 * 0.01])


def test_filters_let_a_material_through_a_wall_and_through_another(phys2d, write):
    scene = """
    world: {duration: 1}
    bodies: [{fixtures: [{shape: segment, vertices: [[-9, 0], [9, 0]], mask: 1}]}]
    particles:
      spacing: 0.05
      groups:
        - {name: held, material: jelly, shape: box, size: [0.4, 0.2], position: [0, 0.1]}
        - {name: free, material: water, points: [[0, 0.5], [0.05, 0.5]], category: 2, mask: 2}
    expect: [{that: abs(held.y - 0.1) < 0.01 and abs(free.vy + 10) < 0.001}]
    """
    phys2d.run(write("a.yaml", scene), "--no-log")


def test_water_bears_the_weight_of_a_floating_jelly(phys2d, write):
    scene = """
    world: {duration: 3}
    bodies: [{fixtures: [{shape: chain, vertices: [[0, 2], [0, 0], [0.8, 0], [0.8, 2]]}]}]
    particles:
      spacing: 0.05
      groups:
        - {name: raft, material: {like: jelly, density: 400}, shape: box, size: [0.4, 0.2],
           position: [0.4, 0.5]}
        - {name: pool, material: {like: water, viscosity: 30}, shape: box, size: [0.8, 0.4],
           position: [0.4, 0.2]}
    expect:
      - that: abs(force_y(pool, raft)/(400*0.08*10) - 1) < 0.02
      - that: force_y(raft, pool) == -force_y(pool, raft) and force_y(pool, pool) == 0
      - that: abs(raft.y - (0.44 + 0.02)) < 0.015
    """
    phys2d.run(write("a.yaml", scene), "--no-log")


@pytest.mark.parametrize(
    "material, message",
    [
        ("watr", "water"),
        ("{density: 1}", "needs 'type' or 'like'"),
        ("{type: liquid}", "a material of the type liquid needs 'density'"),
        ("{type: granular, density: 1}", "needs 'friction_angle'"),
        ("{like: water, cohesion: 1}", "'cohesion' does not apply to a material of the type"),
        ("{like: water, density: 0}", "'density' must be"),
        ("{like: water, viscosity: -1}", "'viscosity' must"),
        ("{like: sand, friction_angle: 30}", "write degrees as in 30deg"),
        ("{like: jelly, poisson_ratio: 0.5}", "'poisson_ratio' must be below 0.5"),
        ("{like: jelly, youngs_modulus: 1e14}", "a youngs_modulus of 1e+14 needs"),
        ("{like: jelly, youngs_modulus: 1e9, poisson_ratio: 0.49999}", "a poisson_ratio of"),
        ("{like: syrup, viscosity: 1e9}", "a viscosity of 1e+09 needs"),
        ("{like: goop, yield_stress: 1e13}", "a yield_stress of 1e+13 needs"),
        ("water, flags: [viscous]", "'flags' belongs to LiquidFun's particles"),
        ("water, rigid: true", "'rigid' belongs to LiquidFun's particles"),
        ("jelly, fixed: {shape: circle, radius: 1, center: [5, 0]}", "holds none of the group's"),
        ("jelly, fixed: {shape: circle, radius: 1, body: nobody}", "nobody"),
        ("jelly, fixed: {shape: segment, vertices: [[0, 0], [1, 0]]}", "that has an inside"),
    ],
)
def test_a_bad_material_is_an_error_at_its_line(phys2d, write, material, message):
    scene = write("a.yaml", system_of(f"{BOX}, material: {material}"))
    first = phys2d.run(scene, "--no-log", status=2).stderr.splitlines()[0]
    assert "a.yaml:5:" in first and message in first


@pytest.mark.parametrize(
    "system, group, message",
    [
        ("radius: 0.1", f"{BOX}, material: water", "'material' needs a system with a 'spacing'"),
        ("spacing: 0.1", BOX, "needs a 'material'"),
        ("spacing: 0.1\n  radius: 1", f"{BOX}, material: water", "cannot be given with"),
        ("spacing: 0.1\n  powder_strength: 1", f"{BOX}, material: sand", "belongs to LiquidFun's"),
        ("radius: 0.1\n  sound_speed: 5", BOX, "'sound_speed' needs a system with a 'spacing'"),
        ("spacing: 0.1\n  sound_speed: 1e7", f"{BOX}, material: water", "a sound_speed of 1e+07"),
        ("spacing: 0.1", "points: [[0, 0]], material: jelly", "must fill a shape"),
    ],
)
def test_the_two_models_do_not_mix(phys2d, write, system, group, message):
    assert message in phys2d.run(write("a.yaml", system_of(group, system)), status=2).stderr


@pytest.mark.parametrize("sound_speed, doubts", [("auto", []), (10, ["particles"])])
def test_compression_past_three_percent_is_a_doubt(phys2d, write, sound_speed, doubts):
    scene = f"""
    world: {{duration: 1.5}}
    bodies: [{{fixtures: [{{shape: chain, vertices: [[0, 2], [0, 0], [0.3, 0], [0.3, 2]]}}]}}]
    particles:
      spacing: 0.05
      sound_speed: {sound_speed}
      groups: [{{material: water, shape: box, size: [0.3, 1], position: [0.15, 0.5]}}]
    """
    result = phys2d.run(write("a.yaml", scene), "--no-log", "--json")
    assert result.json()["doubts"] == doubts
    assert ("sound_speed" in result.stderr) == bool(doubts)


STILL_WATER = """
world: {duration: 1}
view: {region: [[0, 0], [0.5, 0.5]]}
bodies: [{fixtures: [{shape: chain, vertices: [[0, 2], [0, 0], [0.5, 0], [0.5, 2]]}]}]
particles:
  - {radius: 0.1, gravity_scale: 0, groups: [{points: [[5, 5]]}]}
  - spacing: 0.05
    groups: [{material: water, shape: box, size: [0.5, 0.5], position: [0.25, 0.25]}]
"""


def test_the_stress_table_has_the_pressure_of_each_continuum_particle(phys2d, write):
    phys2d.run(write("a.yaml", STILL_WATER), "--also", "stress")
    stress, particles = (
        {row["particle"]: row for row in phys2d.dump("a.p2log", "--table", table).rows()}
        for table in ("stress", "particles")
    )
    assert list(stress["1"]) == ["frame", "time", "particle", "pressure", "shear"]
    assert set(stress) == set(particles) - {"0"}
    for particle, row in stress.items():
        depth = 0.5 - float(particles[particle]["y"])
        assert float(row["pressure"]) == pytest.approx(1e4 * depth, abs=250)


@needs_library("cairo")
def test_pictures_colour_by_pressure_and_speed(phys2d, write, known_leaks):
    def brightness(*options):
        phys2d.render(scene, "-o", "a.png", "--size", 200, "--liquid", *options)
        green = np.asarray(Image.open("a.png").convert("RGB"))[:, 100, 1]
        return [int(green[row]) for row in (50, 100, 150, 185)]

    scene = write("a.yaml", STILL_WATER)
    deeper = brightness("--color-by", "pressure")
    assert deeper == sorted(set(deeper)) and deeper[-1] > 190
    assert brightness("--color-by", "pressure", "--color-scale", 2e4)[-1] < deeper[1]
    assert set(brightness("--color-by", "speed", "--color-scale", 10)) == {0x2A}
    phys2d.run(scene)
    failure = phys2d.render("a.p2log", "-o", "a.png", "--color-by", "pressure", status=2)
    assert "--also stress" in failure.stderr


@pytest.mark.parametrize("modulus, warns", [(2e11, True), (2e8, False)])
def test_a_slow_material_is_named_before_the_first_step(phys2d, modulus, warns):
    material = f"{{like: jelly, youngs_modulus: {modulus}}}"
    group = f"{{material: {material}, shape: box, size: [1, 1]}}"
    scene = f"particles: {{spacing: 0.05, groups: {group}}}"
    messages = phys2d.run("-", "-n", 0, "--no-log", stdin=scene).stderr
    assert ("warning: a youngs_modulus of 2e+11 needs" in messages) == warns
    assert ("warning" in messages) == warns
