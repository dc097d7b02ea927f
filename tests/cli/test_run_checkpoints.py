"""Checkpoints from the command line. tests/sim resumes at every frame."""

import os

import pytest

from scene_runs import SHOT

SAVE = "shot.yaml", "--checkpoint", "shot.ckpt"
RESUME = "shot.yaml", "--resume", "shot.ckpt"


@pytest.fixture(autouse=True)
def shot(write):
    write("shot.yaml", SHOT)


@pytest.mark.parametrize("every", [1, 7])
@pytest.mark.parametrize("frames", [[0], [35], [120], [10, 11, 90]])
def test_a_resumed_run_continues_its_log(phys2d, frames, every):
    whole = phys2d.run("shot.yaml", "--every", every, "-o", "whole.p2log", "--json").json()
    phys2d.run(*SAVE, "--every", every, "-n", frames[0])
    for frame in frames[1:]:
        phys2d.run(*SAVE, *RESUME[1:], "--every", every, "-n", frame)
    assert phys2d.run(*RESUME, "--every", every, "--json").json()["hash"] == whole["hash"]
    phys2d.diff("whole.p2log", "shot.p2log")
    for table in "bodies", "contacts", "properties", "world":
        dumps = [phys2d.dump(log, "--table", table).stdout for log in ("whole.p2log", "shot.p2log")]
        assert dumps[0] == dumps[1]


def test_without_its_log_a_new_one_starts_at_the_checkpoint(phys2d):
    whole = phys2d.run("shot.yaml", "-o", "-").rows()
    phys2d.run(*SAVE, "--no-log", "-n", 100)
    phys2d.run(*RESUME)
    assert phys2d.dump("shot.p2log").rows() == phys2d.run(*RESUME, "-o", "-").rows() == whole[100:]


def test_a_partial_log_is_found_through_a_link(phys2d):
    phys2d.run("shot.yaml", "-o", "whole.p2log")
    os.symlink("target.p2log", "shot.p2log")
    phys2d.run(*SAVE, "-n", 50)
    os.rename("target.p2log", "target.p2log.partial")
    phys2d.run(*RESUME)
    assert phys2d.dump("target.p2log").stdout == phys2d.dump("whole.p2log").stdout


def test_another_log_is_not_replaced(phys2d, folder):
    phys2d.run(*SAVE, "-n", 50)
    phys2d.run("shot.yaml", "--seed", 9)
    other = (folder / "shot.p2log").read_bytes()
    assert "shot.p2log" in phys2d.run(*RESUME, status=2).stderr
    assert (folder / "shot.p2log").read_bytes() == other


def test_checkpoint_every_saves_at_multiples(phys2d, write):
    write("shot.yaml", SHOT + "events: [{at: 47, do: [{spawn: {bodies: [{name: ball}]}}]}]")
    phys2d.run(*SAVE, "--checkpoint-every", 20, "--no-log", status=2)
    assert phys2d.run(*RESUME, "-n", 45, "-o", "-").rows()[0]["frame"] == "40"


def test_a_checkpoint_goes_through_pipes(phys2d):
    saved = phys2d.run("shot.yaml", "--no-log", "-n", 50, "--checkpoint", "-").raw
    resumed = phys2d.run("shot.yaml", "--no-log", "--json", "--resume", "-", stdin=saved)
    assert resumed.json()["hash"] == phys2d.run("shot.yaml", "--json").json()["hash"]


def test_a_resumed_run_fires_the_events_of_its_first_frame(phys2d, write):
    write("shot.yaml", SHOT + "events: [{at: 50, do: [{spawn: {bodies: [{}]}}]}]")
    assert phys2d.run(*SAVE, "-n", 50, "--json").json()["bodies"] == 2
    assert phys2d.run(*RESUME, "--json").json()["bodies"] == 3


def test_a_checkpoint_after_stop_holds_the_logged_state(phys2d, write):
    write("shot.yaml", SHOT + "events: [{at: 50, do: [{spawn: {bodies: [{}]}}, {stop: {}}]}]")
    first = phys2d.run(*SAVE, "--json").json()
    again = phys2d.run(*RESUME, "--json").json()
    assert (again["frames"], again["bodies"], again["hash"]) == (50, 2, first["hash"])


def test_a_checkpoint_grows_in_step_with_a_spawn(phys2d, write, folder):
    scene = """
        params: {n: 1}
        prefabs: {seed: {bodies: {}, events: [{do: []}, {until: 9, do: []}]}}
        events: {at: 0, do: {spawn: {include: {repeat: {i: n}, prefab: seed}}}}
    """
    write("shot.yaml", scene)

    def size(count):
        phys2d.run(*SAVE, "--no-log", "-n", 2, "--set", f"n={count}")
        return (folder / "shot.ckpt").stat().st_size

    assert size(2000) < 2.1 * size(1000)


def test_a_failure_before_the_checkpoint_still_counts(phys2d, write):
    write("shot.yaml", SHOT.replace("ball.y > 0", "frame != 5"))
    phys2d.run(*SAVE, "-n", 50, status=1)
    assert "failed at frame 5" in phys2d.run(*RESUME, status=1).stderr


@pytest.mark.parametrize(
    "scene, options, message",
    [
        (SHOT.replace("0.25", "0.26"), ["--seed", 3], "another scene"),
        (SHOT, [], "made with --seed 3"),
        (SHOT, ["--seed", 3, "--set", "speed=6"], "other params"),
        (SHOT, ["--seed", 3, "--solver", "classic"], "settings"),
        (SHOT, ["--seed", 3, "-n", 49], "at frame 50"),
    ],
)
def test_another_run_is_refused(phys2d, write, scene, options, message):
    phys2d.run(*SAVE, "--no-log", "-n", 50, "--seed", 3)
    write("shot.yaml", scene)
    assert message in phys2d.run(*RESUME, *options, status=2).stderr
    assert sorted(os.listdir()) == ["shot.ckpt", "shot.yaml"]


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda data: data[:-1], "damaged or cut short"),
        (lambda data: data[:300] + bytes([data[300] ^ 1]) + data[301:], "damaged or cut short"),
        (lambda data: b"", "not a phys2d checkpoint"),
        (lambda data: SHOT.encode(), "not a phys2d checkpoint"),
    ],
)
def test_a_damaged_checkpoint_is_refused(phys2d, write, folder, spoil, message):
    phys2d.run(*SAVE, "--no-log", "-n", 50)
    write("shot.ckpt", spoil((folder / "shot.ckpt").read_bytes()))
    assert f"shot.ckpt is {message}" in phys2d.run(*RESUME, status=2).stderr
