"""Dress plain notebook cells as a textbook: boxes, listings, folds and alt text."""

import base64
import hashlib
import re
from pathlib import PurePath
from typing import Any

import nbformat
from conventions import STATEMENTS, opening, slug, unmarked
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.application import Sphinx

LISTING = re.compile(r"sb\.source\([^\n]*(\n[ )][^\n]*)*")
PUNCTUATION = re.compile(r"[,.;:?!)]+")


def dress_notebook(app: Sphinx, docname: str, source: list[str]) -> None:
    """Rewrite a notebook on its way into the parser. The file is not changed."""
    if not str(app.env.doc2path(docname)).endswith(".ipynb"):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    app.env.temp_data["alt_texts"] = alt_texts(notebook)
    anchors: set[str] = set()
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        cell.source = unmarked(cell.source)
        if cell.cell_type == "markdown":
            cell.source = boxed(cell.source, anchors)
        is_solution = "solution" in cell.metadata.get("tags", [])
        if cell.cell_type == "code" and LISTING.fullmatch(cell.source.strip()):
            cell.metadata.tags = ["listing"]  # and so no tag that would fold it
        cells += folded(cell) if is_solution and cell.cell_type == "code" else [cell]
    notebook.cells = cells
    source[0] = nbformat.writes(notebook)


def boxed(source: str, anchors: set[str]) -> str:
    """Wrap a cell in an element that book.css styles and a link can point to."""
    start = opening(source)
    if start is None:
        return source
    classes = f"book-{start.kind}"
    if start.kind in STATEMENTS:
        classes += " book-statement"
    attributes = f'class="book-box {classes}"'
    anchor = slug(f"{start.kind} {start.number}")
    if start.number and anchor not in anchors:
        anchors.add(anchor)
        attributes += f' id="{anchor}"'
    return f"<div {attributes}>\n\n{source}\n\n</div>"


def folded(cell: NotebookNode) -> list[NotebookNode]:
    """Hide a solution's code and its output behind one fold."""
    cell.metadata.tags = ["solution"]
    before = '<div class="book-box book-solution"><details>'
    return [
        new_markdown_cell(f"{before}<summary>Solution code</summary>"),
        cell,
        new_markdown_cell("</details></div>"),
    ]


def alt_texts(notebook: NotebookNode) -> dict[str, str]:
    """Alt text by the hash of the picture, which MyST-NB uses as its file name."""
    texts = {}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                picture = base64.b64decode(output.data["image/png"])
                texts[hashlib.sha256(picture).hexdigest()] = alt
    return texts


def add_alt_texts(app: Sphinx, doctree: nodes.document) -> None:
    texts = app.env.temp_data.get("alt_texts", {})
    for image in doctree.findall(nodes.image):
        if alt := texts.get(PurePath(image["uri"]).stem):
            image["alt"] = alt


def hold_punctuation(app: Sphinx, doctree: nodes.document) -> None:
    """A browser would break the line between a formula and the comma after it."""
    for formula in list(doctree.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and (marks := PUNCTUATION.match(after)):
            together = nodes.inline(classes=["book-unbroken"])
            formula.parent.replace(formula, together)
            together += [formula, nodes.Text(marks[0])]
            after.parent.replace(after, nodes.Text(after[marks.end() :]))


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", dress_notebook)
    app.connect("doctree-read", add_alt_texts)
    app.connect("doctree-read", hold_punctuation)
    return {"parallel_read_safe": True}
