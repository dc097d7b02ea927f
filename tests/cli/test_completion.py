"""Bash completion, driven as bash would drive it."""

import pathlib
import re
import subprocess

import pytest

from conftest import PROGRAMS

LIBRARY = pathlib.Path("/usr/share/bash-completion/bash_completion")
pytestmark = pytest.mark.skipif(not LIBRARY.exists(), reason="needs bash-completion")

DRIVER = """
source "$1"; source "$2"
COMP_LINE=$3 COMP_POINT=${#3}
read -ra COMP_WORDS <<<"$3"
[[ $3 == *" " ]] && COMP_WORDS+=("")
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_phys2d "${COMP_WORDS[0]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.fixture
def complete(source_dir):
    def offers(line):
        command = ["bash", "-c", DRIVER, "bash", LIBRARY, source_dir / "share/phys2d.bash", line]
        return set(subprocess.run(command, capture_output=True, text=True).stdout.split())

    return offers


@pytest.mark.parametrize("program", PROGRAMS)
def test_every_option_is_offered(phys2d, complete, program):
    help_text = phys2d.call(program, "--help").stdout
    options = set(re.findall(r"^ +(?:-., )?(--[a-z-]+)", help_text, re.M))
    assert {"--help", "--version"} <= options == complete(f"phys2d-{program} --")


@pytest.mark.parametrize(
    "line, offers",
    [
        ("phys2d-run --sol", {"--solver"}),
        ("phys2d-run --solver ", {"soft", "classic"}),
        ("phys2d-run --frames ", set()),
        ("phys2d-run -n ", set()),
        ("phys2d-run --json ", {"car.yaml"}),
        ("phys2d-run car.yaml --golden ", {"car.p2log"}),
        ("phys2d-dump ", {"car.p2log"}),
        ("phys2d-dump --table p", {"properties", "particles", "probes"}),
        ("phys2d-dump -t w", {"world"}),
        ("phys2d-dump --format c", {"csv", "csv.gz"}),
        ("phys2d-diff --ignore j", {"joints"}),
        ("phys2d-check --format t", {"tap", "text"}),
        ("phys2d-scene ", {"validate", "expand", "schema", "import"}),
        ("phys2d-scene validate ", {"car.yaml"}),
        ("phys2d-render ", {"car.yaml", "car.p2log"}),
        ("phys2d-render --format h", {"html"}),
        ("phys2d-render --compare c", {"car.yaml", "car.p2log"}),
    ],
)
def test_offers_fit_their_place(complete, write, line, offers):
    for name in "car.yaml", "car.p2log", "notes.txt":
        write(name, "")
    assert complete(line) == offers


@pytest.mark.parametrize("line", ["phys2d-dump --unpack ", "phys2d-sweep -o "])
def test_only_folders_are_offered_for_a_folder(complete, write, line):
    write("car.yaml", "")
    pathlib.Path("runs").mkdir()
    assert complete(line) == {"runs"}
