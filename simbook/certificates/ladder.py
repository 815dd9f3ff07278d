"""The rungs of Chapter 9: bounds for a linear classifier, one idea at a time."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simbook import bounds
from simbook.certificates import formulas, linear
from simbook.certificates.linear import SCALES, THRESHOLDS, VARIANCES
from simbook.results import Certificate, constant_error
from simbook.support import checks
from simbook.support.checks import Array, Data
from simbook.support.matrices import unit

WIDTHS = tuple(2 ** (-j / 2) for j in range(20))
LENGTHS = tuple(2 ** (j / 2) for j in range(2, 22))
RADII = tuple(2.0**-j for j in range(1, 13))


def paper(
    hinge_loss: float,
    *,
    rademacher: float,
    x_star: float,
    m: int,
    lam: float,
    margin: float = 1.0,
    delta: float = 0.05,
) -> Certificate:
    r"""Rung 0: the paper's Theorem 4, read as a bound on the error rate.

    The classifier must come from the two stages, and the domain and the norm must be
    fixed in advance. Compare :book:`(9.1) <09-guarantees#equation-9-1>`.

    .. math::

        \operatorname{err}(w) \le H_{\mathbf z}(w) + \frac{1}{\lambda r}
        \Big(4 \mathcal R_m + 2 X_\ast \sqrt{2 \ln(1/\delta) / m}\Big)

    Parameters
    ----------
    hinge_loss : float
        The classifier's mean hinge loss on the ``m`` rows. If both stages were run on
        just those rows, the loss of stage one is never smaller, and gives Theorem 2.
    rademacher : float
        A proved upper bound on the paper's Rademacher average (4), such as
        :func:`simbook.rademacher.upper_bound`. An estimate will not do.
    x_star : float
        The largest dual norm of an outer product of two inputs: :func:`simbook.x_star`.
    m : int
        The number of training rows.
    lam : float
        The weight of the penalty in stage one, fixed before the rows were seen.
    margin : float
        The average score :math:`r` that stage one asks of each row, also fixed before.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> sb.certificates.paper(0.1, rademacher=0.01, x_star=1.0, m=10_000, lam=0.2)
    paper: error rate ≤ 0.545 (m = 10,000, δ = 0.05)
    """
    bound = bounds.separator_bound(
        checks.non_negative(hinge_loss, "hinge_loss"),
        rademacher=rademacher,
        x_star=x_star,
        m=m,
        lam=lam,
        margin=margin,
        delta=delta,
    )
    gap = {name: bound.terms[name] for name in ("complexity", "confidence")}
    return Certificate("paper", bound.value, float(hinge_loss), m, delta, gap)


def sharpened(
    hinge_loss: float,
    *,
    rademacher: float,
    x_star: float,
    m: int,
    lam: float,
    margin: float = 1.0,
    delta: float = 0.05,
) -> Certificate:
    r"""Rung 1: half the gap of the paper's bound, on the same assumptions.

    This is :book:`Proposition 5.1 <05-guaranteed-classification#proposition-5-1>`. Like
    :func:`paper`, it bounds the hinge risk as well.

    .. math::

        \operatorname{err}(w) \le H_{\mathbf z}(w) + \frac{1}{\lambda r}
        \Big(2 \mathcal R_m + X_\ast \sqrt{2 \ln(1/\delta) / m}\Big)

    Parameters
    ----------
    hinge_loss : float
        The classifier's mean hinge loss on the ``m`` rows.
    rademacher : float
        A proved upper bound on the paper's Rademacher average (4), such as
        :func:`simbook.rademacher.upper_bound`. An estimate will not do.
    x_star : float
        The largest dual norm of an outer product of two inputs: :func:`simbook.x_star`.
    m : int
        The number of training rows.
    lam : float
        The weight of the penalty in stage one, fixed before the rows were seen.
    margin : float
        The average score :math:`r` that stage one asks of each row, also fixed before.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> sb.certificates.sharpened(0.1, rademacher=0.01, x_star=1.0, m=10_000, lam=0.2)
    sharpened: error rate ≤ 0.323 (m = 10,000, δ = 0.05)
    """
    given: dict[str, Any] = {"rademacher": rademacher, "x_star": x_star, "m": m}
    loose = paper(hinge_loss, **given, lam=lam, margin=margin, delta=delta)
    gap = {name: term / 2 for name, term in loose.details.items()}
    value = formulas.sharpened_bound(
        loose.empirical, rademacher, x_star, m, lam * margin, delta
    )
    return Certificate("sharpened", float(value), loose.empirical, m, delta, gap)


def ramp(
    coef: ArrayLike,
    X: ArrayLike | Data,
    y: ArrayLike,
    *,
    widths: ArrayLike = WIDTHS,
    delta: float = 0.05,
) -> Certificate:
    r"""Rung 2: a bounded loss, whose width is chosen after seeing the sample.

    This is :book:`Proposition 9.1 <09-guarantees#proposition-9-1>`. The margin
    :math:`g_i` is the cosine between :math:`w` and :math:`y_i x_i`, or 0 if either is
    zero. The domain need not be bounded.

    .. math::

        \operatorname{err}(w) \le \frac1m \sum_i \min\big(1, (1 - g_i/\gamma)_+\big)
        + \frac{2}{\gamma \sqrt m} + \sqrt{\frac{\ln(\lvert\Gamma\rvert/\delta)}{2m}}

    Parameters
    ----------
    coef : array of shape (d,)
        The classifier's weights, which may be learnt from ``X`` and ``y`` in any way.
    X : array or sparse matrix of shape (m, d)
        The rows that the bound counts, drawn independently.
    y : array of shape (m,)
        Their labels, -1 or +1.
    widths : list of positive numbers
        The grid :math:`\Gamma`, fixed in advance. The best width is used. By
        default there are 20, falling from 1 by factors of :math:`\sqrt2`.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> X, y = [[2.0], [-3.0]] * 200, [1, -1] * 200
    >>> sb.certificates.ramp([1.0], X, y)
    ramp: error rate ≤ 0.187 (m = 400, δ = 0.05)
    It says something: the constant classifier has 0.500 on these rows.
    """
    coef, X, y = linear.checked(coef, X, y)
    widths, m = linear.grid(widths, "widths"), len(y)
    g = linear.margins(coef, X, y)
    delta = checks.delta(delta)
    terms = {
        width: formulas.ramp_terms(g, width, len(widths), delta) for width in widths
    }
    best = min(terms, key=lambda width: terms[width].sum())
    loss, complexity, confidence = terms[best].tolist()
    details = {"width": float(best), "complexity": complexity, "confidence": confidence}
    value = loss + complexity + confidence
    return Certificate("ramp", value, loss, m, delta, details, constant_error(y))


def pac_bayes(
    coef: ArrayLike,
    X: ArrayLike | Data,
    y: ArrayLike,
    *,
    scales: ArrayLike = SCALES,
    delta: float = 0.05,
) -> Certificate:
    r"""Rung 3: the PAC-Bayes margin bound, after Langford and Shawe-Taylor.

    This is :book:`Proposition 9.8 <09b-pac-bayes#proposition-9-8>` with no threshold.
    The margins :math:`g_i` are those of :func:`ramp`, but a zero row adds 1 to the sum.

    .. math::

        \begin{aligned}
        \operatorname{err}(w) &\le 2\,\mathrm{kl}^{-1}
        \Big(q,\ \frac{t^2/2 + \ln(\xi(m)/\delta)}{m}\Big) \\
        q &= \frac1m \sum_i \Phi(-t g_i) \\
        \xi(m) &= \sum_{j=0}^m \binom mj \frac{j^j (m - j)^{m-j}}{m^m}
        \end{aligned}

    Parameters
    ----------
    coef : array of shape (d,)
        The classifier's weights, which may be learnt from ``X`` and ``y`` in any way.
    X : array or sparse matrix of shape (m, d)
        The rows that the bound counts, drawn independently.
    y : array of shape (m,)
        Their labels, -1 or +1.
    scales : list of positive numbers
        The lengths :math:`t` to try for the posterior's mean. They cost no ``delta``.
        By default they run from 1 to 2048, with four to each doubling.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> X, y = [[2.0], [-3.0]] * 200, [1, -1] * 200
    >>> sb.certificates.pac_bayes([1.0], X, y)
    PAC-Bayes: error rate ≤ 0.063 (m = 400, δ = 0.05)
    It says something: the constant classifier has 0.500 on these rows.
    """
    given = *linear.checked(coef, X, y), checks.delta(delta)
    return linear.gaussian_bound("PAC-Bayes", *given, scales, [0.0], [1.0])


def shifted_threshold(
    coef: ArrayLike,
    X: ArrayLike | Data,
    y: ArrayLike,
    *,
    scales: ArrayLike = SCALES,
    thresholds: ArrayLike = THRESHOLDS,
    variances: ArrayLike = VARIANCES,
    delta: float = 0.05,
) -> Certificate:
    r"""Rung 4: shrink the factor 2 of the PAC-Bayes bound, and widen its prior.

    This is :book:`Corollary 9.9 <09b-pac-bayes#corollary-9-9>`, where :math:`n` counts
    the pairs of a threshold and a variance. The rest is as in :func:`pac_bayes`.

    .. math::

        \begin{aligned}
        \operatorname{err}(w) &\le \frac{1}{\Phi(\theta)}\,\mathrm{kl}^{-1}
        \Big(q,\ \frac{D + \ln(n \xi(m)/\delta)}{m}\Big) \\
        q &= \frac1m \sum_i \Phi(\theta - t g_i) \\
        D &= \frac12\Big(\frac{t^2 + d}{s} - d + d \ln s\Big)
        \end{aligned}

    Parameters
    ----------
    coef : array of shape (d,)
        The classifier's weights, which may be learnt from ``X`` and ``y`` in any way.
    X : array or sparse matrix of shape (m, d)
        The rows that the bound counts, drawn independently.
    y : array of shape (m,)
        Their labels, -1 or +1.
    scales : list of positive numbers
        The lengths :math:`t` to try for the posterior's mean. They cost no ``delta``.
        By default they run from 1 to 2048, with four to each doubling.
    thresholds : list of numbers, 0 or more
        The scores :math:`\theta` that a random classifier may be asked to clear, fixed
        in advance. By default they run from 0 to 3 in steps of 1/2.
    variances : list of positive numbers
        The variances :math:`s` to try for the prior, fixed in advance. By default
        :math:`s - 1` is 0 or a power of 2 from :math:`2^{-4}` to :math:`2^{14}`.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> X, y = [[2.0], [-3.0]] * 200, [1, -1] * 200
    >>> sb.certificates.shifted_threshold([1.0], X, y)
    shifted threshold: error rate ≤ 0.033 (m = 400, δ = 0.05)
    It says something: the constant classifier has 0.500 on these rows.
    """
    given = *linear.checked(coef, X, y), checks.delta(delta)
    return linear.gaussian_bound(
        "shifted threshold", *given, scales, thresholds, variances
    )


def learnt_prior(
    coef: ArrayLike,
    X: ArrayLike | Data,
    y: ArrayLike,
    *,
    prior: ArrayLike,
    lengths: ArrayLike = LENGTHS,
    scales: ArrayLike = SCALES,
    thresholds: ArrayLike = THRESHOLDS,
    variances: ArrayLike = VARIANCES,
    delta: float = 0.05,
) -> Certificate:
    r"""Rung 5: centre the prior on a classifier learnt from other rows.

    This is :book:`Corollary 9.9 <09b-pac-bayes#corollary-9-9>` again: the bound of
    :func:`shifted_threshold`, with :math:`t^2` in :math:`D` replaced by
    :math:`\lVert t \hat w - \eta \hat w_1 \rVert_2^2`. The hats denote unit vectors,
    and :math:`n` now counts triples.

    Parameters
    ----------
    coef : array of shape (d,)
        The classifier's weights, which may be learnt from ``X`` and ``y`` in any way.
    X : array or sparse matrix of shape (m, d)
        The rows that the bound counts, drawn independently.
    y : array of shape (m,)
        Their labels, -1 or +1.
    prior : array of shape (d,)
        The weights :math:`w_1` of a first classifier, which **must not depend on**
        ``X`` **or** ``y``. The certified ``coef`` may depend on its rows too.
    lengths : list of numbers, 0 or more
        The lengths :math:`\eta` to try for the prior's mean, fixed in advance. By
        default there are 20, rising from 2 by factors of :math:`\sqrt2`.
    scales : list of positive numbers
        The lengths :math:`t` to try for the posterior's mean. They cost no ``delta``.
        By default they run from 1 to 2048, with four to each doubling.
    thresholds : list of numbers, 0 or more
        The scores :math:`\theta` that a random classifier may be asked to clear, fixed
        in advance. By default they run from 0 to 3 in steps of 1/2.
    variances : list of positive numbers
        The variances :math:`s` to try for the prior, fixed in advance. By default
        :math:`s - 1` is 0 or a power of 2 from :math:`2^{-4}` to :math:`2^{14}`.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> X, y = [[2.0, 1.0], [-3.0, 1.0]] * 200, [1, -1] * 200
    >>> sb.certificates.learnt_prior([1.0, 0.1], X, y, prior=[1.0, 0.0])
    learnt prior: error rate ≤ 0.036 (m = 400, δ = 0.05)
    It says something: the constant classifier has 0.500 on these rows.
    """
    coef, X, y = linear.checked(coef, X, y)
    direction = unit(checks.vector(prior, len(coef), "prior"))
    centres = np.outer(linear.grid(lengths, "lengths", allow_zero=True), direction)
    grids = scales, thresholds, variances, centres
    return linear.gaussian_bound(
        "learnt prior", coef, X, y, checks.delta(delta), *grids
    )


def occam(
    coef: ArrayLike,
    X: ArrayLike | Data,
    y: ArrayLike,
    *,
    radii: ArrayLike = RADII,
    delta: float = 0.05,
) -> Certificate:
    r"""Rung 6: Occam's razor, for a classifier that uses few features.

    This is :book:`Proposition 9.12 <09c-certify#proposition-9-12>`. Let :math:`w` have
    :math:`s` coordinates that are not exactly zero, and compute the margins :math:`g_i`
    of :func:`ramp` from those alone.

    .. math::

        \begin{aligned}
        \operatorname{err}(w) &\le \mathrm{kl}^{-1}\Big(
        \frac1m \sum_i \mathbf 1[g_i \le 2\varepsilon],\ \frac cm\Big) \\
        c &= \ln\binom ds + s \ln(1 + 2/\varepsilon) + \ln(dJ/\delta)
        \end{aligned}

    Parameters
    ----------
    coef : array of shape (d,)
        The classifier's weights, which may be learnt from ``X`` and ``y`` in any way.
    X : array or sparse matrix of shape (m, d)
        The rows that the bound counts, drawn independently.
    y : array of shape (m,)
        Their labels, -1 or +1.
    radii : list of positive numbers
        The :math:`J` distances :math:`\varepsilon` to try between :math:`w` and a
        listed classifier, fixed in advance. By default they halve from 1/2 to 1/4096.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> X, y = [[2.0, 9.0], [-3.0, 9.0]] * 200, [1, -1] * 200
    >>> sb.certificates.occam([1.0, 0.0], X, y)
    Occam: error rate ≤ 0.023 (m = 400, δ = 0.05)
    It says something: the constant classifier has 0.500 on these rows.
    """
    coef, X, y = linear.checked(coef, X, y)
    radii, delta = linear.grid(radii, "radii"), checks.delta(delta)
    (m, d), support = X.shape, np.flatnonzero(coef)
    s = len(support)
    if s == 0:
        return Certificate("Occam", 1.0, 1.0, m, delta)

    g = linear.margins(coef[support], X[:, support], y)
    costs = [formulas.occam_cost(d, s, radius, len(radii), delta) for radius in radii]
    values = [formulas.occam_bound(g, *pair) for pair in zip(radii, costs, strict=True)]
    best = int(np.argmin(values))
    loss = float(np.mean(g <= 2 * radii[best]))
    details = {"features": s, "radius": float(radii[best]), "cost": costs[best]}
    value = values[best]
    return Certificate("Occam", value, loss, m, delta, details, constant_error(y))


def rounded(
    moves: ArrayLike,
    X: ArrayLike | Data,
    y: ArrayLike,
    *,
    centre: ArrayLike,
    basis: ArrayLike,
    delta: float = 0.05,
) -> Certificate:
    r"""Rung 7: bound the classifier ``centre + basis @ moves``, a point of a lattice.

    This is :book:`Proposition 9.13 <09c-certify#proposition-9-13>`. Let :math:`t` be
    the sum of the absolute moves, or 1 if that is 0. The bound is that of
    :func:`holdout`, with :math:`\delta` replaced by

    .. math::

        \frac{\delta}{t (t + 1)\, \Lambda(s, t)}, \qquad
        \Lambda(s, t) = \sum_j 2^j \binom sj \binom tj

    Parameters
    ----------
    moves : array of shape (s,)
        Whole numbers of steps, which may be learnt from ``X`` and ``y`` in any way.
    X : array or sparse matrix of shape (m, d)
        The rows that the bound counts, drawn independently.
    y : array of shape (m,)
        Their labels, -1 or +1.
    centre : array of shape (d,)
        The weights to start from. They **must not depend on** ``X`` **or** ``y``.
    basis : array of shape (d, s)
        One step in each column. Nor may these depend on ``X`` or ``y``.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> X, y = [[2.0, 1.0], [-3.0, 1.0]] * 200, [1, -1] * 200
    >>> steps = [[0.1, 0.0], [0.0, 0.1]]
    >>> sb.certificates.rounded([0, 1], X, y, centre=[1.0, 0.0], basis=steps)
    rounded: error rate ≤ 0.014 (m = 400, δ = 0.05)
    It says something: the constant classifier has 0.500 on these rows.
    """
    centre, X, y = linear.checked(centre, X, y, "centre")
    basis, d = checks.finite_array(basis, "basis"), len(centre)
    if basis.ndim != 2 or len(basis) != d:
        raise ValueError(
            f"basis must have shape ({d}, s), one column for each direction of the "
            f"lattice; got shape {basis.shape}."
        )
    moves = checks.vector(moves, basis.shape[1], "moves")
    if (moves != np.round(moves)).any():
        raise ValueError("moves must hold whole numbers. Use np.round(moves).")

    cost = float(formulas.lattice_cost(moves, checks.delta(delta)))
    return _binomial("rounded", centre + basis @ moves, X, y, cost, delta)


def holdout(
    coef: ArrayLike, X: ArrayLike | Data, y: ArrayLike, *, delta: float = 0.05
) -> Certificate:
    r"""The exact bound of Clopper and Pearson, for a linear classifier on fresh rows.

    This is :book:`Proposition 9.2 <09-guarantees#proposition-9-2>`, for :math:`k`
    errors on the :math:`m` rows.

    .. math::

        \operatorname{err}(w) \le
        \max\big\{p : \Pr(\mathrm{Binomial}(m, p) \le k) \ge \delta\big\}

    Parameters
    ----------
    coef : array of shape (d,)
        The classifier's weights, which **must not depend on** ``X`` **or** ``y``.
    X : array or sparse matrix of shape (m, d)
        The rows that the bound counts, drawn independently.
    y : array of shape (m,)
        Their labels, -1 or +1.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> X, y = [[2.0], [-3.0]] * 200, [1, -1] * 200
    >>> sb.certificates.holdout([1.0], X, y)
    hold-out: error rate ≤ 0.008 (m = 400, δ = 0.05)
    It says something: the constant classifier has 0.500 on these rows.
    """
    coef, X, y = linear.checked(coef, X, y)
    return _binomial("hold-out", coef, X, y, -math.log(checks.delta(delta)), delta)


def _binomial(
    name: str, coef: Array, X: Data, y: Array, cost: float, delta: float
) -> Certificate:
    """Apply the binomial bound to a classifier whose share of δ is exp(-cost)."""
    k, m = int(np.sum(linear.margins(coef, X, y) <= 0)), len(y)
    value = formulas.binomial_bound(k, m, cost)
    return Certificate(name, value, k / m, m, delta, {"cost": cost}, constant_error(y))
