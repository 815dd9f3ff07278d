"""Checks for problem set 3: the classifier and its Rademacher average."""

import itertools

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simbook import rademacher
from simbook.coursework.attempt import TRIALS, Attempt, close, compare, draw, size
from simbook.datasets import Finite
from simbook.domains import Box
from simbook.support.checks import Array


def weighted_average(attempt: Attempt, rng: Generator) -> None:
    for _ in range(TRIALS):
        m, d = size(rng, 5), size(rng, 2)
        s, h = draw(rng, 1.5, 4, d), draw(rng, 1, 3, d)
        X = (h * draw(rng, -0.9, 0.9, m, d)).round(2)
        signs = rng.choice([-1, 1], (size(rng, 4), m))
        sums = np.array([row @ X / m for row in signs])
        corners = np.array(list(itertools.product(*zip(-h, h, strict=True))))
        right = _search(sums, corners, s)
        mistakes = {
            "You take the supremum over the sample. It is over the whole box, which "
            "is larger.": _search(sums, X, s),
            "The factor 1/m is missing.": m * right,
            "The dual norm divides by the weights.": _search(sums, corners, 1 / s),
            "The weights are not used.": _search(sums, corners, np.ones(d)),
            "You average the sums before taking their norms.": _search(
                sums.mean(axis=0, keepdims=True), corners, s
            ),
        }
        advice = (
            f"A search of the corners gives {right:.6g}. Are the absolute values "
            "there, and are both factors of the outer product weighted?"
        )
        compare(attempt(X, signs, s, h), right, mistakes, advice)


def _search(sums: Array, points: Array, s: Array) -> float:
    """Try every point in the supremum, and every matrix with a single entry."""
    d = len(s)
    units = [E / (s @ E @ s) for E in np.eye(d * d).reshape(-1, d, d)]
    best = [max(np.abs(u @ E @ points.T).max() for E in units) for u in sums]
    return float(np.mean(best))


def one_hot_average(attempt: Attempt, rng: Generator) -> None:
    for trial in range(TRIALS):
        counts = rng.integers(2, 5, 3)
        counts[0] *= trial % 4 != 3  # sometimes a category is empty
        m = int(counts.sum())
        right = _by_enumeration(counts)
        alone = [n * _by_enumeration(np.array([n])) / m for n in counts if n]
        mistakes = {
            "The factor 1/m is missing.": m * right,
            "This is the largest expectation. We want the expectation of the "
            "largest.": max(alone),
            "This is Massart's bound, not the exact value.": np.sqrt(2 * np.log(6) / m),
            "Your sum of tail probabilities has one term too many: E M is the sum "
            "of Pr(M > t) from t = 0.": right + 1 / m,
        }
        advice = f"Trying all the signs gives {right:.6g}. Do you use both tails?"
        compare(attempt(counts), right, mistakes, advice)
    # An even number of signs has a closed form for the mean size of its sum.
    n = 2 * int(rng.integers(200, 400))
    right = float(np.prod(1 - 1 / np.arange(2, n + 1, 2)))
    advice = "Small samples are right, but a large one is not. Look for overflow."
    assert close(attempt(np.array([n, 0])), right), advice


def _by_enumeration(counts: NDArray[np.int64]) -> float:
    X = np.repeat(np.eye(len(counts)), counts, axis=0)
    return rademacher.exact(X, norm="l1", domain=Box(0, 1))


def excess_risks(attempt: Attempt, rng: Generator) -> None:
    for trial in range(TRIALS):
        n = size(rng, 4)
        p = (1 + rng.multinomial(100 - n, rng.dirichlet(np.ones(n)))) / 100
        eta, f = draw(rng, 0.05, 0.95, n), draw(rng, -2, 2, n)
        f[0] *= trial % 2  # every other trial has a tie
        rho = _population(p, eta)
        bayes, risk = rho.bayes_error, rho.hinge_risk(f)
        up, down = rho.error_rate(f + 1e-9), rho.error_rate(f - 1e-9)
        error, hinge = attempt(p, eta, f, shape=(2,))
        right = (up - bayes, risk - 2 * bayes)
        assert close((error, hinge), right) or not close((hinge, error), right), (
            "Return the excess error first, and the excess hinge risk second."
        )
        even = _population(np.full(n, 1 / n), eta)
        mistakes = {
            "You have not subtracted the Bayes error.": up,
            "A tie must predict +1; yours predicts -1.": down - bayes,
            "A tie must predict +1; yours is always wrong.": rho.error_rate(f) - bayes,
            "The probabilities p are not used.": even.error_rate(f + 1e-9)
            - even.bayes_error,
        }
        compare(error, right[0], mistakes, f"The excess error is {right[0]:.6g}.")
        mistakes = {
            "The least hinge risk is twice the Bayes error.": risk - bayes,
            "You have not subtracted the least hinge risk.": risk,
        }
        advice = f"The excess hinge risk is {right[1]:.6g}. Do both labels count?"
        compare(hinge, right[1], mistakes, advice)


def _population(p: Array, eta: Array) -> Finite:
    """Give each point an axis of its own, so that every function is linear."""
    axes, labels = np.tile(np.eye(len(p)), (2, 1)), np.repeat([1, -1], len(p))
    return Finite(axes, labels, np.concatenate([p * eta, p * (1 - eta)]))


CHECKS = {"3.3": weighted_average, "3.4": one_hot_average, "3.6": excess_risks}
