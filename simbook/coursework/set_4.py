"""Checks for problem set 4: solving, certifying and real data."""

import math

import numpy as np
from numpy.random import Generator
from scipy.stats import binom, entropy

from simbook.coursework.attempt import TRIALS, Attempt, close, diagnose, draw, size
from simbook.support.checks import Array

ACCURACY = 1.001e-9  # what the problems ask for, with room for rounding


def best_multiple(attempt: Attempt, rng: Generator) -> None:
    for trial in range(2 * TRIALS):
        m = size(rng, 8)
        votes = draw(rng, 0.2, 2, m)
        votes[:2] = draw(rng, -0.3, -0.1), 0.0
        price = 2.0 if trial % 4 == 3 else draw(rng, 0.02, 0.2)
        c = attempt(votes, price)
        assert c >= 0, "The multiple must not be negative."
        if _is_least(c, votes, price):
            continue
        assert not _is_least(0, votes, price), (
            "At this price the zero matrix is best. Is c = 0 among your candidates?"
        )
        mistakes = {
            "You sum the losses; take their mean.": _is_least(c, votes, price / m),
            "The price is not used.": _is_least(c, votes, 0),
            "The best multiple may be larger than 1.": c == 1 and 1 not in votes,
            "You returned a vote. A term has its corner where c times its vote is 1.": (
                c in votes[votes > 0]
            ),
        }
        diagnose(
            mistakes, "A nearby c does better. Return c itself, not the objective."
        )


def _is_least(c: float, votes: Array, price: float) -> bool:
    """A convex function is least at a point that its close neighbours cannot beat."""
    near = np.maximum(0, c + np.array([0, -ACCURACY, ACCURACY]))
    values = np.maximum(0, 1 - np.outer(near, votes)).mean(axis=1) + price * near
    return bool(values[0] <= values.min() + 1e-14)


def kl_lower(attempt: Attempt, rng: Generator) -> None:
    for _ in range(TRIALS):
        q, c = draw(rng, 0.2, 0.8), draw(rng, 0.01, 0.1)
        p = attempt(q, c)
        assert p < q, "The answer lies below q. Have you found the upper root?"
        assert p > 0, "The answer is positive whenever q is."
        observed, true = [q, 1 - q], [p, 1 - p]
        spent = entropy(observed, true)
        below, above = (
            entropy(observed, [x, 1 - x]) for x in (p - ACCURACY, p + ACCURACY)
        )
        if above <= c <= below:
            continue
        mistakes = {
            "The arguments of kl are swapped: q comes first.": entropy(true, observed),
            "Use the natural logarithm, not base 2.": spent / math.log(2),
            "This is Pinsker's approximation, not the exact root.": 2 * (q - p) ** 2,
        }
        made = {message: abs(value - c) < 1e-6 for message, value in mistakes.items()}
        diagnose(made, f"At your p, kl(q || p) is {spent:.12g}. It should equal c.")
    assert abs(attempt(0.0, c)) <= ACCURACY, "With q = 0 the answer is 0."
    advice = "The case q = 1 is wrong. Remember that 0 ln 0 = 0."
    assert abs(attempt(1.0, c) - math.exp(-c)) <= ACCURACY, advice


def recall_bounds(attempt: Attempt, rng: Generator) -> None:
    for _ in range(TRIALS):
        sizes = np.array([rng.integers(25, 35), rng.integers(12, 20)])
        misses = np.array([rng.integers(1, 4), rng.integers(4, 8)])
        hits, delta = sizes - misses, draw(rng, 0.02, 0.2)
        order, cells = rng.permutation(sizes.sum()), np.concatenate([hits, misses])
        y = np.repeat([-1, 1, -1, 1], cells)[order]
        predicted = np.repeat([-1, 1, 1, -1], cells)[order]
        bounds = attempt(y, predicted, delta, shape=(2,))
        assert not close(bounds, hits / sizes), "These are the recalls, not bounds."
        chance = binom.sf(hits - 1, sizes, bounds)
        below, above = (
            binom.sf(hits - 1, sizes, bounds + step) for step in (-ACCURACY, ACCURACY)
        )
        if ((below <= delta / 2) & (delta / 2 <= above)).all():
            continue
        assert not close(chance, delta / 2), "Close, but not yet within 1e-9."
        mistakes = {
            "Each bound spends all of delta. The two must share it.": chance / 2,
            "Return the bound for class -1 first.": binom.sf(
                hits - 1, sizes, bounds[::-1]
            ),
            "You count the rows predicted to be in a class, which gives precision. "
            "Recall counts the rows that are in it.": binom.sf(
                hits - 1, hits + misses[::-1], bounds
            ),
            "You are off by one: the event is k or more hits, not more than k.": (
                binom.sf(hits, sizes, bounds)
            ),
        }
        made = {message: close(value, delta / 2) for message, value in mistakes.items()}
        made["A lower bound lies below the recall."] = (bounds >= hits / sizes).any()
        diagnose(made, f"At your bounds, so many hits have chances {chance.round(9)}.")
    y = np.repeat([-1, 1], [20, 5])
    advice = "A classifier that always says -1 has no hit in class +1: that bound is 0."
    got = attempt(y, np.full(25, -1), 0.1, shape=(2,))
    assert abs(got[1]) <= ACCURACY, advice
    advice = "The bound for a class with no miss is wrong."
    assert abs(got[0] - 0.05 ** (1 / 20)) <= ACCURACY, advice


CHECKS = {"4.2": best_multiple, "4.4": kl_lower, "4.6": recall_bounds}
