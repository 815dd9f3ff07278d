"""A bound on the error rate of a linear classifier, from the rows that trained it."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from simbook.certificates import formulas
from simbook.certificates.linear import checked, gaussian_bound, unit_rows
from simbook.results import Certificate, constant_error
from simbook.support import checks
from simbook.support.checks import Array, Data

# What the largest weight is scaled to, before rounding. Trying more costs no δ.
TOPS = tuple(2 ** (j / 8) for j in range(97))


def from_weights(
    coef: ArrayLike, X: ArrayLike | Data, y: ArrayLike, delta: float = 0.05
) -> Certificate:
    r"""Bound the error rate of any linear classifier, from its own training rows.

    The weights may be learnt and tuned on these rows in any way, and no domain is
    needed. The rows must be independent draws, and **the features must be fixed in
    advance**: a scaler or a vocabulary fitted to the same rows is not covered.

    The result is :book:`Theorem 9.18 <09d-training-rows#theorem-9-18>`, the least of
    three bounds that share ``delta``. One counts the vectors of whole numbers to which
    the weights can be rounded. The other two are :func:`shifted_threshold`, on all the
    features and on those that the classifier uses. Few non-zero weights, wide margins
    and features near 0 all make it smaller.

    Parameters
    ----------
    coef : array of shape (d,)
        The weights. The classifier predicts the sign of ``x @ coef``, and a score of
        exactly 0 counts as an error. For an intercept, append it here, and append a
        column of ones to ``X``.
    X : array or sparse matrix of shape (m, d)
        The training rows, all of them.
    y : array of shape (m,)
        Their labels, -1 or +1.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound, and its ``name`` says which of the three was least.

    Examples
    --------
    >>> X, y = [[2.0, 9.0], [-3.0, 9.0]] * 200, [1, -1] * 200
    >>> sb.certificates.from_weights([0.7, 0.0], X, y)
    counting: error rate ≤ 0.019 (m = 400, δ = 0.05)
    It says something: the constant classifier has 0.500 on these rows.
    """
    coef, X, y = checked(coef, X, y)
    delta, support = checks.delta(delta), np.flatnonzero(coef)
    if len(support) == 0:  # every score is 0
        return Certificate("counting", 1.0, 1.0, len(y), delta, {"features": 0})

    w, used = coef[support], X[:, support]
    naming = formulas.support_cost(len(coef), len(support))
    found = [
        _counting(w, used, y, delta / 3, naming),
        gaussian_bound("PAC-Bayes", coef, X, y, delta / 3),
        gaussian_bound("sparse PAC-Bayes", w, used, y, delta / 3, extra_cost=naming),
    ]
    least = min(found, key=lambda certificate: certificate.value)
    return replace(least, delta=delta, details={"features": len(w), **least.details})


def _counting(w: Array, X: Data, y: Array, delta: float, naming: float) -> Certificate:
    """Proposition 9.16 at the best scale, given the weights and columns in use."""
    m, rows = len(y), unit_rows(X)  # the count ignores lengths, which could overflow
    sizes, shape = abs(rows).sum(axis=1), w / np.abs(w).max()
    tried = []
    for top in TOPS:
        n = np.round(top * shape)
        cost = naming + float(formulas.lattice_cost(n, delta))
        tried.append((formulas.near_misses(n, rows, y, sizes), cost, top))
        if cost > m:  # a finer grid costs more still
            break
    counts, costs, _ = np.transpose(tried)
    k, cost, top = tried[formulas.kl_bound(counts / m, costs / m).argmin()]
    value, details = formulas.binomial_bound(k, m, cost), {"top": top, "cost": cost}
    return Certificate("counting", value, k / m, m, delta, details, constant_error(y))
