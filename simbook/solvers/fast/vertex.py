r"""Rewrite a classifier so that it uses as few examples as it needs.

The scores :math:`Z\Lambda Z^\top a` depend on the weights :math:`a` only through the
:math:`k` numbers :math:`Z^\top a`. Minimising :math:`\lVert a\rVert_1` with those held
fixed is a linear programme with :math:`k` equations, so it has a solution, a vertex,
with at most :math:`k` non-zero weights.

Non-negative least squares finds it. The unknowns are the positive and negative parts
of :math:`a`, and one more, faint, equation asks them to sum to zero. That equation
is too weak to disturb the others, and it selects the least sum among their solutions.
That sum is right to about five digits. When the budget leaves no room for the error,
we turn to the simplex method, which is exact and slower.
"""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import linprog, nnls

from simbook.solvers.fast.many_rows import largest
from simbook.support.matrices import Array, Indices, squared_sums

_FAINT = 1e-5
_NEGLIGIBLE = 1e-8


def sparse_versions(a: Array, Z: Array, spectrum: Array) -> Iterator[Array]:
    """Yield weights with nearly the scores of ``a``, from the sparsest to the exact.

    The first versions leave free any direction that hardly moves the scores.
    """
    matters = np.abs(spectrum) > _NEGLIGIBLE
    if not matters.all():
        yield from _pruned_vertices(a, Z[:, matters], spectrum[matters])
    yield from _pruned_vertices(a, Z, spectrum)
    yield _simplex_vertex(a, Z, spectrum)


def _pruned_vertices(a: Array, Z: Array, spectrum: Array) -> Iterator[Array]:
    """Yield a vertex without its smallest weights, leaving out fewer each time.

    A solver's inexactness shows as tiny weights on examples that the true solution
    does not use. The weights that remain are fitted again.
    """
    target = a @ Z
    if not target.any():
        yield np.zeros_like(a)
        return
    used = np.flatnonzero(np.abs(a) > 1e-6)
    sizes = np.abs(a[used])
    if sizes.sum() > 1 - 1e-5 and len(used) <= len(spectrum):
        # The budget binds, and a is a vertex already but for its tiny weights.
        yield _refitted(used[sizes > 1e-4 * sizes.max()], target, Z, spectrum)
    used, sizes = _vertex(Z, target / np.linalg.norm(target))
    for cut in (1e-4, 1e-6, 1e-8, 0.0):
        yield _refitted(used[sizes > cut * sizes.max()], target, Z, spectrum)


def _simplex_vertex(a: Array, Z: Array, spectrum: Array) -> Array:
    """Return a vertex among the weights that have the signs and the scores of ``a``."""
    used, target = np.flatnonzero(a), a @ Z
    if not target.any():
        return np.zeros_like(a)
    rows = Z[used].T * np.sign(a[used])
    accuracy = {f"{side}_feasibility_tolerance": 1e-10 for side in ("primal", "dual")}
    result = linprog(
        np.ones(len(used)), A_eq=rows, b_eq=target, method="highs-ds", options=accuracy
    )
    return _refitted(used[result.x > 0], target, Z, spectrum) if result.success else a


def _refitted(kept: Indices, target: Array, Z: Array, spectrum: Array) -> Array:
    """Return the weights on the rows ``kept`` whose scores are nearest the target's."""
    a = np.zeros(len(Z))
    a[kept] = np.linalg.lstsq((Z[kept] * spectrum).T, target * spectrum)[0]
    return a


def _vertex(Z: Array, target: Array) -> tuple[Indices, Array]:
    """Return the rows that a vertex uses, and the sizes of their weights.

    Solve on a few rows, and add those that the residual shows would lower the sum.
    """
    chosen = extreme_rows(Z)
    while True:
        rows = Z[chosen].T
        system = np.vstack([np.hstack([rows, -rows]), np.full(2 * len(chosen), _FAINT)])
        parts = nnls(system, np.append(target, 0), maxiter=100 * len(system))[0]
        plus, minus = parts.reshape(2, -1)
        gains = np.abs(Z @ (target - rows @ (plus - minus)))
        cost = max(_FAINT**2 * parts.sum(), gains[chosen].max())
        better = largest(gains, 5 * len(target) + 20)
        better = better[gains[better] > cost * (1 + 1e-4)]
        if len(better) == 0:
            return chosen, plus + minus
        chosen = np.union1d(chosen, better)


def extreme_rows(Z: Array) -> Indices:
    """Guess the corners of the convex hull of the rows and their negatives.

    ``Z`` has uncorrelated columns of unit size. We take the longest rows, and then, for
    each direction that they miss, the row that reaches furthest along it.
    """
    m, k = Z.shape
    count = max(5 * k, 100)
    if m <= 3 * count:
        return np.arange(m)
    chosen = largest(squared_sums(Z, axis=1), count)
    for _ in range(k):
        reaches, directions = np.linalg.eigh(Z[chosen].T @ Z[chosen])
        missed = directions.T[reaches < 0.5]
        if len(missed) == 0:
            break
        chosen = np.union1d(chosen, [np.abs(Z @ way).argmax() for way in missed])
    return chosen
