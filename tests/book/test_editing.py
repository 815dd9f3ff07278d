"""A chapter runs to its end with any settings that it offers."""

import editing
import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.contents import notebooks
from tools.quick_run import run_quickly
from tools.refresh import execute, label_solutions

# `among` lists its values in order, so its ends serve as the ends of `between` do.
ENDS = {"lowest": lambda values: values[0], "highest": lambda values: values[-1]}
RUNS = [
    # A group to each, so that xdist shares them out.
    pytest.param(path, end, id=name, marks=pytest.mark.xdist_group(name))
    for path in notebooks()
    if "sb.setting(" in path.read_text(encoding="utf-8")
    for end in ENDS
    for name in [f"{path.stem}-{end}"]
]
SETTINGS = """m = sb.setting("m", 20, between=(8, 30), described=20)  # rows
# the penalty
norm = sb.setting("norm", "l21", among=["l1", "l21", "trace"], described="l21")"""
IMPORTS, PARAMETERS, CHECK, HEADING, EXERCISE, SOLUTION, CODE, MORE, LAST = range(9)


def run_at_one_end(notebook, end):
    """Put every setting and every control at that end, and draw that one frame."""

    def explore(draw, values, controls=None, **rest):
        picks = {name: ENDS[end](list(menu)) for name, menu in (controls or {}).items()}
        draw(ENDS[end](list(values)), **picks)

    editing.change_settings(notebook, ENDS[end])
    run_quickly(notebook, explore)


# As in a kernel, where a warning stops nothing.
@pytest.mark.filterwarnings("default", "ignore::ResourceWarning")
@pytest.mark.parametrize(("path", "end"), RUNS)
def test_page_runs_with_other_settings(path, end):
    run_at_one_end(nbformat.read(path, as_version=4), end)


def tagged(tag, source="1"):
    return new_code_cell(source, metadata={"tags": [tag]})


def small_page():
    cells = [
        new_code_cell("import simbook as sb"),
        tagged("parameters", SETTINGS),
        new_code_cell('assert m < 30, f"{m} rows under {norm} are too many"'),
        new_markdown_cell("The end.\n\n## Exercises"),
        new_markdown_cell("**Exercise 4.1.** *(Code)* Add."),
        new_markdown_cell("<details>\n<summary>Solution</summary>\n\n2\n\n</details>"),
        tagged("solution"),
        tagged("solution"),
        new_markdown_cell("Well done."),
    ]
    notebook = new_notebook(cells=cells)
    label_solutions(notebook)
    return notebook


def test_a_range_that_is_too_wide_is_noticed():
    notebook = small_page()
    with pytest.raises(AssertionError, match="30 rows under trace are too many"):
        run_at_one_end(notebook, "highest")


def test_a_value_out_of_range_gets_one_sentence_and_no_traceback():
    notebook = small_page()
    editing.change_settings(notebook, lambda values: 99)
    with pytest.raises(CellExecutionError):
        execute(notebook)
    (error,) = [out for out in notebook.cells[PARAMETERS].outputs if "ename" in out]
    assert error.traceback == [
        "Set m to a whole number from 8 to 30: this page cannot use 99."
    ]


def breaches(notebook):
    rules = [editing.settings_stand_in_one_cell, *editing.EDITING_RULES]
    return "\n".join(breach for rule in rules for breach in rule(notebook))


def test_good_page_passes():
    assert breaches(small_page()) == ""


@pytest.mark.parametrize(
    ("index", "cell", "message"),
    [
        (PARAMETERS, new_code_cell("m = 20"), "0 cells are tagged"),
        (CHECK, tagged("parameters", SETTINGS), "2 cells are tagged"),
        (CHECK, new_code_cell(editing.SETTING), "outside the `parameters` cell"),
        (PARAMETERS, tagged("parameters", "# none"), "needs a line"),
        (PARAMETERS, tagged("parameters", "m = 20  # rows"), "in the form"),
        (PARAMETERS, tagged("parameters", SETTINGS.replace("# rows", "")), "form"),
        (PARAMETERS, tagged("parameters", SETTINGS.replace('"m"', '"n"')), "form"),
        (PARAMETERS, tagged("parameters", SETTINGS.replace("30", "top")), "literal"),
        (CHECK, new_code_cell("for n in [1]:\n    assert n"), "no message"),
        (CHECK, new_code_cell("np.testing.assert_allclose(1, 1)"), "np.testing"),
        (CHECK, new_code_cell("from numpy.testing import assert_equal"), "np.testing"),
        (HEADING, new_markdown_cell("## More"), "under the heading"),
        (LAST, new_markdown_cell("## Summary"), "'Summary' follows"),
        (MORE, tagged("solution"), "mend the first line"),
    ],
)
def test_breach_is_noticed(index, cell, message):
    notebook = small_page()
    notebook.cells[index] = cell
    assert message in breaches(notebook)
