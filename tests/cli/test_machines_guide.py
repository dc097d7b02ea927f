"""docs/machines.md, followed to the letter."""

import pytest

from conftest import BUILD_DIR
from pages import blocks_of, replay


@pytest.mark.skipif("-lcairo" not in (BUILD_DIR / "Makefile").read_text(), reason="needs cairo")
def test_the_page_prints_what_it_shows(source_dir, write, monkeypatch):
    leaks = source_dir / "tests/cli/known_leaks.txt"
    monkeypatch.setenv("LSAN_OPTIONS", f"print_suppressions=0:suppressions='{leaks}'")
    for language, block in blocks_of(source_dir / "docs/machines.md"):
        if language == "yaml":
            write("bucket.yaml", block)
        else:
            replay(block)
