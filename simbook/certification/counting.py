"""Split the rows, and count the errors on one part, allowing for copies.

Equal rows may be copies of one case, or different cases that look alike. Unless chance
explains them, we count in both ways and take the weaker bound. See Proposition 9.15.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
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
        """One row of each case of which the model can have seen no copy."""
        seen = np.isin(self.cases[self.held_out], self.cases[self.learning])
        return _one_of_each(self.held_out[~seen], self.cases)

    @property
    def each_case(self) -> Rows:
        """One row of each case in the table."""
        return _one_of_each(np.arange(len(self.labels)), self.cases)

    def trusting(self) -> "Split":
        """Return the same split, with every row taken for a case of its own."""
        return replace(self, cases=np.arange(len(self.labels)), fresh=None)

    def weakest(self, count: Callable[[Rows], Certificate]) -> Certificate:
        """Count the rows for each reading of the repeats, and keep the larger bound."""
        usual = count(self.held_out)
        if self.fresh is None:
            return usual
        if not len(self.fresh):
            return replace(usual, value=max(usual.value, 1.0), empirical=0.0, m=0)
        return max(usual, count(self.fresh), key=lambda found: found.value)

    def bound(self, wrong: Flags, delta: float) -> Certificate:
        """Bound the error rate. ``wrong`` has an entry for every row of the table."""
        return self.weakest(
            lambda rows: from_mistakes(wrong[rows], delta, self._groups_of(rows))
        )

    def recalls(self, wrong: Flags, delta: float) -> tuple[Recall, ...]:
        """Bound every class's recall at once.

        δ is shared among the classes of the learning rows, so that the number of shares
        does not depend on the rows that are counted. Any other class gets the bound 0.
        """
        learnt, cases = set(self.labels[self.learning].tolist()), self.each_case

        def recall(label: Any, rows: Rows) -> Recall:
            mine, groups = self.labels[rows] == label, self._groups_of(rows)
            bound = recall_bound(wrong[rows], mine, delta / len(learnt), groups)
            share = float(np.mean(self.labels[cases] == label))
            found, counted = int(np.sum(mine & ~wrong[rows])), int(mine.sum())
            return Recall(label, share, found, counted, bound * (label in learnt))

        # Within one class there is no need to thin.
        samples = [self.held_out] + ([] if self.fresh is None else [self.unseen])
        return tuple(
            min((recall(label, rows) for rows in samples), key=lambda r: r.bound)
            for label in np.unique(self.labels).tolist()
        )

    def guessing(self) -> tuple[Any, float]:
        """Return the best constant answer and its error, weighing rows as bounds do."""
        guesses = []
        for rows in (np.arange(len(self.labels)), self.each_case):
            groups = self._groups_of(rows)
            weights = None if groups is None else 1 / np.bincount(groups)[groups]
            classes, codes = np.unique(self.labels[rows], return_inverse=True)
            totals = np.bincount(codes, weights)
            error = float(1 - totals.max() / totals.sum())
            guesses.append((classes.tolist()[totals.argmax()], error))
        return min(guesses, key=lambda guess: guess[1])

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
    _check_learnable(labels, learning)
    classes = np.unique(labels, return_inverse=True)[1]
    rng = np.random.default_rng(held_out[:4])  # so that a seed repeats all of a fit
    split = Split(labels, groups, learning, held_out, np.arange(m), None, 0)

    # An id or a time of export can differ between copies, but may be copied too.
    views = [np.arange(len(cells.stamps))]
    if 0 < cells.stamps.mean() < 1:
        views.insert(0, np.flatnonzero(~cells.stamps))
    for columns in views:
        alike = _number_rows(cells.codes[:, columns], classes)
        repeats = int(np.isin(alike[held_out], alike[learning]).sum())
        split = replace(split, repeats=repeats)
        # What repeats within a group is counted once already.
        once = np.arange(m)
        once = once if groups is None else _one_of_each(once, alike * m + groups)
        if repeats and not _is_chance(cells, once, columns, classes[once], rng):
            split = replace(split, cases=alike)
            copies = np.bincount(alike[once])[alike]
            return replace(split, fresh=_thinned(split, classes, copies, rng))
    return split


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


def _check_learnable(labels: NDArray[Any], learning: Rows) -> None:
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


def _thinned(
    split: Split, classes: Rows, copies: Rows, rng: np.random.Generator
) -> Rows:
    """Drop unseen cases at random, until every class has the same chance to be counted.

    A case is unseen only if all its ``copies`` are held out, which is rare in a class
    that was copied often.
    """
    cases, unseen = split.each_case, split.unseen
    whole = (len(split.held_out) / len(classes)) ** copies[cases]
    chances = np.bincount(classes[cases], whole) / np.bincount(classes[cases])
    return unseen[rng.random(len(unseen)) * chances[classes[unseen]] <= chances.min()]


def _is_chance(
    cells: Cells, rows: Rows, columns: Rows, classes: Rows, rng: np.random.Generator
) -> bool:
    """Say whether the columns are so coarse that different cases would repeat as much.

    Shuffling each column within a class breaks up copies, and keeps the coarseness. But
    it leaves the repeats of a column that nearly identifies a row, so that comes first.
    Nor does chance list every row of a class an even number of times, or the like.
    """
    codes = cells.codes[np.ix_(rows, columns)]
    found = _times_listed(codes, classes)
    if any(len(times) > MANY and np.gcd.reduce(times) > 1 for times in found):
        return False
    many = max(MANY, sum(map(len, found)) / 2)
    if any(cells.distinct(j) > many and not cells.is_rounded(j) for j in columns):
        return False
    codes, sizes = _fold_indicators(codes), np.bincount(classes)
    for label in range(len(sizes)):
        codes[classes == label] = rng.permuted(codes[classes == label], axis=0)
    pairs = zip(found, _times_listed(codes, classes), strict=True)
    excess = np.array([sum(real - 1) - 2 * sum(mixed - 1) for real, mixed in pairs])
    return bool(excess.sum() <= 0 and (excess <= 5 + sizes / 10).all())


def _fold_indicators(codes: Array) -> Array:
    """Turn each run of flags that exclude one another back into one category."""
    folded: list[Array] = []
    in_run = False
    for j, column in enumerate(codes.T):
        high = column > column.min()
        is_flag = bool((column[high] == column.max()).all())
        if in_run and is_flag and not (folded[-1] * high).any():
            folded[-1] = folded[-1] + (j + 1) * high
        else:
            folded.append(1.0 * high if is_flag else column)
        in_run = is_flag
    return np.column_stack(folded)


def _times_listed(codes: Array, classes: Rows) -> list[Rows]:
    """Return, for each class, how often each of its different rows occurs."""
    by_class = pd.Series(_number_rows(codes, classes)).groupby(classes)
    return [alike.value_counts().to_numpy() for _, alike in by_class]


def _number_rows(codes: Array, classes: Rows) -> Rows:
    """Give the same number to the rows that have the same cells and the same class."""
    rows = zip(np.ascontiguousarray(codes), classes.tolist(), strict=True)
    return pd.factorize(np.array([hash((row.tobytes(), c)) for row, c in rows]))[0]


def _one_of_each(rows: Rows, cases: Rows) -> Rows:
    return rows[~pd.Index(cases[rows]).duplicated()]
