"""Checks for problem set 5: the general method."""

import itertools
import math
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simbook.bounds import margin_bound
from simbook.coursework.attempt import TRIALS, Attempt, close, compare, draw, size
from simbook.support.checks import Array


def supremum_with_changes(attempt: Attempt, rng: Generator) -> None:
    m = size(rng, 7)
    cases = [
        (rng.choice([-1.0, 1.0], (3, m)), rng.permutation(40)[:m] / 4 - 5, trial % 5)
        for trial in range(TRIALS)
    ]
    got = np.array([attempt(*case, shape=(3,)) for case in cases])
    right = np.array([_search(*case) for case in cases])
    # Small fractions often agree by chance, so a mistake must explain every answer.
    mistakes = {
        "The points are not given in order. Sort them.": [
            _search(signs, np.arange(m), k) for signs, _, k in cases
        ],
        "You return the sum. Divide by m.": m * right,
        "You allow one change too many.": [_search(s, x, k + 1) for s, x, k in cases],
        "You allow one change too few.": [
            _search(s, x, max(k - 1, 0)) for s, x, k in cases
        ],
    }
    for end, label in itertools.product([0, -1], [-1, 1]):
        side = "end" if end else "start"
        advice = f"Your rules all {side} with {label:+}. They may take either label."
        mistakes[advice] = [_search(*case, fixed=(end, label)) for case in cases]
    worst = int(np.abs(got - right).max(axis=1).argmax())
    attempt(*cases[worst], shape=(3,))  # the message shows the last call
    compare(got, right, mistakes, f"Trying every rule gives {right[worst].tolist()}.")

    # With blocks of ten equal signs, k changes are just enough to fit them all.
    k = int(rng.integers(4, 8))
    signs = np.repeat((-1.0) ** np.arange(k + 1), 10)[None, :]
    advice = "Short samples are right, but a long one is not."
    assert close(attempt(signs, np.arange(signs.size), k, shape=(1,)), 1), advice


def _search(
    signs: Array, x: NDArray, k: int, fixed: tuple[int, int] | None = None
) -> Array:
    """List every labelling. ``fixed`` keeps those with one label at one place."""
    rules = np.array(list(itertools.product([-1, 1], repeat=len(x))))
    rules = rules[np.count_nonzero(np.diff(rules), axis=1) <= k]
    if fixed:
        rules = rules[rules[:, fixed[0]] == fixed[1]]
    return (signs[:, np.argsort(x)] @ rules.T).max(axis=1) / len(x)


def vc_dimension(attempt: Attempt, rng: Generator) -> None:
    right = [1 + trial % 3 for trial in range(TRIALS)]
    tables = [_table_of_dimension(V, size(rng, 5), rng) for V in right]
    got = [attempt(T) for T in tables]
    mistakes = {
        "Your answer is one too large. Return the last size that works.": np.add(
            right, 1
        ),
        "The logarithm of the number of rules is only an upper bound.": [
            int(math.log2(len(T))) for T in tables
        ],
        "One shattered set of a size is enough. You ask for all of them.": [1] * TRIALS,
    }
    worst = int(np.abs(np.subtract(got, right)).argmax())
    attempt(tables[worst])  # the message shows the last call
    advice = (
        f"The VC dimension is {right[worst]}. A shattered set may use any columns, "
        "and a repeated row counts once."
    )
    compare(got, right, mistakes, advice)
    assert close(attempt(np.ones((1, 4), int)), 0), "A single rule shatters no point."
    everything = np.array(list(itertools.product([-1, 1], repeat=3)))
    assert close(attempt(everything), 3), "A class may shatter all the points."


def _table_of_dimension(V: int, m: int, rng: Generator) -> NDArray[np.int64]:
    """Take all patterns on V points, and each other point alone. Then disguise.

    No rule is +1 both on one of those other points and elsewhere, so no larger set is
    shattered. Nor is that changed by repeating a row, or by flipping a column.
    """
    cube = (np.arange(2**V)[:, None] >> np.arange(m)) & 1
    rows = np.vstack([cube, np.eye(m, dtype=int)[V:], cube[:1]])
    flipped = (2 * rows - 1) * rng.choice([-1, 1], m)
    return rng.permutation(flipped)[:, rng.permutation(m)]


def linear_margin_bounds(attempt: Attempt, rng: Generator) -> None:
    for _ in range(TRIALS):
        _one_classifier(attempt, rng)


def _one_classifier(attempt: Attempt, rng: Generator) -> None:
    m, d, n = size(rng, 7), size(rng, 2), size(rng, 2)
    w, X, delta = draw(rng, 1, 3, d), draw(rng, -2, 2, m, d), draw(rng, 0.01, 0.2)
    y, gammas = rng.choice([-1, 1], m), np.sort(draw(rng, 0.3, 2, n))
    scores, average = X @ w / math.hypot(*w), float(np.linalg.norm(X)) / m

    def bounds(margins: Array = y * scores, **changes: Any) -> Array:
        given = {"rademacher": average, "form": "empirical", "delta": delta / n}
        found = [margin_bound(margins, gamma=g, **given | changes) for g in gammas]
        return np.array([bound.value for bound in found])

    above_the_ramp = np.maximum(0, -y * scores).mean() / gammas
    longest = np.linalg.norm(X, axis=1).max()
    mistakes = {
        "The bounds must hold together, so they share delta.": bounds(delta=delta),
        "This average depends on the sample, so use the empirical form, with three "
        "times the root.": bounds(form="expected"),
        "The factor 2 before the average is missing.": bounds(rademacher=average / 2),
        "Scale w to length 1 first.": bounds(y * (X @ w)),
        "This is the hinge loss. The ramp stops at 1.": bounds() + above_the_ramp,
        "You use the longest input. The first bound in (A.19) is smaller.": bounds(
            rademacher=longest / math.sqrt(m)
        ),
        "The labels are not used: a margin is y times the score.": bounds(scores),
    }
    advice = f"Theorem A.15 gives {bounds().round(6).tolist()}."
    compare(attempt(w, X, y, gammas, delta, shape=(n,)), bounds(), mistakes, advice)


CHECKS = {
    "5.2": supremum_with_changes,
    "5.4": vc_dimension,
    "5.6": linear_margin_bounds,
}
