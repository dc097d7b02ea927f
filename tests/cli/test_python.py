"""The Python package, against the programs."""

import copy
import json
import multiprocessing
import os
import pathlib
import pickle
import re
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import package
from pages import blocks_of, replay

p2 = package.load()
CART_POLE = p2.example("cart_pole")
BALL = {
    "params": {"height": "uniform(1, 2)"},
    "inputs": {"lift": {}, "push": {"initial": 1, "range": [-2, 2]}},
    "world": {"frames": 40, "dt": 0.125, "gravity": [0, 0], "allow_sleep": False},
    "bodies": [{"name": "ball", "type": "dynamic", "position": [0, "height"],
                "mass_data": {"mass": 1}, "fixtures": [{"shape": "circle", "radius": 0.5}]}],
    "probes": [{"name": "vx", "value": "ball.vx"}],
    "events": [{"do": [{"apply_force": {"body": "ball", "force": ["push", "lift"]}}]}],
}
DRAWN = {"params": {"n": "randint(1, 3)"}, "world": {"frames": 2},
         "bodies": [{"repeat": {"i": "n"}, "name": "dot{i}", "type": "kinematic"}],
         "probes": [{"repeat": {"i": "n"}, "name": "count{i}", "value": "i + 1"}]}
KICK = {"apply_impulse": {"body": "ball", "impulse": np.array([0, 3.0])}}


def test_inputs_hold_and_are_clamped_and_actions_wait_for_the_step():
    sim = p2.Simulation(BALL, params={"height": np.float32(5)})
    sim.step(8, {"lift": 2})
    assert sim.bodies[0, 3:5] == pytest.approx([1, 2])
    sim.do(KICK)
    assert sim.bodies[0, 4] == pytest.approx(2)
    sim.step(8, {"push": -100})
    assert sim.bodies[0, 3:5] == pytest.approx([-1, 7])
    assert (sim.frame, sim.body_names, sim.params) == (16, ["ball"], {"height": 5})
    assert sim.probes == {"vx": sim.bodies[0, 3]} and sim.inputs == {"lift": 2, "push": -2}


@pytest.mark.parametrize("ending", ["cut", "stop", "untouched"])
def test_the_scene_of_a_log_repeats_the_episode(phys2d, write, ending):
    with p2.Simulation(BALL, seed=7, log="episode.p2log") as sim:
        sim.step(2)
        for k in range(0 if ending == "untouched" else 5):
            sim.step(2, [0.1 * k, 1 / 3])
            sim.do({"apply_impulse": {"body": "ball", "impulse": ["uniform(0, 1)", k]}})
        if ending == "stop":
            sim.do([{"spawn": {"bodies": {"name": "wall"}}}, {"stop": {"reason": "enough"}}])
        sim.step()
        expected = sim.hash, sim.frame
    write("again.yaml", phys2d.dump("episode.p2log", "--scene").stdout)
    summary = phys2d.run("again.yaml", "--json").json()
    assert (summary["hash"], summary["frames"]) == expected
    phys2d.diff("episode.p2log", "again.p2log")


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, through_pickle])
def test_a_copy_goes_on_alike_and_apart(clone):
    sim = p2.Simulation(BALL, seed=3)
    sim.step(3, {"lift": 1})
    sim.do(KICK)
    twin, other = clone(sim), clone(sim)
    other.step(5, {"lift": 0})
    twin.step(5)
    sim.step(5)
    assert sim.hash == twin.hash != other.hash
    other.write_log("other.p2log")
    assert p2.open("other.p2log").table("inputs")["lift"].tolist() == [1] * 3 + [0] * 6


def test_a_scene_keeps_its_files_and_its_table_of_inputs(write):
    write("part.yaml", "bodies: [{name: post}]")
    write("pad.csv", "lift,push\n1,0\n2,0\n3,0\n")
    sim = p2.Simulation({**BALL, "include": {"file": "part.yaml"}}, inputs="pad.csv")
    os.remove("part.yaml")
    sim.step(2)
    sim = pickle.loads(pickle.dumps(sim))
    sim.step(1, {"push": 1})
    sim.write_log("a.p2log")
    assert p2.open("a.p2log").table("inputs")["lift"].tolist() == [1, 2, 3, 3]


@pytest.mark.parametrize("call, kind, message", [
    (lambda sim: sim.step(inputs={"pull": 1}), p2.Error, "no input 'pull'"),
    (lambda sim: sim.step(inputs={"push": np.nan}), p2.Error, "'push' is NaN"),
    (lambda sim: sim.step(inputs=[1]), ValueError, "shape"),
    (lambda sim: sim.step(inputs=["a", "b"]), TypeError, "real numbers"),
    (lambda sim: sim.step(-1), ValueError, "frames must be"),
    (lambda sim: sim.step(1.0), TypeError, "integer"),
    (lambda sim: sim.do({"destroy": {"body": "bal"}}), p2.Error, "did you mean 'ball'"),
    (lambda sim: sim.do({"jump": {}}), p2.Error, "unknown"),
    (lambda sim: sim.write_log("a.txt"), p2.Error, "cannot tell the format"),
    (lambda sim: p2.Simulation("missing.yaml"), p2.Error, "missing.yaml"),
    (lambda sim: p2.Simulation(BALL, params={"hight": 1}), p2.Error, "no such param"),
    (lambda sim: p2.Simulation({**BALL, "require": "height > 9"}), p2.Error, "not met"),
    (lambda sim: p2.run({**BALL, "expect": {"that": "vx < 0"}}), p2.Error, "vx < 0"),
    (lambda sim: p2.Batch(BALL, 2).step(np.zeros((2, 1))), ValueError, "shape"),
    (lambda sim: p2.Batch(BALL, 2).step([[0, 0], [0, np.inf]]), p2.Error, "world 1: the input"),
    (lambda sim: p2.Batch(BALL, 2).reset([2]), IndexError, "2"),
    (lambda sim: sim.step(inputs={"push": 1j}), TypeError, "'push' must hold real numbers"),
    (lambda sim: p2.Batch(DRAWN, 6), p2.Error, "seeds 0 and . give the scene different probes"),
    (lambda sim: p2.Batch({**DRAWN, "probes": []}, 6).body_names, p2.Error, "different bodies"),
    (lambda sim: p2.run(BALL, log="a.csv"), ValueError, "must be a .p2log or an .npz"),
    (lambda sim: p2.run(BALL).images("depth", width=8), p2.Error, "depth"),
    (lambda sim: p2.run(BALL).images("rgb", width=0), p2.Error, "cannot use width=0"),
    (lambda sim: p2.run(BALL).images("rgb", width=8, fps=2), p2.Error, "'fps=2' is not an option"),
    (lambda sim: p2.run(BALL, log="a.npz").images("rgb", width=8), p2.Error, "needs a .p2log"),
    (lambda sim: p2.run(BALL, my_mass=100), p2.Error, "give params={'my_mass': 100}"),
    (lambda sim: p2.run(BALL, duration=3), p2.Error, "'duration' in the scene"),
    (lambda sim: p2.run(BALL)["ball"], TypeError, r"body_names.index\('ball'\)"),
    (lambda sim: p2.open(CART_POLE), p2.Error, "cart_pole.yaml"),
])
def test_a_mistake_is_named_and_changes_nothing(call, kind, message):
    sim, clean = p2.Simulation(BALL), p2.Simulation(BALL)
    with pytest.raises(kind, match=message):
        call(sim)
    sim.step(3)
    clean.step(3)
    assert sim.hash == clean.hash


def test_an_ended_or_closed_simulation_says_so():
    with p2.Simulation(CART_POLE) as sim:
        sim.step(10**6)
        assert sim.done and sim.stop_reason == sim.copy().stop_reason == "fell"
        with pytest.raises(p2.Error, match=r"has ended, at frame \d+: fell"):
            sim.step()
    with pytest.raises(p2.Error, match="the simulation is closed"):
        sim.bodies


def test_an_episode_that_fails_keeps_its_log():
    with pytest.raises(p2.Error, match="ball"), p2.Simulation(BALL, log="a.p2log") as sim:
        sim.step(3)
        sim.do({"destroy": {"body": "ball"}})
        sim.step()
    assert p2.open("a.p2log").frame[-1] == 3


def test_an_episode_is_not_held_to_what_the_scene_expects_at_its_end():
    scene = {**BALL, "probes": [], "events": [], "expect": {"that": "ball.x > 9"}}
    with p2.Simulation(scene, log="a.p2log") as sim:
        sim.do({"destroy": {"body": "ball"}})
        sim.step(2)
    assert p2.open("a.p2log").frame[-1] == 2


def test_world_k_of_a_batch_is_the_run_of_seed_k(phys2d):
    batch = p2.Batch(CART_POLE, 3, threads=2)
    batch.step(frames=500)
    runs = [phys2d.run(CART_POLE, "--seed", k, "--json", "--no-log").json() for k in range(5)]
    assert batch.hashes == [run["hash"] for run in runs[:3]]
    assert batch.done.all() and batch.bodies.shape == (3, 2, 6)
    with pytest.raises(p2.Error, match="every world"):
        batch.step()
    batch.reset([False, True, False])
    batch.step(frames=500)
    assert batch.hashes == [runs[k]["hash"] for k in (0, 4, 2)]
    assert batch.probes["tilt"][1] == runs[4]["probes"]["tilt"]


def test_a_log_is_the_arrays_of_its_npz(phys2d):
    phys2d.run(CART_POLE, "--seed", 2, "-o", "a.npz")
    log, arrays = pickle.loads(pickle.dumps(p2.run(CART_POLE, seed=2))), np.load("a.npz")
    assert np.array_equal(log.bodies, arrays["bodies"]) and log.body_names == ["cart", "pole"]
    assert np.array_equal(log.table("probes"), arrays["probes"])
    assert log.table("bodies")["angle"][1::2].tolist() == arrays["bodies"][:, 1, 2].tolist()
    assert "<iframe" in log._repr_html_()


def test_a_log_that_was_replaced_is_not_taken_for_the_one_that_was_opened():
    first = p2.run(CART_POLE.read_text(), seed=1, log="a.p2log")
    p2.run(CART_POLE, seed=2, log="a.p2log")
    with pytest.raises(p2.Error, match="has changed since it was opened"):
        first.bodies


def test_images_are_those_of_the_program(phys2d):
    log, layers = p2.run(CART_POLE, log="a.p2log"), ("rgb", "instance", "flow")
    phys2d.render("a.p2log", "--layers", ",".join(layers), "--size", 48, "--step", 9, "-o", "a.npz")
    images, expected = log.images(*layers, width=48, step=9), np.load("a.npz")
    assert list(images) == list(expected) and images["instance"].max() > 0
    assert all(np.array_equal(images[name], expected[name]) for name in expected)
    sim = p2.Simulation(CART_POLE)
    sim.step(18)
    assert np.array_equal(sim.render(48, 24), expected["rgb"][2])


@pytest.mark.parametrize("packing", [[], ["--runs-per-file", 4]])
def test_a_sweep_is_a_sequence_with_a_seeded_split(phys2d, packing):
    phys2d.sweep(CART_POLE, "-o", "runs", "--seeds", 10, *packing)
    sweep = p2.open("runs")
    assert [log.frame[-1] for log in sweep] == sweep.manifest["frames"].tolist()
    assert sweep[-1].bodies[0, 1, 2] == np.float32(sweep.manifest["lean"][9])
    parts = [part.manifest["run"].tolist() for part in sweep.split(seed=1)]
    assert list(map(len, parts)) == [8, 1, 1] and sorted(sum(parts, [])) == list(range(10))
    assert parts == [part.manifest["run"].tolist() for part in sweep.split(seed=1)]
    assert parts != [part.manifest["run"].tolist() for part in sweep.split(seed=2)]


def test_a_split_leaves_out_rejected_runs_and_can_keep_a_seed_together(phys2d, write):
    write("a.yaml", "{params: {a: 0}, world: {frames: 1}, require: [a < 3]}")
    phys2d.sweep("a.yaml", "-o", "runs", "--seeds", 4, "--vary", "a=1,2,3", "-q")
    sweep = p2.open("runs")
    with pytest.raises(p2.Error, match="its status is rejected"):
        list(sweep)
    large, small = (part.manifest for part in sweep.split((0.75, 0.25), by="seed"))
    assert (len(sweep.ok), len(large), sorted(small["a"])) == (8, 6, [1, 2])
    assert len(set(small["seed"])) == 1 and small["seed"][0] not in large["seed"]


def last_bodies(log):
    return log.bodies[-1].tolist()


def test_forked_workers_read_a_packed_sweep(phys2d):
    phys2d.sweep(CART_POLE, "-o", "runs", "--seeds", 4, "--runs-per-file", 4)
    sweep = p2.open("runs")
    expected = [last_bodies(log) for log in sweep[[3, 0, 2]]]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(last_bodies, [sweep[k] for k in np.array([3, 0, 2])]) == expected


def test_a_forked_process_steps_a_batch_that_had_threads():
    batch = p2.Batch(CART_POLE, 8, threads=2)
    batch.step()
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    child = context.Process(
        target=lambda: (batch.step(frames=5), results.put(batch.hashes), batch.close()))
    child.start()
    child.join(60)
    batch.step(frames=5)
    assert child.exitcode == 0 and results.get() == batch.hashes


def test_other_threads_run_while_it_steps_and_ctrl_c_stops_it():
    sim = p2.Simulation(BALL, frames=10**12)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            sim.step(10**12, {"push": 0})
    finally:
        signal.signal(signal.SIGINT, previous)
    assert not sim.done


def test_a_picture_shows_the_present_frame():
    body = {**BALL["bodies"][0], "color": "#ff0000", "position": [0, 0]}
    sim = p2.Simulation({**BALL, "bodies": [body], "view": {"region": [[-4, -2], [4, 2]]}})
    sim.step(16)
    pixels = sim.render(160, 80).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 60)
    assert (columns.mean(), rows.mean()) == pytest.approx((80 + 20 * sim.bodies[0, 0], 40), abs=2)


def test_the_lander_lands_with_a_pilot_and_crashes_without():
    with p2.Simulation(p2.example("lander"), seed=1) as sim:
        adrift = sim.copy()
        adrift.step(750)
        while not sim.done:
            seen = sim.probes
            lean = np.clip(0.1 * seen["place"] + 0.3 * seen["pace"], -0.3, 0.3)
            throttle = 0.4 - seen["climb"] - 0.3 - 0.2 * seen["height"]
            steer = 4 * (lean - seen["tilt"]) - 2 * seen["spin"]
            sim.step(inputs=[0, 0] if seen["grounded"] else [throttle, steer])
        assert (sim.stop_reason, adrift.stop_reason) == ("landed", "crashed")
        assert sim.probes["score"] > 99 and adrift.probes["score"] < -99


def test_the_walker_obeys_its_motors():
    sim = p2.Simulation(p2.example("walker"))
    sim.step(5, {"hip_a": 0.5, "hip_b": -0.5})
    assert (sim.probes["rate_hip0"], sim.probes["rate_hip1"]) == pytest.approx((2, -2), abs=0.2)


def test_the_guide(source_dir, monkeypatch):
    for name, value in package.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    os.symlink(source_dir / "python", "python")
    for language, block in blocks_of(source_dir / "docs/python.md"):
        if language == "python" and "gymnasium" not in block:
            subprocess.run([sys.executable, "-c", block], check=True)
        elif language == "console":
            replay(block.replace("$ python ", f"$ '{sys.executable}' "))


def test_the_guide_to_data_sets(source_dir, write):
    """PHYS2D_HUGE_TESTS runs it at full size."""
    names, page = {}, source_dir / "docs/datasets.md"
    smaller = {"100000": "70", "1000": "50", "999": "9"}
    for language, block in blocks_of(page, lambda section: "import phys2d" in section):
        if not os.environ.get("PHYS2D_HUGE_TESTS"):
            block = re.sub("|".join(smaller), lambda number: smaller[number[0]], block)
        if language == "yaml":
            write("labelled_bin.yaml", block)
        elif language == "console":
            replay(block)
        elif language == "python":
            assert len(block.splitlines()) < 10
            exec(block, names)
    assert len(list(pathlib.Path("bin").glob("runs/*/*"))) in (2, 100)
    assert names["masks"].shape[1:] == (11, 64, 64) and len(names["masks"]) >= 32
    for log, states, masks in zip(*(names[x] for x in ("logs", "states", "masks"))):
        columns, rows = (states[..., :2] * [1, -1] / 5 % 1 * 64).astype(int).transpose(2, 0, 1)
        assert (masks[np.arange(11)[:, None], rows, columns] == log.table("labels")["value"]).all()
    assert np.array_equal(np.load("states/frame.npy"), np.load("masks/frame.npy"))


def test_only_the_names_of_the_header_are_exported_and_its_page_has_them_all(source_dir):
    listing = subprocess.check_output(["nm", "-D", "--defined-only", package.LIBRARY], text=True)
    header = (source_dir / "src/library/phys2d.h").read_text()
    declared = set(re.findall(r"(phys2d_\w+)\((?!3)", header))
    assert {line.split()[-1] for line in listing.splitlines() if " _" not in line} == declared
    page = (source_dir / "man/phys2d.3").read_text()
    assert set(re.findall(r"^\.It Fn (phys2d_\w+)", page, re.M)) == declared


def test_the_example_of_the_page_builds_and_runs(source_dir, write):
    page = (source_dir / "man/phys2d.3").read_text()
    [example] = re.findall(r"^\.Bd -literal\n(.*?)^\.Ed", page, re.M | re.S)
    write("a.c", example.replace("\\e", "\\"))
    folder = package.LIBRARY.parent
    flags = f"-I{source_dir}/src/library", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lphys2d"
    subprocess.run(["cc", "-Wall", "-Werror", "a.c", *flags], check=True)
    assert subprocess.check_output(["./a.out", CART_POLE], text=True) == "500 frames\n"
    assert p2.open("episode.p2log").frame[-1] == 500


def test_particles_and_the_precise_solver_are_read_in_full(source_dir):
    sim = p2.Simulation(source_dir / "scenes/dam_break.yaml")
    sim.step(2)
    sim.write_log("a.p2log")
    assert np.allclose(sim.particles, p2.open("a.p2log").particles[-1], atol=0.01)
    sim = p2.Simulation(BALL, params={"height": 0.1}, solver="precise")
    assert sim.bodies[0, 1] == pytest.approx(0.1, abs=1e-14)


def test_a_precise_log_is_read_in_doubles(phys2d):
    scene = {**BALL, "world": {"solver": "precise", "frames": 3, "dt": 0.1, "gravity": [0, -9.81]}}
    log = p2.run(scene, params={"height": 1000.1}, log="a.p2log")
    fall = [1000.1 - 9.81 * (0.1 * frame)**2 / 2 for frame in range(4)]
    assert log.bodies[:, 0, 1].tolist() == pytest.approx(fall, abs=1e-11)
    assert log.table("bodies")["y"].tolist() == log.bodies[:, 0, 1].tolist()
    phys2d.dump("a.p2log", "--format", "npz", "-o", "a.npz")
    assert np.array_equal(p2.open("a.npz").bodies, log.bodies)


def test_a_rejected_world_of_a_batch_is_done():
    heights = np.array([p2.Simulation(BALL, seed=k).params["height"] for k in range(8)])
    batch = p2.Batch({**BALL, "require": "height > 1.5"}, 8)
    batch.step()
    assert batch.rejected.tolist() == batch.done.tolist() == (heights <= 1.5).tolist()
    assert batch.frames.tolist() == (heights > 1.5).tolist() and 0 < batch.done.sum() < 8


def test_warnings_reach_the_caller():
    fast = {**BALL, "world": {**BALL["world"], "max_speed": 1}}
    with pytest.warns(p2.SceneWarning, match="max_speed"):
        p2.Simulation(fast).step(40)
    with pytest.warns(p2.SceneWarning, match="max_speed"), p2.Simulation(fast) as sim:
        for _ in range(20):
            sim.step()
    with pytest.warns(p2.SceneWarning, match="nothing in this scene can move") as caught:
        p2.run({"world": {"frames": 1}})
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(p2.SceneWarning, match="world 1, of seed 1: .*max_speed"):
        p2.Batch(fast, 2).step([[0, 0], [0, 2]], frames=20)


@pytest.mark.filterwarnings("ignore::phys2d.SceneWarning")
@pytest.mark.parametrize("name", ["gears", "runner", "sorter", "pipes", "solar_system", "ragdoll"])
def test_an_example_is_steered_copied_and_repeated(phys2d, write, source_dir, name):
    sim = p2.Simulation(source_dir / f"scenes/{name}.yaml", seed=1)
    for k in range(3):
        sim.step(3)
        sim.do({"explode": {"position": [0, k], "radius": 3, "impulse_per_length": 0.1}})
        sim = through_pickle(sim)
    sim.step(3)
    sim.write_log("a.p2log")
    write("again.yaml", phys2d.dump("a.p2log", "--scene").stdout)
    assert phys2d.run("again.yaml", "--json", status=None).json()["hash"] == sim.hash


@pytest.mark.filterwarnings("ignore::phys2d.SceneWarning")
def test_no_sequence_of_calls_crashes():
    random = np.random.default_rng(0)
    junk = [None, -1, 0, 1, 2, 2**64, 1e308, np.nan, "ball", "\0", b"x", [], [1, 2], [[1, 2]] * 2,
            np.ones((4, 4))[::2, ::2], {}, {"lift": 1e300}, {"lift": "up"}, KICK, [KICK, {}], BALL,
            {"stop": {}}, {"destroy": {"body": "*"}}, {"set_body": {"body": "ball", "angle": 1e39}}]
    successes = 0
    for _ in range(60):
        owner = p2.Simulation(BALL) if random.integers(2) else p2.Batch(BALL, 2, threads=2)
        names = [name for name in dir(owner) if name[0] != "_"]
        for name in random.choice(names + ["step"] * 4, 20):
            try:
                member = getattr(owner, name)
                if callable(member):
                    member(*(junk[k] for k in random.integers(len(junk), size=random.integers(3))))
                successes += 1
            except (p2.Error, TypeError, ValueError, IndexError, OverflowError):
                pass
    assert 400 < successes < 1000


def test_a_sweep_of_npz_files_is_read_as_one_of_logs(phys2d):
    for folder, options in ("logs", []), ("packs", ["--format", "npz", "--runs-per-file", 2]):
        phys2d.sweep(CART_POLE, "-o", folder, "--seeds", 3, *options)
    assert np.array_equal(p2.open("packs")[2].bodies, p2.open("logs")[2].bodies)
    phys2d.sweep(CART_POLE, "-o", "tables", "--seeds", 3, "--format", "csv")
    with pytest.raises(p2.Error, match="only logs can be read"):
        p2.open("tables")


def test_particles_are_exported_for_gns(phys2d, write, source_dir):
    write("rain.yaml", """
        world: {frames: 5, dt: 0.01, gravity: [0, -10]}
        particles:
          spacing: 0.1
          groups:
            - {name: rain, material: jelly, shape: box, size: [0.3, 0.2],
               position: [0, "uniform(1, 2)"]}
    """)
    phys2d.sweep("rain.yaml", "-o", "runs", "--seeds", 10)
    script = source_dir / "python/examples/export_gns.py"
    options = "--radius 0.2 --walls -1 0 1 3".split()
    environment = {**os.environ, **package.ENVIRONMENT}
    subprocess.run([sys.executable, script, "runs", "gns", *options], check=True, env=environment)
    parts = [np.load(f"gns/{name}.npz", allow_pickle=True) for name in ("train", "valid", "test")]
    assert list(map(len, parts)) == [8, 1, 1]
    [(name, (positions, types))] = parts[2].items()
    assert np.array_equal(positions, p2.open("runs")[int(name.split("_")[1])].particles[..., :2])
    assert positions.shape == (6, 6, 2) and types.tolist() == [0] * 6
    metadata = json.loads(pathlib.Path("gns/metadata.json").read_text())
    assert metadata["acc_mean"] == pytest.approx([0, -10 * 0.01**2], abs=1e-6)
    assert (metadata["bounds"], metadata["sequence_length"]) == ([[-1, 1], [0, 3]], 6)


def test_a_log_that_is_cut_short_warns():
    whole = p2.run(BALL, log="a.p2log", frames=3000).frame
    os.truncate("a.p2log", os.path.getsize("a.p2log") * 3 // 4)
    with pytest.warns(p2.SceneWarning, match="a.p2log is cut short .* up to frame 2047"):
        log = p2.open("a.p2log")
    assert log.frame.tolist() == whole[:2048].tolist()


def test_a_table_of_very_many_probes_has_a_column_for_each():
    probes = [{"repeat": {"i": 600}, "name": "count{i}", "value": "i + frame"}]
    log = p2.run({**BALL, "probes": probes}, frames=2)
    assert log.probes.dtype.names == ("frame", "time", "values")
    table = log.table("probes")
    assert table.dtype.names == ("frame", "time", *(f"count{i}" for i in range(600)))
    assert table["count599"].tolist() == [599, 600, 601]


def test_the_bodies_of_a_dumped_sweep_have_a_run_column(phys2d, write):
    write("ball.json", json.dumps(BALL))
    phys2d.sweep("ball.json", "-o", "runs", "--seeds", 3, "-n", 1)
    phys2d.dump("runs", "--runs", "1:2", "-o", "runs.npz")
    table = p2.open("runs.npz").table("bodies")
    assert table[["run", "frame"]].tolist() == [(1, 0), (1, 1), (2, 0), (2, 1)]
    assert table["y"][2:].tolist() == p2.open("runs")[2].table("bodies")["y"].tolist()
