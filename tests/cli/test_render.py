"""phys2d-render's pictures, films and plots, judged by their pixels."""

import io
import os
import shutil
import signal
import subprocess
import time
import xml.etree.ElementTree as ElementTree

import pytest

from conftest import needs_library

Image = pytest.importorskip("PIL.Image")
ImageChops = pytest.importorskip("PIL.ImageChops")
pytestmark = [needs_library("gif"), pytest.mark.usefixtures("known_leaks")]
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")

WHITE, RED, HALF_RED = (255, 255, 255), (255, 0, 0), (255, 127, 127)
SVG = "{http://www.w3.org/2000/svg}"
# 20 pixels to a metre, with the origin in the middle.
VIEW = ("--size", "200x200", "--region", "-5,-5,5,5")
# The box crosses from x = -3 to 3 in ten steps.
SLIDER = """
    params: {height: 2}
    world: {gravity: [0, 0], dt: 0.1, frames: 10}
    bodies:
      - {name: box, type: dynamic, position: [-3, height], velocity: [6, 0], color: red,
         fixtures: [{name: lid, shape: box, size: [1, 1]}]}
"""


@pytest.fixture
def slider(write):
    return write("slider.yaml", SLIDER).name


@pytest.fixture
def draw(phys2d):
    def picture(*arguments, view=VIEW):
        return Image.open(io.BytesIO(phys2d.render(*arguments, *view, "-o", "-").raw))

    return picture


def color_at(picture, x, y):
    return picture.convert("RGB").getpixel((int(100 + 20 * x), int(100 - 20 * y)))


def is_like(color, wanted):
    return all(abs(a - b) <= 3 for a, b in zip(color, wanted))


def inked(picture):
    """The left, top, right and bottom of all that is not white."""
    return ImageChops.invert(picture.convert("RGB")).getbbox()


def center(picture):
    left, top, right, bottom = inked(picture)
    return pytest.approx(((left + right - 200) / 40, (200 - top - bottom) / 40), abs=0.06)


def test_a_shape_is_half_transparent_where_it_ends_up(draw, slider):
    picture = draw(slider)
    assert picture.size == (200, 200) and center(picture) == (3, 2)
    assert is_like(color_at(picture, 3, 2), HALF_RED)


def test_a_log_and_its_scene_look_the_same_from_files_or_pipes(phys2d, slider, folder):
    phys2d.run(slider)
    wanted = phys2d.render(slider, "-o", "-").raw
    shutil.copy("slider.p2log", "nameless")
    assert phys2d.render("nameless", "-o", "-").raw == wanted
    for name in slider, "slider.p2log":
        assert phys2d.render("-", "-o", "-", stdin=(folder / name).read_bytes()).raw == wanted
    command = f"phys2d-render <(cat {slider}) --compare <(cat slider.p2log) -o a.png"
    assert b"are the same" in subprocess.run(["bash", "-c", command], capture_output=True).stderr


@pytest.mark.parametrize(
    "options, place",
    [
        (["--frame", 0], (-3, 2)),
        (["--frame", "0.5s"], (0, 2)),
        (["--frame", 2, "--every", 5], (-1.8, 2)),
        (["--y-down"], (3, -2)),
        (["--follow", "box"], (0, 0)),
        (["--set", "height=-1", "-n", 5], (0, -1)),
    ],
)
def test_options_place_the_box(draw, slider, options, place):
    assert center(draw(slider, *options)) == place


def test_the_scenes_view_is_used_unless_replaced(draw, write):
    write("s.yaml", SLIDER + "    view: {region: [[-5, -5], [5, 5]], y_down: true, follow: box}")
    size = ("--size", "200x200")
    assert center(draw("s.yaml", view=size)) == (0, 0)
    assert center(draw("s.yaml")) == (3, -2)
    assert center(draw("s.yaml", "--y-up")) == (3, 2)
    assert 190 < inked(draw("s.yaml", "--fit", view=size))[2] < 200


def test_backgrounds(draw, slider):
    assert color_at(draw(slider, "--background", "#123456"), 0, 0) == (0x12, 0x34, 0x56)
    assert draw(slider, "--background", "#00000000").getpixel((0, 0))[3] == 0


def test_the_fitted_view_lets_a_falling_body_go(draw, write):
    write("s.yaml", """
        bodies:
          - {fixtures: [{shape: box, size: [6, 1]}]}
          - {type: dynamic, position: [4, 3], fixtures: [{shape: circle, radius: 0.5}]}
    """)
    left, _, right, _ = inked(draw("s.yaml", view=()))
    assert right - left > 400


def test_type_and_sleep_choose_the_color(draw, write):
    write("s.yaml", """
        world: {gravity: [0, 0], frames: 1}
        defaults: {fixture: {shape: box, size: [1, 1]}}
        bodies:
          - {position: [-4, 0], fixtures: [{}]}
          - {position: [-2, 0], type: kinematic, fixtures: [{}]}
          - {position: [0, 0], type: dynamic, fixtures: [{}]}
          - {position: [2, 0], type: dynamic, awake: false, fixtures: [{}]}
          - {position: [4, 0], color: blue, fixtures: [{color: red}]}
    """)
    picture = draw("s.yaml")
    colors = [color_at(picture, x, 0) for x in (-4, -2, 0, 2, 4)]
    assert len({WHITE, *colors}) == 6 and is_like(colors[-1], HALF_RED)


def test_shapes_are_as_they_were_at_that_frame(draw, write):
    write("s.yaml", SLIDER + """
    events:
      - {at: 2, do: [{set_fixture: {fixture: box.lid, size: [1, 4]}}]}
      - {at: 5, do: {spawn: {bodies: {position: [0, -3], fixtures: {shape: circle, radius: 1}}}}}
      - {at: 8, do: [{destroy: {body: box}}]}
    """)
    heights = [bottom - top for _, top, _, bottom in
               (inked(draw("s.yaml", "--frame", frame)) for frame in (2, 3, 6, 9))]
    assert heights == pytest.approx([20, 80, 160, 40], abs=3)


def test_trails_and_strobes_show_the_past(draw, slider):
    assert inked(draw(slider, "--trails"))[0] == pytest.approx(40, abs=2)
    assert inked(draw(slider, "--trails", "--from", 5))[0] == pytest.approx(100, abs=2)
    assert inked(draw(slider, "--trail-length", "0.3s"))[0] == pytest.approx(124, abs=2)
    strobe = draw(slider, "--strobe", 5)
    assert [color_at(strobe, x, 2) != WHITE for x in (-3, -1.5, 0, 1.5, 3)] == [1, 0, 1, 0, 1]


def test_joints_and_contacts(draw, write):
    write("s.yaml", """
        world: {frames: 60}
        bodies:
          - {position: [0, -3.5], fixtures: [{shape: box, size: [8, 1]}]}
          - {name: box, type: dynamic, position: [0, -2], fixtures: [{shape: box, size: [4, 2]}]}
        joints: [{type: rope, body_b: box, anchor_a: [0, 4], max_length: 7}]
    """)
    plain = draw("s.yaml", "--no-joints")
    assert color_at(plain, 0, 2) == WHITE != color_at(draw("s.yaml"), 0, 2)
    marked = draw("s.yaml", "--no-joints", "--contacts")
    marks = ImageChops.difference(plain.convert("RGB"), marked.convert("RGB"))
    assert marks.getbbox() == pytest.approx((60, 160, 140, 160), abs=4)
    assert not marks.crop((66, 0, 134, 200)).getbbox()


def test_liquid_closes_the_gaps_between_particles(draw, write):
    write("s.yaml", """
        world: {frames: 0}
        particles: {radius: 0.5, groups: [{points: [[-1, 0], [0.5, 0]], color: red}]}
    """)
    dots, liquid = draw("s.yaml"), draw("s.yaml", "--liquid")
    assert color_at(dots, -1, 0) == RED and color_at(dots, -0.25, 0) == WHITE
    assert color_at(liquid, -0.25, 0) == pytest.approx((255, 122, 122), abs=5)  # 0.976 opaque
    assert color_at(liquid, -1, 0) == RED and color_at(liquid, -1, 0.8) == WHITE
    for option in ("--liquid-threshold", "0.2,0.3"), ("--liquid-radii", "2,4"):
        assert color_at(draw("s.yaml", "--liquid", *option), -1, 0.8) == RED


def test_a_second_run_is_drawn_over_the_first(phys2d, slider):
    phys2d.run(slider, "--set", "height=-2", "-o", "low.p2log")
    result = phys2d.render(slider, "--compare", "low.p2log", *VIEW, "-o", "both.png")
    assert "first differ at frame 0" in result.stderr
    assert center(Image.open("both.png")) == (3, 0)
    assert "the same" in phys2d.render("low.p2log", "--compare", "low.p2log", "-o", "a.png").stderr


def test_a_series_is_numbered_by_frame_or_by_picture(phys2d, slider, folder):
    phys2d.render(slider, *VIEW, "--from", 2, "--step", 4, "-o", "50%s-%04d.png")
    assert sorted(path.name for path in folder.glob("*.png")) == [
        "50%s-0002.png", "50%s-0006.png", "50%s-0010.png"]
    assert center(Image.open("50%s-0006.png")) == (0.6, 2)
    phys2d.render(slider, *VIEW, "--fps", 4, "-o", "timed%d.png")
    assert len(list(folder.glob("timed*"))) == 5 and center(Image.open("timed1.png")) == (-1.5, 2)


def test_a_gif_keeps_time_and_blends_between_steps(phys2d, slider):
    phys2d.render(slider, *VIEW, "--fps", 15, "--speed", "1/2", "-o", "a.gif")
    film = Image.open("a.gif")
    milliseconds = 0
    assert film.n_frames == 31 and film.info["loop"] == 0
    for index in range(film.n_frames):
        film.seek(index)
        milliseconds += film.info["duration"]
        assert center(film) == (-3 + index / 5, 2)
        assert is_like(color_at(film, -3 + index / 5, 2), HALF_RED)
    assert milliseconds == pytest.approx(31000 / 15, abs=10)


@needs_ffmpeg
def test_an_mp4_holds_every_picture_whatever_its_name(phys2d, slider, folder):
    name = "-a:b $(touch x);.mp4"
    result = phys2d.render(slider, "--size", "199x199", *VIEW[2:], "--fps", 5, "-o", name)
    assert "6 pictures of 200x200" in result.stderr
    command = ["ffmpeg", "-i", folder / name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    pixels = subprocess.run(command, capture_output=True, check=True).stdout
    size = 200 * 200 * 3
    assert len(pixels) == 6 * size and sorted(os.listdir()) == [name, slider]
    last = Image.frombytes("RGB", (200, 200), pixels[-size:])
    assert color_at(last, 3, 2) == pytest.approx(HALF_RED, abs=8)


def test_an_mp4_is_asked_for_in_the_codec_that_browsers_play(phys2d, slider, write, folder):
    write("ffmpeg", '#!/bin/sh\necho "$*" >&2; exit 1\n').chmod(0o755)
    asked = phys2d.render(slider, "-o", "a.mp4", env={"PATH": str(folder)}, status=2).stderr
    assert "-codec:v h264 -pix_fmt yuv420p" in asked


@pytest.mark.parametrize("half", [500, 50000])
@pytest.mark.parametrize(
    "shape",
    [
        "shape: segment, vertices: [[-half, 0], [half, 0]]",
        "shape: box, half_size: [half, 9], center: [0, -9]",
        "shape: capsule, vertices: [[-half, -9], [half, -9]], radius: 9",
        "shape: circle, radius: half, center: [0, -half]",
    ],
)
def test_a_huge_shape_in_a_close_view_keeps_its_slope(draw, write, shape, half):
    write("s.yaml", f"""
        params: {{half: {half}}}
        bodies: [{{angle: -20deg, color: red, fixtures: [{{{shape}}}]}}]
    """)
    view = "--size", "400x400", "--region", "-1,-1,1,1"
    picture = draw("s.yaml", "-n", 0, view=view)
    for x in 20, 200, 380:
        _, top, _, bottom = inked(picture.crop((x, 0, x + 1, 400)))
        assert top == pytest.approx(199 + 0.364 * (x - 200), abs=2.5)
        assert bottom - top <= 4 if "segment" in shape else bottom == 400


def test_a_missing_or_failing_ffmpeg_harms_no_earlier_file(phys2d, slider, write, folder):
    old = write("a.mp4", "old")
    env = {"PATH": str(folder)}
    assert "ffmpeg, which is not" in phys2d.render(slider, "-o", old, env=env, status=2).stderr
    write("ffmpeg", "#!/bin/sh\necho no encoder >&2; exit 1\n").chmod(0o755)
    assert "no encoder" in phys2d.render(slider, "-o", old, env=env, status=2).stderr
    assert old.read_text() == "old" and not list(folder.glob("*.partial"))


def test_names_stay_text_in_svg(phys2d, write):
    name = "</title><script>\"é\"&</script>"
    write("s.yaml", SLIDER.replace("name: box", f"name: '{name}'"))
    phys2d.render("s.yaml", "--labels", "-o", "a.SVG")
    root = ElementTree.parse("a.SVG").getroot()
    assert [node.text for tag in ("title", "text") for node in root.iter(SVG + tag)] == [name] * 2
    assert not list(root.iter(SVG + "script"))


def test_a_plot_has_labelled_axes_and_true_curves(phys2d, write):
    write("s.yaml", SLIDER + "    probes: [{name: twice, value: 2 * box.x}]")
    phys2d.render("s.yaml", "--plot", "box.x,world.kinetic", "--plot", "twice", "-o", "a.svg")
    texts = {node.text for node in ElementTree.parse("a.svg").iter(SVG + "text")}
    assert {"time (s)", "x (m)", "kinetic (J)", "box.x", "twice", "-2", "18", "0.4"} <= texts
    phys2d.render("s.yaml", "--plot", "box.x", "-o", "a.png")
    picture = Image.open("a.png").convert("RGB")

    def curve_row(x):
        return max(range(picture.height), key=lambda y: picture.getpixel((x, y))[2]
                   - picture.getpixel((x, y))[0])

    left, middle, right = (curve_row(x) for x in (200, 450, 700))
    assert left - middle == pytest.approx(middle - right, abs=2) and left - right > 200
    phys2d.render("s.yaml", *"--every 5 --from 2 --until 3 --plot box.x".split(), "-o", "a.png")
    picture = Image.open("a.png").convert("RGB")
    assert curve_row(200) > curve_row(450) > curve_row(700)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("", "missing -o"),
        ("-o a.jpg", "cannot tell the format of 'a.jpg'"),
        ("-o a.png --size 0x10", "from 1 to 8192"),
        ("-o a.png --size 10x", "WIDTHxHEIGHT"),
        ("-o a.png --region 0,0,0,1", "opposite corners"),
        ("-o a.png --frame 11", "frames are 0 to 10"),
        ("-o a.png --frame 1.5", "whole frames"),
        ("-o a.gif --frame 1", "single picture"),
        ("-o a.gif --from 5 --until 2", "--from 5 is after"),
        ("-o a.png --follow bx", "cannot follow 'bx'"),
        ("-o a.png --plot box.z", "no value 'box.z'"),
        ("-o a.png --plot box.x --size 50x50", "too small"),
        ("-o a.gif --plot box.x", "one .png or .svg"),
        ("-o a.png --liquid-threshold 1,0.5", "rising"),
        ("-o a.png --background blurple", "#rrggbb"),
        ("-o a.png --compare absent.p2log", "absent.p2log"),
        ("-o absent/a.gif", "absent/a.gif"),
        ("-o slider.yaml --format svg", "written over"),
        ("-o /dev/full --format gif", "No space"),
        ("-o /dev/full --format html", "No space"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(phys2d, slider, folder, arguments, message):
    result = phys2d.render(slider, *arguments.split(), status=2, env={"TMPDIR": str(folder)})
    assert message in result.stderr and os.listdir() == [slider]


def test_a_log_cannot_be_run_differently(phys2d, slider):
    phys2d.run(slider)
    assert "is a log" in phys2d.render("slider.p2log", "-n", 5, "-o", "a.png", status=2).stderr


@pytest.mark.parametrize(
    "fault, status",
    [("expect: [{that: box.x < 0}]", 1),
     ("events: [{at: 4, do: [{destroy: {body: box}}]}]\n    probes: [{name: p, value: box.x}]", 2)],
)
def test_a_run_that_goes_wrong_is_still_drawn(phys2d, write, fault, status):
    write("s.yaml", f"{SLIDER}    {fault}")
    assert "s.yaml:" in phys2d.render("s.yaml", "-o", "a.gif", status=status).stderr
    assert Image.open("a.gif").n_frames > 5


def test_an_interruption_leaves_nothing(phys2d, slider, folder):
    process = phys2d.start("render", slider, "--speed", "1e-5", "-o", "a.gif",
                           env={"TMPDIR": str(folder)})
    while process.poll() is None and not (folder / "a.gif.partial").exists():
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait() in (-signal.SIGINT, 128 + signal.SIGINT) and os.listdir() == [slider]


def test_one_signal_ends_a_wait_for_input(phys2d, folder):
    os.mkfifo("pipe")
    process = phys2d.start("render", "pipe", "-o", "a.svg", env={"TMPDIR": str(folder)})
    with open("pipe", "wb"):
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=20) == -signal.SIGTERM
    assert os.listdir() == ["pipe"]


def test_transparent_in_a_scene_is_not_taken_for_no_color(draw, write):
    disc = "{type: dynamic, color: transparent, fixtures: {shape: circle, radius: 3}}"
    write("unseen.yaml", f"world: {{frames: 1}}\nview: {{background: transparent}}\nbodies: {disc}")
    picture = draw("unseen.yaml").convert("RGBA")
    assert picture.getpixel((5, 5))[3] == picture.getpixel((90, 80))[3] == 0
