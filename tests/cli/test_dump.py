"""phys2d-dump: tables, selection, descriptions, and logs that are cut or damaged."""

import gzip
import json
import os
import pathlib
import subprocess

import p2log
import pytest

HEADINGS = {
    "bodies": "frame,time,body,x,y,angle,vx,vy,omega,awake",
    "properties": "frame,body,type,mass,inertia,local_cx,local_cy,user_data",
    "fixtures": "frame,body,fixture,shape,radius,vertices,density,friction,restitution,sensor",
    "particles": "frame,time,particle,group,x,y,vx,vy,color",
    "contacts": "frame,time,event,body_a,body_b,fixture_a,fixture_b,x,y,nx,ny,speed,impulse",
    "joints": "frame,time,joint,position,speed,fx,fy,torque",
    "world": "frame,time,kinetic,potential,px,py,angular_momentum,bodies,awake,contacts,particles,"
    "hash",
    "probes": "frame,time,height,thirds",
}
GLIDER = "bodies: [{name: glider, type: kinematic, linear_velocity: [1, 0]}]\n"


@pytest.fixture
def scene(phys2d, write, source_dir):
    """It has been run, to a.p2log."""
    path = write("a.yaml", (source_dir / "tests/formats/every_table.yaml").read_bytes())
    phys2d.run(path)
    return path


@pytest.fixture
def column(phys2d):
    return lambda name, *options: [row[name] for row in phys2d.dump("a.p2log", *options).rows()]


def test_every_table_has_its_columns_and_equals_a_direct_run(phys2d, scene):
    for table, heading in HEADINGS.items():
        text = phys2d.dump("a.p2log", "--table", table).stdout
        assert text.startswith(heading + "\n") and text.count("\n") > 1
        assert phys2d.run(scene, "-o", "-", "--table", table).stdout == text


@pytest.mark.parametrize("extension", ["csv", "csv.gz", "jsonl", "npz"])
def test_a_format_gives_the_same_bytes_by_every_way(phys2d, write, scene, extension):
    write("a.yaml", scene.read_text() + "log: {every: 7, precision: 0.001}")
    phys2d.run(scene)
    phys2d.run(scene, "-o", f"run.{extension}", "-j", 1)
    phys2d.dump("a.p2log", "-o", f"dump.{extension}")
    piped = phys2d.dump("-", "--format", extension, stdin=pathlib.Path("a.p2log").read_bytes()).raw
    for name in "run", "dump":
        assert pathlib.Path(f"{name}.{extension}").read_bytes() == piped
    if extension == "csv.gz":
        assert gzip.decompress(piped) == phys2d.dump("a.p2log").raw
        assert piped[4:8] == bytes(4)  # the time of writing


@pytest.mark.parametrize(
    "frames, wanted",
    [
        ("5", [5]),
        ("3:5", [3, 4, 5]),
        ("3:13:5", [3, 8, 13]),
        (":1", [0, 1]),
        ("59:", [59, 60]),
        ("59:999", [59, 60]),
        ("::30", [0, 30, 60]),
        ("-1", [60]),
        ("-3:-2", [58, 59]),
    ],
)
def test_frames_are_chosen(scene, column, frames, wanted):
    assert column("frame", "-t", "world", f"--frames={frames}") == [str(each) for each in wanted]


def test_bodies_are_chosen(phys2d, scene, column):
    assert column("body", "--frames", 15) == ["ball", "arm", "guest"]
    assert column("body", "--frames", 0, "--static") == ["ground", "ball", "arm", "gate"]
    assert set(column("body", "--bodies", "b*", "--bodies", "gues?")) == {"ball", "guest"}
    assert set(column("body_b", "-t", "contacts", "--bodies", "guest")) == {"guest"}
    assert column("joint", "-t", "joints", "--bodies", "ball") == []
    assert set(column("joint", "-t", "joints", "--bodies", "arm")) == {"hinge"}
    assert "no body matches 'bal'" in phys2d.dump("a.p2log", "--bodies", "bal").stderr


def test_definitions_appear_and_change(scene, column):
    assert column("frame", "-t", "fixtures", "--bodies", "ball") == ["0", "21"]
    assert column("density", "-t", "fixtures", "--bodies", "ball", "--frames=15::4") == ["1", "3"]
    assert column("frame", "-t", "properties", "--bodies", "guest") == ["11"]
    data = column("user_data", "-t", "properties", "--bodies", "ball")[0]
    assert json.loads(data) == {"team": "red", "score": [1, 2]}


def test_sparse_logs_keep_their_ends_and_all_contacts(phys2d, write, scene, column):
    contacts = phys2d.dump("a.p2log", "-t", "contacts").stdout
    last = phys2d.dump("a.p2log", "--frames", 60).stdout
    phys2d.run(scene, "--every", 25)
    assert column("frame", "-t", "probes") == ["0", "25", "50", "60"]
    assert phys2d.dump("a.p2log", "-t", "contacts").stdout == contacts
    assert phys2d.dump("a.p2log", "--frames", 60).stdout == last
    assert "none of those frames was kept" in phys2d.dump("a.p2log", "--frames", 7).stderr


def test_a_table_that_was_not_kept_is_an_error(phys2d, write):
    phys2d.run(write("a.yaml", GLIDER + "log: {tables: [world]}"))
    assert "the bodies table is not kept" in phys2d.dump("a.p2log", status=2).stderr


def test_info_tells_the_run(phys2d, scene):
    run = phys2d.run(scene, "--json", "--set", "push=3").json()
    info = phys2d.dump("a.p2log", "--info", "--json").json()
    assert (info["hash"], info["stop_reason"]) == (run["hash"], run["stop_reason"])
    assert (info["last_frame"], info["options"], info["whole"]) == (60, "--set push=3", True)
    assert "probes: height, thirds\n" in phys2d.dump("a.p2log", "--info").stdout


def test_a_log_reproduces_itself(phys2d, write, scene):
    assert phys2d.dump("a.p2log", "--scene").raw == scene.read_bytes()
    write("parts/glider.yaml", GLIDER)
    write("scenes/b.yaml", "params: {k: 1}\ninclude: [{file: ../parts/glider.yaml}]")
    phys2d.run("scenes/b.yaml", "-n", 5, "--set", "k=2 * (1 + 3)")
    shown = phys2d.dump("b.p2log", "--scene").stdout
    assert "# phys2d-run b.yaml --frames 5" in shown and GLIDER in shown

    command = phys2d.dump("b.p2log", "--unpack", "my copy").stdout
    subprocess.run(command.strip() + " -o again.p2log", shell=True, check=True)
    assert pathlib.Path("again.p2log").read_bytes() == pathlib.Path("b.p2log").read_bytes()
    assert os.path.exists("my copy/parts/glider.yaml")
    assert "will not replace" in phys2d.dump("b.p2log", "--unpack", "my copy", status=2).stderr


def test_the_command_does_not_pass_a_scene_off_as_an_option(phys2d, write):
    write("-a.yaml", GLIDER)
    phys2d.run("./-a.yaml", "-n", 5, "-o", "a.p2log")
    command = phys2d.dump("a.p2log", "--scene").stdout.splitlines()[-1].lstrip("# ")
    subprocess.run(command + " --golden a.p2log", shell=True, check=True)


def test_a_long_include_is_quoted_in_linear_time(phys2d, write):
    lines = 3_000_000
    write("part.yaml", (GLIDER + "#\n" * lines).encode())
    phys2d.run(write("a.yaml", "include: [{file: part.yaml}]"), "-n", 0)
    shown, _ = phys2d.start("dump", "a.p2log", "--scene").communicate(timeout=60)
    assert shown.count(b"#   #\n") == lines


@pytest.fixture
def long_log(phys2d, write):
    """Its bytes, and the offset of the second of its three chunks."""
    phys2d.run(write("a.yaml", GLIDER), "-n", 2500)
    return bytearray(pathlib.Path("a.p2log").read_bytes()), p2log.Log("a.p2log").chunks[1][1]


def test_a_cut_log_is_read_with_a_warning(phys2d, write, long_log):
    data, offset = long_log
    write("cut.p2log", data[: offset + 100])
    result = phys2d.dump("cut.p2log")
    assert "warning: cut.p2log is cut short" in result.stderr and "frame 1023" in result.stderr
    assert result.stdout == phys2d.dump("a.p2log", "--frames", ":1023").stdout
    assert phys2d.dump("cut.p2log", "--info", "--json").json()["whole"] is False


def test_damage_is_placed_and_the_rest_can_be_saved(phys2d, write, long_log):
    data, offset = long_log
    data[offset + 100] ^= 4
    write("bad.p2log", data)
    earlier = write("out.csv", "earlier")
    message = phys2d.dump("bad.p2log", "-o", "out.csv", status=2).stderr
    assert f"at byte {offset + 100}" in message and "frames 1024 to 2047" in message
    assert earlier.read_text() == "earlier" and not os.path.exists("out.csv.partial")
    phys2d.dump("bad.p2log", "--info", status=2)
    for frames in ":1023", "2048:":
        wanted = phys2d.dump("a.p2log", "--frames", frames).stdout
        assert phys2d.dump("bad.p2log", "--frames", frames).stdout == wanted


def test_a_closed_pipe_ends_it_quietly(phys2d, write):
    phys2d.run(write("a.yaml", GLIDER), "-n", 20000)
    process = phys2d.start("dump", "a.p2log")
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("missing.p2log", "cannot read missing.p2log"),
        ("a.yaml", "a.yaml is not a phys2d log"),
        (".", "no manifest.csv"),
        ("a.p2log --table body", "the tables are bodies, properties"),
        ("a.p2log --frames 9:3", "the first frame is after the last"),
        ("a.p2log --frames 1:2:0", "step must be at least 1"),
        ("a.p2log --frames 1-2", "expected A, A:B or A:B:STEP"),
        ("a.p2log --frames 1s:0.5s", "the first frame is after the last"),
        ("a.p2log --frames 0:9:1s", "A and B may be seconds"),
        ("a.p2log --frames=-1s:", "A and B may be seconds"),
        ("a.p2log --frames 1e300s", "it holds frames 0 to 60"),
        ("a.p2log --joints foot", "--table; --bodies PATTERN"),
        ("a.p2log --probes", "choose that table with --table"),
        ("a.p2log --frames 70:80", "it holds frames 0 to 60"),
        ("a.p2log -o out.xlsx", "cannot tell the format of out.xlsx"),
        ("a.p2log -o a.p2log --format csv", "will not write over a.p2log"),
        ("a.p2log -o a.p2log --scene", "will not write over a.p2log"),
        ("a.p2log -o none/out.csv", "cannot write none/out.csv"),
        ("a.p2log --fps 0", "--fps"),
        ("a.p2log --fps 30 --frame-times a.yaml", "either --fps or --frame-times"),
        ("a.p2log --info --scene", "only one of"),
        ("a.p2log --info --table world", "write no table"),
        ("a.p2log --scene --format jsonl", "write no table"),
    ],
)
def test_mistakes_are_named(phys2d, scene, arguments, message):
    result = phys2d.dump(*arguments.split(), status=2)
    assert message in result.stderr and result.stdout == ""


@pytest.mark.parametrize("times, frames", [
    ("1s:2s", "4:8"), ("0s", "0"), ("0.7s", "3"), ("2:1.5s:2", "2:6:2"), ("2s:", "8:"),
    ("1s:-2", "4:11"),
])
def test_frames_may_be_given_as_times(phys2d, write, times, frames):
    phys2d.run(write("t.yaml", "{world: {dt: 0.25, frames: 12}, bodies: [{type: dynamic}]}"))
    rows = phys2d.dump("t.p2log", "--frames", times).rows()
    assert rows == phys2d.dump("t.p2log", "--frames", frames).rows() != []


def test_a_folder_has_no_info(phys2d, tmp_path):
    assert "take one log, not a folder" in phys2d.dump(str(tmp_path), "--info", status=2).stderr
