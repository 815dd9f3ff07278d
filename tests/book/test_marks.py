"""Every link in the book has a target in JupyterLab, and no file holds a mark."""

import asyncio
import re
from functools import cache

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_markdown_cell, new_notebook

from tools.contents import written_pages
from tools.marks import (
    MarkingContentsManager,
    heading_anchor,
    marked_prose,
    plain_prose,
)

SOURCES = [
    "# 4. Title\n\n```python\n## a comment\n```\n\nSo.\n\n## What's left?",
    "**Lemma A.2 (Two).** Both\n$$\na \\tag{3} \\\\ b \\tag{4.1'}\n$$\n\n$$\nc\n$$",
    "**Proof.**\n\n1. First,\n\n   $$\n   d \\tag{5}\n   $$",
]


def anchors_in(text):
    """As JupyterLab names them: a heading by its words, with their case."""
    headings = re.findall(r"^#+ (.+)", text, re.M) + re.findall(r">(.+)</h6>", text)
    named = re.findall(r'<\w+ id="(.+?)"', text)
    return [heading.replace(" ", "-") for heading in headings] + named


def test_each_target_gets_the_anchor_that_the_site_gives_it():
    title, lemma, proof = map(marked_prose, SOURCES)
    assert re.findall(r">(.+)</h6>\n\n(.*)", title) == [
        ("whats-left", "## What's left?")
    ]
    assert anchors_in(lemma) == ["lemma-a-2", "equation-3", "equation-4-1-prime"]
    assert lemma.startswith('<h6 class="mark-statement ')
    assert proof.startswith('<div class="mark-proof">')
    assert re.search(r"\n   <h6.*>equation-5</h6>\n\n   \$\$", proof)  # in the list
    assert heading_anchor("The $L^1$ norm, by hand") == "the--norm-by-hand"


@pytest.mark.parametrize(("folder", "marks"), [("book", 5), ("handouts", 0)])
def test_a_chapter_opens_with_marks_and_is_saved_without(tmp_path, folder, marks):
    path = tmp_path / folder / "page.ipynb"
    path.parent.mkdir()
    nbformat.write(new_notebook(cells=[*map(new_markdown_cell, SOURCES)]), path)
    before = path.read_bytes()
    manager = MarkingContentsManager(root_dir=str(tmp_path))
    manager.notary = NotebookNotary(db_file=":memory:", secret=b"test")
    model = asyncio.run(manager.get(f"{folder}/page.ipynb"))
    assert str(model["content"]).count("<h6") == marks
    asyncio.run(manager.save(model, model["path"]))
    assert path.read_bytes() == before


@cache
def prose_of(path):
    if path.suffix == ".md":
        return [path.read_text(encoding="utf-8")]
    cells = nbformat.read(path, as_version=4).cells
    return [cell.source for cell in cells if cell.cell_type == "markdown"]


@cache
def targets_in(path):
    return anchors_in("\n".join(map(marked_prose, prose_of(path))))


@pytest.mark.parametrize("path", written_pages(), ids=lambda path: path.stem)
def test_the_file_is_plain_and_marks_come_off_exactly(path):
    for source in prose_of(path):
        assert plain_prose(marked_prose(source)) == source


@pytest.mark.parametrize("path", written_pages(), ids=lambda path: path.stem)
def test_links_have_targets(path):
    links = re.findall(r"\]\(([\w./-]*)#([^)\s]+)\)", "\n".join(prose_of(path)))
    lost = [
        f"{page}#{anchor}"
        for page, anchor in links
        if anchor not in targets_in(path.parent / (page or path.name))
    ]
    assert lost == []
