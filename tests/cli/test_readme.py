"""The README's scene, commands and links. CI runs its ./dev commands."""

import re

from pages import blocks_of, replay


def test_the_readme_prints_what_it_shows(source_dir, write):
    blocks = dict(blocks_of(source_dir / "README.md"))
    write("throw.yaml", blocks["yaml"])
    replay(blocks["console"])


def anchors_of(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_its_heading(source_dir):
    pages = [source_dir / "README.md", *(source_dir / "docs").glob("*.md")]
    links = [
        (page.parent / path if path else page, anchor)
        for page in pages
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8"))
    ]
    assert len(links) > 10
    assert [file for file, _ in links if not file.exists()] == []
    assert [(file, name) for file, name in links if name and name not in anchors_of(file)] == []
