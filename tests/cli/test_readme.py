"""The README's scene, commands and links. CI runs its ./dev commands."""

import re

from pages import blocks_of, replay


def test_the_readme_prints_what_it_shows(source_dir, write):
    blocks = dict(blocks_of(source_dir / "README.md"))
    write("throw.yaml", blocks["yaml"])
    replay(blocks["console"])


def test_every_link_leads_to_a_file(source_dir):
    pages = [source_dir / "README.md", *(source_dir / "docs").glob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\(([^):#]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
