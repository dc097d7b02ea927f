"""docs/tutorial.md, followed to the letter.

A yaml block is added to the scene. In a console block, `...` stands for any output.
"""

import re
import subprocess


def test_the_tutorial_prints_what_it_shows(source_dir, write):
    page = (source_dir / "docs/tutorial.md").read_text()
    scene = write("scenes/skittles.yaml", "")
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
        if language == "yaml":
            scene.write_text(scene.read_text() + block)
            continue
        for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = step.partition("\n")
            done = subprocess.run(
                command, shell=True, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
            pattern = ".*".join(re.escape(part) for part in shown.strip().split("..."))
            assert re.fullmatch(pattern, done.stdout.strip(), re.S), f"{command}\n{done.stdout}"
            assert done.returncode == 0 or "error" in shown or "--golden" in command, done.stdout
