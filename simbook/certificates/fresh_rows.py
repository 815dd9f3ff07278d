"""Bounds for any model, from rows that it has not seen."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simbook.certificates import formulas
from simbook.certificates.formulas import Flags
from simbook.results import Certificate
from simbook.support import checks, labels
from simbook.support.checks import Array

LEAST_TARGET = 1e-9
MOST_ERRORS = 2**15  # that rows_needed plans for


def from_predictions(
    y_true: Any, y_pred: Any, delta: float = 0.05, *, groups: Any = None
) -> Certificate:
    r"""Bound the error rate of any model, from its predictions on fresh rows.

    If :math:`k` of the :math:`m` predictions are wrong then, with probability at least
    :math:`1 - \delta`, the error rate is at most the bound of Clopper and Pearson,
    :book:`Proposition 9.2 <09-guarantees#proposition-9-2>`:

    .. math::

        \max\big\{p : \Pr(\mathrm{Binomial}(m, p) \le k) \ge \delta\big\}

    The rows must be independent draws, and **must have played no part in making the
    model**: not in scaling, selecting features, tuning or choosing among models.
    Predictions from cross-validation do not qualify, since they come from several
    models. To keep the best of :math:`n` models, pass ``delta / n``.

    Parameters
    ----------
    y_true : array of shape (m,)
        The true labels, of any number of classes.
    y_pred : array of shape (m,)
        The model's labels for the same rows, in the same order.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.
    groups : array of shape (m,), optional
        The group of each row, such as its patient. Then only the groups need be
        independent, and all must be new to the model. The bound is about a row picked
        at random from a new group (:book:`Theorem 9.11 <09c-certify#theorem-9-11>`).

    Returns
    -------
    Certificate
        Its ``value`` is the bound.

    Examples
    --------
    >>> y_true, y_pred = ["cat", "dog", "eel"] * 100, ["cat", "dog", "dog"] * 100
    >>> sb.certificates.from_predictions(y_true, y_pred)
    hold-out: error rate ≤ 0.381 (m = 300, δ = 0.05)
    It says something: the constant classifier has 0.667 on these rows.
    """
    labels.check_aligned(y_true=y_true, y_pred=y_pred, groups=groups)
    truth, delta = labels.class_labels(y_true, "y_true"), checks.delta(delta)
    predicted = labels.class_labels(y_pred, "y_pred", len(truth))
    wrong = labels.mistakes(truth, predicted)
    true, guessed = set(truth.tolist()), set(predicted.tolist())
    strange = sum(label not in true for label in predicted.tolist())
    if true - guessed and strange > len(truth) / 10:
        warnings.warn(labels.spellings(truth, predicted), stacklevel=2)

    ids = None if groups is None else labels.group_numbers(groups, len(truth))
    weights = None if ids is None else 1 / np.bincount(ids)[ids]
    sizes = np.bincount(np.unique(truth, return_inverse=True)[1], weights)
    baseline = float(1 - sizes.max() / sizes.sum())
    return replace(from_mistakes(wrong, delta, ids), baseline=baseline)


def from_mistakes(wrong: Flags, delta: float, groups: Any = None) -> Certificate:
    """Return the certificate for checked input: which predictions were wrong."""
    if groups is None:
        value = formulas.holdout_bound(wrong, delta)
        return Certificate("hold-out", value, float(wrong.mean()), len(wrong), delta)
    value = formulas.group_bound(wrong, groups, delta)
    rates = formulas.group_rates(wrong, groups)
    return Certificate(
        "hold-out by group", value, float(rates.mean()), len(rates), delta
    )


def from_losses(
    losses: Any, delta: float = 0.05, high: float = 1.0, groups: Any = None
) -> Certificate:
    r"""Bound the mean of any bounded loss, from its values on fresh rows.

    With probability at least :math:`1 - \delta`, a loss in :math:`[0, h]` whose mean
    on :math:`m` rows is :math:`\bar\ell` has a true mean of at most

    .. math::

        h\,\mathrm{kl}^{-1}\big(\bar\ell / h,\ \ln(1/\delta) / m\big)

    This is :book:`Proposition 9.19 <09e-fresh-rows#proposition-9-19>`. The rows must
    be fresh, as :func:`from_predictions` explains. You may pass just the rows that
    the model picks, such as those that it calls positive; the bound is then about
    such rows.

    Parameters
    ----------
    losses : array of shape (m,)
        The loss on each row. Booleans, with no groups, get the exact binomial bound,
        which is smaller. Numbers never do, even if they all happen to be 0 or 1.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.
    high : float
        The largest loss that any row *could* have. The largest seen will not do.
    groups : array of shape (m,), optional
        The group of each row, such as its patient. Then only the groups need be
        independent, and the bound is about a row picked at random from a new group.

    Returns
    -------
    Certificate
        Its ``value`` is the bound, in the units of the loss.

    Examples
    --------
    A false alarm costs 1, and a miss costs 5:

    >>> sb.certificates.from_losses([0] * 950 + [1] * 40 + [5] * 10, high=5)
    hold-out: mean loss ≤ 0.152 (m = 1,000, δ = 0.05)
    """
    labels.check_aligned(losses=losses, groups=groups)
    given, delta = labels.column(losses, "losses"), checks.delta(delta)
    values, high = checks.finite_array(given, "losses"), checks.positive(high, "high")
    if values.min() < 0 or values.max() > high:
        raise ValueError(
            f"losses must lie between 0 and high={high:g}, but run from "
            f"{values.min():g} to {values.max():g}. Set high to the largest loss that "
            "any row could have, or clip the loss by a rule fixed beforehand."
        )
    if groups is not None:
        values = formulas.group_rates(values, labels.group_numbers(groups, len(values)))
    if given.dtype == bool and groups is None:
        value = formulas.holdout_bound(given, delta)
    else:
        value = formulas.loss_bound(values, high, delta)
    name = "hold-out" if groups is None else "hold-out by group"
    mean, m = float(values.mean()), len(values)
    return Certificate(name, value, mean, m, delta, quantity="mean loss", ceiling=high)


def from_pairs(y_true: Any, same: Any, delta: float = 0.05) -> Certificate:
    r"""Bound how often a model is wrong about whether two new rows share a class.

    Let :math:`U` be its error rate on the ordered pairs of :math:`m` fresh rows. The
    pairs share rows, so they count as only :math:`\lfloor m/2 \rfloor` independent
    trials. With probability at least :math:`1 - \delta`, the true rate is at most

    .. math::

        \mathrm{kl}^{-1}\big(U,\ \ln(1/\delta) / \lfloor m/2 \rfloor\big)

    This is :book:`Theorem 9.21 <09e-fresh-rows#theorem-9-21>`. The rows must be
    independent, and must have played no part in making the model or its threshold.

    Parameters
    ----------
    y_true : array of shape (m,)
        The true labels of two or more rows, of any number of classes.
    same : boolean array of shape (m, m)
        ``same[i, j]`` is True if the model says that rows i and j share a class. It
        must depend on those two rows alone. The diagonal is ignored.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Certificate
        Its ``value`` is the bound. Its ``baseline`` is the error rate of always giving
        the commoner answer.

    Examples
    --------
    >>> import numpy as np
    >>> y = np.arange(200) % 2
    >>> sb.certificates.from_pairs(y, y[:, None] == y)
    pairs: error rate ≤ 0.030 (m = 200, δ = 0.05)
    It says something: the constant classifier has 0.497 on these rows.
    """
    labels.check_aligned(y_true=y_true, same=same)
    truth, delta = labels.class_labels(y_true, "y_true"), checks.delta(delta)
    checks.refuse_masked(same, "same")
    said, m = np.asarray(same), len(truth)
    if m < 2 or said.shape != (m, m):
        raise ValueError(
            "same must have a row and a column for each label, and there must be two "
            f"labels or more; got shape {said.shape} for {m:,} labels."
        )
    if said.dtype != bool:
        raise ValueError(
            f"same must hold True and False; got dtype {said.dtype}. Pass scores > 0, "
            "or use another threshold that was chosen without these rows."
        )
    _, classes, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    rate = formulas.pair_error(said != (classes[:, None] == classes))
    alike = float(sizes @ (sizes - 1) / (m * (m - 1)))
    value = formulas.pair_bound(rate, m, delta)
    return Certificate("pairs", value, rate, m, delta, baseline=min(alike, 1 - alike))


def rows_needed(
    target: float, error: float = 0.02, delta: float = 0.05, power: float = 0.8
) -> int:
    """Return the least number of fresh rows that is likely to certify a target.

    Fix the number before you look at the rows: stopping when the bound is good enough
    makes it false. A few rows more can *lower* the chance of success a little, as
    :book:`Proposition 9.20 <09e-fresh-rows#proposition-9-20>` explains.

    Parameters
    ----------
    target : float
        The bound that you want from :func:`from_predictions`, below 1.
    error : float
        Your guess at the model's true error rate. It must be below ``target``.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.
    power : float
        The chance that you want of getting a bound of at most ``target``.

    Returns
    -------
    int
        The number of rows.

    Examples
    --------
    >>> sb.certificates.rows_needed(0.05, error=0)
    59
    >>> sb.certificates.rows_needed(0.05, error=0.02)
    234
    """
    target, delta = checks.positive(target, "target"), checks.delta(delta)
    error, power = checks.non_negative(error, "error"), checks.positive(power, "power")
    if not (LEAST_TARGET <= target < 1 and power < 1):
        raise ValueError(
            f"target must be at least {LEAST_TARGET:g}, and both it and power must be "
            f"below 1; got target={target:g} and power={power:g}. Write 5% as 0.05."
        )
    if error >= target:
        raise ValueError(
            f"error={error:g} is not below target={target:g}, and a true bound is no "
            "lower than the error rate. Raise the target."
        )
    for errors in np.arange(MOST_ERRORS).reshape(-1, 64):
        rows, chance = formulas.plans(errors, target, error, delta)
        if (chance >= power).any():
            return int(rows[chance >= power][0])
    raise ValueError(
        f"target={target:g} is so near error={error:g} that it needs over "
        f"{int(rows[-1]):,} rows. Raise the target."
    )


def kl_inverse(q: ArrayLike, c: ArrayLike) -> Array:
    r"""Return the largest true rate within a given divergence of an observed rate.

    This is :book:`(9.4) <09-guarantees#equation-9-4>`: the largest :math:`p` with

    .. math::

        \mathrm{kl}(q \Vert p) = q \ln\frac qp + (1 - q) \ln\frac{1 - q}{1 - p} \le c

    Parameters
    ----------
    q : float or array
        The observed rate, between 0 and 1.
    c : float or array
        The divergence allowed, 0 or more. It is usually a cost in nats, such as
        :math:`\ln(1/\delta)`, divided by the number of rows.

    Returns
    -------
    array
        The rate, rounded up, in the shape to which ``q`` and ``c`` broadcast.

    Examples
    --------
    With no observed errors the answer is :math:`1 - e^{-c}`.

    >>> print(sb.certificates.kl_inverse([0.0, 0.1], 0.05).round(4))
    [0.0488 0.2201]
    """
    q, c = np.broadcast_arrays(checks.finite_array(q, "q"), checks.finite_array(c, "c"))
    if (q < 0).any() or (q > 1).any() or (c < 0).any():
        raise ValueError(
            "q must lie in [0, 1] and c must be 0 or more. Pass the observed error "
            "rate as q, not the number of errors."
        )
    return formulas.kl_bound(q, c)


def binomial_inverse(errors: int, m: int, cost: float) -> float:
    r"""Return the largest error rate at which so few errors are not too surprising.

    This is :book:`(9.3) <09-guarantees#equation-9-3>`, for :math:`k` errors and a cost
    :math:`c`:

    .. math::

        \max\big\{p : \Pr(\mathrm{Binomial}(m, p) \le k) \ge e^{-c}\big\}

    Parameters
    ----------
    errors : int
        The number of errors seen.
    m : int
        The number of independent trials.
    cost : float
        :math:`\ln(1/\delta)`, in nats. It **is not** :math:`\delta`: passing 0.05 asks
        for 5% confidence. :func:`from_predictions` takes :math:`\delta` itself.

    Returns
    -------
    float
        The rate, rounded up. Above 200 nats it is :math:`\mathrm{kl}^{-1}(k/m, c/m)`,
        which is larger.

    Examples
    --------
    No errors in 100 trials, at 95% confidence:

    >>> import math
    >>> round(sb.certificates.binomial_inverse(0, 100, math.log(1 / 0.05)), 4)
    0.0295
    """
    errors, m = checks.count(errors, "errors", least=0), checks.count(m, "m")
    cost = checks.positive(cost, "cost")
    if errors > m:
        raise ValueError(f"errors must be at most m; got {errors} errors in {m} rows.")
    return formulas.binomial_bound(errors, m, cost)
