"""Bounds on losses and pairs, and the planning of a test, against plain searches."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.stats import beta, binom, entropy, multinomial

from simbook.certificates import (
    binomial_inverse,
    from_losses,
    from_pairs,
    from_predictions,
    rows_needed,
)


def kl_root(q, c):
    return brentq(lambda p: entropy([q, 1 - q], [p, 1 - p]) - c, q, 1 - 1e-14)


def test_a_loss_is_bounded_in_its_own_units():
    found = from_losses([0] * 80 + [1] * 15 + [5] * 5, 0.1, high=8)
    assert found.value == pytest.approx(8 * kl_root(0.4 / 8, math.log(10) / 100))
    assert found.empirical == pytest.approx(0.4) and not found.vacuous


@pytest.mark.parametrize("form", [np.array, list, pd.Series])
def test_only_booleans_get_the_exact_bound(form):
    exact = from_losses(form([True] * 10 + [False] * 90)).value
    loose = from_losses(form([1] * 10 + [0] * 90)).value
    assert exact == pytest.approx(beta.isf(0.05, 11, 90))
    assert loose == pytest.approx(kl_root(0.1, math.log(20) / 100))


def test_a_group_counts_once_and_never_gets_the_exact_bound():
    losses = np.tile([True, False, False, False, False], 20)
    groups = np.repeat(np.arange(40), [2, 3] * 20)  # their means are 1/2 and 0
    found = from_losses(losses, groups=groups)
    assert found.value == pytest.approx(kl_root(0.25, math.log(20) / 40))


def test_the_exact_chance_that_a_loss_bound_fails():
    values, chances, m, failure = np.array([0, 1, 5]), [0.6, 0.1, 0.3], 20, 0
    for ones, fives in itertools.product(range(m + 1), repeat=2):
        counts = [m - ones - fives, ones, fives]
        if counts[0] >= 0 and counts @ values / m < values @ chances:
            bound = from_losses(np.repeat(values, counts), 0.2, high=5).value
            failure += multinomial.pmf(counts, m, chances) * (bound < values @ chances)
    assert 0.01 < failure <= 0.2


def test_pairs_against_a_loop():
    rng = np.random.default_rng(0)
    y = rng.choice(["a", "b", "c"], size=31)
    same = (y[:, None] == y) ^ (rng.random((31, 31)) < 0.2)  # nor is it symmetric
    pairs = list(itertools.permutations(range(31), 2))
    rate = np.mean([same[i, j] != (y[i] == y[j]) for i, j in pairs])
    found = from_pairs(y, same, 0.1)
    assert found.value == pytest.approx(kl_root(rate, math.log(10) / 15))
    assert found.baseline == pytest.approx(np.mean([y[i] == y[j] for i, j in pairs]))


def test_the_exact_chance_that_a_pair_bound_fails():
    """A fifth of the rows are odd, and spoil every pair that they are in."""
    m, truth, ours, naive = 60, 1 - 0.8**2, 0, 0
    for k in range(m // 2):
        sound = np.arange(m) >= k
        same = sound[:, None] & sound
        as_rows = from_losses(~same[np.triu_indices(m, 1)], 0.1)
        ours += binom.pmf(k, m, 0.2) * (from_pairs([0] * m, same, 0.1).value < truth)
        naive += binom.pmf(k, m, 0.2) * (as_rows.value < truth)
    assert 0.005 < ours <= 0.1 < naive


@pytest.mark.parametrize(
    ("target", "error", "delta", "power"),
    [
        (0.05, 0, 0.05, 0.8),
        (0.05, 0.02, 0.05, 0.8),
        (0.3, 0.25, 0.1, 0.9),  # past the first block of counts
        (0.9, 0.5, 0.01, 0.6),
        (0.2, 0.1, 0.5, 0.01),
    ],
)
def test_rows_needed_against_trying_every_size(target, error, delta, power):
    def chance(m):
        k = np.arange(m)
        return binom.pmf(k, m, error) @ (binom.cdf(k, m, target) <= delta)

    found = rows_needed(target, error, delta, power)
    assert type(found) is int
    assert found == next(m for m in itertools.count(1) if chance(m) >= power)


def test_the_rows_needed_do_certify_the_target():
    assert rows_needed(0.05, error=0) == 59
    assert from_losses([False] * 59).value <= 0.05 < from_losses([False] * 58).value


@pytest.mark.parametrize(("k", "m"), [(999, 10**9), (0, 10**12), (10**5, 10**8)])
def test_binomial_inverse_on_very_many_rows(k, m):
    assert 0.0499 < binom.cdf(k, m, binomial_inverse(k, m, math.log(20))) <= 0.05


def test_a_verdict_needs_the_shares_of_the_classes():
    y = np.arange(1000) < 100
    good, lazy = from_predictions(y, y), from_predictions(y, np.zeros(1000, bool))
    assert "says something" in repr(good)
    assert "No better than the constant" in repr(lazy) and lazy.value < 0.13
    assert "constant" not in repr(from_losses(y))


def test_a_delta_that_looks_like_a_confidence_gets_a_warning():
    with pytest.warns(UserWarning, match="chance of failure, not the confidence"):
        from_predictions([0, 1], [0, 1], delta=0.95)


Y = pd.Series([0, 1, 1, 0])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: from_predictions(Y, Y[::-1]), "y_true and y_pred .* different order"),
        (lambda: from_predictions(Y, Y, groups=Y[::-1]), "groups .* different order"),
        (lambda: from_losses(Y, groups=Y[::-1]), "different order"),
        (lambda: from_losses([0, 2]), "largest loss that any row could have"),
        (lambda: from_losses([-1, 1]), "between 0 and high"),
        (lambda: from_losses([0, np.nan]), "missing"),
        (lambda: from_losses([]), "1d array"),
        (lambda: from_pairs(Y, np.eye(4)), "True and False"),
        (lambda: from_pairs(Y, np.eye(3) > 0), "a row and a column for each"),
        (lambda: from_pairs([1], [[True]]), "two labels or more"),
        (lambda: rows_needed(0.02), "not below target"),
        (lambda: rows_needed(5), "Write 5% as 0.05"),
        (lambda: rows_needed(0.05, power=80), "below 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
