"""What phys2d-dump writes, loaded by the real NumPy and pandas."""

import json
import os
import pathlib
import resource
import shutil
import struct
import zipfile
import zlib

import pytest

numpy = pytest.importorskip("numpy")
pandas = pytest.importorskip("pandas")

MOTION = ["x", "y", "angle", "vx", "vy", "omega"]


@pytest.fixture
def table(phys2d):
    def load(source, name, *options):
        phys2d.dump(source, "--table", name, "-o", "table.csv.gz", *options)
        return pandas.read_csv("table.csv.gz", float_precision="round_trip", dtype={"hash": str})

    return load


@pytest.fixture
def arrays(phys2d, source_dir):
    phys2d.run(source_dir / "tests/formats/every_table.yaml", "-o", "a.p2log")
    phys2d.dump("a.p2log", "-o", "a.npz")
    assert zipfile.ZipFile("a.npz").testzip() is None
    return numpy.load("a.npz", allow_pickle=False)


def dense(rows, key, keys, fields):
    grid = pandas.MultiIndex.from_product([range(61), keys])
    values = rows.set_index(["frame", key])[fields].reindex(grid).to_numpy("float32")
    return values.reshape(61, len(keys), len(fields))


def test_dense_arrays_hold_the_rows_of_the_csv(arrays, table):
    assert list(arrays["frame"]) == list(range(61))
    assert list(arrays["time"]) == list(table("a.p2log", "world").time)
    assert list(arrays["body_names"]) == ["ball", "arm", "guest"]
    assert arrays["bodies"].dtype == arrays["particles"].dtype == numpy.float32
    bodies = dense(table("a.p2log", "bodies"), "body", arrays["body_names"], MOTION + ["awake"])
    numpy.testing.assert_array_equal(arrays["bodies"], bodies[..., :6])
    numpy.testing.assert_array_equal(arrays["awake"], bodies[..., 6] == 1)
    assert list(numpy.flatnonzero(~numpy.isnan(arrays["bodies"][:, 2, 0]))) == list(range(11, 41))

    rows = table("a.p2log", "particles")
    particles = dense(rows, "particle", arrays["particle_ids"], ["x", "y", "vx", "vy"])
    numpy.testing.assert_array_equal(arrays["particles"], particles)
    assert set(arrays["particle_groups"]) == {"drop"} and numpy.isnan(particles[-1]).all()
    assert set(arrays["particle_colors"][0]) == {0x2060C0FF} and set(rows.color) == {"#2060c0ff"}


def test_record_arrays_and_json_lines_hold_the_rows_of_the_csv(phys2d, arrays, table):
    for name in "properties", "fixtures", "contacts", "joints", "world", "probes":
        rows, records = table("a.p2log", name), arrays[name]
        phys2d.dump("a.p2log", "--table", name, "-o", "a.jsonl")
        lines = pandas.read_json("a.jsonl", lines=True, precise_float=True, dtype=False)
        assert list(lines.columns) == list(rows.columns) and len(pandas.DataFrame(records)) > 0
        for column in rows.columns.difference(["vertices", "user_data", "hash"]):
            for other in rows, lines:
                values = other[column].fillna("").to_numpy().astype(records[column].dtype)
                numpy.testing.assert_array_equal(records[column], values, column)

    hashes = [f"{each:016x}" for each in arrays["world"]["hash"]]
    assert hashes == list(table("a.p2log", "world").hash)
    for fixture, text in zip(arrays["fixtures"], table("a.p2log", "fixtures").vertices):
        vertices = arrays["fixture_vertices"][fixture["vertex_start"]:][: fixture["vertex_count"]]
        numpy.testing.assert_array_equal(vertices, numpy.float32(json.loads(text)))


def test_names_stay_text(phys2d, write):
    plain = ["a,b", 'say "hi"', "two\nlines", "<b>&", "Köln 🚀", "007", "NA", "it's", "n" * 300]
    formulas = ["=1+1", "-2", "@x", "+y"]
    bodies = [{"name": name, "type": "kinematic"} for name in plain + formulas]
    probes = [{"name": "größe", "value": 1}]
    write("a.yaml", json.dumps({"bodies": bodies, "probes": probes}))
    for extension in "csv", "jsonl", "npz":
        phys2d.run("a.yaml", "-n", 0, "-o", f"a.{extension}")
    names = list(pandas.read_csv("a.csv", converters={"body": str}).body)
    assert names == plain + ["'" + name for name in formulas]
    assert list(pandas.read_json("a.jsonl", lines=True, dtype=False).body) == plain + formulas
    arrays = numpy.load("a.npz")
    assert list(arrays["body_names"]) == list(arrays["properties"]["body"]) == plain + formulas
    assert arrays["probes"].dtype.names == ("frame", "time", "größe")


def test_arrays_too_large_for_memory_pass_through_files(phys2d, write):
    write("a.yaml", "bodies: [{repeat: {i: 300}, type: kinematic, linear_velocity: [i + 1, 0]}]")
    phys2d.run("a.yaml", "-n", 256, "--dt", 0.25, "-o", "a.npz")
    wanted = numpy.outer(numpy.arange(257) / 4, numpy.arange(1, 301))
    numpy.testing.assert_allclose(numpy.load("a.npz")["bodies"][..., 0], wanted, rtol=1e-5)
    missing = {"TMPDIR": "/nonexistent"}
    assert "/nonexistent" in phys2d.run("a.yaml", "-o", "b.npz", env=missing, status=2).stderr
    assert sorted(os.listdir()) == ["a.npz", "a.yaml"]


@pytest.mark.skipif("PHYS2D_HUGE_TESTS" not in os.environ, reason="writes 5 GB")
def test_an_archive_past_4_gigabytes_loads(phys2d, write):
    write(
        "a.yaml",
        """
        bodies: [{name: glider, type: kinematic, linear_velocity: [1, 0]}]
        events:
          - {at: 0, do: [{spawn: {bodies: [{repeat: {i: 19999}, name: "b{i}", type: kinematic}]}}]}
          - {at: 1, do: [{destroy: {body: "b*"}}]}
        """,
    )
    phys2d.run("a.yaml", "-n", 9200, "--dt", 0.25, "-o", "a.npz")
    arrays = numpy.load("a.npz")
    assert arrays.zip.getinfo("bodies.npy").file_size > 2**32
    assert arrays["world"]["frame"][-1] == 9200 and arrays["body_names"][-1] == "b19998"
    assert arrays["bodies"][-1, 0, 0] == pytest.approx(2300)
    os.remove("a.npz")


SWEPT = """
    params: {n: 1}
    bodies: [{repeat: {i: n}, name: "b{i}", type: kinematic, linear_velocity: [n, i]}]
    probes: [{repeat: {i: n}, name: "p{i}", value: 10*n + i}]
    events: [{at: 2*n, do: [{stop: {}}]}]
"""


def test_a_sweep_becomes_one_table_or_one_array(phys2d, write, table):
    phys2d.sweep(write("a.yaml", SWEPT), "-o", "runs", "--vary", "n=1,3,2", "--format", "p2log")
    rows = table("runs", "bodies")
    assert list(rows.columns[:3]) == ["run", "frame", "time"]
    assert list(rows.groupby("run").size()) == [3 * 1, 7 * 3, 5 * 2]
    probes = table("runs", "probes", "--frames=-1").drop(columns="time").fillna(0)
    assert probes.to_numpy().tolist() == [[0, 2, 10, 0, 0], [1, 6, 30, 31, 32], [2, 4, 20, 21, 0]]

    phys2d.dump("runs", "-o", "runs.npz")
    arrays = numpy.load("runs.npz")
    assert arrays["bodies"].shape == (3, 7, 3, 6) and list(arrays["run"]) == [0, 1, 2]
    assert list(arrays["frame"][0]) == [0, 1, 2, -1, -1, -1, -1]
    assert list(arrays["body_names"]) == ["b0", "b1", "b2"]
    present = arrays["bodies"][~numpy.isnan(arrays["bodies"][..., 0])]
    numpy.testing.assert_array_equal(present, rows[MOTION].to_numpy("float32"))
    assert list(pandas.DataFrame(arrays["world"]).groupby("run").size()) == [3, 7, 5]


def test_a_sweep_without_logs_is_explained(phys2d, write):
    for kind in "npz", "none":
        phys2d.sweep(write("a.yaml", SWEPT), "-o", kind, "--seeds", 2, "--format", kind)
        assert "sweep with --format p2log" in phys2d.dump(kind, status=2).stderr


@pytest.mark.parametrize("frames", [3, 6000])  # the longer outgrows the writer's buffer
def test_an_npz_can_be_read_from_its_start_as_cnpy_and_java_do(phys2d, write, frames):
    write("s.yaml", "bodies: [{repeat: {i: 3}, type: dynamic, gravity_scale: 0.001}]")
    phys2d.run("s.yaml", "-n", frames)
    phys2d.dump("s.p2log", "-o", "s.npz")
    data = phys2d.dump("s.p2log", "--format", "npz").raw
    assert data == pathlib.Path("s.npz").read_bytes()
    names, at = [], 0
    while data[at:at + 4] == b"PK\3\4":
        flags, checksum, stored, size, name, extra = struct.unpack_from("<6xH6xIIIHH", data, at)
        names.append(data[at + 30:at + 30 + name].decode())
        at += 30 + name + extra + size
        assert (flags, stored, checksum) == (0, size, zlib.crc32(data[at - size:at]))
    assert names == zipfile.ZipFile("s.npz").namelist()
    plain = [array.dtype.kind in "biuf" for array in numpy.load("s.npz").values()]
    assert plain == [True] * 8 + [False] * (len(names) - 8)


@pytest.mark.parametrize("scene", [
    "{world: {solver: precise}, bodies: [{type: dynamic}]}",
    "particles: {radius: 1, groups: [{points: [[0, 0]]}]}",
    "probes: [{name: one, value: 1}]",
    "{log: {tables: [probes]}, probes: [{name: one, value: 1}]}",
])
def test_an_npz_has_numbers_then_names_then_tables(phys2d, write, scene):
    """cnpy stops at a text array, but aborts at a structured one."""
    phys2d.run(write("s.yaml", scene), "-n", 2)
    phys2d.dump("s.p2log", "-o", "dumped.npz")
    phys2d.run("s.yaml", "-n", 2, "-o", "run.npz")
    for name in "dumped.npz", "run.npz":
        ranks = [{"U": 1, "V": 2}.get(array.dtype.kind, 0) for array in numpy.load(name).values()]
        assert ranks == sorted(ranks) and set(ranks) == {0, 1, 2}


@pytest.mark.parametrize("count, grouped", [(520, False), (530, True), (5000, True)])
def test_numpy_opens_any_number_of_probes(phys2d, write, count, grouped):
    write("s.yaml", f'probes: [{{repeat: {{i: {count}}}, name: "ray{{i}}", value: i + frame}}]')
    phys2d.run("s.yaml", "-n", 2, "-o", "s.npz")
    arrays = dict(numpy.load("s.npz"))
    last = arrays["probes"][-1]
    assert ("probe_names" in arrays) == grouped
    values = dict(zip(arrays["probe_names"], last["values"])) if grouped else last
    assert [values[f"ray{i}"] for i in range(count)] == list(range(2, count + 2))


@pytest.mark.parametrize("kind", ["csv", "csv.gz", "jsonl", "npz", "npy"])
def test_an_output_above_the_stated_size_is_refused_unwritten(phys2d, source_dir, kind):
    phys2d.run(source_dir / "tests/formats/every_table.yaml", "-o", "a.p2log")
    phys2d.dump("a.p2log", "--format", kind, "-o", "whole")
    paths = [pathlib.Path("whole"), *pathlib.Path().glob("whole/*")]
    size = sum(path.stat().st_size for path in paths if path.is_file())
    slack = size // 10 if kind == "npz" else 0
    words = "-", "--format", kind, "-o", "out", "--max-size"
    log = pathlib.Path("a.p2log").read_bytes()
    errors = phys2d.dump(*words, size - slack - 1, stdin=log, status=2).stderr
    assert "out would take" in errors and sorted(os.listdir()) == ["a.p2log", "whole"]
    phys2d.dump(*words, size + slack, stdin=log)


def test_an_npz_whose_padding_would_pass_the_free_disk_is_refused(phys2d, write):
    if shutil.disk_usage(".").free > 2e12:
        pytest.skip("the disk is too large to fill")
    write("s.yaml", """
        params: {n: 1, last: 1}
        world: {frames: last, gravity: [0, 0]}
        bodies: [{repeat: {i: n}, type: dynamic, awake: false}]
    """)
    phys2d.sweep("s.yaml", "-o", "out", "--cases", "-",
                 stdin="n,last\n20000,1\n1,20000\n" + "1,1\n" * 300)
    limit = resource.RLIMIT_FSIZE, (10**8, 10**8)  # should the check fail
    result = phys2d.dump("out", "-o", "a.npz", status=2,
                         preexec_fn=lambda: resource.setrlimit(*limit))
    assert "a.npz would take 3.02 TB, but its disk has only" in result.stderr
