"""Checks for problem set 1: similarities and the two stages."""

import tracemalloc

import numpy as np
from numpy.random import Generator

from simbook.coursework.attempt import TRIALS, Attempt, close, compare, draw, size
from simbook.norms import NORMS, get_norm
from simbook.similarity import similarity_error, similarity_score
from simbook.support.checks import Array

SEVENTH_DIGIT = 1e-6  # one unit of it, at most, as a share of the number


def leave_one_out_error(attempt: Attempt, rng: Generator) -> None:
    for _ in range(TRIALS):
        m, d, r = size(rng, 5), size(rng, 2), draw(rng, 0.3, 0.8)
        X, y, A = draw(rng, -2, 2, m, d), rng.choice([-1, 1], m), draw(rng, -1, 1, d, d)
        A = A + A.T
        pairs = np.outer(y, y) * similarity_score(A, X, X)
        others = np.array([np.delete(pairs[i], i).sum() for i in range(m)])
        votes = others / (m - 1)
        mistakes = {
            "Each example still votes for itself.": similarity_error(A, X, y, margin=r),
            "You divide the vote by m, but only m - 1 examples vote.": _loss(
                others / m, r
            ),
            "The margin r is not used.": _loss(votes, 1),
            "You sum the losses; take their mean.": m * _loss(votes, r),
            "The positive part is missing: no loss is negative.": 1 - votes.mean() / r,
        }
        advice = "This is not the value of the formula. Compare with a double loop."
        compare(attempt(A, X, y, r), _loss(votes, r), mistakes, advice)
    _needs_little_memory(attempt, rng)


def _needs_little_memory(attempt: Attempt, rng: Generator) -> None:
    m = 600
    X, y = draw(rng, -1, 1, m, 2), rng.choice([-1, 1], m)
    tracemalloc.start()
    try:
        attempt(np.eye(2), X, y, 1.0)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * m * m, (
        "Your values are right, but you build an m x m array. Start from the sum of "
        "all the signed examples, as in Proposition 2.1."
    )


def best_response(attempt: Attempt, rng: Generator) -> None:
    for name in list(NORMS) * TRIALS:
        d = size(rng, 3)
        norm, B = get_norm(name), draw(rng, -3, 3, d, d)
        A = attempt(B, name, shape=B.shape)
        length, gain, best = norm.value(A), np.sum(A * B), norm.dual(B)
        if close(length, 1) and close(gain, best):
            continue
        assert not (close(norm.value(A.T), 1) and close(np.sum(A.T * B), best)), (
            "Your matrix is the transpose of a right answer."
        )
        assert not (name == "l21" and np.count_nonzero(A.any(axis=0)) == 1), (
            "You kept a column. The (2,1) norm adds up the lengths of the rows."
        )
        assert close(length, 1), f"Your matrix has {name} norm {length:.4g}, not 1."
        assert not close(gain, -best), "Your matrix has the wrong sign."
        assert not (name == "l1" and close(gain, B.max())), (
            "You took the largest entry. A negative one may be larger in size."
        )
        advice = f"Your matrix gains {gain:.4g}, but the dual norm is {best:.4g}."
        if name == "trace":
            advice += " np.linalg.svd returns the right singular vectors as rows."
        assert close(gain, best), advice


def largest_margin(attempt: Attempt, rng: Generator) -> None:
    for trial in range(3 * TRIALS):
        votes = draw(rng, 0.05, 1, size(rng, 7))
        votes[: trial % 3] *= -0.5
        epsilon = draw(rng, 0.1, 0.9) + 0.0013
        least = min(_loss(votes, gamma) for gamma in votes[votes > 0])
        if abs(least - epsilon) < 0.01:  # too near the edge to ask of a search
            continue
        gamma = attempt(votes, epsilon)
        if least > epsilon:
            assert gamma == 0, "No margin is good enough here, so return 0."
            continue
        assert gamma > 0, "Some positive margin is good enough here."
        if not close(_loss(votes, gamma), epsilon):
            assert gamma not in votes, (
                "You returned one of the votes. The answer usually lies between two of "
                "them, or beyond them all."
            )
            assert not close(_loss(votes, 1 / gamma), epsilon), "That is 1 / gamma."
        below, loss, above = (
            _loss(votes, gamma * (1 + step * SEVENTH_DIGIT)) for step in (-1, 0, 1)
        )
        assert min(below, above) <= epsilon, (
            f"At your margin the mean hinge loss is {loss:.9g}, above epsilon."
        )
        assert above > epsilon, (
            "Your margin is good enough, but so is a larger one. Are seven digits "
            "right? Also, when some votes are negative, the loss can equal epsilon "
            "at two margins."
        )


def _loss(votes: Array, margin: float) -> float:
    return float(np.maximum(0, 1 - votes / margin).mean())


CHECKS = {"1.2": leave_one_out_error, "1.4": best_response, "1.6": largest_margin}
