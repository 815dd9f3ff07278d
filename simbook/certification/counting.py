"""Split the rows without reading them, and count the errors on one part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simbook.certificates.formulas import Flags, recall_bound
from simbook.certification.summary import Paragraph, confidence, listed
from simbook.results import round_down
from simbook.support import checks
from simbook.support.checks import Seed
from simbook.support.labels import sorted_classes

Rows = NDArray[np.intp]


def split_rows(
    m: int, groups: Rows | None, holdout: float, random_state: Seed
) -> tuple[Rows, Rows]:
    """Return the learning rows and the held-out rows, each in random order.

    ``groups`` are numbered from 0. Their sizes play no part in which side they go to.
    """
    if not (isinstance(holdout, Real) and 0 < holdout < 1):
        raise ValueError(
            "holdout is the share of rows on which errors are counted, and must lie "
            f"strictly between 0 and 1; got {holdout!r}."
        )
    n = m if groups is None else int(groups.max()) + 1
    n_learning = n - max(1, math.ceil(round(holdout * n, 6)))
    if n_learning < 1:
        raise ValueError(
            f"With {n} {'sample' if groups is None else 'group'}(s) and "
            f"holdout={holdout}, nothing is left to learn from. A useful bound takes a "
            f"few hundred {'rows' if groups is None else 'groups'}."
        )
    # The same seed may have drawn or shuffled the data, so we start a new stream.
    rng = np.random.default_rng(checks.generator(random_state).integers(2**32, size=4))
    order = rng.permutation(n)
    if groups is None:
        return order[:n_learning], order[n_learning:]
    # The learning rows are shuffled alone: their order owes nothing to the others.
    learns = np.isin(groups, order[:n_learning])
    learning = rng.permutation(np.flatnonzero(learns))
    return learning, rng.permutation(np.flatnonzero(~learns))


def check_learnable(labels: NDArray[Any], learning: Rows) -> None:
    """Refuse a split whose learning rows hold a single class."""
    sorted_classes(labels)
    seen = np.unique(labels[learning]).tolist()
    if len(seen) == 1:
        raise ValueError(
            f"The random part that we learn from holds one class only, {seen[0]!r}: "
            f"just {np.sum(labels != seen[0]):,} of the {len(labels):,} rows are of "
            "another. Collect more of those, from more groups if there are groups. "
            "Trying other seeds or copying rows would void the guarantee."
        )


#: A class is rare if it has less than this much of an equal share of the rows.
RARE = 0.4


@dataclass(frozen=True)
class Recall:
    """One class: its share of all rows, and how its held-out rows fared."""

    label: Any
    share: float
    found: int
    counted: int
    bound: float


def class_recalls(
    labels: NDArray[Any],
    held_out: NDArray[np.intp],
    wrong: Flags,
    delta: float,
    groups: NDArray[np.intp] | None = None,
) -> tuple[Recall, ...]:
    """Bound every class's recall at once. ``wrong`` is about the held-out rows.

    δ is shared among the classes of the learning rows, so that the number of shares
    does not depend on the rows that are counted. Any other class gets the bound 0.
    """
    classes, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    learnt = set(np.delete(codes, held_out).tolist())
    groups = None if groups is None else groups[held_out]
    recalls = []
    for code, label in enumerate(classes.tolist()):
        in_class = codes[held_out] == code
        bound = recall_bound(wrong, in_class, delta / len(learnt), groups)
        found, counted = int(np.sum(in_class & ~wrong)), int(in_class.sum())
        share = float(counts[code] / len(labels))
        recalls.append(Recall(label, share, found, counted, bound * (code in learnt)))
    return tuple(recalls)


def on_recall(
    recalls: Sequence[Recall], delta: float, grouped: bool
) -> list[Paragraph]:
    """Speak of the classes that are rare, the worst served first."""
    rare = [recall for recall in recalls if recall.share < RARE / len(recalls)]
    if not rare:
        return []
    parts = [
        f"{round_down(r.bound)} for {r.label!r} ({100 * r.share:.2g}% of the rows; "
        f"{r.found:,} of {r.counted:,} held-out rows found)"
        for r in sorted(rare, key=lambda recall: recall.bound)
    ]
    meaning = "the share of a class's rows that the model finds"
    if grouped:
        meaning += ", averaged over the new groups that have the class"
    text = (
        f"A small error rate can hide a rare class. Recall is {meaning}. With "
        f"{confidence(delta)} it is at least {listed(parts)}. To quote this together "
        f"with the error rate, claim {confidence(2 * delta)}."
    )
    return [("Recall", text)]
