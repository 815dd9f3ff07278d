"""What :func:`simbook.certify` returns."""

from dataclasses import dataclass

import pandas as pd

from simbook.certificates import Certificate
from simbook.certification import summary
from simbook.certification.counting import Recall
from simbook.certification.ladder._model import Model
from simbook.certification.summary import Paragraph, confidence, summarise
from simbook.results import round_up

LADDER = "The bounds of Chapter 9, each valid on its own (1 or more says nothing)"
ASSUMPTIONS = (
    "The rows are independent draws from the distribution that new rows will come "
    "from. They were not scaled, selected or resampled by looking at the data, and "
    "this report is not the best of several tries."
)
ONE_MODEL = (
    "This report compares bounds. For one model to use, with a kernel, more classes or "
    "an estimator of your own, see simbook.CertifiedClassifier."
)


@dataclass(frozen=True)
class CertifiedModel:
    """A model, and a bound on its error rate that fails with probability δ at most.

    Attributes
    ----------
    model : Model
        A classifier that predicts from raw rows.
    bound : float
        An upper bound on the probability that it errs on a new row, by
        :book:`Theorem 9.14 <09c-certify#theorem-9-14>`.

    Examples
    --------
    >>> import simbook as sb
    >>> X, y = sb.datasets.load("wdbc")
    >>> pair = sb.certify(X, y, random_state=0).holdout
    >>> pair.bound < 0.1, len(pair.model.predict(X))
    (True, 569)
    """

    model: Model
    bound: float


@dataclass(frozen=True, eq=False)
class Report:
    """Models with guarantees. It prints as an account in words, and can be pickled.

    Each bound holds with probability at least 1 - δ on its own
    (:book:`Theorem 9.14 <09c-certify#theorem-9-14>`). A choice between two of them,
    made after reading both, holds with probability at least 1 - 2δ.

    Attributes
    ----------
    model : Model
        ``unrounded.model`` rounded to a lattice around ``holdout.model``. It is not
        the paper's classifier, and on a small table it stays near ``holdout.model``.
    bound : float
        An upper bound on the error rate of ``model``. The rounding is chosen to keep
        it within twice ``holdout.bound`` where it can.
    holdout : CertifiedModel
        The two-stage fit on the first half, with the exact bound from the second.
    unrounded : CertifiedModel
        The two-stage fit on every row, with the bound of rung 5, the learnt prior.
        Look here for the features that a sparse norm selects: rounding fills in zeros.
    ladder : dict of str to Certificate
        Every rung that applies, by name. "rounded" is about ``model``, "hold-out" is
        about ``holdout.model``, and the others are about ``unrounded.model``.
    delta : float
        The largest probability with which any one bound may fail.
    constant_error : float
        The error rate on these rows of always guessing the larger class: an estimate.
    progress : float
        How far ``model`` has come from the hold-out model (0) towards the unrounded
        one (1). Distance is the root mean square difference of normalised scores on
        the first half.
    lam : float
        The λ of all the fits, chosen by cross-validation on the first half.
    n_rows : int
        The number of rows given. The bounds count the larger half of them.
    notes : tuple of str
        Remarks on the data, such as cells that could not be read.
    recalls : tuple
        For each class, its ``label`` and a lower ``bound`` on the recall of
        ``holdout.model``. The two hold together with probability at least 1 - δ.

    Examples
    --------
    >>> import simbook as sb
    >>> report = sb.certify(*sb.datasets.load("wdbc"), random_state=0)
    >>> report.holdout.bound < report.constant_error < report.ladder["paper"].value
    True
    """

    model: Model
    bound: float
    holdout: CertifiedModel
    unrounded: CertifiedModel
    ladder: dict[str, Certificate]
    delta: float
    constant_error: float
    progress: float
    lam: float
    n_rows: int
    notes: tuple[str, ...]
    recalls: tuple[Recall, ...] = ()

    def __repr__(self) -> str:
        ladder = _ladder(self).to_string(index=False)
        return f"{summarise(_account(self))}\n\n{LADDER}:\n{ladder}"

    def _repr_html_(self) -> str:
        ladder = _ladder(self).to_html(index=False, border=0)
        folded = f"<details><summary>{LADDER}</summary>{ladder}</details>"
        return summarise(_account(self), folded).html


def _account(report: Report) -> list[Paragraph]:
    bound, guess = report.holdout.bound, "Always guessing the larger class"
    return [
        ("Guarantee", _guarantee(report)),
        summary.compare(bound, report.constant_error, guess, "these rows"),
        *summary.on_recall(report.recalls, report.delta, grouped=False),
        ("The rounded model", f"{_rounded(report)} {_steps(report)}"),
        ("Assumptions", ASSUMPTIONS),
        *[("Note", note) for note in report.notes],
        ("See also", ONE_MODEL),
    ]


def _guarantee(report: Report) -> str:
    negative, positive = report.model.classes_.tolist()
    learnt = report.n_rows // 2
    errors = summary.errors(report.ladder["hold-out"], report.n_rows - learnt)
    return (
        f"With {confidence(report.delta)}, report.holdout.model has an error rate of "
        f"at most {round_up(report.holdout.bound)} in telling {negative!r} from "
        f"{positive!r} on new rows. It is the paper's classifier fitted to "
        f"{learnt:,} of the rows, and {errors}."
    )


def _rounded(report: Report) -> str:
    return (
        "With the same confidence, report.model has an error rate of at most "
        f"{round_up(report.bound)}. If you pick one of the two models after reading "
        f"both bounds, you have {confidence(2 * report.delta)}."
    )


def _steps(report: Report) -> str:
    target = (
        f"the paper's classifier fitted to all {report.n_rows:,} rows "
        "(report.unrounded.model, whose own bound is "
        f"{round_up(report.unrounded.bound)})"
    )
    if report.progress == 0:
        return f"It is the hold-out model again: no step was taken towards {target}."
    if report.bound <= 2 * report.holdout.bound:
        price = "they were chosen to keep that within twice the hold-out bound"
    else:
        price = "even the cheapest took that past twice the hold-out bound"
    return (
        f"It is the hold-out model, moved {report.progress:.0%} of the way to "
        f"{target}. The steps are paid for in report.bound, and {price}."
    )


def _ladder(report: Report) -> pd.DataFrame:
    models = {"rounded": "report.model", "hold-out": "report.holdout.model"}
    rows = [
        (name, models.get(name, "report.unrounded.model"), round_up(rung.value))
        for name, rung in report.ladder.items()
    ]
    return pd.DataFrame(rows, columns=["Rung", "Model", "Bound"])
