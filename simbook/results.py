"""What a bound returns, and how it prints so that what is printed stays true."""

from dataclasses import dataclass, field
from html import escape

import numpy as np

from simbook.support.checks import Array


@dataclass(frozen=True)
class Bound:
    """An upper bound and the terms that it adds up. It prints as a table, rounded up.

    The functions of :mod:`simbook.bounds` return one. Most have the three terms of
    :book:`Theorem A.7 <a4-general-bound#theorem-a-7>`.

    Attributes
    ----------
    theorem : str
        Where the bound comes from.
    quantity : str
        What it bounds.
    terms : dict
        The loss on the sample (``"empirical"``), the price of the class
        (``"complexity"``) and the price of ``delta`` (``"confidence"``).
    delta : float
        The largest probability with which it may fail.
    ceiling : float
        A value that can be had with no data, at which the bound is vacuous.
    baseline : float or None
        What the best constant classifier scores on the same rows. The bound "says
        something" only below this. It is None, and no such verdict is printed, if the
        shares of the classes are not known.

    Examples
    --------
    >>> terms = {"empirical": 0.5, "complexity": 0.25}
    >>> sb.bounds.Bound("My theorem", "hinge risk", terms, 0.05, baseline=0.7)
    My theorem bounds the hinge risk (δ = 0.05).
      empirical          0.500
      complexity         0.250
      bound              0.750
    No better than the constant classifier, which has 0.700 on these rows.
    """

    theorem: str
    quantity: str
    terms: dict[str, float]
    delta: float
    ceiling: float = 1.0
    baseline: float | None = None

    @property
    def value(self) -> float:
        """The sum of the terms."""
        return sum(self.terms.values())

    @property
    def vacuous(self) -> bool:
        """Whether the bound reaches ``ceiling``."""
        return self.value >= self.ceiling

    def __repr__(self) -> str:
        rows = [f"  {name:<12}{number:>12}" for name, number in self._rows()]
        return "\n".join([self._claim(), *rows, *self._verdict()])

    def _repr_html_(self) -> str:
        import pandas as pd  # here, so that the formulas load without it

        table = pd.Series(dict(self._rows())).to_frame().to_html(header=False, border=0)
        verdict = "".join(f"<p>{escape(line)}</p>" for line in self._verdict())
        return f"<div><p>{escape(self._claim())}</p>{table}{verdict}</div>"

    def _rows(self) -> list[tuple[str, str]]:
        terms = [(name, f"{term:,.3f}") for name, term in self.terms.items()]
        return [*terms, ("bound", round_up(self.value))]

    def _claim(self) -> str:
        return f"{self.theorem} bounds the {self.quantity} (δ = {self.delta:g})."

    def _verdict(self) -> list[str]:
        if self.vacuous:
            return [f"Vacuous: a loss of {self.ceiling:g} can be had with no data."]
        return _verdict(self.value, self.baseline)


@dataclass(frozen=True)
class Certificate:
    """An upper bound on a model's error rate, or on its mean loss.

    The functions of :mod:`simbook.certificates` return one.
    :book:`Chapter 9 <09-guarantees>` proves them.

    Attributes
    ----------
    name : str
        The argument that it comes from.
    value : float
        The bound. It is not capped at 1.
    empirical : float
        The loss on the sample from which the bound starts.
    m : int
        The number of rows that it counts, or of groups if the rows come in groups.
    delta : float
        The largest probability with which it may fail.
    details : dict
        The settings that gave the least bound and, where there is one, the
        ``"cost"`` in nats, which includes the price of ``delta`` and of the grids.
    baseline : float or None
        The error rate of the best constant classifier on the same rows. The bound
        "says something" only below this. It is None, and no such verdict is printed,
        if the shares of the classes are not known.
    quantity : str
        What it bounds.
    ceiling : float
        The largest value of the loss.

    Examples
    --------
    >>> found = sb.certificates.from_predictions([0, 1] * 50, [0, 1] * 50)
    >>> round(found.value, 4), found.empirical, found.baseline
    (0.0295, 0.0, 0.5)
    """

    name: str
    value: float
    empirical: float
    m: int
    delta: float
    details: dict[str, float] = field(default_factory=dict)
    baseline: float | None = None
    quantity: str = "error rate"
    ceiling: float = 1.0

    @property
    def vacuous(self) -> bool:
        """Whether the bound reaches ``ceiling``, and so is true of any model."""
        return self.value >= self.ceiling

    def __repr__(self) -> str:
        claim = f"{self.name}: {self.quantity} ≤ {round_up(self.value)}"
        terms = f"m = {self.m:,}, δ = {self.delta:g}"
        if self.vacuous:
            return f"{claim} ({terms}, vacuous)"
        return "\n".join([f"{claim} ({terms})", *_verdict(self.value, self.baseline)])


def constant_error(y: Array) -> float:
    """Return the error rate of always naming the larger of the classes -1 and +1.

    The least hinge loss of a constant is twice this.
    """
    return float(min(np.mean(y > 0), np.mean(y < 0)))


def round_up(bound: float) -> str:
    """Print an upper bound to three decimals without making it smaller."""
    nearest = round(bound, 3)
    return f"{nearest if nearest >= bound else nearest + 0.001:,.3f}"


def round_down(bound: float) -> str:
    """Print a lower bound to three decimals without making it larger."""
    nearest = round(bound, 3)
    return f"{nearest if nearest <= bound else nearest - 0.001:,.3f}"


def _verdict(value: float, baseline: float | None) -> list[str]:
    """Return one line that compares a bound with the constant classifier, or none."""
    if baseline is None:
        return []
    has = f"has {baseline:.3f} on these rows."
    if value < baseline:
        return [f"It says something: the constant classifier {has}"]
    return [f"No better than the constant classifier, which {has}"]
