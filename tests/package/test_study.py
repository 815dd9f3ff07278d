"""The stored tables of Chapter 10 say what the code does."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from simbook import NORMS, datasets, study
from simbook.domains import Box, FewOnes
from tools.study import runs


def test_a_split_uses_every_row_once_and_scales_by_the_training_rows():
    data, (X, _) = study.split("wdbc", 0), datasets.load("wdbc")
    assert sorted(map(tuple, [*data.X, *data.X_test])) == sorted(map(tuple, X))
    expected = (data.X_test - data.X.mean(axis=0)) / data.X.std(axis=0)
    assert np.allclose(data.standardised().X_test, expected)


def test_the_scaling_for_a_bound_never_reads_the_rows_that_it_counts():
    X = np.array([0.0, 4.0, *[1.0] * 17, 99.0])[:, None]
    raw = study.Split(X, np.ones(20), np.array([[-5.0], [3.0]]), np.ones(2))
    pilot, data = raw.boxed()
    assert pilot.X.ravel().tolist() == [-1, 1]
    assert data.X.ravel().tolist() == [-0.5] * 17 + [1]
    assert data.X_test.ravel().tolist() == [-1, 0.5]
    assert np.allclose(raw.boxed(Box(-100, 100))[1].X, X[2:] / 100)


@pytest.mark.parametrize(
    "table, keys, replay",
    [
        (
            "comparison",
            ["data", "seed", "method"],
            lambda: runs.comparison_rows("wdbc", 0),
        ),
        (
            "certificates",
            ["data", "seed", "model"],
            lambda: [runs.certificate_row("ionosphere", 0, m) for m in runs.MODELS],
        ),
        (
            "guarantees",
            ["data", "seed", "weight"],
            lambda: [
                {"data": "wdbc", "seed": 0, "weight": 10}
                | study.guarantees("wdbc", 0, 10)
            ],
        ),
        ("kernel", ["seed", "centres"], lambda: [runs.kernel_row(0, 25)]),
        (
            "motifs",
            ["seed", "longest", "norm", "share"],
            lambda: [runs.motif_row(0, 2, norm, 0.1) for norm in NORMS],
        ),
    ],
)
def test_a_replay_agrees_with_the_stored_table(table, keys, replay):
    now = pd.DataFrame(replay()).set_index(keys)
    then = study.stored(table).set_index(keys).loc[now.index]
    assert list(now.columns) == list(then.columns)
    rates = now.filter(regex="error|bound|holdout|adaptive|paper").columns
    # Rounding may tip one row that lies on the boundary.
    assert np.allclose(now[rates], then[rates], rtol=0.002, atol=0.011, equal_nan=True)


@pytest.mark.parametrize("p", [1, 2, np.inf])
def test_the_motif_domain_has_the_largest_norm_of_its_corners(p):
    weights = np.array([0.5, -3, 1, 2, 0])
    corners = np.array([x for x in product([0, 1], repeat=5) if sum(x) <= 3])
    expected = np.linalg.norm(corners * weights, p, axis=1).max()
    assert FewOnes(3).largest_norm(5, p, weights) == pytest.approx(expected)


def test_the_motif_domain_holds_its_own_rows_and_no_fuller_ones():
    X, domain = study.motif_split(2, 0).X, study.motif_domain(2)
    domain.check(X)
    with pytest.raises(ValueError, match="adds up to 119"):
        FewOnes(domain.ones - 1).check(X)
    with pytest.raises(ValueError, match="outside the domain"):
        domain.check(-X)
