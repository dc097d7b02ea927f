"""Every limit is refused by name, and before the memory is spent."""

import resource

import pytest

DOT = "{shape: circle, radius: 1}"


def aliases(levels):
    lines = [f"  - &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]" for i in range(1, levels)]
    return "defs:\n  - &a0 [0]\n" + "\n".join(lines)


def prefabs(levels, copies):
    lists = [f"{{prefab: p{i + 1}}}, " * copies for i in range(levels)]
    lines = [f"  p{i}: {{include: [{entries}]}}" for i, entries in enumerate(lists)]
    return "include: [{prefab: p0}]\nprefabs:\n" + "\n".join(lines) + f"\n  p{levels}: {{}}"


EXCESSES = {
    "nesting": ("defs: " + "[" * 100000, "64 levels"),
    "parentheses": ("params: {a: " + "(" * 100 + "1" + ")" * 100 + "}", "64 levels"),
    "merged loops": (
        "bodies: {repeat: {<<: {" + "".join(f"i{n}: 1, " for n in range(65)) + "}}}",
        "64 levels",
    ),
    "expression": ("params: {a: " + "1+" * 2048 + "1}", "4096 characters"),
    "aliases": (aliases(12), "50000000 nodes"),
    "user data": (
        f"defs: [&a {'x' * 100000}]\nbodies: {{user_data: [{'*a, ' * 2000}]}}",
        "user_data by more than",
    ),
    "tag directives": ("".join(f"%TAG !t{i}! x\n" for i in range(50000)) + "---\n", "%TAG"),
    "include depth": (prefabs(17, 1), "limit of 16"),
    "include tree": (prefabs(15, 10), "5000000 includes"),
    "bodies": ("bodies: {repeat: {i: 3000, j: 3000}}", "5000000 bodies"),
    "fixtures": ("bodies: {repeat: {i: 3000}, fixtures: {repeat: {j: 3000}}}", "5000000 fixtures"),
    "default fixtures": (
        "defaults: {body: {fixtures: {repeat: {j: 3000}}}}\nbodies: {repeat: {i: 3000}}",
        "5000000 fixtures",
    ),
    "dependent fixtures": ("bodies: {repeat: {i: 1e5}, fixtures: {repeat: {j: i}}}", "fixtures"),
    "joints": ("joints: {repeat: {i: 6e6}}", "5000000 joints"),
    "events": ("events: {repeat: {i: 6e6}, do: {stop: {}}}", "5000000 events"),
    "vertices": (
        "bodies: {fixtures: {shape: chain, vertices: {repeat: {i: 6e6}, x: i, y: 0}}}",
        "5000000 vertices",
    ),
    "particles": ("particles: {radius: 1e-4, groups: " + DOT + "}", "20000000 particles"),
    "particles of many groups": (
        "particles: {radius: 1e-3, groups: {repeat: {i: 99}, shape: circle, radius: 1}}",
        "20000000 particles",
    ),
    "points": (
        "particles: {radius: 1, groups: {points: {repeat: {i: 3e7}, x: i, y: 0}}}",
        "20000000 particles",
    ),
    "systems": ("particles: {repeat: {i: 6e6}, radius: 1}", "5000000 particle systems"),
    "groups": ("particles: {radius: 1, groups: {repeat: {i: 6e6}, points: [[i, 0]]}}", "groups"),
    "drains": ("particles: {radius: 1, drains: {repeat: {i: 6e6}}}", "drains"),
    "dropped iterations": ("bodies: {repeat: {i: 1e9}, if: false}", "50000000 loop turns"),
    "nested and dropped": ("bodies: {repeat: {i: 1e5, j: 1e5}, if: i < 0}", "loop turns"),
    "dependent iterations": ("bodies: {repeat: {i: 1e5, j: i}, if: false}", "loop turns"),
    "empty iterations": ("bodies: {repeat: {i: 1e18, j: 0}}", "loop turns"),
    "iterations of a prefab": (
        "prefabs: {p: {params: {n: 1}, bodies: {repeat: {i: n}}}}\n"
        "include: {repeat: {i: 3000}, prefab: p, params: {n: 3000}}",
        "5000000 bodies",
    ),
    "a spawn": ("events: {do: {spawn: {bodies: {repeat: {i: 1e7}}}}}", "5000000 bodies"),
    "actions": ("events: {do: {repeat: {i: 1e9}, if: false, stop: {}}}", "loop turns"),
}


@pytest.fixture
def little_memory(sanitized):
    """The options that hold a program to 256 MB."""

    def restrict():
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))

    return {} if sanitized else {"preexec_fn": restrict}


@pytest.mark.parametrize("name", EXCESSES)
def test_an_excess_is_refused_within_256_megabytes(phys2d, little_memory, name):
    scene, message = EXCESSES[name]
    result = phys2d.scene("validate", "-", stdin=scene, status=2, **little_memory)
    assert message in result.stderr and "limit" in result.stderr


@pytest.mark.parametrize("clock", ["frame", "count", "ceil(t)"])
def test_a_spawn_that_grows_with_time_is_counted_before_it_is_made(phys2d, little_memory, clock):
    scene = "events: {do: {spawn: {bodies: {repeat: {i: 1e7*" + clock + "}}}}}"
    result = phys2d.run("-", "--no-log", "-j", 1, stdin=scene, status=2, **little_memory)
    assert "at frame 1: this makes more than the limit of 5000000 bodies" in result.stderr


def test_what_just_fits_is_read(phys2d):
    phys2d.scene("validate", "-", stdin=prefabs(15, 1))
    phys2d.scene("validate", "-", stdin="defs: " + "[" * 63 + "]" * 63)
    phys2d.scene("validate", "-", stdin="params: {a: " + "1+" * 2047 + "11}")


@pytest.mark.parametrize(
    "scene",
    [
        "bodies: {repeat: {i: 51}}",
        "bodies: {repeat: {i: 60}, if: i > 8}",
        "bodies: {repeat: {i: 501}, if: false}",
        "bodies: {fixtures: {repeat: {j: 'randint(600, 601)'}, if: false}}",
        "particles: {repeat: {i: 'randint(60, 61)'}, radius: 1}",
        "bodies: {repeat: {i: 100}, if: " + "i + " * 150 + "i < 0}",
        "bodies: {repeat: {i: 40}, angle: " + "i + " * 400 + "i}",
    ],
)
def test_the_limit_scale_multiplies_limits_also_where_counts_are_not_known(phys2d, scene):
    result = phys2d.scene("validate", "--limit-scale", 1e-5, "-", stdin=scene, status=2)
    assert "--limit-scale raises it" in result.stderr
    phys2d.scene("validate", "--limit-scale", 2e-5, "-", stdin=scene)


def test_an_endless_outer_loop_is_refused(phys2d):
    scene = "bodies: {repeat: {i: 'inf*randint(1, 1)', j: 1}, if: false}"
    errors = phys2d.scene("validate", "--limit-scale", 1e-5, "-", stdin=scene, status=2).stderr
    assert "limit of 500 loop turns" in errors


@pytest.mark.parametrize(
    "loop, message",
    [
        ("repeat: {i: 200}, if: false", "500 loop turns in one frame"),
        ("repeat: {i: 10}, if: " + "i + " * 400 + "i < 0", "10000 terms of expressions in one"),
    ],
    ids=["iterations", "terms"],
)
def test_the_events_of_a_frame_share_its_limits(phys2d, loop, message):
    def run(timing, status):
        scene = f"events: {{repeat: {{k: 3}}, at: {timing}, do: {{{loop}, stop: {{}}}}}}"
        return phys2d.run("-", "--no-log", "--limit-scale", 1e-5, stdin=scene, status=status)

    run("k", 0)
    assert message in run(1, 2).stderr


def test_reading_gives_up_looking_ahead_through_many_heavy_events(phys2d):
    scene = "events: {repeat: {k: 1e5}, do: {repeat: {i: 1e6, j: i % 2}, if: false, stop: {}}}"
    assert "100000 events" in phys2d.scene("validate", "-", stdin=scene).stderr


def test_files_cannot_include_each_other(phys2d, write):
    write("a.yaml", "include: {file: parts/b.yaml}")
    write("parts/b.yaml", "include: {file: ../a.yaml}")
    assert "cycle" in phys2d.scene("validate", "a.yaml", status=2).stderr


def test_a_file_above_a_gibibyte_is_refused(phys2d, write):
    with write("huge.yaml", "").open("wb") as file:
        file.truncate((1 << 30) + 1)
    assert "huge.yaml" in phys2d.scene("validate", "huge.yaml", status=2).stderr


def test_a_huge_count_of_tries_ends_at_the_limit(phys2d):
    scene = f"""bodies:
      - {{fixtures: {DOT}}}
      - {{fixtures: {DOT}, position: [0, "uniform(0, 1)"], avoid_overlap: {{tries: 2e9}}}}
    """
    errors = phys2d.scene("validate", "--limit-scale", 0.001, "-", stdin=scene, status=2).stderr
    assert "no clear spot was found within the limit of 1000 tries" in errors


@pytest.mark.parametrize(
    "once, copies, message",
    [
        ("true", 1, "deeper than the limit of 16"),
        ("false", 10, "limit of 20 spawned events, as its prefab spawns itself"),
    ],
)
def test_a_prefab_that_spawns_itself_ends_at_a_limit(phys2d, once, copies, message):
    spawn = f"{{spawn: {{include: {{repeat: {{i: {copies}}}, prefab: p}}}}}}"
    scene = f"prefabs: {{p: {{events: {{once: {once}, do: {spawn}}}}}}}\ninclude: {{prefab: p}}"
    errors = phys2d.run("-", "--no-log", "--limit-scale", 0.01, stdin=scene, status=2).stderr
    assert message in errors


def test_a_prefab_that_does_not_spawn_itself_may_have_more_events(phys2d):
    scene = """
        prefabs: {p: {events: {at: 2, do: {stop: {}}}}}
        events: {at: 0, do: {spawn: {include: {repeat: {i: 60}, prefab: p}}}}
    """
    result = phys2d.run("-", "--no-log", "--json", "--limit-scale", 0.01, stdin=scene)
    assert result.json()["frames"] == 2


def test_the_events_of_one_spawn_share_the_list_of_its_bodies(phys2d, little_memory):
    scene = """
        prefabs: {p: {bodies: {}, events: {when: frame == 2, do: {stop: {}}}}}
        events: {at: 0, do: {spawn: {include: {repeat: {i: 6000}, prefab: p}}}}
    """
    result = phys2d.run("-", "--no-log", "--json", "-j", 1, stdin=scene, **little_memory)
    assert result.json()["frames"] == 2
