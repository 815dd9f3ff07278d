import cvxpy as cp
import numpy as np
import pytest
from scipy.optimize import brentq

import simbook as sb
from simbook.norms import L1, L21, Trace

A = np.array([[3.0, 4.0], [0.0, 0.0]])


@pytest.mark.parametrize(
    ("name", "value", "dual"),
    [("l1", 7, 4), ("frobenius", 5, 5), ("l21", 5, 5), ("trace", 5, 5)],
)
def test_one_row_by_hand(name, value, dual):
    assert sb.get_norm(name).value(A) == pytest.approx(value)
    assert sb.get_norm(name).dual(A) == pytest.approx(dual)


def test_the_mixed_norm_sums_rows_and_not_columns():
    assert sb.get_norm("l21").value(A.T) == 7
    assert sb.get_norm("l21").dual(A.T) == 4


@pytest.mark.parametrize("name", sb.NORMS)
def test_value_dual_and_expression_describe_one_norm(name):
    norm, B = sb.get_norm(name), np.random.default_rng(0).normal(size=(4, 4))
    M = cp.Variable((4, 4))
    best = cp.Problem(cp.Maximize(cp.trace(B.T @ M)), [norm.expression(M) <= 1])
    assert norm.dual(B) == pytest.approx(best.solve(cp.CLARABEL), rel=1e-6)
    assert norm.value(B) == pytest.approx(norm.expression(cp.Constant(B)).value)


@pytest.mark.parametrize("name", sb.NORMS)
@pytest.mark.parametrize("seed", range(4))
def test_symmetric_dual_agrees_with_the_general_route(name, seed):
    rng = np.random.default_rng(seed)
    outer = np.outer(rng.normal(size=5), rng.normal(size=5) ** 3)
    norm, S = sb.get_norm(name), outer + outer.T
    general = sb.Norm.symmetric_dual(norm, S)
    assert norm.symmetric_dual(S) == pytest.approx(general, rel=1e-6)


class WeightedL1(sb.Norm):
    """Rows cost more the further down they are."""

    weights = np.array([1.0, 2.0, 4.0])

    def value(self, A):
        return (self.weights[:, None] * np.abs(A)).sum()

    def dual(self, B):
        return (np.abs(B) / self.weights[:, None]).max()

    def expression(self, A):
        return self.weights @ cp.sum(cp.abs(A), axis=1)


def test_three_methods_are_enough_to_learn_with():
    X, y = sb.datasets.TwoBalls(d=3, radius=0.9).sample(60, random_state=0)
    norm, mu = WeightedL1(), y @ X / 60
    cost = (norm.weights[:, None] + norm.weights) / 2
    largest = sb.lambda_max(X, y, norm=norm)
    assert largest == pytest.approx((np.abs(np.outer(mu, mu)) / cost).max(), rel=1e-6)

    fit = sb.learn_similarity(X, y, norm=norm, lam=0.02 * largest)
    assert fit.gap < 1e-6
    clf = sb.SimilarityClassifier(norm=norm, fit_intercept=False).fit(X, y)
    assert clf.score(X, y) > 0.8


def test_a_fourth_method_gives_x_star_and_the_empirical_average():
    class WithOuter(WeightedL1):
        def outer_dual(self, u_norm, x_norm):
            return u_norm(np.inf, 1 / self.weights) * x_norm(np.inf)

    given = {"norm": WithOuter(), "domain": sb.Box(0, [1, 6, 8])}
    assert sb.x_star(d=3, **given) == pytest.approx(3 * 8)
    assert sb.rademacher.exact([[1, 1, 8]], **given) == pytest.approx(2 * 8)


def test_a_missing_method_is_named():
    given = {"norm": WeightedL1(), "domain": sb.Ball(), "d": 3}
    with pytest.raises(NotImplementedError, match="outer_dual.*WeightedL1"):
        sb.x_star(**given)
    with pytest.raises(NotImplementedError, match="rademacher_bound.*WeightedL1"):
        sb.rademacher.upper_bound(m=5, **given)


@pytest.mark.parametrize("method", ["value", "dual"])
def test_methods_that_disagree_are_refused(method):
    wrong = type("Wrong", (WeightedL1,), {method: lambda self, B: np.abs(B).sum() / 9})
    with pytest.raises(ValueError, match="different norms"):
        sb.lambda_max([[1.0, 2.0, 3.0]], [1], norm=wrong())


class Halved(L1):
    """Right as far as it goes, but the inherited bound is half of a true one."""

    def value(self, A):
        return super().value(A) / 2

    def dual(self, B):
        return 2 * super().dual(B)

    def expression(self, A):
        return super().expression(A) / 2


class HalvedWithOuter(Halved):
    def outer_dual(self, u_norm, x_norm):
        return 2 * super().outer_dual(u_norm, x_norm)


class HalvedInFull(HalvedWithOuter):
    def rademacher_bound(self, m, d, domain):
        return 2 * super().rademacher_bound(m, d, domain)


class OnlyValue(L1):
    def value(self, A):
        return super().value(A) / 2


class SwappedSides(L21):
    def outer_dual(self, u_norm, x_norm):
        return u_norm(2) * x_norm(np.inf)


class ForgotWeights(WeightedL1):
    def outer_dual(self, u_norm, x_norm):
        return u_norm(np.inf) * x_norm(np.inf) / 4


class NoRoot(L1):
    def rademacher_bound(self, m, d, domain):
        return domain.largest_norm(d, np.inf) ** 2 / m


class WrongDual(sb.Norm):
    """outer_dual agrees with dual, but that belongs to another norm."""

    value, expression = Trace.value, Trace.expression
    dual, outer_dual = L1.dual, L1.outer_dual


BOX = {"domain": sb.Box(-1, 1)}
ROWS, LABELS = np.array([[1, 0, 0.5], [-1, 0.5, 0], [0.5, 1, 1]]), [1, -1, 1]
USES = {
    "x_star": lambda norm: sb.x_star(norm=norm, d=3, **BOX),
    "exact": lambda norm: sb.rademacher.exact(ROWS, norm=norm, **BOX),
    "upper_bound": lambda norm: sb.rademacher.upper_bound(m=9, d=3, norm=norm, **BOX),
    "bound": lambda norm: (
        sb.SimilarityClassifier(norm, lam=0.1, fit_intercept=False)
        .fit(ROWS, LABELS)
        .bound(**BOX)
    ),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (OnlyValue, "OnlyValue changes value, but inherits dual from L1"),
        (Halved, "Halved changes value, but inherits (outer_dual|rademacher_bound)"),
        (SwappedSides, "outer_dual of SwappedSides disagrees"),
        (ForgotWeights, "outer_dual of ForgotWeights disagrees"),
        (NoRoot, "rademacher_bound of NoRoot is too small"),
        (WrongDual, "value and dual of WrongDual"),
    ],
)
def test_a_norm_that_would_give_a_false_bound_is_refused_by_name(kind, cause, use):
    with pytest.raises(ValueError, match=cause):
        USES[use](kind())


def test_a_subclass_may_use_just_the_methods_that_it_has_made_right():
    assert sb.lambda_max([[2.0, 1.0]], [1], norm=Halved()) == pytest.approx(8)
    assert USES["x_star"](HalvedWithOuter()) == 2
    with pytest.raises(ValueError, match="inherits rademacher_bound from L1"):
        USES["upper_bound"](HalvedWithOuter())
    assert USES["upper_bound"](HalvedInFull()) == 2 * USES["upper_bound"]("l1")


@pytest.mark.parametrize("name", sb.NORMS)
def test_a_subclass_that_rewrites_value_faithfully_keeps_its_bounds(name):
    class Rewritten(type(sb.get_norm(name))):
        def value(self, A):
            return super().value(2 * A) / 2

    for use in ("x_star", "upper_bound"):
        assert USES[use](Rewritten()) == USES[use](name)
    largest = sb.lambda_max(ROWS, LABELS, norm=name)
    assert sb.lambda_max(ROWS, LABELS, norm=Rewritten()) == pytest.approx(largest)


class Groups(sb.Norm):
    """The sum of the Frobenius norms of the blocks, for groups of eight features."""

    def __init__(self, d):
        groups = [slice(k, min(k + 8, d)) for k in range(0, d, 8)]
        self.blocks = [(rows, columns) for rows in groups for columns in groups]

    def value(self, A):
        return sum(np.linalg.norm(A[block]) for block in self.blocks)

    def dual(self, B):
        return max(np.linalg.norm(B[block]) for block in self.blocks)

    def expression(self, A):
        return sum(cp.norm(A[block], "fro") for block in self.blocks)

    def outer_dual(self, u_norm, x_norm):
        return 8 * u_norm(np.inf) * x_norm(np.inf)

    def rademacher_bound(self, m, d, domain):
        return 8 * L1().rademacher_bound(m, d, domain)


class GroupsWithTheBoundOfL1(Groups):
    def rademacher_bound(self, m, d, domain):
        return L1().rademacher_bound(m, d, domain)


def test_a_bound_that_is_false_on_the_domain_in_use_is_refused():
    given = {"m": 500, "d": 16, **BOX}
    with pytest.raises(ValueError, match="GroupsWithTheBoundOfL1 is too small"):
        sb.rademacher.upper_bound(norm=GroupsWithTheBoundOfL1(16), **given)
    expected = 8 * sb.rademacher.upper_bound(norm="l1", **given)
    assert sb.rademacher.upper_bound(norm=Groups(16), **given) == expected


@pytest.mark.parametrize("d", [3, 8, 16])
def test_a_norm_that_forgets_the_constant_feature_is_told_so(d):
    X, y = sb.datasets.TwoBalls(d=d).sample(40, random_state=0)
    with pytest.raises(ValueError, match="constant feature.*fit_intercept=False"):
        sb.SimilarityClassifier(WeightedL1() if d == 3 else Groups(d)).fit(X, y)


class ElasticNet(sb.Norm):
    """Its dual has no closed form, but is at most that of either part."""

    def value(self, A):
        return np.abs(A).sum() + np.linalg.norm(A)

    def dual(self, B):
        def excess(t):
            return np.linalg.norm(np.maximum(np.abs(B) - t, 0)) - t

        return brentq(excess, 0, np.abs(B).max()) if B.any() else 0.0

    def expression(self, A):
        return cp.sum(cp.abs(A)) + cp.norm(A, "fro")

    def outer_dual(self, u_norm, x_norm):
        return u_norm(np.inf) * x_norm(np.inf)

    def rademacher_bound(self, m, d, domain):
        return L1().rademacher_bound(m, d, domain)


def test_an_outer_dual_may_err_upwards_and_an_estimate_says_so():
    assert USES["x_star"](ElasticNet()) == 1
    assert USES["bound"](ElasticNet()).terms["complexity"] == pytest.approx(
        USES["bound"]("l1").terms["complexity"]
    )
    with pytest.warns(UserWarning, match="ElasticNet is an upper bound"):
        assert USES["exact"](ElasticNet()) == USES["exact"]("l1")
