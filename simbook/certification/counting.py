"""Split the rows, and count the errors on one part, allowing for copies."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simbook.certificates import Certificate
from simbook.certificates.formulas import Flags, recall_bound
from simbook.certificates.fresh_rows import from_mistakes
from simbook.certification.rows import MANY, Cells, Rows
from simbook.support import checks
from simbook.support.checks import Array, Seed
from simbook.support.labels import sorted_classes


@dataclass(frozen=True)
class Recall:
    """One class: its share of all rows, and how its held-out rows fared."""

    label: Any
    share: float
    found: int
    counted: int
    bound: float


@dataclass(frozen=True, eq=False)
class Split:
    """The positions of the rows in each part, and what is known of repeated rows.

    ``cases`` gives equal numbers to rows that may be copies of one case. If some may,
    ``fresh`` lists held-out rows that would be independent even so.
    """

    labels: NDArray[Any]
    groups: Rows | None
    learning: Rows
    held_out: Rows
    cases: Rows
    fresh: Rows | None
    #: The number of held-out rows that repeat a learning row, by chance or not.
    repeats: int

    @property
    def unseen(self) -> Rows:
        """The held-out rows of which the model can have seen no copy."""
        return self.held_out[
            ~np.isin(self.cases[self.held_out], self.cases[self.learning])
        ]

    def samples(self, strict: bool) -> list[Rows]:
        """Return the rows to count, for each way of reading the repeats."""
        both = strict and self.fresh is not None
        return [self.held_out, self.fresh] if both else [self.held_out]

    def bound(self, wrong: Flags, rows: Rows, delta: float) -> Certificate:
        """Bound the error rate from some ``rows``. ``wrong`` covers the whole table."""
        if not len(rows):
            return Certificate("hold-out", 1.0, 0.0, 0, delta)
        return from_mistakes(wrong[rows], delta, self._groups_of(rows))

    def recalls(self, wrong: Flags, delta: float, strict: bool) -> tuple[Recall, ...]:
        """Bound every class's recall at once.

        δ is shared among the classes of the learning rows, so that the number of shares
        does not depend on the rows that are counted. Any other class gets the bound 0.
        """
        samples = [self.held_out]
        if strict and self.fresh is not None:  # within one class, no need to thin
            samples.append(_one_of_each(self.unseen, self.cases))
        learnt, recalls = set(self.labels[self.learning].tolist()), []
        for label in np.unique(self.labels).tolist():
            in_class, found = self.labels == label, []
            for rows in samples:
                mine, groups = in_class[rows], self._groups_of(rows)
                bound = recall_bound(wrong[rows], mine, delta / len(learnt), groups)
                counts = int(np.sum(mine & ~wrong[rows])), int(mine.sum())
                share = float(in_class[self.counted_once(strict)].mean())
                found.append(Recall(label, share, *counts, bound * (label in learnt)))
            recalls.append(min(found, key=lambda recall: recall.bound))
        return tuple(recalls)

    def guessing(self, strict: bool) -> tuple[Any, float]:
        """Return the best constant answer and its error, weighing rows as bounds do."""
        guesses = []
        for rows in (np.arange(len(self.labels)), self.counted_once(strict)):
            groups = self._groups_of(rows)
            weights = None if groups is None else 1 / np.bincount(groups)[groups]
            classes, codes = np.unique(self.labels[rows], return_inverse=True)
            totals = np.bincount(codes, weights)
            error = float(1 - totals.max() / totals.sum())
            guesses.append((classes.tolist()[totals.argmax()], error))
        return min(guesses, key=lambda guess: guess[1])

    def counted_once(self, strict: bool) -> Rows:
        """Return all the rows, but for those that may be copies of an earlier one."""
        rows = np.arange(len(self.labels))
        return _one_of_each(rows, self.cases) if strict else rows

    def _groups_of(self, rows: Rows) -> Rows | None:
        return None if self.groups is None else self.groups[rows]


def split_table(
    cells: Cells,
    labels: NDArray[Any],
    groups: Rows | None,
    holdout: float,
    random_state: Seed,
) -> Split:
    """Split the rows without reading them, and then look for repeats."""
    m = len(labels)
    learning, held_out = split_rows(m, groups, holdout, random_state)
    check_learnable(labels, learning)
    classes = np.unique(labels, return_inverse=True)[1]
    rng = np.random.default_rng(held_out[:4])  # so that a seed repeats all of a fit

    # An id or a time of export can differ between copies, but may be copied too.
    views = [cells.codes[:, ~cells.stamps]] if 0 < cells.stamps.mean() < 1 else []
    for codes in [*views, cells.codes]:
        alike = _number_rows(codes, classes)
        # What repeats within a group is counted once already.
        once = np.arange(m)
        if groups is not None:
            once = _one_of_each(once, alike * m + groups)
        repeats = int(np.isin(alike[held_out], alike[learning]).sum())
        if repeats and not _is_chance(codes[once], classes[once], rng):
            sizes = np.bincount(alike[once])
            whole = (len(held_out) / m) ** sizes[alike]
            fresh = _fresh_rows(alike, classes, whole, learning, held_out, rng)
            return Split(labels, groups, learning, held_out, alike, fresh, repeats)
    return Split(labels, groups, learning, held_out, np.arange(m), None, repeats)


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


def _fresh_rows(
    cases: Rows,
    classes: Rows,
    whole: Array,
    learning: Rows,
    held_out: Rows,
    rng: np.random.Generator,
) -> Rows:
    """Return one row of each case that was held out whole, and thin them.

    ``whole`` is the chance of that, for each row. It is small in a class that was
    copied often, so the other classes are thinned until all have the same chance.
    """
    first = _one_of_each(np.arange(len(cases)), cases)
    chances = np.bincount(classes[first], whole[first]) / np.bincount(classes[first])
    unseen = _one_of_each(held_out[~np.isin(cases[held_out], cases[learning])], cases)
    return unseen[rng.random(len(unseen)) * chances[classes[unseen]] <= chances.min()]


def _is_chance(codes: Array, classes: Rows, rng: np.random.Generator) -> bool:
    """Say whether the columns are so coarse that different cases would repeat as much.

    Shuffling each column within a class breaks up copies, and keeps the coarseness.
    """
    m, sizes = len(codes), np.bincount(classes)
    found = _repeats_by_class(codes, classes)
    codes = _fold_indicators(codes)
    most_values = max(len(pd.unique(column)) for column in codes.T)
    if most_values > max(MANY, (m - found.sum()) / 2):  # it nearly identifies a row
        return False
    for label in range(len(sizes)):
        codes[classes == label] = rng.permuted(codes[classes == label], axis=0)
    excess = found - 2 * _repeats_by_class(codes, classes)
    return bool(excess.sum() <= 0 and (excess <= 5 + sizes / 10).all())


def _fold_indicators(codes: Array) -> Array:
    """Turn each run of 0/1 columns that exclude one another back into one category."""
    folded: list[Array] = []
    in_run = False
    for j, column in enumerate(codes.T):
        is_flag = bool(((column == 0) | (column == 1)).all())
        if in_run and is_flag and not (folded[-1] * column).any():
            folded[-1] = folded[-1] + (j + 1) * column
        else:
            folded.append(column)
        in_run = is_flag
    return np.column_stack(folded)


def _repeats_by_class(codes: Array, classes: Rows) -> Rows:
    repeated = pd.Index(_number_rows(codes, classes)).duplicated()
    return np.bincount(classes[repeated], minlength=classes.max() + 1)


def _number_rows(codes: Array, classes: Rows) -> Rows:
    """Give the same number to the rows that have the same cells and the same class."""
    seen: dict[tuple[bytes, int], int] = {}
    rows = zip(np.ascontiguousarray(codes), classes.tolist(), strict=True)
    return np.array([seen.setdefault((r.tobytes(), c), len(seen)) for r, c in rows])


def _one_of_each(rows: Rows, cases: Rows) -> Rows:
    return rows[~pd.Index(cases[rows]).duplicated()]
