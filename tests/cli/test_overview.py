"""The examples of phys2d(7) work as they are printed."""

import re
import subprocess


def test_the_examples_run(source_dir, write, folder):
    page = (source_dir / "man/phys2d.7").read_text().replace("\\e", "\\")
    scene, *sessions = re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", page, re.M | re.S)
    write("scenes/drop.yaml", scene)
    subprocess.run(["sh", "-ec", "".join(sessions).replace("$ ", "")], check=True)
    assert (folder / "drop.html").exists() and (folder / "golden/drop.p2log").exists()
    assert len(list(folder.glob("drops/**/*.npz"))) == 20
