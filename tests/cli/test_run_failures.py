"""How phys2d-run ends when something goes wrong, and that nothing is lost."""

import os
import resource
import signal
import time

import pytest

from scene_runs import SHOT, Run, in_space

CART = "bodies: [{name: cart, velocity: [1, 0], fixtures: [{}]}, {name: crate}]\n"
SPINNERS = """
world: {gravity: [0, 0], frames: 1000000000}
bodies:
  - repeat: {i: 50}
    type: dynamic
    position: [9*i, 0]
    angular_velocity: "uniform(1, 9)"
    fixtures: [{shape: box, size: [1, 1], center: [1, 0]}]
"""


def wait_for(path, size=0):
    deadline = time.monotonic() + 120
    while not os.path.exists(path) or os.path.getsize(path) < size:
        assert time.monotonic() < deadline
        time.sleep(0.005)


def limit(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def heed_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def logged_frames(phys2d, path):
    return [int(row["frame"]) for row in phys2d.dump(path, "--table", "world").rows()]


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize(
    "line, message, last_frame",
    [
        ("- {at: 7, do: [{spawn: {bodies: [{name: cart}]}}]}", "'cart' is already in use", 7),
        ("- {at: 7, do: [{apply_force: {body: cart, force: [crate.x, 0]}}]}", "crate", 7),
        ("- {at: 7, do: [{apply_force: {body: cart, torque: 1/(frame - 7)}}]}", "zero", 7),
        ("- {at: 7, do: [{set_fixture: {fixture: cart.fixture0, density: -t}}]}", "density", 7),
        ("- {at: 7, do: [{set_body: {body: cart, position: [9, 9]}}, {spawn: {bodies: "
         "[{position: [9, 9], avoid_overlap: true, fixtures: [{}]}]}}]}", "overlaps", 7),
        ("expect: [{at: 7, that: crate.x == 0}]", "crate", 7),
        ("probes: [{name: p, value: 0 if frame < 7 else crate.x}]", "crate", 6),
    ],
)
def test_an_error_while_running_names_frame_and_line(phys2d, line, message, last_frame, every):
    scene = CART + f"events:\n- {{at: 2, do: [{{destroy: {{body: crate}}}}]}}\n{line}\n"
    run = Run(phys2d, in_space(scene), "--every", every, status=2)
    first_line = run.messages.splitlines()[0]
    assert first_line.startswith("scene.yaml:6:") and "frame 7" in first_line
    assert message in first_line
    assert (run.summary["status"], run.summary["frames"]) == ("invalid", last_frame)
    assert run.bodies()["cart"]["x"] == pytest.approx(last_frame / 10)


def test_an_error_in_the_scene_leaves_the_earlier_log(phys2d, write, folder):
    write("bad.p2log", "earlier")
    write("bad.yaml", "bodies:\n  - {nme: a}\n  - {type: dinamic}\n")
    messages = phys2d.run("bad.yaml", status=2).stderr
    assert "bad.yaml:2:" in messages and "bad.yaml:3:" in messages
    assert (folder / "bad.p2log").read_text() == "earlier" and len(os.listdir()) == 2


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize(
    "scene, target, name",
    [
        (CART, "body: cart, angular: 3e38", "body 'cart'"),
        (CART, "body: cart, impulse: [3e38, 0]", "body 'cart'"),
        ("particles: {radius: 0.1, groups: [{name: drop, points: [[0, 0]]}]}\n",
         "group: drop, impulse: [3e38, 0]", "group 'drop'"),
    ],
)
def test_a_state_that_is_not_finite_exits_with_3(phys2d, scene, target, name, every):
    push = f"{{apply_impulse: {{{target}}}}}"
    text = in_space(scene + f"events: [{{at: 7, do: [{push}, {push}]}}]\n")
    run = Run(phys2d, text, "--every", every, "--checkpoint", "a.ckpt", status=3)
    assert f"at frame 8, {name} reached a non-finite" in run.messages
    assert run.summary["stop_reason"] == "nonfinite" and not os.path.exists("a.ckpt")
    assert run.table("world")[-1]["frame"] == 7


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_a_whole_log_and_a_checkpoint(phys2d, write, number):
    write("spin.yaml", SPINNERS)
    options = "spin.yaml", "--every", 1000, "--checkpoint", "spin.ckpt"
    process = phys2d.start("run", *options, preexec_fn=heed_hangups)
    wait_for("spin.p2log.partial")
    process.send_signal(number)
    assert process.wait() == 128 + number and b"(interrupted)" in process.stderr.read()
    assert sorted(os.listdir()) == ["spin.ckpt", "spin.p2log", "spin.yaml"]
    goal = logged_frames(phys2d, "spin.p2log")[-1] + 10
    phys2d.run(*options, "--resume", "spin.ckpt", "-n", goal)
    phys2d.run("spin.yaml", "--every", 1000, "-n", goal, "--golden", "spin.p2log")


def test_after_sigkill_the_run_goes_on_from_its_partial_log(phys2d, write, folder):
    write("spin.yaml", SPINNERS)
    options = "spin.yaml", "--checkpoint", "spin.ckpt", "--checkpoint-every", 100
    process = phys2d.start("run", *options)
    wait_for("spin.ckpt")
    process.kill()
    process.wait()
    assert "warning" in phys2d.dump("spin.p2log.partial", "--info").stderr
    goal = logged_frames(phys2d, "spin.p2log.partial")[-1] + 150
    phys2d.run(*options, "--resume", "spin.ckpt", "-n", goal)
    phys2d.run("spin.yaml", "-n", goal, "--golden", "spin.p2log")
    assert not os.path.exists("spin.p2log.partial")


@pytest.mark.parametrize("name", ["out.p2log", "out.csv", "out.csv.gz", "out.jsonl", "out.npz"])
def test_a_full_disk_ends_the_run_and_spares_the_earlier_file(phys2d, write, folder, name):
    write("spin.yaml", SPINNERS)
    write(name, "earlier")
    full = limit(resource.RLIMIT_FSIZE, 100_000)
    result = phys2d.run("spin.yaml", "-o", name, preexec_fn=full, status=2)
    assert "File too large" in result.stderr and result.stderr.count("error") == 1
    assert (folder / name).read_text() == "earlier"


def test_a_checkpoint_that_does_not_fit_spares_the_earlier_one(phys2d, write, folder):
    write("spin.yaml", SPINNERS)
    write("spin.ckpt", "earlier")
    options = "spin.yaml", "--no-log", "--checkpoint", "spin.ckpt", "--checkpoint-every", 5
    result = phys2d.run(*options, preexec_fn=limit(resource.RLIMIT_FSIZE, 1000), status=2)
    assert "spin.ckpt" in result.stderr and (folder / "spin.ckpt").read_text() == "earlier"


@pytest.mark.parametrize("options", [["-o", "-"], ["--no-log", "--json"], ["--checkpoint", "-"]])
def test_a_full_standard_output_is_an_error(phys2d, write, options):
    write("shot.yaml", SHOT)
    with open("/dev/full", "wb") as full:
        assert "No space" in phys2d.run("shot.yaml", *options, stdout=full, status=2).stderr


def test_a_closed_pipe_ends_the_run_in_silence(phys2d, write):
    write("spin.yaml", SPINNERS)
    process = phys2d.start("run", "spin.yaml", "-o", "-")
    assert process.stdout.readline().startswith(b"frame,time,body")
    process.stdout.close()
    assert process.wait() == 128 + signal.SIGPIPE and process.stderr.read() == b""


def test_running_out_of_memory_ends_cleanly(phys2d, write, sanitized):
    if sanitized:
        pytest.skip("sanitizers need a large address space")
    write("flood.yaml", "events: [{do: [{spawn: {bodies: [{repeat: {i: 20000}}]}}]}]")
    small = limit(resource.RLIMIT_AS, 96 << 20)
    result = phys2d.run("flood.yaml", "-j", 1, "--no-log", preexec_fn=small, status=2)
    assert "out of memory" in result.stderr


@pytest.mark.parametrize(
    "options, victim",
    [
        (["a.csv", "-o", "a.csv"], "the scene"),
        (["a.csv", "-o", "link.csv"], "the scene"),
        (["a.csv", "--checkpoint", "./a.csv"], "the scene"),
        (["b.p2log"], "the scene"),
        (["c.csv.partial", "-o", "c.csv"], "the scene"),
        (["outer.yaml", "-o", "a.csv"], "a file that the scene includes"),
        (["a.csv", "--golden", "b.p2log", "-o", "b.p2log"], "the golden log"),
        (["a.csv", "--golden", "b.p2log", "--checkpoint", "b.p2log"], "the golden log"),
        (["a.csv", "--resume", "b.p2log", "-o", "b.p2log"], "the checkpoint"),
        (["a.csv", "--checkpoint", "./a.p2log"], "the checkpoint"),
        (["a.csv", "--checkpoint", "c.csv", "-o", "dangling.csv"], "the checkpoint"),
        (["a.csv", "--checkpoint", "dangling.csv", "-o", "c.csv"], "the checkpoint"),
        (["c.csv.partial", "-o", "dangling.csv"], "the scene"),
    ],
)
def test_writing_over_an_input_is_refused(phys2d, write, folder, options, victim):
    for name in "a.csv", "b.p2log", "c.csv.partial":
        write(name, "bodies: [{type: dynamic}]")
    write("outer.yaml", "include: [{file: a.csv, name: inner}]")
    os.symlink("a.csv", "link.csv")
    os.symlink("c.csv", "dangling.csv")

    def contents():
        return {path: path.read_bytes() for path in folder.iterdir() if path.exists()}

    before = contents()
    assert f"would replace {victim}" in phys2d.run(*options, status=2).stderr
    assert contents() == before


def test_a_failing_particle_system_is_the_one_pointed_at(phys2d):
    scene = """
    world: {frames: 1}
    particles:
      - {radius: 0.1, groups: [{shape: box, size: [1, 1]}]}
      - {radius: 0.1, groups: [{shape: box, size: [0.1, 0.1], stride: 0.001}]}
    """
    assert "scene.yaml:4:" in Run(phys2d, scene, status=2).messages
