"""phys2d-sweep: carrying on, shards and merging. However it gets there, a folder ends the same."""

import contextlib
import fcntl
import json
import os
import pathlib
import resource
import shutil
import signal
import subprocess
import time

import pytest

from sweeps import SHOT, column, files_of, wait_for, without_shards

MANY = "--seeds", 30, "--frames", 200


@pytest.fixture
def sweep(phys2d, write):
    write("shot.yaml", SHOT)
    return lambda *words, into="out", **options: phys2d.sweep(
        "shot.yaml", "-o", into, *words, **options
    )


def finished():
    return sum(path.is_file() for path in pathlib.Path("out").glob("runs/*/*.p2log"))


@pytest.fixture
def held(phys2d, sweep, folder):
    """held(run) gives a sweep that is near that run, and cannot pass it: its file is a pipe."""
    sweep(*MANY, into="whole")
    (folder / "out/runs/000").mkdir(parents=True)
    shutil.copy("whole/sweep.txt", "out")

    @contextlib.contextmanager
    def hold(run):
        pipe = folder / f"out/runs/000/{run:06}.p2log"
        os.mkfifo(pipe)
        process = phys2d.start("sweep", "shot.yaml", "-o", "out", *MANY, "-j", 1)
        wait_for(lambda: finished() >= run - 5)
        yield process
        reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        process.wait()
        os.close(reader)
        pipe.unlink()

    return hold


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_no_run_is_lost_or_doubled_by_a_signal(sweep, held, number):
    for run in 8, 18, 28:
        with held(run) as process:
            process.send_signal(number)
        assert process.returncode == (-number if number == signal.SIGKILL else 128 + number)
        assert not pathlib.Path("out/manifest.csv").exists()
    kept = finished()
    if number != signal.SIGKILL:
        assert len(column("run", "out/manifest.csv.partial")) == kept
    # A kill may fall between a run's file and its row.
    assert kept - 1 <= sweep(*MANY, "--json").json()["done_before"] <= kept
    assert files_of("out") == files_of("whole")


def test_a_damaged_journal_costs_only_time(sweep, held, write):
    with held(20) as process:
        process.kill()
    journal = files_of("out")["manifest.journal"]
    write("out/manifest.journal", journal[:500] + journal[500:].replace(b"ok", b"no"))
    assert 0 < sweep(*MANY, "--json").json()["done_before"] < 5
    assert files_of("out") == files_of("whole")


def test_a_second_process_is_refused(sweep, held):
    with held(8) as process:
        assert "another process" in sweep(*MANY, status=2).stderr
        process.kill()


@pytest.mark.parametrize("holder_finishes", [False, True])
def test_a_restart_waits_for_a_process_that_is_still_ending(phys2d, sweep, folder, holder_finishes):
    words = "--seeds", 10, "--runs-per-file", 2, "--shard", "1/2"
    sweep(*words, into="whole")
    (folder / "out").mkdir()
    shutil.copy("whole/sweep.txt", "out")
    with open("out/manifest-1-of-2.journal", "wb") as journal:
        fcntl.flock(journal, fcntl.LOCK_EX)
        process = phys2d.start("sweep", "shot.yaml", "-o", "out", *words)
        time.sleep(0.5)
        if holder_finishes:
            os.unlink(journal.name)
    assert process.wait() == 0 and files_of("out") == files_of("whole")


def test_only_lost_files_are_made_again(sweep, folder):
    sweep("--seeds", 5)
    before = files_of("out")
    runs = sorted(folder.glob("out/runs/000/*"))
    inode = runs[0].stat().st_ino
    runs[1].unlink()
    runs[3].write_bytes(b"")
    assert sweep("--seeds", 5, "--json").json()["done_now"] == 2
    assert files_of("out") == before and runs[0].stat().st_ino == inode


@pytest.mark.parametrize("kind", ["p2log", "npz", "csv", "none"])
def test_a_full_disk_ends_the_sweep_and_marks_no_run(sweep, kind):
    words = "--seeds", 40, "--format", kind
    sweep(*words, into="whole")
    limit = resource.RLIMIT_FSIZE, (500, 500)
    result = sweep(*words, status=2, preexec_fn=lambda: resource.setrlimit(*limit))
    assert "cannot write" in result.stderr
    sweep(*words)
    assert files_of("out") == files_of("whole")


@pytest.mark.parametrize(
    "words, part",
    [
        ("--seeds 3", "seeds changed from '0:1' to '0:2'"),
        ("--seeds 2 -n 5", "options changed from none to '--frames 5'"),
        ("--seeds 2 --vary speed=1", "vary changed"),
        ("--seeds 2 --format npz", "format changed"),
    ],
)
def test_other_options_are_refused(sweep, words, part):
    sweep("--seeds", 2)
    before = files_of("out")
    assert part in sweep(*words.split(), status=2).stderr and files_of("out") == before


def test_a_changed_scene_is_refused_but_not_a_moved_one(phys2d, write):
    for place in "a", "b":
        write(f"{place}/top.yaml", "include: [{file: part.yaml}]")
        write(f"{place}/part.yaml", SHOT)
        phys2d.sweep(f"{place}/top.yaml", "-o", "out", "-n", 1)
    write("b/part.yaml", SHOT.replace("50", "51"))
    assert "scene changed" in phys2d.sweep("b/top.yaml", "-o", "out", "-n", 1, status=2).stderr
    assert "scene changed" in phys2d.sweep("b/top.yaml", "-o", "out", "--merge", status=2).stderr


def test_a_strangers_manifest_is_kept(sweep, write):
    path = write("out/manifest.csv", "mine")
    assert "use another folder" in sweep(status=2).stderr and path.read_text() == "mine"


def test_a_manifest_that_a_spreadsheet_spoilt_is_refused(sweep, folder):
    sweep()
    path = folder / "out/manifest.csv"
    path.write_text(path.read_text().replace(column("hash")[0], "1.23E+15"))
    assert "manifest.csv:2:" in sweep(status=2).stderr


@pytest.mark.parametrize("count", [3, 10])
def test_shards_at_once_merge_to_the_whole(phys2d, sweep, count):
    words = "--seeds", 4, "--vary", "size=-1,0.1"
    sweep(*words, into="whole", status=1)
    shards = [
        phys2d.start("sweep", "shot.yaml", "-o", "out", *words, "--shard", f"{index}/{count}")
        for index in range(count)
    ]
    assert {process.wait() for process in shards} <= {0, 1}
    assert column("run", f"out/manifest-1-of-{count}.csv") == list(map(str, range(1, 8, count)))
    assert phys2d.sweep("--merge", "-o", "out", "--json", status=1).json()["invalid"] == 4
    assert without_shards("out") == files_of("whole")


def test_merging_names_the_missing_shards(phys2d, sweep, folder):
    for index in 0, 2, 6:
        sweep("--seeds", 20, "--shard", f"{index}/7")
    (folder / "out/runs/000/000013.p2log").unlink()
    assert phys2d.sweep("--merge", "out", status=2).stderr.endswith(": 1,3-6\n")
    assert not (folder / "out/manifest.csv").exists()
    assert sweep("--seeds", 20, "--json").json()["done_before"] == 7
    assert column("run") == list(map(str, range(20)))
    assert "sweep.txt" in phys2d.sweep("--merge", "-o", ".", status=2).stderr


def test_shards_from_other_machines_are_copied_together(sweep):
    sweep("--seeds", 5, into="whole")
    for index in range(2):
        sweep("--seeds", 5, "--shard", f"{index}/2", into=f"machine{index}")
        shutil.copytree(f"machine{index}", "out", dirs_exist_ok=True)
    sweep("--seeds", 5, "--merge")
    assert without_shards("out") == files_of("whole")


def array(**values):
    return {f"SLURM_ARRAY_TASK_{name.upper()}": str(value) for name, value in values.items()}


@pytest.mark.parametrize(
    "shard, env, name",
    [
        ("slurm", array(id=2, count=4), "2-of-4"),
        ("slurm", array(id=1, count=4, min=1, max=4, step=1), "0-of-4"),
        ("slurm", array(id=20, count=3, min=0, max=20, step=10), "2-of-3"),
        ("slurm/8", array(id=5, count=2, min=1, max=5, step=1), "5-of-8"),
    ],
)
def test_a_job_array_gives_the_shard(sweep, shard, env, name):
    sweep("--seeds", 8, "--shard", shard, env=env)
    assert column("run", f"out/manifest-{name}.csv")[0] == name[0]


@pytest.mark.parametrize(
    "shard, env, message",
    [
        ("slurm", array(id=""), "sbatch --array"),
        ("slurm", array(id=1, count=""), "slurm/8"),
        ("slurm", array(id=5, count=2, min=1, max=5, step=1), "gaps"),
        ("slurm/4", array(id=4), "above this task's id"),
    ],
)
def test_an_unusable_job_array_is_refused(sweep, shard, env, message):
    assert message in sweep("--shard", shard, env=env, status=2).stderr


@pytest.mark.parametrize(
    "tasks, words", [((2, 5), ["--shard=slurm/8"]), ((6, 7), ["--shard=slurm/8"]), ((6, 7), [])]
)
def test_the_slurm_example_does_only_what_was_lost(sweep, source_dir, tasks, words):
    sweep("--seeds", 16, into="whole")
    for index in set(range(8)) - set(tasks):
        sweep("--seeds", 16, "--shard", f"{index}/8")
    script = ["sh", source_dir / "share/examples/sweep.sbatch", "shot.yaml", "-o", "out", "--json"]
    for task in tasks:
        job = array(id=task, count=2, min=tasks[0], max=tasks[1], step=1)
        env = {**os.environ, **job, "SLURM_CPUS_PER_TASK": "1"}
        report = subprocess.check_output([*script, "--seeds", "16", *words], env=env)
        assert json.loads(report)["done_now"] == 2
    sweep("--merge")
    assert without_shards("out") == files_of("whole")


@pytest.mark.skipif(not shutil.which("parallel"), reason="needs GNU parallel")
def test_the_gnu_parallel_example(sweep, source_dir, monkeypatch, folder):
    monkeypatch.setenv("PARALLEL_HOME", str(folder))
    words = "--seeds", "5", "--set", "speed=max(1, 2)"
    sweep(*words, into="whole")
    script = source_dir / "share/examples/sweep-parallel.sh"
    subprocess.run(["sh", script, "3", "shot.yaml", "-o", "my data", *words], check=True)
    assert without_shards("my data") == files_of("whole")


def test_a_folder_of_version_1_merges(phys2d, source_dir, folder):
    stored = source_dir / "tests/formats/sweep-1"
    (folder / "out").mkdir()
    for name, data in files_of(stored).items():
        if name != "manifest.csv":
            (folder / "out" / name).write_bytes(data)
    phys2d.sweep(stored / "scene.yaml", "--merge", "-o", "out", status=1)
    assert files_of("out") == {**files_of(stored), "messages.csv": b"run,kind,message\n"}
