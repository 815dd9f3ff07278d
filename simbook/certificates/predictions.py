"""The hold-out bound for any model, from its predictions alone."""

import warnings
from typing import Any

from simbook.certificates._certificate import Certificate
from simbook.certificates.formulas import Flags, group_bound, group_rates, holdout_bound
from simbook.support import checks


def from_predictions(
    y_true: Any, y_pred: Any, delta: float = 0.05, *, groups: Any = None
) -> Certificate:
    r"""Bound the error rate of any model, from its predictions on fresh rows.

    If :math:`k` of the :math:`m` predictions are wrong then, with probability at least
    :math:`1 - \delta`, the error rate is at most the bound of Clopper and Pearson,

    .. math::

        \max\big\{p : \Pr(\mathrm{Binomial}(m, p) \le k) \ge \delta\big\}

    The rows must be independent draws, and **must have played no part in making the
    model**: not in scaling, selecting features, tuning or choosing among models.
    Predictions from cross-validation do not qualify, since they come from several
    models. To keep the best of :math:`n` models, pass ``delta / n``.

    Parameters
    ----------
    y_true, y_pred : arrays of shape (m,)
        Labels of any number of classes, matched by position.
    delta : float
        The largest probability with which the bound may fail.
    groups : array of shape (m,), optional
        The group of each row, such as its patient. Then only the :math:`n` groups need
        be independent, and all must be new to the model. The bound is
        :math:`\mathrm{kl}^{-1}(\bar e, \ln(1/\delta)/n)`, where :math:`\bar e` is the
        mean of the groups' error rates. It is about a row picked at random from a new
        group.

    Examples
    --------
    >>> from_predictions(["cat", "dog", "eel"] * 100, ["cat", "dog", "dog"] * 100)
    hold-out: error rate ≤ 0.381 (m = 300, δ = 0.05)
    """
    from simbook.support import labels  # it loads pandas, which no rung needs

    labels.check_aligned(y_true=y_true, y_pred=y_pred, groups=groups)
    truth, delta = labels.class_labels(y_true, "y_true"), checks.delta(delta)
    predicted = labels.class_labels(y_pred, "y_pred", len(truth))
    wrong = labels.mistakes(truth, predicted)
    true, guessed = set(truth.tolist()), set(predicted.tolist())
    strange = sum(label not in true for label in predicted.tolist())
    if true - guessed and strange > len(truth) / 10:
        warnings.warn(labels.spellings(truth, predicted), stacklevel=2)

    ids = None if groups is None else labels.group_numbers(groups, len(truth))
    return from_mistakes(wrong, delta, ids)


def from_mistakes(wrong: Flags, delta: float, groups: Any = None) -> Certificate:
    """Return the certificate for checked input: which predictions were wrong."""
    if groups is None:
        value = holdout_bound(wrong, delta)
        return Certificate("hold-out", value, float(wrong.mean()), len(wrong), delta)
    value, rates = group_bound(wrong, groups, delta), group_rates(wrong, groups)
    return Certificate(
        "hold-out by group", value, float(rates.mean()), len(rates), delta
    )
