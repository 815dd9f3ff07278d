"""tools.refresh stores the same bytes each time, and never a failed run."""

import base64

import nbformat
import notebook_rules as rules
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tools.refresh import execute, normalise, refresh

SLIDER = """
import simbook as sb
from tqdm import tqdm

for _ in tqdm(range(2)):
    print("step", flush=True)
sb.explore(lambda _: sb.plots.subplots()[0], [1, 2], label="n", alt="Empty axes.")
"""


def write(path, source):
    notebook = new_notebook(cells=[new_code_cell(source)], metadata={"editor": "mine"})
    nbformat.write(notebook, path)
    return path


def test_two_runs_give_the_same_bytes(tmp_path):
    first, second = (write(tmp_path / name, SLIDER) for name in ("a.ipynb", "b.ipynb"))
    assert first.read_bytes() != second.read_bytes()  # cell ids are drawn at random
    refresh(first)
    refresh(second)
    assert first.read_bytes() == second.read_bytes()
    notebook = nbformat.read(first, as_version=4)
    steps, slider = notebook.cells[0].outputs
    assert steps.text == "step\nstep\n"
    assert set(slider.data) == {"text/html", "text/plain"}
    assert not list(rules.metadata_is_minimal(notebook))


def test_without_a_run_the_outputs_stay_and_a_solution_is_labelled(tmp_path):
    output = new_output("stream", name="stdout", text="stored")
    cell = new_code_cell("1 / 0", outputs=[output], metadata={"tags": ["solution"]})
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "a.ipynb")
    refresh(tmp_path / "a.ipynb", run=False)
    (cell,) = nbformat.read(tmp_path / "a.ipynb", as_version=4).cells
    assert cell.source.startswith("# Solution")
    assert cell.outputs == [output]


def test_failed_run_leaves_the_file_alone(tmp_path):
    path = write(tmp_path / "a.ipynb", "1 / 0")
    before = path.read_bytes()
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        refresh(path)
    assert path.read_bytes() == before


def test_tags_decide_what_jupyterlab_folds():
    tags = [["hide-input"], ["solution"], []]
    cells = [new_code_cell("1", metadata={"tags": t, "scrolled": True}) for t in tags]
    notebook = new_notebook(cells=cells)
    normalise(notebook)
    plot, solution, plain = notebook.cells
    assert plot.metadata.jupyter == {"source_hidden": True}
    assert solution.metadata.jupyter == {"source_hidden": True, "outputs_hidden": True}
    assert plain.metadata == {}
    assert len({cell.id for cell in notebook.cells}) == 3


def test_figures_come_as_svg_and_pdf_on_request():
    setting = "%config InlineBackend.figure_formats = ['svg', 'pdf']"
    still = "sb.plots.show(sb.plots.subplots()[0], alt='Empty axes.')"
    notebook = new_notebook(cells=[*map(new_code_cell, [setting, SLIDER, still])])
    execute(notebook)
    for cell in notebook.cells[1:]:
        data = cell.outputs[-1].data
        assert "<svg" in data["image/svg+xml"]
        assert base64.b64decode(data["application/pdf"]).startswith(b"%PDF")
