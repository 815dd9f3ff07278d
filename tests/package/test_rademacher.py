import itertools
import math
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import simbook as sb

LIMITS = [(-1, 2), (-3, 1), (0, 0.5)]
BOX = sb.Box(*zip(*LIMITS, strict=True))
CORNERS = np.array(list(itertools.product(*LIMITS)))
X = np.random.default_rng(0).uniform(BOX.low, BOX.high, size=(6, 3))


@pytest.mark.parametrize("norm", sb.NORMS)
def test_x_star_against_every_pair_of_corners(norm):
    dual = sb.get_norm(norm).dual
    expected = max(dual(np.outer(a, b)) for a in CORNERS for b in CORNERS)
    assert sb.x_star(norm=norm, domain=BOX, d=3) == pytest.approx(expected)


@pytest.mark.parametrize("norm", sb.NORMS)
def test_exact_against_the_literal_formula(norm):
    dual = sb.get_norm(norm).dual
    suprema = [
        max(dual(np.outer(np.array(signs) @ X / 6, x)) for x in CORNERS)
        for signs in itertools.product([-1, 1], repeat=6)
    ]
    found = sb.rademacher.exact(X, norm=norm, domain=BOX)
    assert found == pytest.approx(np.mean(suprema))


def test_exact_over_many_batches_is_the_mean_distance_of_a_random_walk():
    found = sb.rademacher.exact(np.ones((20, 1)), norm="l1", domain=sb.Ball(1))
    assert found == pytest.approx(math.comb(20, 10) / 2**20)


@pytest.mark.parametrize("norm", sb.NORMS)
def test_estimates_scatter_round_the_exact_value_as_their_errors_say(norm):
    given = {"norm": norm, "domain": BOX}
    exact = sb.rademacher.exact(X, **given)
    runs = [sb.rademacher.estimate(X, random_state=s, **given) for s in range(200)]
    scores = np.array([(run.value - exact) / run.stderr for run in runs])
    assert abs(scores.mean()) < 0.25
    assert 0.85 < scores.std() < 1.15
    assert runs[0] == sb.rademacher.estimate(X, random_state=0, **given)


def test_estimate_never_holds_all_its_signs():
    tracemalloc.start()
    sb.rademacher.estimate(np.ones((30_000, 1)), norm="l1", domain=sb.Ball(1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000 * 1000 * 8 / 5


def test_closed_forms_by_hand():
    given = {"m": 100, "d": 4, "domain": sb.Box(-3, 1)}  # R_inf = 3 and R_2 = 6
    paper, massart = 0.2 * math.sqrt(math.e * math.log(5)), math.sqrt(math.log(8) / 50)
    found = [sb.rademacher.upper_bound(norm=norm, **given) for norm in sb.NORMS]
    assert found == pytest.approx([9 * paper, 3.6, 18 * paper, 3.6])
    found = [sb.rademacher.massart_bound(norm=n, **given) for n in ("l1", "l21")]
    assert found == pytest.approx([9 * massart, 18 * massart])


@pytest.mark.parametrize("norm", sb.NORMS)
def test_bounds_hold_on_the_corners_of_a_cube(norm):
    corners = np.random.default_rng(1).choice([-1.0, 1.0], size=(12, 40))
    given = {"norm": norm, "domain": sb.Box(-1, 1)}
    exact = sb.rademacher.exact(corners, **given)
    assert exact <= sb.rademacher.upper_bound(m=12, d=40, **given)
    if norm in ("l1", "l21"):
        assert exact <= sb.rademacher.massart_bound(m=12, d=40, **given)


@pytest.mark.parametrize("shape", [(24, 4097), (20, 70_000)])
def test_exact_refuses_too_many_columns(shape):
    with pytest.raises(ValueError, match="columns.*estimate"):
        sb.rademacher.exact(np.zeros(shape), norm="l1", domain=sb.Ball(1))


def test_exact_takes_many_columns_when_there_are_few_rows():
    found = sb.rademacher.exact(np.ones((2, 10**6)), norm="l1", domain=sb.Box(-1, 1))
    assert found == pytest.approx(0.5)


@pytest.mark.parametrize("norm", sb.NORMS)
@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.coo_matrix])
def test_sparse_rows_give_the_dense_answers(norm, kind):
    rows, given = np.where(X > 0.2, X, 0), {"norm": norm, "domain": BOX}
    exact, estimate = sb.rademacher.exact, sb.rademacher.estimate
    assert exact(kind(rows), **given) == pytest.approx(exact(rows, **given))
    found = estimate(kind(rows), random_state=0, **given)
    assert found.value == pytest.approx(estimate(rows, random_state=0, **given).value)


def test_a_million_sparse_features_take_little_memory():
    rows = sparse.eye_array(400, 10**6, format="csr")  # every sum has length 1 / 20
    tracemalloc.start()
    paper = sb.rademacher.estimate(rows, norm="trace", domain=sb.Ball(1), n_draws=20)
    linear = sb.rademacher.average(sb.hypotheses.LinearBall(), rows, n_draws=20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [paper.value, linear.value] == pytest.approx([0.05, 0.05])
    assert peak < 80e6
