"""Checks for problem set 2: concentration and Theorem 1."""

import math

import numpy as np
from numpy.random import Generator

from simbook.bounds import classifier_bound, similarity_bound
from simbook.coursework.attempt import (
    TRIALS,
    Attempt,
    close,
    compare,
    diagnose,
    draw,
    size,
)
from simbook.support.checks import Array


def half_width(attempt: Attempt, rng: Generator) -> None:
    for _ in range(TRIALS):
        weights, delta = draw(rng, 0.5, 4, size(rng, 4)), draw(rng, 0.01, 0.2)
        c, epsilon = weights / weights.sum(), attempt(weights, delta)
        assert epsilon > 0, "A deviation must be positive."
        # We put the answer back into Lemma 1, and look at the exponent.
        exponent, right = 2 * epsilon**2 / (c @ c), math.log(2 / delta)
        uneven = len(c) * (c @ c)
        mistakes = {
            "This covers one tail. The two must share delta.": math.log(1 / delta),
            "Divide the weights by their sum.": right * weights.sum() ** 2,
            "Square each bounded difference, and then add them up.": right / (c @ c),
            "You treat the examples as if they counted equally.": right / uneven,
            "The 2 in the exponent of Lemma 1 is lost.": 2 * right,
            "The 2 in the exponent of Lemma 1 is on the wrong side.": 4 * right,
            "Use the natural logarithm, not base 10.": math.log10(2 / delta),
            "Use the natural logarithm, not base 2.": math.log2(2 / delta),
            "The square root is missing.": right**2 * (c @ c) / 2,
        }
        tails = 2 * math.exp(-exponent)
        advice = f"At your epsilon, Lemma 1 allows the two tails {tails:.4g} in all."
        compare(exponent, right, mistakes, advice)


def best_interval(attempt: Attempt, rng: Generator) -> None:
    # Small whole numbers often agree by chance, so a mistake must explain every answer.
    sizes = [size(rng, 9) for _ in range(TRIALS)]
    cases = [(rng.permutation(40)[:m] / 4 - 5, rng.choice([-1, 1], m)) for m in sizes]
    got, right = [attempt(*case) for case in cases], [_search(*case) for case in cases]
    mistakes = {
        "The points are not given in order. Sort them.": [
            _search(np.arange(float(len(x))), signs) for x, signs in cases
        ],
        "You take an absolute value. Maximise the sum itself.": [
            max(_search(x, signs), _search(x, -signs)) for x, signs in cases
        ],
        "You divided by m. Return the sum.": np.divide(right, sizes),
        "You try only intervals that start at the far left.": [
            max(0, *(signs[x <= b].sum() for b in x)) for x, signs in cases
        ],
    }
    worst = int(np.abs(np.subtract(got, right)).argmax())
    attempt(*cases[worst])  # the message shows the last call
    compare(got, right, mistakes, f"Trying every pair of ends gives {right[worst]}.")

    places = np.arange(10.0)
    advice = "An interval may hold no point, and then its sum is 0."
    assert close(attempt(places, np.full(10, -1)), 0), advice
    advice = "An interval may hold every point, the first and the last included."
    assert close(attempt(places, np.full(10, 1)), 10), advice
    advice = "Distinct points are right. When points are equal, take all or none."
    for x, signs in cases:
        tied = x // 2
        assert close(attempt(tied, signs), _search(tied, signs)), advice


def _search(x: Array, signs: Array) -> int:
    """Try every pair of points as the ends. With a > b, the interval is empty."""
    return int(max(signs[(a <= x) & (x <= b)].sum() for a in x for b in x))


def examples_needed(attempt: Attempt, rng: Generator) -> None:
    for _ in range(TRIALS):
        _one_sample_size(attempt, rng)


def _one_sample_size(attempt: Attempt, rng: Generator) -> None:
    epsilon, kappa = draw(rng, 0.05, 0.3), draw(rng, 0.1, 0.5)
    radius, delta = draw(rng, 1.2, 2), draw(rng, 0.01, 0.2)
    m = attempt(epsilon, kappa, radius, delta)
    assert m >= 2 and m == int(m), "Return a whole number of examples, rounded up."

    def gap(n: float, x_star: float, share: float, second: bool = False) -> float:
        bound = classifier_bound if second else similarity_bound
        average = x_star / math.sqrt(n)
        return bound(
            0.0, rademacher=average, x_star=x_star, m=int(n), lam=kappa, delta=share
        ).value

    def is_least(n: float, x_star: float, share: float, second: bool = False) -> bool:
        before = gap(n - 1, x_star, share, second)
        return gap(n, x_star, share, second) <= epsilon < before

    if is_least(m, radius**2, delta / 2):
        return
    mistakes = {
        "You rounded down, and are one short.": is_least(m + 1, radius**2, delta / 2),
        "This covers one direction. The two must share delta.": is_least(
            m, radius**2, delta
        ),
        "X* is the square of the radius.": is_least(m, radius, delta / 2),
        "You used the 4 of Theorem 2. Theorem 1 has a 6.": is_least(
            m, radius**2, delta / 2, second=True
        ),
    }
    reached = gap(m, radius**2, delta / 2)
    verdict = "Fewer would do" if reached <= epsilon else "Too few"
    diagnose(mistakes, f"{verdict}: at your m the bound is {reached:.6g}.")


CHECKS = {"2.2": half_width, "2.3": best_interval, "2.6": examples_needed}
