"""docs/tutorial.md, followed to the letter. Each yaml block is added to the scene."""

from pages import blocks_of, replay


def test_the_tutorial_prints_what_it_shows(source_dir, write):
    scene = write("scenes/skittles.yaml", "")
    for language, block in blocks_of(source_dir / "docs/tutorial.md"):
        if language == "yaml":
            scene.write_text(scene.read_text() + block)
        else:
            replay(block, ("error", "--golden"))
