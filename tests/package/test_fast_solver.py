"""The parts of the fast solver: working sets, exact zeros, the path and the limits."""

import cvxpy as cp
import numpy as np
import pytest
from duality import stage_one_bracket, stage_two_bracket
from scipy import sparse
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning

import simbook as sb
from simbook.norms import L1, L21
from simbook.solvers import reference
from simbook.solvers.fast import interior_point
from simbook.solvers.fast.constraints import CONSTRAINTS
from simbook.solvers.fast.separator import factorise_scores, nonzero_eigenpairs
from simbook.study import split
from simbook.support.linalg import singular_values
from tools.benchmarks.data import correlated_sample
from tools.benchmarks.timing import peak_bytes

each_norm = pytest.mark.parametrize("norm", sb.NORMS)
X, y = correlated_sample(150, 12)


def learn(X, y, norm, share=0.01, **options):
    lam = share * sb.lambda_max(X, y, norm=norm)
    return lam, sb.learn_similarity(X, y, norm=norm, lam=lam, **options)


def assert_both_stages_optimal(X, y, norm, share=0.01):
    lam, fit = learn(X, y, norm, share)
    lower, value = stage_one_bracket(X, y, norm, lam, 1, fit.A, fit.beta)
    assert value - lower <= 1e-6 * value
    separator = sb.learn_separator(X, y, fit.A)
    lower, value = stage_two_bracket(X, y, fit.A, 1, separator.alpha, separator.beta)
    assert value - lower <= 1e-6
    assert np.count_nonzero(separator.alpha) <= np.linalg.matrix_rank(fit.A)


@each_norm
def test_the_derivatives_match_finite_differences(norm):
    rng = np.random.default_rng(0)
    u, v, dv = rng.normal(size=(3, 5))
    constraints = CONSTRAINTS[type(sb.get_norm(norm))](u / np.linalg.norm(u))
    eta, deta = rng.uniform(0.5, 2, size=(2, constraints.count))
    at = constraints.derivatives(v, eta)
    after, before = (
        constraints.derivatives(v + h * dv, eta + h * deta) for h in (1e-6, -1e-6)
    )
    coupled = 0 if at.coupling is None else at.coupling @ deta
    expected_w = np.dot(at.curvature, dv) + at.gradients @ deta
    expected_values = dv @ at.gradients - coupled
    np.testing.assert_allclose((after.w - before.w) / 2e-6, expected_w, atol=1e-7)
    np.testing.assert_allclose(
        (after.values - before.values) / 2e-6, expected_values, atol=1e-7
    )


@each_norm
@pytest.mark.parametrize(
    "kind", ["noisy", "separable", "sorted and rare", "ties", "heavy tails"]
)
def test_many_rows(norm, kind):
    X, y = correlated_sample(30_000 if kind == "noisy" else 6_000, 8)
    if kind == "separable":
        y = np.sign(X[:, 0] - X[:, 3])
    if kind == "sorted and rare":
        X = np.column_stack([X[np.argsort(X[:, 0] + X[:, 5])], np.ones(len(X))])
        y = np.where(np.arange(len(X)) < 60, 1.0, -1.0)
    if kind == "ties":
        X = np.sign(X[:, :4])
    if kind == "heavy tails":
        X = X**5
    assert_both_stages_optimal(X, y, norm)


@each_norm
@pytest.mark.parametrize(("m", "share"), [(20, 0.01), (400, 0.1)])
def test_many_features(norm, m, share):
    assert_both_stages_optimal(*correlated_sample(m, 160), norm, share)


def test_a_start_that_misleads_costs_time_but_not_accuracy(monkeypatch):
    monkeypatch.setattr(interior_point, "CAUTION", 1e-12)
    assert_both_stages_optimal(*correlated_sample(4000, 8), "l1")


def test_l1_when_no_pair_of_features_can_be_screened_out():
    X, y = correlated_sample(200, 45)
    assert_both_stages_optimal(X / (y @ X), y, "l1")


@pytest.mark.parametrize("copies", [1, 30])
def test_stage_two_with_many_rows_and_a_matrix_of_high_rank(copies):
    X, y = (
        np.repeat(part, copies, 0) for part in correlated_sample(1500 // copies, 20)
    )
    A = np.diag(np.geomspace(1, 1e-7, 20) * (-1) ** np.arange(20))
    separator = sb.learn_separator(X, y, A)
    lower, value = stage_two_bracket(X, y, A, 1, separator.alpha, separator.beta)
    assert value - lower <= 1e-6
    assert np.count_nonzero(separator.alpha) <= 20


def test_stage_two_finds_a_feature_that_few_examples_have():
    X = np.zeros((3000, 3))
    X[:110, 0], X[110:230, 1], X[230:, 2] = 1, 1, 1
    y = np.where(X[:, 1] == 1, -1.0, 1.0)
    assert sb.learn_separator(X, y, 3 * np.eye(3)).objective < 1e-8


@pytest.mark.parametrize("share", [0.5, 0.1, 0.01, 1e-3, 1e-4])
@pytest.mark.parametrize(("m", "d"), [(150, 12), (15, 25)])
def test_l1_has_the_support_of_the_simplex_method(m, d, share):
    X, y = correlated_sample(m, d)
    lam, fit = learn(X, y, "l1", share)
    mu, (first, second) = y @ X / m, np.triu_indices(d)
    entries = np.where(first == second, 1, 2)
    Z = y[:, None] * (X[:, first] * mu[second] + X[:, second] * mu[first]) * entries / 2
    costs = np.r_[lam * entries, lam * entries, np.full(m, 1 / m)]
    x = linprog(
        costs / lam, np.hstack([-Z, Z, -np.eye(m)]), -np.ones(m), method="highs-ds"
    ).x
    vertex = x[: len(first)] - x[len(first) : -m]
    np.testing.assert_array_equal(fit.A[first, second] != 0, np.abs(vertex) > 1e-10)
    np.testing.assert_allclose(fit.A[first, second], vertex, atol=1e-4)


@pytest.mark.parametrize("share", [0.5, 0.2, 0.05])
def test_l21_drops_exactly_the_rows_that_cvxpy_makes_tiny(share):
    A = learn(X, y, "l21", share)[1].A
    rows = np.linalg.norm(learn(X, y, "l21", share, solver="cvxpy")[1].A, axis=1)
    assert 0 < A.any(axis=1).sum() < len(A)
    np.testing.assert_array_equal(A.any(axis=1), rows > 1e-6 * rows.max())


@pytest.mark.parametrize(
    ("name", "seed", "share"),
    [("breast", 8, 0.01), ("spambase", 0, 0.003), ("spambase", 4, 0.001)],
)
def test_alpha_is_a_vertex_when_the_budget_only_just_suffices(name, seed, share):
    data = split(name, seed).standardised()
    X = np.column_stack([data.X, np.ones(len(data.y))])
    assert_both_stages_optimal(X, data.y, "l1", share)


def test_alpha_has_the_least_sum_that_gives_its_classifier():
    X, y = correlated_sample(1500, 8)
    A = 100 * np.diag(np.arange(1.0, 9))
    fit = sb.learn_separator(X, y, A)
    atoms = A @ X.T
    least = linprog(np.ones(3000), A_eq=np.hstack([atoms, -atoms]), b_eq=fit.coef).fun
    assert np.abs(fit.alpha).sum() == pytest.approx(least, rel=1e-3)


@pytest.mark.parametrize("rank", [0, 1, 2, 4, 5, 60])
def test_factorisations_of_any_rank(rank):
    rng = np.random.default_rng(rank)
    vectors = rng.normal(size=(60, rank))
    A = vectors * np.geomspace(1, 1e-6, rank) * rng.choice([-1, 1], rank) @ vectors.T
    values, vectors = nonzero_eigenpairs(A)
    assert len(values) == rank
    np.testing.assert_allclose(vectors * values @ vectors.T, A, atol=1e-11)
    assert singular_values(A).sum() == pytest.approx(
        np.linalg.norm(A, "nuc"), rel=1e-11
    )
    X, y = correlated_sample(30, 60)
    Z, spectrum = factorise_scores(X, y, A)
    signed = y[:, None] * X
    np.testing.assert_allclose(Z * spectrum @ Z.T, signed @ A @ signed.T, atol=1e-8)


def test_a_low_rank_matrix_need_not_be_symmetric():
    u, v = np.random.default_rng(0).normal(size=(2, 60))
    expected = np.linalg.norm(u) * np.linalg.norm(v)
    assert sb.get_norm("trace").value(np.outer(u, v)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_the_symmetric_dual_of_l21_is_tight_and_errs_upwards(seed):
    rng = np.random.default_rng(seed)
    S = rng.normal(size=(9, 9)) * (rng.random((9, 9)) < 0.5)
    S = S + S.T
    A = cp.Variable((9, 9), symmetric=True)
    problem = cp.Problem(cp.Maximize(cp.trace(S @ A)), [L21().expression(A) <= 1])
    problem.solve(cp.CLARABEL, tol_gap_abs=1e-9, tol_gap_rel=1e-9)
    attained = np.trace(S @ A.value) / L21().value(A.value)
    assert attained <= L21().symmetric_dual(S) <= attained * (1 + 1e-8)


@each_norm
def test_the_named_norms_never_reach_cvxpy(norm, monkeypatch):
    monkeypatch.delattr(reference, "stage_one")
    monkeypatch.delattr(reference, "stage_two")
    assert_both_stages_optimal(X, y, norm)


def test_a_subclass_of_a_named_norm_is_not_mistaken_for_it():
    class Doubled(L1):
        def value(self, A):
            return 2 * super().value(A)

        def dual(self, B):
            return super().dual(B) / 2

        def expression(self, A):
            return 2 * super().expression(A)

    fit = sb.learn_similarity(X, y, norm=Doubled(), lam=0.01)
    expected = sb.learn_similarity(X, y, norm="l1", lam=0.02)
    np.testing.assert_allclose(fit.A, expected.A, atol=1e-5)


@each_norm
def test_running_out_of_iterations_warns_and_states_the_gap(norm, monkeypatch):
    _, exact = learn(X, y, norm)
    monkeypatch.setattr(interior_point, "MAX_ITERATIONS", 3)
    with pytest.warns(ConvergenceWarning, match="Stage one") as caught:
        _, fit = learn(X, y, norm)
    assert f"gap of {fit.gap:.2g}" in str(caught[0].message)
    assert fit.objective - fit.gap <= exact.objective <= fit.objective
    with pytest.warns(ConvergenceWarning, match="Stage two") as caught:
        separator = sb.learn_separator(X, y, exact.A)
    assert f"gap of {separator.gap:.2g}" in str(caught[0].message)
    with pytest.warns(ConvergenceWarning, match="Stage (one|two)") as caught:
        sb.SimilarityClassifier(norm).fit(X, y)
    assert len(caught) == 2


@each_norm
def test_tol_trades_iterations_for_digits(norm):
    loose, tight = (learn(X, y, norm, tol=tol)[1] for tol in (1e-2, 1e-10))
    assert loose.n_iter < tight.n_iter
    assert tight.gap <= 1e-10 * tight.objective


@each_norm
@pytest.mark.parametrize(("m", "d"), [(150, 12), (4000, 8), (30, 130)])
def test_the_path_is_the_fits_one_by_one(norm, m, d):
    X, y = correlated_sample(m, d)
    path = sb.similarity_path(X, y, norm=norm, lams=4, margin=2.0)
    largest = sb.lambda_max(X, y, norm=norm, margin=2.0)
    np.testing.assert_allclose(path.lams, largest * np.array([1, 0.1, 0.01, 0.001]))
    assert not path.A[0].any()
    for lam, A, objective, beta in zip(
        path.lams, path.A, path.objective, path.beta, strict=True
    ):
        lower, value = stage_one_bracket(X, y, norm, lam, 2.0, A, beta)
        assert (lower, value) == pytest.approx((objective, objective), rel=1e-6)


def test_the_path_keeps_the_order_it_was_given():
    lams = [0.01, 5.0, 0.1]
    path = sb.similarity_path(X, y, norm="l1", lams=lams)
    fits = [sb.learn_similarity(X, y, norm="l1", lam=lam) for lam in lams]
    assert path.lams.tolist() == lams
    np.testing.assert_allclose(path.A, [fit.A for fit in fits], atol=1e-6)


@pytest.mark.parametrize(
    "lams", [0, True, 0.1, [], [0.1, 0], [[0.1]], [np.nan], "auto"]
)
def test_the_path_refuses_bad_penalties(lams):
    with pytest.raises(ValueError, match="lams"):
        sb.similarity_path(X, y, norm="l1", lams=lams)


def wide(d):
    return sparse.eye_array(2, d) if d > 5000 else np.eye(2, d), [1, -1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sb.lambda_max(*wide(1_000_002), norm="l1"), "is 1,000,000"),
        (
            lambda: sb.learn_similarity(*wide(1_000_002), norm="l1", lam=1),
            "is 1,000,000",
        ),
        (lambda: sb.similarity_path(*wide(1_000_002), norm="l1"), "is 1,000,000"),
        (lambda: sb.similarity_path(*wide(5000), norm="l1"), "limit is 2 GB"),
        (lambda: learn(*wide(501), "frobenius", solver="cvxpy"), "cvxpy is 500"),
        (lambda: learn(*wide(66), "trace", solver="cvxpy"), "65 features"),
    ],
)
def test_too_large_a_problem_is_refused_before_allocating(call, message):
    def refused():
        with pytest.raises(ValueError, match=message):
            call()

    assert peak_bytes(refused) < 20e6


@each_norm
def test_a_fit_needs_at_most_four_copies_of_the_data(norm):
    X, y = correlated_sample(30_000, 50)
    peak = peak_bytes(lambda: sb.SimilarityClassifier(norm).fit(X, y))
    assert peak <= 4 * X.nbytes


@each_norm
@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_extreme_units_do_not_overflow(norm, scale):
    expected = learn(X, y, norm)[1].objective
    assert learn(scale * X, y, norm)[1].objective == pytest.approx(expected, rel=1e-7)


def test_data_whose_squares_underflow_are_refused():
    with pytest.raises(ValueError, match="underflow"):
        sb.lambda_max(1e-170 * X, y, norm="l1")
