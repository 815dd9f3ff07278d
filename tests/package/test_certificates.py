"""Each rung against a calculation by hand, and its response to bad input."""

import itertools
import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

from simbook import certificates
from simbook.certificates.formulas import moment_constant
from simbook.results import round_up

# For the classifier V the normalised margins are 1, 0.6, 0.8 and -0.6, 50 times over.
V = np.array([2.0, 0.0])
X = np.tile([[5.0, 0.0], [-3.0, 4.0], [8.0, 6.0], [-0.3, 0.4]], (50, 1))
Y = np.tile([1, -1, 1, 1], 50)
G = np.array([1.0, 0.6, 0.8, -0.6])
M = 200
TERMS = {"rademacher": 0.02, "x_star": 3.0, "m": 800, "lam": 0.25, "margin": 2.0}
UNIFORM_RUNGS = [
    certificates.ramp,
    certificates.pac_bayes,
    certificates.shifted_threshold,
    certificates.occam,
]


def kl_root(q, c):
    def excess(p):
        return q * math.log(q / p) + (1 - q) * math.log((1 - q) / (1 - p)) - c

    return brentq(excess, q, 1 - 1e-14, xtol=1e-14)


def binomial_tail(k, m, p):
    p = Fraction(p)
    return sum(math.comb(m, j) * p**j * (1 - p) ** (m - j) for j in range(k + 1))


def xi(m):
    terms = (math.comb(m, k) * k**k * (m - k) ** (m - k) for k in range(m + 1))
    return float(Fraction(sum(terms), m**m))


@pytest.mark.parametrize("q", [1e-6, 0.01, 0.3, 0.9])
@pytest.mark.parametrize("c", [1e-18, 1e-12, 1e-5, 0.1, 1.0])
def test_kl_inverse_is_tight_and_rounds_up(q, c):
    p = float(certificates.kl_inverse(q, c))
    with localcontext(prec=60):
        a, b = Decimal(q), Decimal(p)
        assert a * (a / b).ln() + (1 - a) * ((1 - a) / (1 - b)).ln() >= Decimal(c)
    assert p == pytest.approx(kl_root(q, max(c, 1e-15)), abs=1e-7)


def test_kl_inverse_at_the_edges():
    assert certificates.kl_inverse(0, 0.3) == pytest.approx(1 - math.exp(-0.3))
    assert certificates.kl_inverse([1, 0.5], [0, 1e6]).tolist() == [1, 1]


@pytest.mark.parametrize("k, m", [(0, 1), (0, 50), (3, 50), (49, 50), (40, 300)])
@pytest.mark.parametrize("cost", [0.1, 3.0, 15.0, 150.0, 199.0])
def test_binomial_inverse_is_tight_and_rounds_up(k, m, cost):
    p = certificates.binomial_inverse(k, m, cost)
    assert binomial_tail(k, m, p) <= math.exp(-cost) <= binomial_tail(k, m, p - 1e-7)


def test_binomial_inverse_stays_safe_where_the_tail_underflows():
    assert certificates.binomial_inverse(7, 7, 3.0) == 1
    p = certificates.binomial_inverse(0, 10_000, 1000.0)
    assert p == pytest.approx(1 - math.exp(-0.1))
    below, above = (certificates.binomial_inverse(50, 900, c) for c in (200, 200.001))
    assert below < above < 1.05 * below


@pytest.mark.parametrize("m", [1, 2, 9, 200])
def test_moment_constant(m):
    assert moment_constant(m) == pytest.approx(xi(m), rel=1e-12)


def test_paper_and_sharpened():
    delta = math.exp(-4)  # so that the square root is 0.1
    assert certificates.paper(0.1, **TERMS, delta=delta).value == pytest.approx(1.46)
    sharp = certificates.sharpened(0.1, **TERMS, delta=delta)
    assert sharp.value == pytest.approx(0.78)
    assert not sharp.vacuous and certificates.paper(0.1, **TERMS).vacuous


def test_ramp():
    rung = certificates.ramp(V, X, Y, widths=[0.1, 0.8], delta=0.1)
    loss = (0 + 0.25 + 0 + 1) / 4
    gap = 2 / (0.8 * math.sqrt(M)) + math.sqrt(math.log(20) / (2 * M))
    assert (rung.value, rung.empirical) == pytest.approx((loss + gap, loss))


def test_pac_bayes_does_not_charge_for_scales():
    rung = certificates.pac_bayes(V, X, Y, scales=[3.0, 100.0], delta=0.1)
    cost = 4.5 + math.log(xi(M) / 0.1)
    assert rung.value == pytest.approx(2 * kl_root(norm.cdf(-3 * G).mean(), cost / M))


def test_shifted_threshold():
    grids = {"scales": [8], "thresholds": [0, 2, 9], "variances": [1, 33]}
    rung = certificates.shifted_threshold(V, X, Y, **grids)
    cost = math.log(33) + math.log(6 * xi(M) / 0.05)  # since (64 + 2) / 33 = 2
    expected = kl_root(norm.cdf(2 - 8 * G).mean(), cost / M) / norm.cdf(2)
    assert rung.value == pytest.approx(expected)


def test_learnt_prior():
    grids = {"scales": [8], "thresholds": [2], "variances": [1], "lengths": [5, 50]}
    rung = certificates.learnt_prior(V, X, Y, prior=[40, 30], **grids)
    cost = ((8 - 4) ** 2 + 3**2) / 2 + math.log(2 * xi(M) / 0.05)
    expected = kl_root(norm.cdf(2 - 8 * G).mean(), cost / M) / norm.cdf(2)
    assert rung.value == pytest.approx(expected)


def test_occam():
    padded = np.column_stack([X, np.full((M, 3), 100.0)])
    rung = certificates.occam([1, 1, 0, 0, 0], padded, Y, radii=[0.1, 0.6])
    # The margins are 0.707, -0.141, 0.990 and 0.141, so two are below 2 x 0.1.
    cost = math.log(10) + 2 * math.log(21) + math.log(5 * 2 / 0.05)
    assert rung.value == pytest.approx(kl_root(0.5, cost / M))


def test_holdout():
    rung = certificates.holdout(V, X, Y, delta=0.1)
    assert rung.empirical == 0.25
    assert float(binomial_tail(50, M, rung.value)) == pytest.approx(0.1)


def test_from_predictions_takes_any_labels():
    truth, predicted = ["a", "b", "c", "a"] * 50, ["a", "b", "c", "c"] * 50
    found = certificates.from_predictions(truth, predicted, 0.1)
    assert (found.empirical, found.m) == (0.25, M)
    assert float(binomial_tail(50, M, found.value)) == pytest.approx(0.1)
    assert certificates.from_predictions([0, 1], [False, True]).empirical == 0


def test_from_predictions_counts_each_group_once():
    # The groups err on 1 row of 1, 1 of 4 and 0 of 5.
    groups = [f"{kind}{i}" for i in range(20) for kind in "abbbbccccc"]
    predicted = np.tile([0, 0, 1, 1, 1, 1, 1, 1, 1, 1], 20)
    found = certificates.from_predictions(np.ones(M), predicted, groups=groups)
    assert found.value == pytest.approx(kl_root(1.25 / 3, math.log(20) / 60))


def test_from_predictions_warns_of_two_codings():
    with pytest.warns(UserWarning, match=r"\[-1, 1\].*\[0, 1\]"):
        certificates.from_predictions(Y, (Y + 1) // 2)


@pytest.mark.parametrize("moves", [(0, 0, 0), (0, -1, 0), (2, -1, 1)])
def test_rounded(moves):
    basis = [[0.01, 0.0, 0.02], [0.0, 0.01, 0.01]]
    rung = certificates.rounded(moves, X, Y, centre=V, basis=basis)
    length = max(1, sum(map(abs, moves)))
    cube = itertools.product(range(-length, length + 1), repeat=3)
    points = sum(sum(map(abs, point)) <= length for point in cube)
    share = 0.05 / (length * (length + 1) * points)
    assert float(binomial_tail(50, M, rung.value)) == pytest.approx(share)


def test_rounded_counts_the_errors_of_the_lattice_point_not_the_centre():
    rung = certificates.rounded([-4], X, Y, centre=V, basis=[[1.0], [0.0]])
    assert rung.empirical == 0.75


def test_blocks_only_raise_the_loss():
    rows = np.random.default_rng(0).normal(0.5, 1, size=(10_001, 2))
    rung = certificates.pac_bayes(V, rows, np.ones(len(rows)), scales=[5])
    exact = norm.cdf(-5 * rows[:, 0] / np.linalg.norm(rows, axis=1)).mean()
    assert exact < rung.empirical < exact + 1 / 2048


@pytest.mark.parametrize("rung", [*UNIFORM_RUNGS, certificates.holdout])
class TestEveryRung:
    def test_zero_classifier_is_vacuous(self, rung):
        assert rung([0, 0], X, Y).vacuous

    @pytest.mark.parametrize("tie", [[0.0, 0.0], [0.0, 1.0]])
    def test_ties_are_errors(self, rung, tie):
        assert rung(V, [[1.0, 0.0], tie] * 500, [1] * 1000).value > 0.5

    @pytest.mark.parametrize("size", [1e-300, 1e300])
    def test_scale_does_not_matter(self, rung, size):
        assert rung(size * V, size * X, Y).value == pytest.approx(rung(V, X, Y).value)

    def test_more_confidence_costs_more(self, rung):
        assert rung(V, X, Y, delta=1e-6).value > rung(V, X, Y).value

    @pytest.mark.parametrize(
        "arguments, delta, message",
        [
            (([1.0], X, Y), 0.05, "coef must be a vector of length 2"),
            (([np.nan, 1.0], X, Y), 0.05, "coef contains NaN"),
            ((V, X, (Y + 1) // 2), 0.05, "-1 and \\+1"),
            ((V, X, Y), 95, "delta must lie"),
        ],
    )
    def test_bad_input(self, rung, arguments, delta, message):
        with pytest.raises(ValueError, match=message):
            rung(*arguments, delta=delta)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: certificates.kl_inverse(3, 0.1), "not the number of errors"),
        (lambda: certificates.binomial_inverse(5, 4, 1.0), "at most m"),
        (lambda: certificates.from_predictions(Y, Y[1:]), "each of the 200 rows"),
        (lambda: certificates.from_predictions([], []), "shape \\(0,\\)"),
        (lambda: certificates.from_predictions(Y, Y / 3), "continuous"),
        (lambda: certificates.from_predictions(Y, Y.astype(str)), "same way"),
        (lambda: certificates.from_predictions([1, None], [1, 1]), "missing"),
        (lambda: certificates.ramp(V, X, Y, widths=[]), "widths must be"),
        (lambda: certificates.occam(V, X, Y, radii=[0]), "radii must be"),
        (lambda: certificates.learnt_prior(V, X, Y, prior=[1]), "prior must be"),
        (lambda: certificates.rounded([1], X, Y, centre=V, basis=V), "basis must"),
        (
            lambda: certificates.rounded([0.5, 0], X, Y, centre=V, basis=np.eye(2)),
            "whole numbers",
        ),
    ],
)
def test_bad_settings(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_printed_bound_is_never_smaller():
    assert [round_up(b) for b in (0.1231, 0.125, 1e-9)] == ["0.124", "0.125", "0.001"]
