import itertools
import math
import tracemalloc

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from simbook.hypotheses import Finite, Fitted, KernelBall, LinearBall, Stumps
from simbook.rademacher import average

X = np.random.default_rng(0).integers(-2, 3, size=(7, 3)).astype(float)  # with ties
TALL = np.random.default_rng(1).normal(size=(14, 2))


def all_signs(m):
    return np.array(list(itertools.product([-1.0, 1.0], repeat=m)))


def brute_force(values):
    """Definition 1, for the functions whose values are the rows of ``values``."""
    m = len(values[0])
    return np.mean([max(signs @ f / m for f in values) for signs in all_signs(m)])


def exact(hypotheses, rows=X):
    return average(hypotheses, rows, n_draws=None).value


class Returns:
    def __init__(self, function, binary=False, symmetric=False):
        self.supremum, self.binary, self.symmetric = function, binary, symmetric


def test_stumps_against_every_threshold():
    values = [
        side * np.where(x > threshold, 1, -1)
        for x in X.T
        for threshold in np.arange(-2.5, 3)
        for side in (-1, 1)
    ]
    assert exact(Stumps()) == pytest.approx(brute_force(values))


def test_a_finite_class_that_is_not_symmetric():
    functions = [lambda X: X[:, 0], lambda X: X[:, 1] ** 2, lambda X: 3 + X[:, 2]]
    expected = brute_force([f(X) for f in functions])
    assert exact(Finite(iter(functions))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("p", "corners"), [(1, np.vstack([np.eye(3), -np.eye(3)])), (np.inf, all_signs(3))]
)
def test_linear_balls_against_their_corners(p, corners):
    assert exact(LinearBall(p, 2.5)) == pytest.approx(brute_force(2.5 * corners @ X.T))


@pytest.mark.parametrize("p", [1.0001, 1.5, 2, 4])
@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_round_balls_against_a_numerical_search(p, scale):
    signs = all_signs(7)[[37]]
    U = signs[0] @ X / 7
    best = minimize(lambda w: -w @ U / np.linalg.norm(w, p), U, method="Nelder-Mead")
    found = LinearBall(p).supremum(signs, scale * X)
    assert found / scale == pytest.approx([-best.fun], rel=1e-3)


def test_a_kernel_ball_is_a_linear_ball_in_its_features():
    rows = np.random.default_rng(2).normal(size=(1500, 2))  # two blocks of the matrix
    features = np.einsum("ik,il->ikl", rows, rows).reshape(-1, 4)
    given = {"n_draws": 4, "random_state": 0}
    found = average(KernelBall(lambda A, B: (A @ B.T) ** 2, 3), rows, **given)
    expected = average(LinearBall(2, 3), features, **given)
    assert found.value == pytest.approx(expected.value)


def test_a_narrow_kernel_makes_the_rows_orthogonal():
    narrow = KernelBall(lambda A, B: rbf_kernel(A, B, gamma=1e6))
    assert exact(narrow, TALL) == pytest.approx(1 / math.sqrt(14))


def test_a_fitted_stump_stays_below_the_best_stump():
    signs = all_signs(14)[::150]
    fitted = Fitted(DecisionTreeClassifier(max_depth=1)).supremum(signs, TALL)
    shortfall = Stumps().supremum(signs, TALL) - fitted
    assert shortfall.min() == pytest.approx(0)
    assert shortfall.max() > 0.1  # it splits by impurity, not by errors


def test_a_fitted_learner_survives_one_class_and_says_what_it_is():
    found = average(Fitted(LogisticRegression()), [[0], [10]], n_draws=None)
    assert found.value == pytest.approx(0.5)
    assert "from below" in repr(found)


def test_a_seed_fixes_a_random_learner_too():
    learner = Fitted(ExtraTreeClassifier(max_depth=2))
    first, second = (average(learner, TALL, n_draws=20, random_state=0) for _ in "ab")
    assert first == second


@pytest.mark.parametrize(
    "hypotheses", [Stumps(), Finite([lambda X: 5 + X[:, 0], lambda X: 4 + X[:, 1]])]
)
def test_estimates_scatter_as_their_errors_say(hypotheses):
    truth = exact(hypotheses, TALL)
    runs = [average(hypotheses, TALL, n_draws=300, random_state=s) for s in range(150)]
    scores = np.array([(run.value - truth) / run.stderr for run in runs])
    assert abs(scores.mean()) < 0.3
    assert 0.8 < scores.std() < 1.2


def test_few_rows_are_listed_and_not_drawn():
    assert average(Stumps(), X) == average(Stumps(), X, n_draws=None)


@pytest.mark.parametrize(
    ("hypotheses", "m", "n_draws"),
    [(Stumps(), 40_000, 400), (KernelBall(lambda A, B: A @ B.T), 5000, 2)],
)
def test_neither_all_signs_nor_the_gram_matrix_are_held(hypotheses, m, n_draws):
    tracemalloc.start()
    average(hypotheses, np.ones((m, 1)), n_draws=n_draws)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: exact(Stumps), "supremum"),
        (lambda: exact(LogisticRegression()), "Fitted"),
        (lambda: exact(Returns(lambda signs, X: signs.max())), "each row of signs"),
        (lambda: exact(Returns(lambda s, X: np.nan * s[:, 0])), "NaN"),
        (lambda: exact(Returns(lambda s, X: abs(s.sum(1)), True)), "not the sum"),
        (lambda: exact(Returns(lambda s, X: s.mean(1).clip(0), True)), "0 and 1"),
        (lambda: exact(Returns(lambda s, X: (s @ X).min(1))), "largest mean"),
        (lambda: exact(Returns(lambda s, X: s.mean(1), symmetric=True)), "Remove"),
        (lambda: exact(Finite([lambda x: x[0]])), r"functions\[0\]"),
        (lambda: exact(KernelBall(lambda A, B: A @ B.T - 9)), "semidefinite"),
        (lambda: exact(KernelBall(lambda A, B: A)), "each pair"),
        (lambda: exact(Stumps(), np.ones((25, 1))), "n_draws"),
        (lambda: average(Stumps(), X, n_draws=1), "n_draws"),
        (lambda: Finite([]), "one or more"),
        (lambda: LinearBall(p=0.5), "at least 1"),
        (lambda: LinearBall(radius=-1), "radius"),
        (lambda: KernelBall("rbf"), "function of two"),
        (lambda: Fitted(LogisticRegression), "learner"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_function_that_writes_to_its_argument_leaves_the_rows_alone():
    def doubled(rows):
        rows *= 2
        return rows[:, 0]

    rows = X.copy()
    found = exact(Finite([doubled, lambda rows: rows[:, 1]]), rows)
    assert found == pytest.approx(brute_force([2 * X[:, 0], X[:, 1]]))
    assert np.array_equal(rows, X)


def test_lambdas_made_in_a_loop_get_a_warning():
    functions = [lambda rows: rows[:, k] for k in range(3)]  # noqa: B023
    with pytest.warns(UserWarning, match="All the functions agree.*k=k"):
        exact(Finite(functions))


def test_a_stack_of_learners_can_be_fitted():
    trees = [("tree", DecisionTreeClassifier())]
    stack = Fitted(StackingClassifier(trees, DecisionTreeClassifier(), cv=2))
    signs = np.tile([1.0, -1.0], (1, 7))
    assert stack.supremum(signs, signs.T) == [1]
