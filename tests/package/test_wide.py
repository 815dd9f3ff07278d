"""Sparse and wide data: the same answers as dense data, and no large square array."""

import pickle

import numpy as np
import pytest
from duality import DUAL, NORM, stage_one_bracket, stage_two_bracket
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

import simbook as sb
from simbook.datasets.motifs import motif_name, splice_motifs
from simbook.norms import implicit, splits
from simbook.similarity import dual_of_pair
from simbook.solvers.fast import newton, similarity
from simbook.support import limits, linalg
from simbook.support.matrices import Factored, features_used
from tools.benchmarks.data import correlated_sample
from tools.benchmarks.timing import peak_bytes

each_norm = pytest.mark.parametrize("norm", sb.NORMS)


def words(m, d, length=12, seed=0):
    """Counts of words, a few of them common, with labels that the common ones set."""
    rng = np.random.default_rng(seed)
    columns = (rng.zipf(1.2, m * length) - 1) % d
    rows = np.repeat(np.arange(m), length)
    X = sparse.csr_array((rng.uniform(0.5, 1.5, m * length), (rows, columns)), (m, d))
    score = X[:, :20] @ rng.normal(size=20) + rng.normal(size=m)
    return X, np.where(score > np.median(score), 1.0, -1.0)


def learn(X, y, norm, share=0.02, **options):
    lam = share * sb.lambda_max(X, y, norm=norm, **options)
    return lam, sb.learn_similarity(X, y, norm=norm, lam=lam, **options)


def assert_optimal(X, y, norm, lam, fit, r=1):
    """Check both gaps from the definitions, on everything written out."""
    separator = sb.learn_separator(X, y, fit.A, margin=r)
    X, A = (M.toarray() if hasattr(M, "toarray") else M for M in (X, fit.A))
    lower, value = stage_one_bracket(X, y, norm, lam, r, (A + A.T) / 2, fit.beta)
    assert fit.objective == pytest.approx(value, rel=1e-8)
    assert value - lower <= 1e-6 * value
    lower, value = stage_two_bracket(X, y, A, r, separator.alpha, separator.beta)
    assert separator.objective == pytest.approx(value, abs=1e-9)
    assert value - lower <= 1e-6


@pytest.fixture
def implicit_only(monkeypatch):
    """Send small problems the way of very large ones, with nothing to fall back on."""
    monkeypatch.setattr(similarity, "FEW_FEATURES", 0)
    monkeypatch.setattr(splits, "MOST_WRITTEN", 0)
    monkeypatch.setattr(similarity, "MOST_SPARSE_ROWS", 0)
    monkeypatch.setattr(similarity, "MOST_FACTORISED", 0)


@each_norm
@pytest.mark.parametrize(("m", "d"), [(60, 150), (3000, 100), (40, 1)])
def test_sparse_data_give_what_dense_data_give(norm, m, d):
    X, y = words(m, max(d, 20), length=5)
    X = X[:, :d]
    lam, fit = learn(X, y, norm, margin=2.0)
    same_lam, same = learn(X.toarray(), y, norm, margin=2.0)
    assert isinstance(fit.A, sparse.csr_array if norm[0] == "l" else Factored)
    assert (lam, fit.objective) == pytest.approx((same_lam, same.objective), rel=1e-7)
    np.testing.assert_allclose(fit.A.toarray(), same.A, atol=1e-3 * abs(same.A).max())
    assert_optimal(X, y, norm, lam, fit, r=2.0)


@pytest.mark.parametrize("norm", ["frobenius", "l21", "trace"])
@pytest.mark.parametrize(("m", "d", "share"), [(30, 130, 0.3), (200, 25, 1e-3)])
def test_conjugate_gradients_reach_the_optimum(implicit_only, norm, share, m, d):
    X, y = words(m, d)
    X, y = sparse.vstack([X, X[:5]]), np.r_[y, -y[:5]]  # so that no rule is perfect
    lam, fit = learn(X, y, norm, share)
    assert isinstance(fit.A, Factored)
    assert_optimal(X, y, norm, lam, fit)


def test_a_factorisation_takes_over_if_conjugate_gradients_stall(monkeypatch):
    monkeypatch.setattr(similarity, "FEW_FEATURES", 0)
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    X, y = words(60, 40)
    assert_optimal(X, y, "frobenius", *learn(X, y, "frobenius"))


def test_a_working_set_that_cannot_grow_warns_with_an_honest_gap(monkeypatch):
    X, y = correlated_sample(80, 400)
    _, exact = learn(X, y, "l1")
    monkeypatch.setattr(limits, "MAX_PAIRS", 100)
    with pytest.warns(ConvergenceWarning, match="raise lam"):
        _, fit = learn(X, y, "l1")
    assert fit.objective - fit.gap <= exact.objective < fit.objective


def test_l1_uses_one_of_each_set_of_equal_columns():
    X, y = words(40, 30)
    copies = sparse.hstack([X] * 5)
    lam, fit = learn(copies, y, "l1")
    assert features_used(fit.A).max() < 30
    assert_optimal(copies, y, "l1", lam, fit)


@each_norm
def test_a_million_features(norm):
    X, y = words(150, 1_000_000)
    used = np.unique(X.indices)
    found = []

    def work():
        found.extend(learn(X, y, norm, 0.05))
        found.append(sb.learn_separator(X, y, found[1].A))

    assert peak_bytes(work) < 200e6  # X written out would take 1,200 MB
    lam, fit, separator = found
    assert set(features_used(fit.A)) <= set(used)
    same = sb.learn_similarity(X[:, used].toarray(), y, norm=norm, lam=lam)
    assert fit.objective == pytest.approx(same.objective, rel=1e-6)
    error = sb.similarity_error(fit.A, X, y)
    assert error + lam * sb.get_norm(norm).value(fit.A) == pytest.approx(fit.objective)
    assert separator.objective <= error + 1e-12


@each_norm
def test_wide_dense_data_need_no_square_array(norm):
    X, y = correlated_sample(20, 6000)
    X[:, :5] += 4 * y[:, None]
    found = []
    assert peak_bytes(lambda: found.extend(learn(X, y, norm, 0.3))) < 6000**2 * 8 / 4
    lam, fit = found
    v, mu = (fit.beta * y) @ X / lam, y @ X / 20
    # Any features can only lower the dual norm; those that matter must not exceed 1.
    top = np.union1d(np.argsort(-abs(mu))[:60], np.argsort(-abs(v))[:60])
    S = np.outer(v[top], mu[top])
    assert DUAL[norm]((S + S.T) / 2) <= 1 + 1e-6
    assert fit.beta.sum() == pytest.approx(fit.objective, rel=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_the_dual_norm_of_a_pair_is_that_of_its_matrix(seed, monkeypatch):
    monkeypatch.setattr(splits, "MOST_WRITTEN", 20 * (seed % 2))
    rng = np.random.default_rng(seed)
    u, v = rng.normal(size=(2, 70)) ** (1 + 2 * (seed % 3))
    u, v = [(u, v), (u, u), (u.round(), v.round())][seed // 2]
    S = (np.outer(v, u) + np.outer(u, v)) / 2
    np.testing.assert_allclose(linalg.largest_in_each_row(v, u), abs(S).max(axis=1))
    for norm in map(sb.get_norm, sb.NORMS):
        ratio = dual_of_pair(norm, v, u) / norm.symmetric_dual(S)
        assert 1 - 1e-10 <= ratio <= 1 + 1e-8


def test_no_corner_of_the_hull_is_missed():
    # A crowd of small features tilts the cloud, so that its top is left of the centre.
    tilted = np.r_[1, 0.85, 0, [-0.3] * 2000], np.r_[1, 1.1, 1.05, [0.1] * 2000]
    heavy = np.random.default_rng(0).standard_t(3, size=(1000, 2, 12))
    for v, u in (tilted, *heavy):
        S = (np.outer(v, u) + np.outer(u, v)) / 2
        np.testing.assert_allclose(linalg.largest_in_each_row(v, u), abs(S).max(axis=1))


def test_the_grid_is_as_accurate_as_it_claims():
    eta = np.exp(np.random.default_rng(0).uniform(-35, 0, 400))
    grid = implicit.Grid(eta)
    found = grid.P @ splits.squared_share(grid.differences) @ grid.P.T
    exact = (eta / (eta[:, None] + eta)) ** 2
    np.testing.assert_allclose(found, exact, rtol=implicit.GRID_ERROR)


def three_forms():
    rng = np.random.default_rng(0)
    P = rng.normal(size=(6, 3)) * [[1], [0], [1], [1], [0], [1]]
    core = np.array([[1.0, 2, 0], [2, -1, 1], [0, 1, 0]])
    A = P @ core @ P.T
    return A, [
        Factored(P, core),
        Factored(sparse.csr_array(P), core),
        sparse.coo_matrix(A),
    ]


@pytest.mark.parametrize("form", range(3))
@pytest.mark.parametrize("as_data", [np.asarray, sparse.csc_matrix])
def test_every_function_takes_a_matrix_in_any_form(form, as_data):
    A, forms = three_forms()
    other = pickle.loads(pickle.dumps(forms[form]))
    rho = sb.datasets.TwoBalls(d=6)
    X, y = rho.sample(30, random_state=0)
    rows = as_data(X)
    for name in sb.NORMS:
        norm = sb.get_norm(name)
        assert norm.value(A=other) == pytest.approx(NORM[name](A))
        assert norm.dual(other) == pytest.approx(norm.dual(A))
        assert norm.symmetric_dual(other) == pytest.approx(norm.symmetric_dual(A))
        assert norm.value(0 * other) == 0
    scores = sb.similarity_score(other, rows, rows[:4])
    assert type(scores) is np.ndarray
    np.testing.assert_allclose(scores, X @ A @ X[:4].T, atol=1e-12)
    for call in (
        lambda A, X: sb.similarity_error(A, X, y, margin=2),
        lambda A, X: sb.true_similarity_error(A, rho),
        lambda A, X: sb.learn_separator(X, y, A, margin=9).objective,
        lambda A, X: sb.learn_separator(X, y, A, margin=9, solver="cvxpy").objective,
    ):
        assert call(other, rows) == pytest.approx(call(A, X), abs=1e-7)


@each_norm
def test_a_sparse_path_is_the_dense_path(norm):
    X, y = words(40, 130)
    path = pickle.loads(pickle.dumps(sb.similarity_path(X, y, norm=norm, lams=3)))
    same = sb.similarity_path(X.toarray(), y, norm=norm, lams=3)
    np.testing.assert_allclose(path.objective, same.objective, rtol=1e-6)
    assert len({type(A) for A in path.A}) == 1
    assert not path.A[0].toarray().any()
    sizes = [[sb.get_norm(norm).value(A) for A in each.A] for each in (path, same)]
    np.testing.assert_allclose(*sizes, rtol=1e-4)


def test_entries_stored_twice_are_added_and_the_input_is_left_alone():
    X = sparse.csr_array(([1.0, 1.0, 1.0], [0, 0, 1], [0, 2, 3]), shape=(2, 2))
    with pytest.raises(ValueError, match="length 2,"):
        sb.Ball(1.5).check(X)
    assert X.data.tolist() == [1, 1, 1]


def test_a_box_sees_the_zeros_that_are_not_stored():
    X = sparse.csr_array([[2, 0], [2, 3]])
    sb.Box([2, 0], 3).check(X)
    with pytest.raises(ValueError, match="feature 1 takes the value 0"):
        sb.Box(1, 3).check(X)


EYE, TALL = sparse.eye_array(6000), sparse.csr_array((20_000, 2))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sb.signed_mean(sparse.csr_array([[np.nan]]), [1]), "NaN"),
        (lambda: sb.signed_mean(sparse.csr_array([[1j]]), [1]), "complex"),
        (lambda: sb.signed_mean(sparse.csr_array([[1e200]]), [1]), "overflow"),
        (lambda: sb.signed_mean(sparse.coo_array(np.ones(2)), [1, 1]), "reshape"),
        (lambda: sb.signed_mean(sparse.eye_array(3), [1, 1]), "unequal lengths"),
        (lambda: sb.signed_mean(sparse.csr_array((1, 10**10)), [1]), "separate rows"),
        (
            lambda: sb.similarity_score(sparse.eye_array(2, k=1), TALL, TALL),
            "symmetric",
        ),
        (lambda: sb.similarity_score(three_forms()[1][0], TALL, TALL), "shape"),
        (lambda: sb.similarity_score(np.eye(2), TALL, TALL), "block of rows"),
        (lambda: sb.learn_separator(EYE, np.ones(6000), EYE), "limit is 5,000"),
        (lambda: sb.get_norm("trace").value(EYE), "limit is 5,000"),
        (lambda: splice_motifs(7), "6 or less"),
        (lambda: motif_name(302_112), "past the last"),
    ],
)
def test_what_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_the_motifs_are_the_words_of_each_sequence():
    (X, y), (bits, labels) = splice_motifs(5), sb.datasets.load("splice")
    assert X.shape == (3186, 76_832) and (y == labels).all()
    letter = {(1, 0, 0): "A", (0, 1, 0): "C", (0, 0, 1): "G", (0, 0, 0): "T"}
    for row in (0, 1234):
        text = "".join(letter[tuple(base)] for base in bits[row].reshape(60, 3))
        expected = [
            f"{text[i : i + n]} at {i + 1}" for n in range(1, 6) for i in range(61 - n)
        ]
        assert list(map(motif_name, X[[row]].indices)) == expected


def test_a_word_marked_present_twice_counts_once():
    X = sparse.csr_array(([True] * 4, [0, 0, 1, 1], [0, 3, 4]), shape=(2, 2))
    assert sb.signed_mean(X, [1, -1]).tolist() == [0.5, 0]
    assert X.nnz == 4
