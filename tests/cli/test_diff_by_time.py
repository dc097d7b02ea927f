"""phys2d-diff by kind, by time, by name, and against tables."""

import gzip
import math
import pathlib

import pytest

# Steady motion, which every step size and interpolation get right.
SCENE = """
    params: {speed: 2, extra: 0}
    world: {gravity: [0, 0], dt: 1/64, frames: 64}
    bodies:
      - {if: extra, name: newcomer, position: [50, 0], fixtures: [{shape: circle, radius: 1}]}
      - {name: floor, position: [0, -9], fixtures: [{shape: box, size: [4, 1]}]}
      - {name: ball, type: dynamic, velocity: [speed, 0], angular_velocity: 8, allow_sleep: false,
         fixtures: [{shape: circle, radius: 0.5}]}
      - {type: kinematic, position: [0, 5], velocity: [0, 0.1]}
      - {name: "=rock, é", type: kinematic, position: [0, 9], velocity: [0.3, 0]}
    probes: [{name: third, value: ball.x / 3}]
"""


@pytest.fixture(autouse=True)
def run_a(phys2d, write):
    phys2d.run(write("a.yaml", SCENE).name)


@pytest.fixture
def diff(phys2d):
    def compare(other, *options, status=0):
        return phys2d.diff("a.p2log", other, *options, "--json", status=status).json()

    return compare


def table(heading, row, times=tuple(n / 10 for n in range(11))):
    return heading + "\n" + "".join(",".join(map(str, row(time))) + "\n" for time in times)


def turn_at(time):
    return math.remainder(8 * time, math.tau)


def test_each_kind_has_its_own_bound(phys2d, diff):
    phys2d.run("a.yaml", "--set", "speed=2.01", "-o", "b.p2log")
    for kind, error in ("position", 0.01), ("velocity", 0.01), ("probe", 0.01 / 3):
        diff("b.p2log", "--tolerance", f"{kind}={error * 1.01}")
        report = diff("b.p2log", "--tolerance", f"{kind}={error * 0.99}", status=1)
        assert list(report["tables"]) == ["probes" if kind == "probe" else "bodies"]
    diff("b.p2log", "--tolerance", "angle=0,spin=0")
    assert list(diff("b.p2log", "--tolerance", "energy=0.01", status=1)["tables"]) == ["world"]
    diff("b.p2log", "--tolerance", "energy=0.02", "--tolerance", "position=0.011")


def test_a_joints_coordinate_is_an_angle_or_a_length(phys2d, write):
    write("j.yaml", """
        params: {spin: 1}
        world: {gravity: [0, 0], frames: 10}
        bodies: [{name: b, type: dynamic, angular_velocity: spin,
                  fixtures: [{shape: circle, radius: 1}]}]
        joints: [{name: axle, type: revolute, body_b: b, anchor: [0, 0]}]
    """)
    phys2d.run("j.yaml")
    phys2d.run("j.yaml", "--set", "spin=2", "-o", "k.p2log")
    options = "j.p2log", "k.p2log", "--ignore", "bodies", "--tolerance"
    phys2d.diff(*options, "position=1e-3,velocity=1e-3")
    assert "axle position" in phys2d.diff(*options, "angle=1e-3", status=1).stdout


def test_until_and_rms(phys2d, diff):
    phys2d.run("a.yaml", "--set", "speed=2.01", "-n", 128, "-o", "b.p2log")
    close = "--tolerance", "position=0.0051"
    assert diff("b.p2log", *close, "--until", "0.5s")["frames_compared"] == 33
    assert diff("b.p2log", *close, "--until", 0.53, status=1)["first_frame"] == 33
    assert diff("b.p2log", "--tolerance", "position=1", "--until", 1.5, status=1)["problems"]
    rms = 0.01 * math.sqrt(sum((n / 64) ** 2 for n in range(65)) / 65)
    report = diff("b.p2log", "--tolerance", f"position={1.01 * rms}", "--rms", "--until", 1)
    assert report["columns"]["ball.x"]["rms"] == pytest.approx(rms, rel=1e-3)
    options = "--tolerance", f"position={0.99 * rms}", "--rms", "--until", 1
    columns = diff("b.p2log", *options, status=1)["columns"]
    assert [name for name, column in columns.items() if not column["agrees"]] == ["ball.x"]


def test_logs_with_other_steps_are_compared_by_time(phys2d, diff):
    phys2d.run("a.yaml", "--dt", "1/100", "-n", 100, "-o", "b.p2log")
    assert "--by time" in diff("b.p2log", "--abs", 1, status=1)["problems"][0]
    close = "--by", "time", "--tolerance", "position=1e-4,velocity=0,probe=1e-4"
    assert diff("b.p2log", *close)["frames_compared"] == 65
    phys2d.run("a.yaml", "--dt", "1/100", "-n", 100, "--every", 25, "-o", "b.p2log")
    assert diff("b.p2log", *close)["frames_compared"] == 5
    phys2d.run("a.yaml", "--dt", "1/100", "-n", 100, "--set", "speed=2.1", "-o", "b.p2log")
    options = "--by", "time", "--tolerance", "position=0.051"
    assert diff("b.p2log", *options, status=1)["first_time"] == 33 / 64
    phys2d.run("a.yaml", "--dt", "1/100", "-n", 50, "-o", "b.p2log")
    assert "B at 0.5 s" in diff("b.p2log", *close, status=1)["problems"][0]
    diff("b.p2log", *close, "--until", 0.5)


def test_bodies_pair_by_name(phys2d, write, diff):
    phys2d.run("a.yaml", "--set", "extra=1", "-o", "b.p2log")
    for pair in ("a.p2log", "b.p2log"), ("b.p2log", "a.p2log"):
        report = phys2d.diff(*pair, "--json", status=1).json()
        found = [each for name in ("bodies", "properties", "fixtures")
                 for each in report["tables"][name]["first"]]
        assert {(each["name"].split(".")[0], each["field"]) for each in found} == {
            ("newcomer", "exists")}
    lines = SCENE.splitlines()
    phys2d.run(write("b.yaml", "\n".join(lines[:5] + [lines[9]] + lines[5:9] + lines[10:])))
    diff("b.p2log", "--abs", 1e-9)
    phys2d.run(write("b.yaml", SCENE.replace("floor", "ground")))
    renamed = diff("b.p2log", status=1)["tables"]["properties"]["first"]
    assert [(each["field"], each["b"]) for each in renamed] == [("name", "ground")]


def test_pairs_last_through_spawning_and_destroying(phys2d, write):
    write("s.yaml", """
        params: {extra: 0}
        world: {frames: 90}
        bodies:
          - {if: extra, name: far, position: [50, 0]}
          - {name: floor, fixtures: [{shape: box, size: [9, 1]}]}
          - {name: doomed, type: dynamic, position: [3, 2],
             fixtures: [{shape: circle, radius: 0.2}]}
        events:
          - {at: 5, do: [{spawn: {bodies: [{type: dynamic, position: [0, 2],
                                            fixtures: [{shape: circle, radius: 0.2}]}]}}]}
          - {at: 60, do: [{destroy: {body: doomed}}]}
    """)
    phys2d.run("s.yaml")
    phys2d.run("s.yaml", "--set", "extra=1", "-o", "t.p2log")
    report = phys2d.diff("s.p2log", "t.p2log", "--ignore", "world", "--json", status=1).json()
    tables = report["tables"]
    assert set(tables) == {"bodies", "properties"} and tables["bodies"]["count"] == 91


@pytest.mark.parametrize("name", ["b.csv", "b.csv.gz", "b.npz", "probes.csv"])
def test_our_own_tables_equal_their_log(phys2d, diff, name):
    options = ["--table", "probes"] if name == "probes.csv" else []
    phys2d.dump("a.p2log", "-o", name, *options)
    report = diff(name)
    assert report["frames_compared"] == 65 and report["notes"] == []
    assert ("third" if options else "=rock, é.x") in report["columns"]
    phys2d.diff(name, "a.p2log")
    phys2d.diff(name, name)
    phys2d.run("a.yaml", "--set", "speed=2.0001", "-o", name, *options)
    assert next(iter(diff(name, status=1)["columns"])) in ("ball.x", "ball.vx", "third")


def test_a_table_may_come_through_a_pipe(phys2d):
    phys2d.diff("a.p2log", "-", stdin=phys2d.dump("a.p2log").raw)


def test_a_body_that_the_log_lacks_is_a_difference(phys2d, diff):
    phys2d.run("a.yaml", "--set", "extra=1", "--static", "-o", "b.csv")
    assert "only B has newcomer.x" in diff("b.csv", status=1)["problems"][0]


def test_another_programs_columns_are_mapped(write, diff):
    write("b.csv", table("ms,px,turn,note", lambda t: (
        1000 * t, 100 * (2 * t + (0.004 if t == 0.7 else 0)), turn_at(t), "ok")))
    maps = "--map", "ms/1000=time,px*0.01=ball.x", "--map", "turn=ball.angle"
    report = diff("b.csv", *maps, "--tolerance", "position=0.005,angle=1e-4")
    assert report["frames_compared"] == 11 and set(report["columns"]) == {"ball.x", "ball.angle"}
    worst = report["columns"]["ball.x"]
    assert (worst["error"], worst["time"]) == pytest.approx((0.004, 0.7), rel=1e-3)
    report = diff("b.csv", *maps, "--tolerance", "position=0.003", status=1)
    assert report["first_time"] == pytest.approx(0.7)
    diff("b.csv", *maps, "--tolerance", "position=0.0013", "--rms")
    diff("b.csv", *maps, "--tolerance", "position=0.0011", "--rms", status=1)


def test_a_denser_table_is_interpolated_at_the_logs_times(write, diff):
    times = [n / 997 for n in range(998)]
    write("b.csv", table("t,ball.x,turn", lambda t: (t, 2 * t, turn_at(t)), times))
    report = diff("b.csv", "--tolerance", "position=1e-5")
    assert report["frames_compared"] == 65 and report["notes"] == ["only B has turn"]
    diff("b.csv", "--map", "turn=ball.angle", "--tolerance", "angle=1e-4")


def test_tables_as_people_save_them(write, diff):
    text = table("Time;id;X", lambda t: [f"{t};ball;{2 * t if t != 0.5 else ''}".replace(".", ",")])
    write("b.csv", text.replace("\n", "\r\n").encode("utf-16"))
    report = diff("b.csv", "--map", "id=body,X=x", "--tolerance", "position=1e-5")
    assert report["frames_compared"] == 10 and "b.csv:7" in report["notes"][0]
    write("b.txt", "".join(f"{n}\t{n / 32}\n" for n in range(0, 65, 8)))
    assert diff("b.txt", "--map", "1=frame,2=ball.x", "--abs", 1e-5)["frames_compared"] == 9


def test_another_programs_arrays(diff):
    numpy = pytest.importorskip("numpy")
    times = numpy.linspace(0, 1, 21)
    numpy.savez_compressed("b.npz", t=times, pos=numpy.stack([2 * times, 0.01 * times], axis=1))
    diff("b.npz", "--map", "pos[0]=ball.x", "--tolerance", "position=1e-5")
    report = diff("b.npz", "--map", "pos[1]=ball.y", "--tolerance", "position=1e-5", status=1)
    assert report["columns"]["ball.y"]["error"] == pytest.approx(0.01)


def test_a_run_must_last_as_long_as_the_table(write, diff):
    close = "--tolerance", "position=1e-5"
    write("b.csv", table("time,ball.x", lambda t: (t, 2 * t), [0, 0.25, 0.5]))
    assert "later times are not compared" in diff("b.csv", *close)["notes"][0]
    write("b.csv", table("time,ball.x", lambda t: (t, 2 * t), [0, 1, 2]))
    assert "--until" in diff("b.csv", *close, status=1)["problems"][0]
    diff("b.csv", *close, "--until", 1)
    write("b.csv", table("time,ball.x", lambda t: (t, 2 * t), [5, 6]))
    assert "no time in common" in diff("b.csv", *close, status=1)["problems"][0]
    write("b.csv", table("time,ball.x", lambda t: (t, 2 * t)))
    assert diff("b.csv", "--tolerance", "force=1", status=1)["problems"]


def test_a_tolerance_that_bounds_no_column_names_their_kinds(write, diff):
    write("b.csv", table("time,ball.x,ball.vx", lambda t: (t, 2 * t, 2)))
    assert diff("b.csv", "--tolerance", "angle=0.001", status=1)["problems"] == [
        "no value is left to compare; the columns need a tolerance for position, velocity"]


@pytest.mark.parametrize("maps", [
    "time-12.3=time,mm/1000-0.25=ball.x", "time-1.23e+1=time,mm*1e-3-2.5e-1=ball.x",
    "count+8=frame,back*-1+3=ball.x", "1-12.3=time,3/1000-0.25=ball.x",
    "time-12.3=time,mm-1=ball.x", "time-12.3=time,mm-1*1+0=ball.x",
])
def test_a_column_is_scaled_and_then_shifted_unless_that_is_its_heading(write, diff, maps):
    write("b.csv", table("time,count,mm,back,mm-1", lambda t: (
        t + 12.3, 64 * t - 8, 2000 * t + 250, 3 - 2 * t, 2 * t), [n / 8 for n in range(-2, 9)]))
    assert diff("b.csv", "--map", maps, "--tolerance", "position=1e-5")["frames_compared"] == 9


@pytest.mark.parametrize("own", ["a.csv", "a.npz"])
@pytest.mark.parametrize("order", [1, -1])
def test_our_own_table_stands_for_the_log_on_either_side(phys2d, write, own, order):
    phys2d.dump("a.p2log", "-o", own)
    write("b.csv", table("time,x", lambda t: (t + 5, 2 * t)))
    pair = *("b.csv", own)[::order], "--tolerance", "position=1e-5", "--map"
    for maps in "time-5=time,x=ball.x", "1-5=time,2=ball.x":
        report = phys2d.diff(*pair, maps, "--json").json()
        assert (list(report["columns"]), report["frames_compared"]) == (["ball.x"], 11)
    phys2d.diff(*pair, "time-5=time,x+0.001=ball.x", status=1)
    assert f"{own} has no value 'bal.x'" in phys2d.diff(*pair, "x=bal.x", status=2).stderr
    assert "neither table" in phys2d.diff(*pair, "y=ball.y", status=2).stderr
    assert "--map 'x=ball.x'" in phys2d.diff(*pair, "time-5=time", status=2).stderr


@pytest.mark.parametrize("order", [1, -1])
def test_a_table_of_probes_is_compared_on_either_side(phys2d, write, order):
    phys2d.dump("a.p2log", "-o", "a.npz")
    phys2d.dump("a.p2log", "-o", "probes.csv", "--table", "probes")
    report = phys2d.diff(*("probes.csv", "a.npz")[::order], "--json").json()
    assert list(report["columns"]) == ["third"]
    write("b.csv", table("t,read", lambda t: (t, 2 * t / 3)))
    pair = *("b.csv", "probes.csv")[::order], "--abs", 1e-5, "--map"
    phys2d.diff(*pair, "read=third")
    assert "has no value 'thrid'" in phys2d.diff(*pair, "read=thrid", status=2).stderr


def test_a_suggested_map_names_a_value_of_the_log(phys2d, write):
    phys2d.run(write("c.yaml", SCENE.replace("ball", "cart")))
    for headings, wanted in ("n,Cart.VY", "Cart.VY=cart.vy"), ("n,Third", "Third=third"), (
            "mm,n", "mm=cart.x"):
        write("b.csv", f"t,{headings}\n0,0,0\n")
        assert f"--map '{wanted}'" in phys2d.diff("c.p2log", "b.csv", status=2).stderr


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("a,b\n1,2\n", "", "no column of times"),
        ("t,b\n0,2\n", "", "--map 'b=ball.x'"),
        ("t,b\n0,2\n", "--map c=ball.x", "no column 'c'; its columns are t, b"),
        ("t,b\n0,2\n", "--map c/2-1=ball.x", "no column 'c'"),
        ("t,b\n0,2\n", "--map b-1/2=ball.x", "no column 'b-1'"),
        ("t,b\n0,2\n", "--map b/0=ball.x", "no column 'b/0'"),
        ("t,b\n0,2\n", "--map b+1e999=ball.x", "no column 'b+1e999'"),
        ("t,b\n0,2\n", "--map b=bal.x", "a.p2log has no value 'bal.x'"),
        ("t,b\n0,2\n", "--map b", "expected a column"),
        ("t,b,c\n0,2,3\n", "--map b=ball.x,c=ball.x", "two columns"),
        ("t,b\n0,2\n0,3\n", "--map b=ball.x", "b.csv:3: the time of ball.x does not rise"),
        ("t,b\n0,2\n#N/A,3\n", "--map b=ball.x", "b.csv:3"),
        ("t,b\n0,none\n", "--map b=ball.x", "'none'"),
        ("t,ball.x\n0,0\n", "--tolerance place=1", "position"),
        ("t,ball.x\n0,0\n", "--tolerance position=-1", "--tolerance"),
        ("t,ball.x\n0,0\n", "--tolerance 0.1", "position=1e-3"),
        ("t,ball.x\n0,0\n", "--tolerance position=1 --abs 1", "not both"),
        ("t,ball.x\n0,0\n", "--rms", "needs a bound"),
        ("t,ball.x\n0,0\n", "--until soon", "seconds"),
    ],
)
def test_mistakes_are_named(phys2d, write, text, options, message):
    write("b.csv", text)
    assert message in phys2d.diff("a.p2log", "b.csv", *options.split(), status=2).stderr


def test_damaged_tables_are_refused(phys2d, write):
    phys2d.dump("a.p2log", "-o", "a.npz")
    data = pathlib.Path("a.npz").read_bytes()
    place = data.index(b"bodies.npy") + 400
    write("cut.npz", data[:-300])
    write("bad.npz", data[:place] + bytes([data[place] ^ 1]) + data[place + 1:])
    write("cut.csv.gz", gzip.compress(phys2d.dump("a.p2log").raw)[:-20])
    for name, message in ("cut.npz", "cut short"), ("bad.npz", "damaged"), ("cut.csv.gz", "cut"):
        assert message in phys2d.diff("a.p2log", name, status=2).stderr


@pytest.mark.parametrize("heading, maps", [("ball.x", []), ("px", ["--map", "px=ball.x"])])
def test_a_gap_is_left_out_but_a_mistake_is_refused(phys2d, write, diff, heading, maps):
    rows = f"time,{heading},remark\n0,0,1\n0.25,NA,2\n0.5,{{}},slipped\n1,2,4\n"
    assert "2 such cells" in str(diff(write("b.csv", rows.format("")), *maps)["notes"])
    for cell in "#DIV/0!", "1.O":
        errors = phys2d.diff("a.p2log", write("b.csv", rows.format(cell)), *maps, status=2).stderr
        assert f"b.csv:4: the column '{heading}' has '{cell}'" in errors


def test_a_log_is_one_whatever_its_name(write, diff):
    assert diff(write("b.txt", pathlib.Path("a.p2log").read_bytes()))["frames_compared"] == 65


def test_a_position_that_is_all_text_is_not_passed_over(phys2d, write):
    write("b.csv", "time,ball.x,ball.y\n0,0,5 m\n1,2,5 m\n")
    errors = phys2d.diff("a.p2log", "b.csv", status=2).stderr
    assert "b.csv:2: the column 'ball.y' has '5 m'" in errors
