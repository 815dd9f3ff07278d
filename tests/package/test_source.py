"""``sb.source`` shows the code that really runs."""

import importlib
import os
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

import simbook as sb
from simbook.support.formulas import formula


@formula
def area(side):
    """The docstring,

    of several lines.
    """
    return side**2  # a comment


def checked_area(side):
    """Another docstring."""
    return area(abs(side))


@pytest.fixture
def listing(monkeypatch):
    """Call ``sb.source``, and return what it displays."""
    shown = []
    module = importlib.import_module("simbook.display.source")
    monkeypatch.setattr(module, "display", shown.append)
    return lambda *functions: (sb.source(*functions), shown.pop())[1]


def test_only_the_decorator_and_the_docstring_are_left_out(listing):
    code = "def area(side):\n    return side**2  # a comment"
    assert repr(listing(area)) == code
    assert listing(area)._repr_markdown_() == f"````python\n{code}\n````"


def test_a_formula_follows_its_caller_once(listing):
    lines = repr(listing(checked_area, area)).splitlines()
    definitions = [line for line in lines if line.startswith("def")]
    assert definitions == ["def checked_area(side):", "def area(side):"]


def test_the_listing_of_a_method_names_its_file_and_class_and_runs(listing):
    code = repr(listing(sb.get_norm("l1").value))
    assert code.startswith("# simbook/norms/built_in.py, class L1\n")
    names = {"np": np, "Array": np.ndarray}
    exec(code, names)
    assert names["value"](None, np.array([[1.0, -2.0], [-2.0, 4.0]])) == 9


@pytest.mark.parametrize("given", [(), (3.0,), ("area",), (len,), (area, sb.Ball)])
def test_anything_but_python_functions_is_refused(given):
    with pytest.raises(ValueError, match="Pass the function itself"):
        sb.source(*given)


def test_a_function_without_source_is_refused():
    with pytest.raises(ValueError, match="no source for <lambda>"):
        sb.source(eval("lambda x: x"))


def test_nbval_notices_a_changed_line(listing, tmp_path):
    """Two cells store one listing. The second is run on a function that differs."""
    shown = listing(area)
    stored = {"text/plain": repr(shown), "text/markdown": shown._repr_markdown_()}
    cells = []
    for count, (name, power) in enumerate([("same", "**2"), ("changed", "**3")], 1):
        (tmp_path / f"{name}.py").write_text(repr(shown).replace("**2", power))
        code = f"import simbook as sb, {name}\nsb.source({name}.area)"
        outputs = [new_output("display_data", stored)]
        cells.append(new_code_cell(code, outputs=outputs, execution_count=count))
    nbformat.write(new_notebook(cells=cells), tmp_path / "listing.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-rA"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    run = subprocess.run(
        [*command, "-p", "nbval.plugin"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert "PASSED listing.ipynb::Cell 0" in run.stdout, run.stdout
    assert "FAILED listing.ipynb::Cell 1" in run.stdout
    assert "side**3" in run.stdout
