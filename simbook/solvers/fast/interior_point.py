r"""Mehrotra's predictor-corrector method for :mod:`simbook.solvers.fast.problem`.

At the optimum, the product of each pair is zero. Asking for that at once would mean
guessing which member of each pair vanishes. An interior-point method keeps both
positive, asks that every product equal some :math:`\tau>0`, and lets :math:`\tau` fall.
Each iteration solves one Newton system twice:

1. The *predictor* aims at :math:`\tau=0`, to see how far it could get.
2. The *corrector* aims at a :math:`\tau` that is small if the predictor got far. It
   also cancels the second-order term that the predictor's linearisation left out.

The primal and the dual unknowns then each go as far along the corrector as they can.
The loop stops on the duality gap, which bounds the distance from the optimal value
whatever happened on the way. It usually takes 10 to 30 iterations.

The solution of a nearby problem is a bad start as it stands: its products are near
zero, so no step can go far. A *warm start* keeps its :math:`w` and :math:`v`, and moves
every pair back inside until its product is a :math:`\tau` that matches the distance to
go.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from simbook.solvers.fast.constraints.base import Constraints
from simbook.solvers.fast.newton import NewtonSystem
from simbook.solvers.fast.problem import Guess, Point, Rows, Solution, unstack
from simbook.support.linalg import step_length
from simbook.support.progress import progress

MAX_ITERATIONS = 100

#: The products fall at most tenfold an iteration. Any faster, and they can reach zero
#: before a curved constraint is met, which leaves the iterates no room to move.
LEAST_FRACTION = 0.1

#: Once the products are negligible, stop if this many iterations do not lower the gap.
PATIENCE = 4

#: A warm start has a gap of this many times the doubt in its guess (found by trial). A
#: guess with more doubt than ``MOST_DOUBT`` is of no use.
CAUTION, MOST_DOUBT = 15, 0.3


def interior_point(
    rows: Rows,
    constraints: Constraints,
    gap_of: Callable[[Solution], float],
    tolerance: float,
    guess: Guess | None = None,
) -> Solution:
    """Iterate until ``gap_of(solution) <= tolerance``; return the best point seen."""
    n_iter = 0
    if guess is not None and guess.doubt < MOST_DOUBT:
        start = _warm_start(rows, constraints, guess)
        solution, gap = _iterate(start, rows, constraints, gap_of, tolerance)
        if gap <= 100 * tolerance:
            return solution
        n_iter = solution.n_iter
    start = _cold_start(rows, constraints)
    solution, _ = _iterate(start, rows, constraints, gap_of, tolerance)
    return replace(solution, n_iter=n_iter + solution.n_iter)


def _iterate(
    point: Point,
    rows: Rows,
    constraints: Constraints,
    gap_of: Callable[[Solution], float],
    tolerance: float,
) -> tuple[Solution, float]:
    best, best_gap = _solution(point, rows, 0), np.inf
    n_iter = 0
    for n_iter in progress(iter(range(1, MAX_ITERATIONS + 1)), "Newton steps"):
        try:
            point = _advance(rows, constraints, point)
        except (np.linalg.LinAlgError, FloatingPointError):
            break  # rounding has taken over, or conjugate gradients have stalled
        # The products add up to about the gap, and are far cheaper to compute.
        estimate = point.primal @ point.dual
        if estimate > max(3 * tolerance, 1e-7) and n_iter < MAX_ITERATIONS:
            continue
        solution = _solution(point, rows, n_iter)
        gap = gap_of(solution)
        if gap < best_gap:
            best, best_gap = solution, gap
        negligible = estimate < tolerance * solution.beta.sum() / 100
        if gap <= tolerance or (negligible and n_iter >= best.n_iter + PATIENCE):
            break
    if best_gap == np.inf:
        best = _solution(point, rows, n_iter)
    return replace(best, n_iter=n_iter), best_gap


def _cold_start(rows: Rows, constraints: Constraints) -> Point:
    """Start well inside the inequalities. The equations need not hold yet."""
    (m, d), n = rows.Z.shape, constraints.count
    primal = np.concatenate([np.ones(2 * m), np.full(n, 1 / n)])
    dual = np.concatenate([rows.costs / 2, rows.costs / 2, np.ones(n)])
    return Point(np.zeros(d), primal, np.zeros(d), dual)


def _warm_start(rows: Rows, constraints: Constraints, guess: Guess) -> Point:
    """Start at a guess, with every product near one value that reflects our doubt."""
    c, excess = rows.costs, rows.Z @ guess.w - rows.targets
    tau = CAUTION * guess.doubt / (2 * len(c) + constraints.count)
    # These solve surplus - hinge = excess and tau / surplus + tau / hinge = c.
    size = c * np.abs(excess) / (2 * tau)
    smaller = tau / c * (1 + 1 / (np.hypot(size, 1) + size))
    surplus, hinge = smaller + np.maximum(excess, 0), smaller + np.maximum(-excess, 0)

    # A constraint that is new, tight or violated is given some slack too.
    eta = np.maximum(guess.eta, 1e-12 * guess.eta.max())
    least_slack = tau / np.maximum(eta, np.sqrt(tau * eta.max()))
    slack = np.maximum(-constraints.derivatives(guess.v, eta).values, least_slack)
    primal = np.concatenate([surplus, hinge, np.maximum(eta, tau / slack)])
    dual = np.concatenate([tau / surplus, tau / hinge, slack])
    return Point(guess.w, primal, guess.v, dual)


@np.errstate(over="raise", invalid="raise", divide="raise")
def _advance(rows: Rows, constraints: Constraints, point: Point) -> Point:
    """Take one predictor-corrector step."""
    system = NewtonSystem(rows, constraints, point)
    total = point.primal @ point.dual

    predictor = system.step(np.zeros_like(point.primal))
    lengths = _step_lengths(point, predictor, constraints.count, reach=1.0)
    predicted = point.moved(predictor, *lengths)
    remaining = float(predicted.primal @ predicted.dual / total)
    fraction = max(remaining**3, LEAST_FRACTION)
    tau = fraction * total / len(point.primal)

    # A predictor that was stopped early says little about the second-order term.
    trust = np.sqrt(min(lengths))
    corrector = system.step(tau - trust * predictor.primal * predictor.dual)
    lengths = _step_lengths(point, corrector, constraints.count, reach=0.99)
    return point.moved(corrector, *lengths)


def _step_lengths(
    point: Point, step: Point, n: int, reach: float
) -> tuple[float, float]:
    """Return how far the primal and the dual unknowns may go and stay positive.

    The ``n`` multipliers may lose only nine tenths of their size. The (2,1) constraints
    depend on their ratios, and the linearisation of a ratio does not hold further.
    """
    primal_length = min(
        step_length(point.primal, step.primal, reach),
        step_length(point.primal[-n:], step.primal[-n:], 0.9),
    )
    return primal_length, step_length(point.dual, step.dual, reach)


def _solution(point: Point, rows: Rows, n_iter: int) -> Solution:
    _, _, eta = unstack(point.primal, len(rows.costs))
    beta, _, _ = unstack(point.dual, len(rows.costs))
    gap = float(point.primal @ point.dual)
    return Solution(point.w, point.v, beta, eta, n_iter, gap)
