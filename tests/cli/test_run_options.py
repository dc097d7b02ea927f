"""The options of phys2d-run, and what it prints and writes."""

import gzip
import json
import os
import pty
import re
import subprocess
import zipfile

import pytest
from pytest import approx

from scene_runs import SHOT

PILE = """
world: {frames: 40}
bodies:
  - {name: bin, fixtures: [{shape: chain, vertices: [[-1, 30], [-1, 0], [31, 0], [31, 30]]}]}
  - repeat: {i: 30, j: 20}
    type: dynamic
    position: ["i + uniform(0, 0.1)", 0.45 + 0.9*j]
    fixtures: [{shape: box, size: [0.85, 0.9]}]
particles: {radius: 0.1, groups: [{shape: box, size: [20, 2], position: [15, 19.2]}]}
"""


@pytest.fixture(autouse=True)
def shot(write):
    write("shot.yaml", SHOT)


@pytest.fixture
def summary(phys2d):
    return lambda *options, scene="shot.yaml": phys2d.run(
        scene, "--no-log", "--json", *options
    ).json()


def test_the_log_takes_the_scenes_stem_in_the_current_folder(phys2d, write, folder):
    write("scenes/my.shot.yaml", SHOT)
    result = phys2d.run("scenes/my.shot.yaml")
    assert sorted(os.listdir()) == ["my.shot.p2log", "scenes", "shot.yaml"]
    assert result.stdout == "" and re.fullmatch(
        r"scenes/my.shot.yaml: 120 frames, 2 bodies, 1 expectation held, [\d.]+ s, "
        r"hash [0-9a-f]{16} -> my.shot.p2log\n",
        result.stderr,
    )


def test_quiet_and_no_log_leave_nothing(phys2d):
    result = phys2d.run("shot.yaml", "--no-log", "-q")
    assert (result.stdout, result.stderr, os.listdir()) == ("", "", ["shot.yaml"])


def test_the_scene_may_come_from_standard_input(phys2d, summary):
    assert phys2d.run("-", "--json", stdin=SHOT).json()["hash"] == summary()["hash"]
    assert os.path.exists("stdin.p2log")


def test_the_json_summary(phys2d):
    found = phys2d.run("shot.yaml", "--json", "-j", 3, "--simd", "scalar").json()
    last = phys2d.dump("shot.p2log", "--table", "world").rows()[-1]
    height = float(phys2d.dump("shot.p2log").rows()[-1]["y"])
    assert found.pop("load_seconds") > 0 and found.pop("step_seconds") > 0
    assert found == {
        "frames": 120, "bodies": 2, "joints": 0, "particles": 0, "hash": last["hash"],
        "threads": 3, "simd": "scalar", "solver": "soft", "stop_reason": "", "status": "ok",
        "expectations_checked": 1, "expectations_failed": 0, "probes": {"height": approx(height)},
        "doubts": [],
    }


def test_the_hash_depends_on_the_state_alone(summary, write):
    write("renamed.yaml", SHOT.replace("ground", "lawn") + "log: {every: 7}")
    assert summary(scene="renamed.yaml")["hash"] == summary()["hash"] != summary("-n", 119)["hash"]


@pytest.mark.parametrize(
    "table",
    ["bodies", "properties", "fixtures", "particles", "contacts", "joints", "world", "probes"],
)
def test_a_table_equals_the_dump_of_the_log(phys2d, table):
    phys2d.run("shot.yaml")
    dumped = phys2d.dump("shot.p2log", "--table", table).stdout
    assert phys2d.run("shot.yaml", "-o", "-", "--table", table).stdout == dumped


def test_the_extension_picks_the_format(phys2d, folder):
    text = phys2d.run("shot.yaml", "-o", "-").stdout
    for name in "a.csv", "a.csv.gz", "a.jsonl", "a.npz", "a.p2log":
        phys2d.run("shot.yaml", "--output", name)
    assert (folder / "a.csv").read_text() == text == phys2d.dump("a.p2log").stdout
    assert gzip.decompress((folder / "a.csv.gz").read_bytes()).decode() == text
    lines = (folder / "a.jsonl").read_text().splitlines()
    assert [json.loads(line)["frame"] for line in lines] == list(range(121))
    assert "bodies.npy" in zipfile.ZipFile("a.npz").namelist()
    assert not os.path.exists("shot.p2log")


def test_static_adds_static_bodies(phys2d):
    rows = phys2d.run("shot.yaml", "-n", 0, "-o", "-", "--static").rows()
    assert [row["body"] for row in rows] == ["ground", "ball"]


def test_frames_dt_every_and_set(phys2d):
    options = "-n", 10, "--dt", "1/100", "--every", 4, "--set", "speed=2*4", "-o", "-"
    rows = phys2d.run("shot.yaml", *options).rows()
    assert [int(row["frame"]) for row in rows] == [0, 4, 8, 10]
    assert [float(rows[-1][key]) for key in ("time", "x", "vy")] == approx([0.1, 0.8, -1], rel=1e-5)


def test_the_seed_changes_the_draws(summary):
    heights = [summary("-n", 0, "--seed", seed)["probes"]["height"] for seed in (0, 1, 1)]
    assert summary("-n", 0)["probes"]["height"] == heights[0] != heights[1] == heights[2]


@pytest.mark.parametrize(
    "world, options, same_as",
    [
        ("", ["--solver", "classic"], "solver: classic"),
        ("", ["--substeps", 2], "substeps: 2"),
        ("", ["-i", 3], "velocity_iterations: 3"),
        ("", ["--velocity-iterations", 3], "velocity_iterations: 3"),
        ("", ["--iterations", "5,2"], "velocity_iterations: 5, position_iterations: 2"),
        ("", ["--position-iterations", 1], "position_iterations: 1"),
        ("solver: classic", ["-i", 2], "solver: classic, velocity_iterations: 2"),
        ("velocity_iterations: 2, position_iterations: 1", ["--solver", "soft"], ""),
        ("substeps: 8", ["-i", "8,3"], "solver: classic"),
    ],
)
def test_solver_options_equal_the_scenes_keys(summary, write, world, options, same_as):
    stack = """
        world: {{frames: 20, {}}}
        defaults: {{fixture: {{shape: box, size: [1, 1]}}}}
        bodies:
          - {{fixtures: [{{}}]}}
          - {{repeat: {{i: 5}}, type: dynamic, position: [i/9, 0.9*(i + 1)], fixtures: [{{}}]}}
    """
    write("given.yaml", stack.format(world))
    write("wanted.yaml", stack.format(same_as))
    changed, wanted = summary(*options, scene="given.yaml"), summary(scene="wanted.yaml")
    assert (changed["hash"], changed["solver"]) == (wanted["hash"], wanted["solver"])
    assert changed["hash"] != summary(scene="given.yaml")["hash"]


def test_particle_iterations_equal_the_scenes_key(summary, write):
    drops = "world: {{frames: 5}}\nparticles: {{radius: 0.1, {} groups: [{{points: [[0, 0]]}}]}}"
    write("auto.yaml", drops.format(""))
    write("seven.yaml", drops.format("iterations: 7,"))
    seven = summary("--particle-iterations", 7, scene="auto.yaml")["hash"]
    assert summary(scene="seven.yaml")["hash"] == seven != summary(scene="auto.yaml")["hash"]


def test_threads_and_simd_change_no_result(phys2d, summary, write):
    write("pile.yaml", PILE)
    choices = [["-j", 1], ["--threads", 2], ["-j", 9], ["--simd", "scalar"], ["--simd", "auto"]]
    assert len({summary(*choice, scene="pile.yaml")["hash"] for choice in choices}) == 1
    lacking = "neon" if summary()["simd"] != "neon" else "avx2"
    assert "lacks" in phys2d.run("pile.yaml", "--simd", lacking, status=2).stderr


def test_the_default_thread_count_follows_the_affinity(phys2d):
    def confine():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    assert phys2d.run("shot.yaml", "--json", preexec_fn=confine).json()["threads"] == 1


def test_the_profile_accounts_for_the_stepping_loop(phys2d, write):
    write("pile.yaml", PILE)
    found = phys2d.run("pile.yaml", "--json", "--profile").json()
    total = sum(phase["seconds"] for phase in found["profile"])
    serial = sum(phase["seconds"] for phase in found["profile"] if not phase["parallel"])
    assert 0 < total <= found["step_seconds"] + 1e-6
    assert found["serial_share"] == approx(serial / total, abs=1e-3)
    table = phys2d.run("pile.yaml", "--profile").stderr
    assert re.search(r"^log +[\d.]+ +[\d.]+%  one$", table, re.M)
    assert re.search(r"^total +[\d.]+ +100.0%$", table, re.M)


def test_limit_scale_bounds_what_is_spawned(phys2d, write):
    write("many.yaml", "events: [{do: [{spawn: {bodies: [{type: dynamic}]}}]}]")
    result = phys2d.run("many.yaml", "--no-log", "--limit-scale", 1e-5, status=2)
    assert "frame 50" in result.stderr and "--limit-scale" in result.stderr


def test_a_golden_that_is_equal(phys2d):
    phys2d.run("shot.yaml", "-o", "golden.p2log")
    result = phys2d.run("shot.yaml", "--golden", "golden.p2log")
    assert "equals the golden" in result.stderr and result.stdout == ""
    phys2d.diff("golden.p2log", "shot.p2log")


def test_a_golden_that_differs_is_reported_and_kept(phys2d, folder):
    phys2d.run("shot.yaml")
    golden = (folder / "shot.p2log").read_bytes()
    options = "shot.yaml", "--golden", "shot.p2log", "--set", "speed=5.0001"
    report = phys2d.run(*options, status=1).stdout
    assert "frame 0" in report and "ball" in report
    assert "ball" in phys2d.run(*options, "-o", "-", "--table", "joints", status=1).stderr
    assert phys2d.run(*options, "--json", status=1).json()["golden"]["equal"] is False
    assert (folder / "shot.p2log").read_bytes() == golden


@pytest.mark.parametrize("frames", [119, 121])
def test_a_golden_of_another_length_differs(phys2d, frames):
    phys2d.run("shot.yaml")
    phys2d.run("shot.yaml", "--golden", "shot.p2log", "-n", frames, status=1)


@pytest.mark.parametrize(
    "options, message",
    [
        ([], "missing SCENE"),
        (["shot.yaml", "shot.yaml"], "shot.yaml"),
        (["absent.yaml"], "absent.yaml"),
        (["shot.yaml", "--set", "sped=1"], "sped"),
        (["shot.yaml", "-n", -1], "--frames"),
        (["shot.yaml", "--dt", 1e-50], "a step of 1e-50 s is too short"),
        (["shot.yaml", "--dt", 1e39], "too long"),
        (["shot.yaml", "--substeps", 100001], "from 1 to 100000"),
        (["shot.yaml", "--se", 1], "could be '--seed' or '--set'"),
        (["shot.yaml", "--s", 1], "could be '--static', '--seed', "),
        (["shot.yaml", "-o", "shot.txt"], ".p2log"),
        (["shot.yaml", "-o", "a.csv", "--no-log"], "contradict"),
        (["shot.yaml", "--table", "world"], "--table needs"),
        (["shot.yaml", "-o", "-", "--table", "wrld"], "world"),
        (["shot.yaml", "--static"], "--static needs"),
        (["shot.yaml", "-o", "-", "--json"], "standard output"),
        (["-", "--resume", "-"], "standard input"),
        (["shot.yaml", "--checkpoint-every", 5], "needs --checkpoint"),
        (["shot.yaml", "--golden", "absent.p2log"], "absent.p2log"),
        (["shot.yaml", "--golden", "shot.yaml"], "shot.yaml"),
        (["shot.yaml", "--resume", "absent.ckpt"], "absent.ckpt"),
        (["shot.yaml", "-o", "absent/a.p2log"], "absent/a.p2log"),
        (["shot.yaml", "--checkpoint", "absent/a.ckpt"], "absent/a.ckpt"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(phys2d, options, message):
    result = phys2d.run(*options, status=2)
    assert message in result.stderr and result.stdout == "" and os.listdir() == ["shot.yaml"]


def test_a_terminal_gets_a_progress_bar(phys2d):
    reader, terminal = pty.openpty()
    endless = "shot.yaml", "--no-log", "--set", "speed=0", "-n", 10**12
    process = phys2d.start("run", *endless, stderr=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    with os.fdopen(reader, "rb", buffering=0) as screen:
        assert b"frames" in screen.read(200)
        process.terminate()
        process.wait()


def test_the_examples_of_the_man_page(source_dir, phys2d):
    page = (source_dir / "man/phys2d-run.1").read_text()
    commands = re.findall(r"^(?:\.Dl )?\$ (.*)", page, re.M)
    subprocess.run(["sh", "-ec", "\n".join(commands)], check=True)
    assert phys2d.dump("shot.p2log").rows()[-1]["frame"] == "200"


@pytest.mark.parametrize("every", [1, 7])
def test_the_joints_table_is_right_while_most_joints_sleep(phys2d, write, every):
    write(
        "bobs.yaml",
        """
        world: {frames: 200}
        bodies: [{repeat: {i: 99}, name: "bob{i}", type: dynamic, position: [i, -1],
                  linear_damping: 9}]
        joints: [{repeat: {i: 99}, name: "cord{i}", type: distance, body_b: "bob{i}",
                  anchor_a: [i, 0], spring: {hertz: 3, damping_ratio: 1}}]
        events:
          - {at: 100, do: [{apply_impulse: {body: bob5, impulse: [0, 3]}}]}
          - {at: 120, do: [{set_joint: {joint: cord9, length: 2, spring: {target: 2}}}]}
          - {at: 130, do: [{set_body: {body: bob20, type: static, position: [20, -4]}}]}
          - {at: 140, do: [{destroy: {body: bob5}}]}
        probes: [{repeat: {i: 99}, name: "p{i}",
                  value: "cord{i}.position if exists('cord{i}') else -1"}]
        """,
    )
    phys2d.run("bobs.yaml", "--every", every)
    probes = phys2d.dump("bobs.p2log", "--table", "probes").rows()
    joints = phys2d.dump("bobs.p2log", "--table", "joints").rows()
    read = [float(row[f"p{i}"]) for row in probes for i in range(99) if row[f"p{i}"] != "-1"]
    assert [float(row["position"]) for row in joints] == approx(read)


def test_a_duration_is_refused_with_advice(phys2d, write):
    write("s.yaml", "world: {frames: 1}")
    assert "-n or --frames, or 'duration'" in phys2d.run("s.yaml", "--duration", 3, status=2).stderr
    phys2d.run("s.yaml", "--d", 0.5)  # still short for --dt


def test_the_help_lists_every_table(phys2d):
    tables = phys2d.run("--table", "x", status=2).stderr.split("tables are ")[1].splitlines()[0]
    entry = phys2d.run("--help").stdout.split("--table TABLE")[1].split("--static")[0]
    assert set(tables.split(", ")) <= set(entry.replace(",", " ").split())
