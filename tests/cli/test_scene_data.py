"""Tables under `data`: files as people save them, expressions that read them, and the log."""

import collections
import io
import json
import random

import pytest

from scene_runs import Run, in_space

HILL = "x,y\n-1,2.5\n0,2\n1500,-0.25\n"
COLUMNS = {"x": [-1, 0, 1500], "y": [2.5, 2, -0.25]}
READER = """
data: {hill: {file: hill.csv%s}}
world: {frames: 0}
bodies: [{type: dynamic}]
probes:
  - {repeat: {i: len(hill)}, name: "x{i}", value: "hill.x[i]"}
  - {repeat: {i: len(hill)}, name: "y{i}", value: "hill.y[i]"}
"""


@pytest.fixture
def read(phys2d, write):
    def read_table(content, *options, keys=""):
        write("hill.csv", content)
        probes = Run(phys2d, READER % keys, *options).summary["probes"]
        return {name: [v for k, v in probes.items() if k[0] == name] for name in "xy"}

    return read_table


def values(phys2d, data, *expressions):
    probes = [{"name": f"p{i}", "value": text} for i, text in enumerate(expressions)]
    scene = f"{data}\nworld: {{frames: 0}}\nprobes: {json.dumps(probes)}"
    return list(Run(phys2d, scene).summary["probes"].values())


def npy(array):
    file = io.BytesIO()
    pytest.importorskip("numpy").save(file, array)
    return file.getvalue()


SAVED = {
    "clean": HILL,
    "excel": b"\xef\xbb\xbfx,y,\r\n-1,2.50,\r\n0,2.00,\r\n\"1,500.00\",-0.25,\r\n,,\r\n",
    "german": "x;y\n-1;2,5\n0;2\n1.500,0;-0,25\n",
    "unicode text": HILL.replace(",", "\t").replace("-", "\u2212").encode("utf-16"),
    "capitals": HILL.upper(),
    "pandas": ",x,y\n0,-1.0,2.5\n1,0.0,2.0\n2,1500.0,-0.25\n",
    "r": '"","x","y"\n"1",-1,2.5\n"2",0,2\n"3",1.5e+03,-0.25',
    "r with commas": '"";"x";"y"\n"1";-1;2,5\n"2";0;2\n"3";1500;-0,25\n',
    "savetxt": "# x,y\n-1.0e+00,2.5e+00\n0.0e+00,2.0e+00\n1.5e+03,-2.5e-01\n",
    "titles": "Survey of 2026\n\n# by theodolite, 3 points\n" + HILL.replace(",", ";"),
    "remarks": "x,place,y,#note\n-1,top,2.5,1\n0,bend,2,\n# a gap\n1500,foot,-25%,wet\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_it_is_saved_gives_the_clean_one(read, content):
    assert read(content) == COLUMNS


def test_columns_names_a_file_without_headings(read):
    assert read(HILL[4:], keys=", columns: [x, y]") == COLUMNS


@pytest.mark.parametrize("dtype, order", [("<f8", "C"), (">f8", "F"), ("<f4", "F")])
def test_a_plain_array(read, dtype, order):
    numpy = pytest.importorskip("numpy")
    array = numpy.array([COLUMNS["x"], COLUMNS["y"]]).T.astype(dtype, order=order)
    assert read(npy(array), keys=", columns: [x, y]") == COLUMNS


def test_an_array_with_fields_replaces_a_table(read, write):
    numpy = pytest.importorskip("numpy")
    rows = list(zip(COLUMNS["x"], ["a", "bc", "d"], COLUMNS["y"]))
    write("new.npy", npy(numpy.array(rows, [("x", "<i2"), ("tag", "U2"), ("y", "<f8")])))
    assert read("x,y\n0,0\n", "--data", "hill=new.npy") == COLUMNS


def test_indices_lengths_and_quoted_columns(phys2d, write):
    write("run.csv", "Time (s),on\n0,TRUE\n2,FALSE\n")
    write("one.csv", "h\n1,5\n2,25\n")
    data = "data: {run: {file: run.csv}, one: {file: one.csv}, t2: {v: [4, 5, 90deg]}}"
    assert values(
        phys2d,
        data,
        "run['Time (s)'][-1] + 10*run.on[0]",
        "interp(0.5, run['Time (s)'], run.on)",
        "one[1] + len(one) + len(one.h)",
        "t{1 + 1}.v[t2.v[0] - 3] ** 2",
        "degrees(t2.v[-1])",
    ) == [12, 0.75, 6.25, 25, 90]


def test_interp_agrees_with_numpy(phys2d):
    numpy = pytest.importorskip("numpy")
    draws = random.Random(1)
    xs = sorted(draws.uniform(0, 10) for _ in range(37))
    ys = [draws.uniform(-5, 5) for _ in xs]
    points = [-1, 11, *xs, *(draws.uniform(0, 10) for _ in range(100))]
    data = f"data: {{a: {{x: {xs}, y: {ys}}}}}"
    found = values(phys2d, data, *(f"interp({x!r}, a.x, a.y)" for x in points))
    assert found == pytest.approx(list(numpy.interp(points, xs, ys)), rel=1e-14, abs=1e-15)


def test_choice_is_an_even_draw(phys2d):
    scene = in_space("probes: [{name: c, value: 'choice(3, 5, 2*4)'}]", frames=899)
    counts = collections.Counter(Run(phys2d, scene).probe("c"))
    assert set(counts) == {3, 5, 8} and all(250 < count < 350 for count in counts.values())


def test_a_scene_may_use_the_new_words_as_names(phys2d):
    data = "params: {len: 2, choice: 3, interp: 4}\ndata: {len: {x: [1, 2, 3]}}"
    assert values(phys2d, data, "len + choice + interp + len(len)") == [12]


MIXED = """
params: {top: 2, n: len(path)}
data:
  path: {time: [0, 0.5, 1], height: [0, top, "uniform(3, 4)"]}
prefabs: {mark: {bodies: [{name: dot, position: ["path.height[1]", n]}]}}
include: [{file: sub/lift.yaml, name: lift, params: {gain: 3}}]
events:
  - {at: 1, do: [{spawn: {include: [{prefab: mark}, {file: sub/drop.yaml}]}}]}
probes: [{name: h, value: "interp(t, path.time, path.height)"}]
"""
LIFT = """
params: {gain: 1}
data: {path: {file: speeds.csv}, scale: {k: [gain, "uniform(0, 1)"]}}
bodies: [{name: car, type: kinematic}]
events:
  - do: [{set_body: {body: car, velocity: ["scale.k[1]", "scale.k[0]*path.v[frame % 2]"]}}]
"""


@pytest.fixture
def mixed(phys2d, write):
    write("sub/lift.yaml", LIFT)
    write("sub/speeds.csv", "v\n1\n2\n")
    write("sub/drop.yaml", "data: {a: {file: speeds.csv}}\nbodies: {position: ['a.v[1]', 0]}")
    return lambda *options: Run(phys2d, in_space(MIXED), *options)


def test_each_file_has_its_own_tables_and_cells_may_use_params(mixed):
    run = mixed("--set", "top=5")
    heights = run.probe("h")
    assert heights[1] == pytest.approx(1) and 3 < heights[10] < 4
    assert heights[7] == pytest.approx(5 + 0.4 * (heights[10] - 5))
    bodies = run.bodies()
    assert (bodies["dot"]["x"], bodies["dot"]["y"], bodies["body2"]["x"]) == (5, 3, 2)
    assert bodies["lift.car"]["y"] == pytest.approx(4.5)


def test_the_log_alone_repeats_the_run(phys2d, mixed, write, folder):
    write("given.csv", "time,height\n0,7\n1,8\n")
    first = mixed("--data", "path=given.csv", "--seed", 3).summary
    for name in ("given.csv", "sub/speeds.csv", "scene.yaml"):
        (folder / name).unlink()
    flat = phys2d.dump("scene.p2log", "--scene").stdout
    again = phys2d.run("-", "--json", "--no-log", stdin=flat).json()
    assert (again["hash"], again["probes"]) == (first["hash"], {"h": 8})
    command = phys2d.dump("scene.p2log", "--unpack", "out").stdout.split()
    assert phys2d.run(*command[1:], "--json", "--no-log").json()["hash"] == first["hash"]


def test_an_expansion_keeps_the_draws_in_tables(phys2d, mixed):
    first = mixed().summary
    again = phys2d.run("-", "--json", stdin=phys2d.scene("expand", "scene.yaml").stdout).json()
    assert (again["hash"], again["probes"]) == (first["hash"], first["probes"])


def test_an_edited_table_is_a_changed_scene(phys2d, mixed, write):
    whole = mixed().summary["hash"]
    phys2d.check("scene.yaml", "--update", "--golden-dir", ".")
    phys2d.sweep("scene.yaml", "-o", "runs")
    phys2d.run("scene.yaml", "-n", 4, "--no-log", "--checkpoint", "c")
    resume = ["scene.yaml", "--no-log", "--resume", "c", "--json"]
    write("sub/speeds.csv", b"v\r\n1.0\r\n2.0\r\n")
    assert phys2d.run(*resume).json()["hash"] == whole
    write("sub/speeds.csv", "v\n1\n3\n")
    assert "its data or inputs differ" in phys2d.run(*resume, status=2).stderr
    phys2d.sweep("scene.yaml", "-o", "runs", status=2)
    report = phys2d.check("scene.yaml", "--golden-dir", ".", status=1).stdout
    assert "scene changed" in report and "sub/speeds.csv differs" in report


def test_an_output_never_replaces_a_table(phys2d, read):
    read(HILL)
    assert "would replace" in phys2d.run("scene.yaml", "-o", "hill.csv", status=2).stderr


def test_a_million_rows(phys2d, write):
    write("big.csv", "x,y\n" + "".join(f"{i},{2 * i}\n" for i in range(1_000_000)))
    scene = "data: {a: {file: big.csv}}\nprobes: {name: p, value: 'interp(999*frame, a.x, a.y)'}"
    assert Run(phys2d, scene, "--no-log", "-n", 1000).summary["probes"] == {"p": 2 * 999_000}


BAD_FILES = [
    ("x,y\n0,1\n1,\n", "hill.csv:3: the column 'y' has no value; put a number there or delete"),
    ("x,y,z\n0,1,2\n1,2,\n", "the row, or skip the column by starting its name with #"),
    ("x,y\n0,1\n1\n", "hill.csv:3: the column 'y' has no value"),
    ("x,y\n0,NA\n1,2\n", "hill.csv:2: the column 'y' has 'NA', which is not a finite number"),
    ("x,y\n0,1\n#DIV/0!,2\n", "hill.csv:3: the column 'x' has '#DIV/0!'"),
    ("x,y\n0,1\n1,inf\n", "hill.csv:3: the column 'y' has 'inf'"),
    ("x,y\n0,a\n1,b\n", "hill.csv:2: the column 'y' has 'a'"),
    ("x,y\nm,m\n0,1\n", "hill.csv:2: the column 'x' has 'm'"),
    ("x\n1\n\n2\n", "hill.csv:3: the column 'x' has no value"),
    ('x\n1\n""\n', "hill.csv:3: the column 'x' has no value"),
    ("x,y\n0,1,5\n", "hill.csv:2: '5' stands in column 3, which has no name"),
    ('x,y\n0.5,"1,234"\n', "hill.csv:2: the mark in '1,234' could start decimals or"),
    ("x,x\n0,1\n", "hill.csv:1: two columns are named 'x'"),
    ("0,1\n2,3\n", "hill.csv:1: the first row must name the columns"),
    ("X,z\n0,1\n", "the table 'hill' has no column 'y'; it has 'X', 'z'"),
    ("x,y\n", "hill.csv has no rows of numbers"),
    ("", "hill.csv has no rows of numbers"),
    (b"PK\3\4\0\0", "hill.csv:1: this is not text"),
    (b"\x93NUMPY\1\0\xff\0{'descr'", "hill.csv is cut short"),
]


@pytest.mark.parametrize("content, message", BAD_FILES)
def test_a_bad_file_is_named(phys2d, write, content, message):
    write("hill.csv", content)
    assert message in Run(phys2d, READER % "", status=2).messages


def test_a_bad_array_is_named(phys2d, write):
    numpy = pytest.importorskip("numpy")
    for content, message in [
        (npy(numpy.array([[0, 1], [2, numpy.nan]])), "at index 1, column 2 has no finite number"),
        (npy(numpy.zeros((2, 2, 2))), "has 3 axes"),
        (npy(numpy.zeros((2, 3))), "'columns' has 2 names, and hill.csv has 3 columns"),
        (npy(numpy.zeros((2, 2), complex)), "is not an array of numbers that can be read"),
        (npy(numpy.zeros((2, 2)))[:-1], "is cut short"),
    ]:
        write("hill.csv", content)
        assert message in Run(phys2d, READER % ", columns: [x, y]", status=2).messages


def test_a_file_past_the_limit_is_refused(phys2d, write):
    with write("hill.csv", HILL).open("a") as file:
        file.truncate((1 << 28) + 1)
    assert "hill.csv is larger than the limit" in Run(phys2d, READER % "", status=2).messages


BAD_USES = [
    ("hill.x[3]", "2:27: error: the index 3 is out of range: 'hill' has 3 rows"),
    ("hill.x[-4]", "the index -4 is out of range"),
    ("hill.x[frame]", "2:27: error: at frame 3: the index 3 is out of range"),
    ("hill.x[0.5]", "an index must be a whole number"),
    ("hill[0]", "'hill' has several columns; name one, as in hill.x"),
    ("hill.x", "'hill.x' is a column, not a number"),
    ("len(hil)", "unknown table 'hil'; under 'data' this file has 'hill', 'b'"),
    ("len(3)", "expected a table"),
    ("hill.x[0", "the expression ends where ']' should follow"),
    ("interp(t, hill.y, hill.x)", "rises, and in 'hill.y' 2 follows 2.5 at hill.csv:3"),
    ("interp(t, b.same, b.same)", "rises, and in 'b.same' 1 follows 1 at index 1"),
    ("interp(t, b.down, b.same)", "rises, and in 'b.down' 0.5 follows 1 at index 1"),
    ("interp(t, hill.x, b.same)", "columns of one length, and these have 3 and 2 rows"),
    ("b.late[1]", "'t' is known only while the scene runs"),
    ("b.loop[1]", "a number in a table cannot read a column that has expressions"),
]


@pytest.mark.parametrize("expression, message", BAD_USES)
def test_a_bad_use_is_named(phys2d, write, expression, message):
    write("hill.csv", HILL)
    written = "{same: [1, 1], down: [1, 1/2], late: [0, t], loop: [0, 'b.loop[1]']}"
    scene = f"data: {{hill: {{file: hill.csv}}, b: {written}}}\n"
    scene += f'probes: {{name: p, value: "{expression}"}}'
    assert message in Run(phys2d, scene, status=2).messages


@pytest.mark.parametrize(
    "data, options, message",
    [
        ("{a: {x: [1, 2], y: [1]}}", [], "1:26: error: the column 'y' has 1 numbers, and 'x' has"),
        ("{a: {x: 1}}", [], "'x' needs a list of numbers"),
        ("{a: {x: [a.x[0]]}}", [], "put an expression that has an index in quotes"),
        ("{a: {file: scene.yaml}}", [], "this is the scene's own file"),
        ("{a: {}}", [], "a table needs 'file', or columns"),
        ("{a: a.csv}", [], "must be a mapping of keys to values, as in {file: ...}"),
        ("{a: {file: none.csv}}", [], "1:18: error: cannot read none.csv"),
        ("{a: {x: [1]}}", ["--data", "b=a.csv"], "table 'b': under 'data' the scene has 'a'"),
        ("{a: {x: [1]}}", ["--data", "a=none.csv"], "cannot read none.csv"),
        ("{a: {x: [1]}}", ["--data", "a"], "expected NAME=FILE"),
    ],
)
def test_a_bad_declaration_is_named(phys2d, data, options, message):
    scene = f"data: {data}\nprobes: {{name: p, value: 'a.x[0]'}}"
    messages = Run(phys2d, scene, *options, status=2).messages
    assert message in messages and messages.count("error") <= 1
