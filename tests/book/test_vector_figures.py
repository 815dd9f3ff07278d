"""Jupyter's usual setting gives any figure as SVG and as PDF."""

from base64 import b64decode

from bs4 import BeautifulSoup
from nbconvert import MarkdownExporter
from nbformat.v4 import new_code_cell, new_notebook

from tools.contents import BOOK
from tools.refresh import execute

SETTING = '%config InlineBackend.figure_formats = ["svg", "pdf"]'
FIGURES = """
import simbook as sb

def draw(n):
    fig, ax = sb.plots.subplots(figsize=(1, 1))
    ax.set_title(f"n is {n}")
    return fig

sb.plots.show(draw(1), alt="A title.")
sb.explore(draw, [1, 2, 3], label="n", alt="A title.", start=1)
"""
MOVE = """
from ipywidgets.widgets.widget import _instances
(box,) = [w for w in _instances.values() if type(w).__name__ == "VBox"]
slider, _, links, _ = box.children
slider.index = 2
print(links.value)
"""


def test_a_still_a_stored_frame_and_a_live_frame():
    _, figures, move = cells = [*map(new_code_cell, [SETTING, FIGURES, MOVE])]
    notebook = new_notebook(cells=cells)
    execute(notebook)
    still, _, stored = [out.data for out in figures.outputs if "data" in out]
    for bundle, title in [(still, "n is 1"), (stored, "n is 2")]:
        assert title in bundle["image/svg+xml"]
        assert b64decode(bundle["application/pdf"]).startswith(b"%PDF")
    links = BeautifulSoup(move.outputs[-1].text, "html.parser").select("a")
    saved = {a["download"]: b64decode(a["href"].split(",")[1]) for a in links}
    assert b"n is 3" in saved["figure.svg"]
    assert saved["figure.pdf"].startswith(b"%PDF")

    assert SETTING in (BOOK / "teaching-guide.md").read_text(encoding="utf-8")
    del figures.outputs[1:]  # Markdown has no form for a live figure
    files = MarkdownExporter().from_notebook_node(notebook)[1]["outputs"]
    assert b"n is 1" in files["output_1_0.svg"]
    assert files["output_1_0.pdf"].startswith(b"%PDF")
