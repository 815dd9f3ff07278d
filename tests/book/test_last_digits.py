"""Chapter 7's programs for the logistic loss must not depend on a lucky rounding."""

import nbformat
import numpy as np
import pytest
from notebook_rules import code

from tools.contents import ROOT

NEEDED = ("import cvxpy", "sb.setting(", "noisy = ", "def two_stages")


@pytest.mark.slow
@pytest.mark.filterwarnings("error:Solution may be inaccurate")
def test_the_solver_converges_whatever_the_last_digits_of_lam():
    """With the solver's default length of step, several of these fits stall."""
    page = {}
    for cell in code(nbformat.read(ROOT / "book/07-conclusion.ipynb", 4).cells):
        if any(text in cell.source for text in NEEDED):
            exec(cell.source, page)
    noisy, rng = page["noisy"], np.random.default_rng(0)
    for size in 10 ** np.arange(2, 8):
        shares = rng.multinomial(size, noisy.weights) / size
        weights = [
            page["two_stages"](noisy, shares, 0.2 * (1 + k * 1e-13), "logistic")[2]
            for k in range(5)
        ]
        assert np.ptp(weights, axis=0).max() < 1e-3
