r"""The general Rademacher bound, and Theorems 1, 2 and 4 with the paper's constants.

Each holds with probability at least :math:`1 - \delta` over an i.i.d. sample. For
:func:`uniform_bound` the class and the loss must be fixed before the sample is seen.
For the paper's theorems so must the domain, the norm, :math:`\lambda` and the margin,
and ``rademacher`` must be the average (4) or an upper bound on it, such as
:func:`simbook.rademacher.upper_bound`; an estimate will not do.
"""

import math
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from simbook.rademacher import Average, proved_average
from simbook.results import Bound
from simbook.support import checks
from simbook.support.formulas import formula

__all__ = [
    "Bound",
    "Loss",
    "classifier_bound",
    "margin_bound",
    "separator_bound",
    "similarity_bound",
    "uniform_bound",
]


@dataclass(frozen=True, kw_only=True)
class Loss:
    """Describe a loss by its range and its slope, for :func:`uniform_bound`.

    The slope enters by :book:`contraction <a2-rademacher-tools#lemma-a-3>`.

    Parameters
    ----------
    low, high : float
        The least and the greatest loss that any example can have.
    lipschitz : float
        The loss of an example changes by at most this times the change in f(x). If the
        functions of the class are themselves the losses, it is 1.

    Examples
    --------
    The ramp loss with a margin of 0.2:

    >>> sb.bounds.Loss(low=0, high=1, lipschitz=1 / 0.2)
    Loss(low=0, high=1, lipschitz=5.0)
    """

    low: float
    high: float
    lipschitz: float

    def __post_init__(self) -> None:
        low, high = checks.vector([self.low, self.high], 2, "(low, high)")
        checks.positive(float(high - low), "high - low")
        checks.positive(self.lipschitz, "lipschitz")


@formula
def uniform_terms(
    risk: float, rademacher: float, width: float, m: int, delta: float, empirical: bool
) -> dict[str, float]:
    """Theorem A.7, for a class with values in an interval of the given width."""
    deviation = width * math.sqrt(-math.log(delta) / (2 * m))
    return {
        "empirical": risk,
        "complexity": 2 * rademacher,
        "confidence": 3 * deviation if empirical else deviation,
    }


@formula
def draws_factor(n_draws: int, delta: float) -> float:
    """Proposition A.12: the average is at most its estimate times this factor."""
    shortfall = 2 * math.sqrt(-math.log(delta) / n_draws)
    return 1 / (1 - shortfall) if shortfall < 1 else math.inf


@formula
def similarity_terms(
    error: float, rademacher: float, x_star: float, m: int, kappa: float, delta: float
) -> dict[str, float]:
    """Theorem 1, with kappa = lambda r."""
    return {
        "empirical": error,
        "complexity": 6 * rademacher / kappa,
        "confidence": 2 * x_star / kappa * math.sqrt(-2 * math.log(delta) / m),
    }


@formula
def hinge_terms(
    error: float, rademacher: float, x_star: float, m: int, kappa: float, delta: float
) -> dict[str, float]:
    """Theorems 2 and 4, which differ only in the error that they start from."""
    return {
        "empirical": error,
        "complexity": 4 * rademacher / kappa,
        "confidence": 2 * x_star / kappa * math.sqrt(-2 * math.log(delta) / m),
    }


@formula
def adaptive_terms(
    error: float, size: float, rademacher: float, x_star: float, m: int, delta: float
) -> dict[str, float]:
    """Proposition 5.5, where size is the norm of the learnt matrix divided by r."""
    s = max(size, 1 / x_star)  # in place of 1 / kappa
    return {
        "empirical": error,
        "complexity": s * (2 * rademacher + x_star / math.sqrt(m)),
        "confidence": s * x_star * math.sqrt(-2 * math.log(delta) / m),
    }


def uniform_bound(
    empirical_risk: float,
    *,
    rademacher: Average | float,
    loss: Loss | str,
    m: int | None = None,
    form: str | None = None,
    delta: float = 0.05,
) -> Bound:
    r"""Bound the risk of any function in a class by its mean loss on the sample.

    This is :book:`Theorem A.7 <a4-general-bound#theorem-a-7>`, for a loss with values
    in :math:`[a, b]` and Lipschitz constant :math:`L`.

    .. math::

        \text{risk} \le \text{empirical risk} + 2 L R
        + c\,(b - a) \sqrt{\frac{\ln(1/\delta)}{2m}}

    Parameters
    ----------
    empirical_risk : float
        The function's mean loss on the sample.
    rademacher : Average or float
        The Rademacher average :math:`R` of the class, before any loss is applied. Pass
        a proved upper bound, or all that :func:`simbook.rademacher.average` returned on
        the same rows. Random draws cost a tenth of ``delta`` and one more term.
    form : {"expected", "empirical"}, optional
        Needed if ``rademacher`` is a number. It is ``"expected"`` if the number bounds
        the mean over samples, and then :math:`c = 1`. It is ``"empirical"`` if it
        depends on these rows, and then :math:`c = 3`, as for an ``Average``.
    loss : Loss or "zero-one"
        The loss. ``"zero-one"`` is for classifiers with values -1 and +1.
    m : int, optional
        The number of rows. It is needed if ``rademacher`` is a number.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Bound
        Its ``value`` is the bound, and its ``terms`` are the parts.

    Examples
    --------
    >>> given = dict(rademacher=0.05, m=600, form="expected", loss="zero-one")
    >>> sb.bounds.uniform_bound(0.1, **given)
    Theorem A.7(a) bounds the error rate (δ = 0.05).
      empirical          0.100
      complexity         0.050
      confidence         0.050
      bound              0.200
    """
    delta = checks.delta(delta)
    found = _as_average(rademacher, m, form)
    known = _as_loss(loss, empirical_risk, found.binary)
    terms = uniform_terms(
        float(empirical_risk),
        known.lipschitz * found.value,  # contraction, Lemma A.3
        known.high - known.low,
        found.m,
        0.9 * delta if found.n_draws else delta,
        empirical=form != "expected",
    )
    if found.n_draws:
        factor = draws_factor(found.n_draws, 0.1 * delta)
        if factor == math.inf:
            raise ValueError(
                f"{found.n_draws} draws are too few for a bound at delta={delta:g}. "
                f"Call average with n_draws={max(1000, 10 * found.n_draws)}."
            )
        terms["draws"] = (factor - 1) * terms["complexity"]
    theorem = "Theorem A.7(a)" if form == "expected" else "Theorem A.7(b)"
    quantity = "error rate" if loss == "zero-one" else "risk"
    return Bound(theorem, quantity, terms, delta, known.high)


def margin_bound(
    margins: ArrayLike,
    gamma: float = 0.2,
    *,
    rademacher: Average | float,
    form: str | None = None,
    delta: float = 0.05,
) -> Bound:
    r"""Bound the error rate of any real-valued classifier by its training margins.

    This is :book:`Theorem A.15 <a5-linear-classes#theorem-a-15>`. The ramp loss
    :math:`\phi_\gamma` is 1 for a margin below 0, and falls to 0 at :math:`\gamma`.

    .. math::

        \operatorname{err}(f) \le \frac1m \sum_i \phi_\gamma\big(y_i f(x_i)\big)
        + \frac{2R}{\gamma} + c \sqrt{\frac{\ln(1/\delta)}{2m}}

    Parameters
    ----------
    margins : array of shape (m,)
        ``y * f(X)`` on the training rows, with labels -1 and +1. The function f must
        belong to the class whose average you give, so scale it to fit.
    gamma : float
        The margin below which a row is charged. Fix it in advance; to keep the best
        of :math:`n` values, pass ``delta / n``.
    rademacher : Average or float
        The Rademacher average :math:`R` of the class, before any loss is applied. Pass
        a proved upper bound, or all that :func:`simbook.rademacher.average` returned on
        the same rows. Random draws cost a tenth of ``delta`` and one more term.
    form : {"expected", "empirical"}, optional
        Needed if ``rademacher`` is a number. It is ``"expected"`` if the number bounds
        the mean over samples, and then :math:`c = 1`. It is ``"empirical"`` if it
        depends on these rows, and then :math:`c = 3`, as for an ``Average``.
    delta : float
        The largest probability with which the bound may fail: 0.05 for 95% confidence.

    Returns
    -------
    Bound
        Its ``value`` is the bound, and its ``terms`` are the parts.

    Examples
    --------
    >>> margins = [0.5] * 9_000 + [0.1] * 1_000
    >>> sb.bounds.margin_bound(margins, gamma=0.2, rademacher=0.01, form="expected")
    Theorem A.15 bounds the error rate (δ = 0.05).
      empirical          0.050
      complexity         0.100
      confidence         0.012
      bound              0.163
    """
    margins = checks.finite_array(margins, "margins")
    gamma = checks.positive(gamma, "gamma")
    if margins.ndim != 1 or margins.size == 0:
        raise ValueError(
            "margins must hold y * f(x) for each training row, as a vector; got shape "
            f"{margins.shape}."
        )
    if isinstance(rademacher, Average) and rademacher.m != len(margins):
        raise ValueError(
            f"There are {len(margins):,} margins, but the average is of "
            f"{rademacher.m:,} rows. Compute both on the same rows."
        )
    bound = uniform_bound(
        float(np.clip(1 - margins / gamma, 0, 1).mean()),
        rademacher=rademacher,
        loss=Loss(low=0, high=1, lipschitz=1 / gamma),
        m=len(margins),
        form=form,
        delta=delta,
    )
    return replace(bound, theorem="Theorem A.15", quantity="error rate")


def similarity_bound(
    empirical_error: float,
    *,
    rademacher: float,
    x_star: float,
    m: int,
    lam: float,
    margin: float = 1.0,
    delta: float = 0.05,
) -> Bound:
    r"""Bound the true loss of the learnt similarity by its training loss.

    This is :book:`Theorem 1 <04-similarity-bounds#theorem-1>`.

    .. math::

        \mathcal E(A_{\mathbf z}) \le \mathcal E_{\mathbf z}(A_{\mathbf z})
        + \frac{6 \mathcal R_m}{\lambda r}
        + \frac{2 X_\ast}{\lambda r} \sqrt{\frac{2 \ln(1/\delta)}{m}}

    The last two terms also bound the difference the other way round, which is (5).
    To claim both directions at once, halve ``delta``.

    Parameters
    ----------
    empirical_error : float
        The mean hinge loss of stage one at the learnt matrix, without the penalty:
        :book:`(1) <02a-formulation#equation-1>`.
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
    Bound
        Its ``value`` is the bound, and its ``terms`` are the parts.

    Examples
    --------
    >>> given = dict(rademacher=0.01, x_star=1.0, m=500, lam=0.1)
    >>> bound = sb.bounds.similarity_bound(0.2, **given)
    >>> round(bound.value, 3), bound.vacuous
    (2.989, True)
    """
    given = _checked(empirical_error, rademacher, x_star, m, lam, margin, delta)
    return Bound("Theorem 1", "true similarity error", similarity_terms(*given), delta)


def classifier_bound(
    empirical_error: float,
    *,
    rademacher: float,
    x_star: float,
    m: int,
    lam: float,
    margin: float = 1.0,
    delta: float = 0.05,
) -> Bound:
    r"""Bound the classifier's hinge risk by the training loss of stage one.

    This is :book:`Theorem 2 <05-guaranteed-classification#theorem-2>`. The hinge risk
    is never below the error rate, so it bounds the error rate too.

    .. math::

        H(f_{\mathbf z}) \le \mathcal E_{\mathbf z}(A_{\mathbf z})
        + \frac{4 \mathcal R_m}{\lambda r}
        + \frac{2 X_\ast}{\lambda r} \sqrt{\frac{2 \ln(1/\delta)}{m}}

    Parameters
    ----------
    empirical_error : float
        The mean hinge loss of stage one at the learnt matrix, without the penalty:
        :book:`(1) <02a-formulation#equation-1>`.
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
    Bound
        Its ``value`` is the bound, and its ``terms`` are the parts.

    Examples
    --------
    >>> given = dict(rademacher=0.01, x_star=1.0, m=10_000, lam=0.2)
    >>> sb.bounds.classifier_bound(0.2, **given)
    Theorem 2 bounds the classifier's hinge risk (δ = 0.05).
      empirical          0.200
      complexity         0.200
      confidence         0.245
      bound              0.645
    """
    given = _checked(empirical_error, rademacher, x_star, m, lam, margin, delta)
    return Bound("Theorem 2", "classifier's hinge risk", hinge_terms(*given), delta)


def separator_bound(
    empirical_error: float,
    *,
    rademacher: float,
    x_star: float,
    m: int,
    lam: float,
    margin: float = 1.0,
    delta: float = 0.05,
) -> Bound:
    r"""Bound the classifier's hinge risk by its own training loss.

    This is :book:`Theorem 4 <05-guaranteed-classification#theorem-4>`.

    .. math::

        H(f_{\mathbf z}) \le H_{\mathbf z}(f_{\mathbf z})
        + \frac{4 \mathcal R_m}{\lambda r}
        + \frac{2 X_\ast}{\lambda r} \sqrt{\frac{2 \ln(1/\delta)}{m}}

    Parameters
    ----------
    empirical_error : float
        The classifier's mean hinge loss on the sample, which stage two minimises.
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
    Bound
        Its ``value`` is the bound, and its ``terms`` are the parts.

    Examples
    --------
    >>> given = dict(rademacher=0.01, x_star=1.0, m=10_000, lam=0.2)
    >>> round(sb.bounds.separator_bound(0.1, **given).value, 3)
    0.545
    """
    given = _checked(empirical_error, rademacher, x_star, m, lam, margin, delta)
    return Bound("Theorem 4", "classifier's hinge risk", hinge_terms(*given), delta)


def _as_loss(loss: object, risk: float, binary: bool) -> Loss:
    """Return the loss, if it suits the class and if ``risk`` can be a mean of it."""
    if loss == "zero-one":
        if not binary:
            raise ValueError(
                "loss='zero-one' needs a class with the values -1 and +1; if yours is "
                "one, give it the attribute binary = True. The average of real "
                "functions says nothing about their signs: use margin_bound, which "
                "counts the ramp loss."
            )
        loss = Loss(low=0, high=1, lipschitz=0.5)  # an error is (1 - y f(x)) / 2
    if not isinstance(loss, Loss):
        raise ValueError(
            "loss must be 'zero-one' or bounds.Loss(low=..., high=..., lipschitz=...); "
            f"got {loss!r}."
        )
    slack = 1e-12 * (loss.high - loss.low)
    if not (isinstance(risk, Real) and loss.low - slack <= risk <= loss.high + slack):
        raise ValueError(
            "empirical_risk must be the mean loss on the sample, a number between "
            f"{loss.low:g} and {loss.high:g}; got {risk!r}."
        )
    return loss


def _as_average(given: Average | float, m: int | None, form: str | None) -> Average:
    """Check that an average may enter Theorem A.7 with this ``m`` and ``form``."""
    if not isinstance(given, Average):
        value = proved_average(given)
        if m is None or form not in ("expected", "empirical"):
            raise ValueError(
                "With a number for rademacher, give m, and form='empirical' if the "
                "number depends on the sample or form='expected' if it does not."
            )
        return Average(value, 0.0, checks.count(m, "m"), None, True, False)
    if given.from_below:
        raise ValueError(
            "This average is an estimate from below, so no bound follows from it. Use "
            "a class whose supremum is exact, or test the learner on held-out rows."
        )
    if m not in (None, given.m) or form not in (None, "empirical"):
        raise ValueError(
            f"This is the empirical average of {given.m} rows, and must come from the "
            "same rows as the empirical risk. Leave out m and form."
        )
    return given


def _checked(
    empirical_error: float,
    rademacher: float,
    x_star: float,
    m: int,
    lam: float,
    margin: float,
    delta: float,
) -> tuple[float, float, float, int, float, float]:
    """Check the arguments that the theorems share, and join lam and margin as kappa."""
    return (
        checks.non_negative(empirical_error, "empirical_error"),
        proved_average(rademacher),
        checks.non_negative(x_star, "x_star"),
        checks.count(m, "m"),
        checks.positive(lam, "lam") * checks.positive(margin, "margin"),
        checks.delta(delta),
    )
