r"""Upper bounds on a classifier's error rate.

From rows that the model has not seen, use :func:`from_predictions`, or
:func:`from_losses` and :func:`from_pairs`; :func:`rows_needed` says how many rows to
collect. From the training rows of a linear classifier, use :func:`from_weights`. The
others are the rungs of the ladder in :book:`Chapter 9 <09-guarantees>`.

Every rung bounds :math:`\operatorname{err}(w) = \Pr(y\,w^\top x \le 0)`, so a tie
counts as an error. Each holds with probability at least :math:`1 - \delta` over an
i.i.d. sample, *on its own*: to quote the best of :math:`n` bounds, give each
:math:`\delta/n`. The features, and every grid passed as an argument, must be fixed
without looking at the rows that the bound counts.
"""

from simbook.certificates import formulas
from simbook.certificates.fresh_rows import (
    binomial_inverse,
    from_losses,
    from_pairs,
    from_predictions,
    kl_inverse,
    rows_needed,
)
from simbook.certificates.ladder import (
    holdout,
    learnt_prior,
    occam,
    pac_bayes,
    paper,
    ramp,
    rounded,
    sharpened,
    shifted_threshold,
)
from simbook.certificates.training_rows import from_weights
from simbook.results import Certificate

__all__ = [
    "Certificate",
    "binomial_inverse",
    "formulas",
    "from_losses",
    "from_pairs",
    "from_predictions",
    "from_weights",
    "holdout",
    "kl_inverse",
    "learnt_prior",
    "occam",
    "pac_bayes",
    "paper",
    "ramp",
    "rounded",
    "rows_needed",
    "sharpened",
    "shifted_threshold",
]
