"""Run All passes over the solutions, and a student can run one on purpose."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools import refresh

MINE, FIRST, SECOND, FAILING, CHECK = range(5)
SOURCES = [
    "import simbook as sb\nanswer = 'mine'",
    "answer, extra = 'secret', 2\nprint(answer)",
    "answer * extra",
    "answer = 'secret'\nassert not answer",
    "print(answer, 'extra' in globals())",
]


@pytest.fixture
def run(monkeypatch):
    """Run cells in the given order in a student's kernel, and return the outputs."""
    monkeypatch.setitem(refresh.KERNEL_ENVIRONMENT, "SIMBOOK_RUN_SOLUTIONS", "")
    page = new_notebook(cells=[new_code_cell(source) for source in SOURCES])
    for number in (FIRST, SECOND, FAILING):
        page.cells[number].metadata.tags = ["solution"]
    page.cells.insert(FAILING, nbformat.v4.new_markdown_cell("Another exercise."))
    refresh.label_solutions(page)
    del page.cells[FAILING]

    def run(*order):
        go_on = {"tags": ["raises-exception"]}
        cells = [new_code_cell(page.cells[n].source, metadata=go_on) for n in order]
        refresh.execute(new_notebook(cells=cells))
        return [str(cell.outputs) for cell in cells]

    return run


def test_run_all_shows_nothing_and_a_second_run_in_a_row_does(run):
    everything = [MINE, FIRST, SECOND, FAILING, CHECK]
    on_purpose = [FIRST, FIRST, SECOND, CHECK, FAILING, FAILING, CHECK]
    outputs = run(*everything, *on_purpose, *everything)
    for whole_page in (outputs[:5], outputs[-5:]):
        assert "secret" not in str(whole_page)
        assert "twice in a row" in whole_page[FIRST]
        assert "mine False" in whole_page[CHECK]
    skipped, first, second, check, _, failed, last_check = outputs[5:-5]
    assert "secret" not in skipped
    assert "secret" in first and "secretsecret" in second and "AssertionError" in failed
    assert "mine False" in check and "mine False" in last_check
