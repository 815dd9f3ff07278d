r"""Solve a problem with many examples by looking closely at few of them.

Only the examples at margin exactly 1 decide where the optimum lies. The loss is linear
in those with a smaller margin and zero on those with a larger one, so each of these two
groups acts like a single heavy example, its mean.

We guess :math:`w` from a random subsample, keep a *band* of the examples that lie
nearest to margin 1, and replace each side of the band by its mean. The hinge is convex,
so by Jensen's inequality this can only lower the loss, and it changes nothing at a
:math:`w` that leaves every averaged example on its side. If the solution of the small
problem is such a :math:`w`, it solves the whole problem. If not, we add the examples
that crossed to the band and solve again. The guess affects the time, never the optimum.

An error :math:`e` in :math:`w` moves a margin by up to
:math:`\lVert z_i\rVert\lVert e\rVert`, so nearness is the distance from 1 divided by
the length of the row. A subsample of :math:`k` examples gets the margins right to about
:math:`\sqrt{d/k}`, so the band needs about :math:`m\sqrt{d/k}` examples. The two sizes
balance at :math:`k\propto m^{2/3}`. Even that wide band serves only to improve the
guess: the last digits are found on a narrow one. Each solve starts from the one before.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import sparse

from simbook.solvers.fast.problem import Guess, Solution
from simbook.support.checks import Array, Mask
from simbook.support.matrices import Data, Indices, squared_sums

#: ``solve(Z, costs, tolerance, guess)`` solves the problem on some weighted examples.
Solver = Callable[[Data, Array, float, Guess | None], Solution]

#: The tolerances of the two guesses: from the subsample, and from the wide band.
ROUGH, CLOSE = 2e-2, 2e-4

#: With fewer rows than this, an iteration's time is mostly Python's, not arithmetic.
FEW_ROWS = 1000

#: With less arithmetic than this in a step, one solve is faster than two.
LITTLE_WORK = 5e7


def solve_by_band(
    Z: Data, solve: Solver, tolerance: float, guess: Guess | None = None
) -> Solution:
    """Solve the problem with rows ``Z``, each of cost ``1 / m``."""
    m, d = Z.shape
    costs = np.full(m, 1 / m)
    size = max(FEW_ROWS, int(0.9 * np.sqrt(d + 10) * m ** (2 / 3)))  # found by trial
    if guess is not None:
        size = size * 2 // 5  # a guess from all the rows is better than a subsample's
    has_band = 2.5 * size <= m
    if m <= FEW_ROWS or not (has_band or m * d * d > LITTLE_WORK):
        return solve(Z, costs, tolerance, guess)

    n_iter = 0
    if guess is None and has_band:
        subsample = np.sort(np.random.default_rng(0).choice(m, size, replace=False))
        rough = solve_by_band(Z[subsample], solve, ROUGH)
        guess, n_iter = rough.as_guess(d / size), rough.n_iter
    if guess is None or guess.doubt > 2 * CLOSE:
        aim = max(tolerance, CLOSE)
        if guess is None or not has_band:
            close = solve(Z, costs, aim, guess)
        else:
            close = _solve_near(guess, size, Z, solve, aim)
        guess, n_iter = close.as_guess(), n_iter + close.n_iter
        if aim == tolerance:
            return replace(close, n_iter=n_iter)
    narrow = 200 + 2 * int(np.count_nonzero(np.abs(1 - Z @ guess.w) < 0.02))
    solution = _solve_near(guess, min(size, narrow), Z, solve, tolerance)
    return replace(solution, n_iter=n_iter + solution.n_iter)


def _solve_near(
    guess: Guess, size: int, Z: Data, solve: Solver, tolerance: float
) -> Solution:
    """Start from a band of ``size`` examples, and enlarge it until it is enough."""
    lengths = np.sqrt(squared_sums(Z, axis=1)) + 1e-100
    guessed = (1 - Z @ guess.w) / lengths
    is_short, band = guessed > 0, np.zeros(len(guessed), dtype=bool)
    band[largest(-np.abs(guessed), size)] = True
    n_iter = 0
    while True:
        solution = _solve_averaged(Z, band, is_short, solve, tolerance, guess)
        n_iter += solution.n_iter
        shortfall = 1 - Z @ solution.w
        crossed = ~band & ((shortfall > 0) != is_short)
        hidden_loss = np.abs(shortfall[crossed]).sum() / len(band)
        if not crossed.any() or hidden_loss <= 3 * tolerance * solution.beta.sum():
            return replace(solution, n_iter=n_iter)
        if crossed.sum() > size // 4:  # the band was too narrow to hold w in place
            size *= 2
            band[largest(-np.abs(guessed), size)] = True
        else:
            band |= crossed
            band[largest(-np.abs(shortfall) / lengths, size // 4)] = True
            guess = solution.as_guess(max(hidden_loss, 1e-5))


def _solve_averaged(
    Z: Data, band: Mask, is_short: Mask, solve: Solver, tolerance: float, guess: Guess
) -> Solution:
    """Solve with each side of the band averaged, then share out the means' ``beta``."""
    sides = [side for side in (~band & is_short, ~band & ~is_short) if side.any()]
    kept = np.count_nonzero(band)
    counts = np.concatenate([np.ones(kept), [np.count_nonzero(side) for side in sides]])
    means = [side @ Z / count for side, count in zip(sides, counts[kept:], strict=True)]
    if isinstance(Z, np.ndarray):
        rows = np.vstack([Z[band], *means])
    else:
        rows = sparse.vstack([Z[band], *(mean[None] for mean in means)], format="csr")
    solution = solve(rows, counts / len(band), tolerance, guess)

    shares = solution.beta / counts
    beta = np.empty(len(band))
    beta[band] = shares[:kept]
    for side, share in zip(sides, shares[kept:], strict=True):
        beta[side] = share
    return replace(solution, beta=beta)


def largest(values: Array, count: int) -> Indices:
    """Return the places of the ``count`` largest values, in no particular order."""
    if count >= len(values):
        return np.arange(len(values))
    return np.argpartition(-values, count)[:count]
