"""However a scene was saved or spelt, it means the same."""

import json
import os

import pytest

CLEAN = """\
# A ball falls.
world: {gravity: [0, -9.81], frames: 30}

bodies:
  - name: bälle🏀
    type: dynamic
    linear_velocity: [1.5, 0]
    bullet: true
    fixtures:
      - {shape: circle, radius: 0.25}
"""
AS_DATA = {
    "world": {"gravity": [0, -9.81], "frames": 30},
    "bodies": [
        {
            "name": "bälle🏀",
            "type": "dynamic",
            "linear_velocity": [1.5, 0],
            "bullet": True,
            "fixtures": [{"shape": "circle", "radius": 0.25}],
        }
    ],
}

VARIANTS = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "UTF-16 with CRLF": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 LE without a mark": CLEAN.encode("utf-16-le"),
    "UTF-16 BE": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "no last newline": CLEAN.rstrip().encode(),
    "tabs on blank lines": CLEAN.replace("\n\n", "\n\t\n \t# note\n").encode(),
    "trailing blanks": CLEAN.replace("\n", " \t\n").encode(),
    "Windows-1252 in a comment": b"# caf\xe9 \x93quoted\x94 \x85\n" + CLEAN.encode(),
    "document markers": f"%YAML 1.1\n---\n{CLEAN}...\n".encode(),
    "other spellings": CLEAN.replace("linear_velocity", "linearVelocity")
    .replace("type: dynamic", "Type: DYNAMIC")
    .replace("true", "Yes")
    .encode(),
    "quoted numbers": CLEAN.replace("0.25", '"0.25"').replace("30", "'30'").encode(),
    "a mapping for a vector": CLEAN.replace("[1.5, 0]", "{y: 0, x: 3/2}").encode(),
    "a mapping for a list": CLEAN.replace("- {shape", "{shape").encode(),
    "empty sections": f"{CLEAN}joints:\nparams:\nevents: []\nview:\n".encode(),
    "merges": (
        "defs: [&a {Bullet: no, type: dynamic}, &b {type: static}]\n"
        + CLEAN.replace("type: dynamic", "<<: [*a, *b]")
    ).encode(),
    "JSON with surrogate pairs": json.dumps(AS_DATA, separators=(",", ":")).encode(),
    "JSON with tabs": json.dumps(AS_DATA, indent="\t", ensure_ascii=False).encode(),
    "JSON with colons on new lines": json.dumps(AS_DATA, separators=(",", "\n:")).encode(),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_expands_to_the_same_scene(phys2d, name):
    clean = phys2d.scene("expand", "-", stdin=CLEAN).stdout
    assert "bälle🏀" in clean
    assert phys2d.scene("expand", "-", stdin=VARIANTS[name]).stdout == clean


@pytest.mark.parametrize(
    "content, message",
    [
        (b"name: caf\xe9", "<stdin>:1:7: error: this holds a control character or a byte"),
        (CLEAN.encode("utf-32"), "save it as UTF-8"),
        (b'name: "a\\0b"', "NUL"),
        ("world:\n\u00a0\u00a0frames: 1".encode(), "no-break space"),
        ("params: {a: \u22121}".encode(), "only ASCII signs"),
        ("name:\u00a0a\nworld: {}".encode(), "no-break space"),
        (b"```yaml\nworld: {}\n```", "Markdown"),
        (b'{\n  // a note\n  "name": "a"\n}', "a comment starts with #"),
        (b'// a note\n{\n\n  "name": "a"\n}', "a comment starts with #"),
        (b"name: caf\xe9", "| name: caf\ufffd\n"),
        (b'{"world": {"dt": null}}', "'dt' has no value"),
        (b"world: {}\n<<<<<<< HEAD\nname: a\n", "merge conflict"),
    ],
)
def test_what_cannot_be_guessed_is_explained(phys2d, content, message):
    assert message in phys2d.scene("validate", "-", stdin=content, status=2).stderr


@pytest.mark.parametrize(
    "name, kind", [("a.p2log", "a log"), ("a.ckpt", "a checkpoint"), ("a.npz", "an .npz")]
)
def test_an_output_given_as_a_scene_is_called_what_it_is(phys2d, write, name, kind):
    write("a.yaml", "bodies: {type: dynamic}")
    phys2d.run("a.yaml", "-n", 1, "--checkpoint" if name == "a.ckpt" else "-o", name)
    (line,) = phys2d.run(name, "--no-log", status=2).stderr.splitlines()
    assert line.startswith(f"{name}: error: this is {kind}") and "not a scene" in line


def test_an_error_about_no_file_names_the_program(phys2d):
    errors = phys2d.run("absent.yaml", status=2).stderr
    assert errors.startswith("phys2d-run: error: cannot read absent.yaml")


@pytest.mark.parametrize("path", ["/dev/null", "pipe"])
def test_only_a_regular_file_can_be_included(phys2d, write, path):
    os.mkfifo("pipe")
    write("a.yaml", f"include: {{file: {path}}}")
    errors = phys2d.scene("validate", "a.yaml", status=2).stderr
    assert f"a.yaml:1:17: error: cannot include {path}: it is not a regular file" in errors


@pytest.mark.parametrize("escape", [r"\ufffe", r"\uffff"])
def test_a_noncharacter_in_a_name_survives_expansion(phys2d, escape):
    scene = f'bodies: {{type: dynamic, name: "{escape}"}}'
    expanded = phys2d.scene("expand", "-", stdin=scene).stdout
    assert escape in expanded
    phys2d.scene("validate", "-", stdin=expanded)


def test_a_file_above_an_absolute_include_is_not_the_scenes_own(phys2d, write):
    write("common.yaml", "bodies: {name: ours}")
    write("library/common.yaml", "bodies: {name: theirs}")
    car = write("library/parts/car.yaml", "include: {file: ../common.yaml}")
    write("a.yaml", f"include: [{{file: common.yaml}}, {{file: '{car}', name: car}}]")
    assert "car.theirs" in phys2d.scene("expand", "a.yaml").stdout
