"""What can make a bound false, or true and of no use.

A *fault* makes it false, and is refused unless ``strict`` is off. A *note* asks a
question that only the user can answer. Both may read every row, since neither changes
a model or a bound.
"""

import gc
import inspect
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from numbers import Integral
from types import MethodType
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom
from sklearn.base import BaseEstimator
from sklearn.feature_selection import f_classif
from sklearn.frozen import FrozenEstimator

from simbook.certification.counting import Split
from simbook.certification.rows import MANY, Cells, Rows, take_rows
from simbook.certification.summary import listed
from simbook.support.checks import Array, Seed
from simbook.tables.doubts import ID_NAME

#: The most columns, and rows of each part, that a note looks at closely.
MOST_COLUMNS, MOST_ROWS = 100, 5000
#: A value is wild if it lies this many typical distances from the middle of its column.
WILD = 200


def refuse(faults: Iterable[str], strict: bool) -> list[str]:
    """Raise at the first fault or, if ``strict`` is off, return them all as notes."""
    if not isinstance(strict, bool | np.bool_):
        raise ValueError(f"strict must be True or False; got {strict!r}.")
    found = list(faults)
    if found and strict:
        raise ValueError(
            f"{found[0]} If you know this to be harmless, pass strict=False."
        )
    return found


def fitted_parts(model: Any) -> Iterator[str]:
    """Name a part of a freshly cloned model that has seen some rows all the same."""
    if names := [type(part).__name__ for part in _parts(model, {}) if _is_fitted(part)]:
        yield (
            f"A part of the estimator ({names[0]}) is frozen: it stays fitted when it "
            "is cloned, so it may have seen the rows that are counted. Pass it "
            "unfitted, as a step of a pipeline. To bound a model that is already "
            "trained, give its predictions on new rows to "
            "simbook.certificates.from_predictions."
        )


def on_earlier_fits(model: Any) -> Iterator[str]:
    """Speak up if the model as it was given has already seen some rows."""
    if any(map(_is_fitted, [model, *model.get_params().values()])):
        yield (
            "The estimator was already fitted, and only its settings were kept. If "
            "they were tuned on these rows the bound does not hold: pass the search "
            "itself, such as GridSearchCV(...), and not its best_estimator_."
        )


def _is_fitted(part: Any) -> bool:
    names = vars(part) if isinstance(part, BaseEstimator) else {}
    learnt = any(name.endswith("_") and not name.startswith("_") for name in names)
    return learnt or isinstance(part, FrozenEstimator)


def _parts(part: Any, seen: dict[int, Any]) -> Iterator[Any]:
    """Yield all that an estimator holds: in steps, in grids, and behind functions."""
    if id(part) in seen:
        return
    seen[id(part)] = part
    yield part
    inner: Iterable[Any] = ()
    if isinstance(part, BaseEstimator | dict | list | tuple | partial | MethodType):
        inner = gc.get_referents(part)  # the objects that it refers to
    elif isinstance(part, np.ndarray) and part.dtype == object:
        inner = part.flat
    elif inspect.isfunction(part):
        names = inspect.getclosurevars(part)
        used = [*names.nonlocals.values(), *names.globals.values()]
        inner = [part.__defaults__, *(x for x in used if isinstance(x, BaseEstimator))]
    for each in inner:
        yield from _parts(each, seen)


def repeated_ids(cells: Cells) -> Iterator[str]:
    """Name a column that shows the rows to come in groups, such as patients."""
    for j, name in cells.named.items():
        if not ID_NAME.search(name) or (cells.numbers[:, j] % 1 > 0).any():
            continue
        values, filled = cells.distinct(j), int(np.sum(~cells.gaps[:, j]))
        if values > MANY and 1.05 * values <= filled <= values**2:
            yield (
                f"Column {name!r} is named like an id, and its {values:,} values are "
                f"on {filled / values:.2g} rows each. Rows that share one are not "
                "independent, so the bound could be far too small. Use "
                f"CertifiedClassifier().fit(X.drop(columns={name!r}), y, "
                f"groups=X[{name!r}])."
            )


def dependent_rows(
    predict: Callable[[Any], Any], X: Any, predicted: NDArray[Any]
) -> Iterator[str]:
    """Predict some rows again, alone and among their like, and compare."""
    classes = np.unique(predicted)[:6]
    alike = [np.flatnonzero(predicted == label)[:200] for label in classes]
    alone = [rows[[i]] for rows in alike for i in range(min(3, len(rows)))]
    changed: set[int] = set()
    with warnings.catch_warnings(action="ignore"):
        for rows in alike + alone:
            try:
                again = np.ravel(predict(take_rows(X, rows)))
                changed.update(rows[again != predicted[rows]].tolist())
            except ValueError:  # as when one row is divided by its own spread
                changed.update(rows.tolist())
        # One change may be a tie. A model that tosses coins changes in any company.
        if len(changed) < 2 or (np.ravel(predict(X)) != predicted).any():
            return
    yield (
        "The model's prediction for a row depends on the other rows that come with "
        "it, so its errors on the held-out rows say nothing of a new row. Replace any "
        "step that looks at the whole batch, such as FunctionTransformer(scale), by "
        "one that learns in fit, such as StandardScaler()."
    )


def notes(cells: Cells, split: Split, random_state: Seed) -> Iterator[str]:
    """Yield the notes that any estimator gets."""
    yield from _on_absent_classes(split)
    yield from _on_order(split, random_state)
    if cells.names is not None:
        yield from _on_telling_columns(cells, cells.names, split)
        yield from _on_wild_values(cells, cells.names)


def _on_absent_classes(split: Split) -> Iterator[str]:
    learnt, counted = split.labels[split.learning], split.labels[split.held_out]
    for here, there, consequence in [
        (counted, learnt, "the learning rows, so the model does not know it"),
        (learnt, counted, "the held-out rows, so nothing is known of its recall"),
    ]:
        if absent := np.setdiff1d(here, there).tolist():
            yield (
                f"A class is absent from {consequence}: "
                f"{listed([repr(label) for label in absent])}. Collect more rows; "
                "trying other seeds would void the guarantee."
            )


def _on_order(split: Split, random_state: Seed) -> Iterator[str]:
    if _telling(np.arange(len(split.labels), dtype=float)[:, None], split):
        seeded = (
            " The confidence then rests on a random shuffle, and a fixed random_state "
            "may be an unlucky one: fit once with none, and keep that result."
        )
        yield (
            "The order of the rows gives the label away: they seem to be sorted by "
            "class. Drop any column that follows the order, such as a row number or a "
            f"batch.{seeded * isinstance(random_state, Integral)}"
        )


def _on_telling_columns(cells: Cells, names: list[str], split: Split) -> Iterator[str]:
    columns = np.arange(len(names))
    if len(names) > MOST_COLUMNS:  # keep those whose mean differs most between classes
        rows = split.learning[:MOST_ROWS]
        with warnings.catch_warnings(action="ignore"):  # of constant columns
            contrasts, _ = f_classif(cells.codes[rows], split.labels[rows])
        likeliest = np.argsort(-np.abs(contrasts))[:MOST_COLUMNS].tolist()
        columns = np.array(sorted({*likeliest, *cells.words}))
    if found := [
        repr(names[j]) for j in columns[_telling(cells.codes[:, columns], split)]
    ]:
        yield (
            f"One column alone gives the label away: {listed(found)}. Will new rows "
            "have it before their label is known, and will it mean the same? If not, "
            "drop it from X: the bound is only about rows like these."
        )


def _telling(columns: Array, split: Split) -> list[int]:
    """Find the columns in which the nearest learning row mostly has the label."""
    learning, unseen = split.learning[:MOST_ROWS], split.unseen[:MOST_ROWS]
    classes = np.unique(split.labels, return_inverse=True)[1]
    guessing = 1 - np.bincount(classes).max() / len(classes)
    errors = np.zeros(columns.shape[1])
    for j, column in enumerate(columns.T):
        nearest = _nearest(column, learning, unseen)
        errors[j] = np.sum(classes[nearest] != classes[unseen])
    few = errors <= 0.1 * guessing * len(unseen)
    no_luck = binom.cdf(errors, len(unseen), guessing) < 1e-4
    return np.flatnonzero(few & no_luck).tolist()


def _nearest(column: Array, among: Rows, rows: Rows) -> Rows:
    values, first = np.unique(column[among], return_index=True)
    return among[first[np.searchsorted((values[:-1] + values[1:]) / 2, column[rows])]]


def _on_wild_values(cells: Cells, names: list[str]) -> Iterator[str]:
    spans = np.fmax.reduce(cells.numbers) - np.fmin.reduce(cells.numbers)
    found = [
        f"{names[j]!r} ({len(wild):,}, up to {max(wild, key=abs):.10g})"
        for j in np.sort(np.argsort(-spans)[:MOST_COLUMNS])
        if j not in cells.declared and len(wild := _wild(cells.numbers[:, j]))
    ]
    if found:
        yield (
            "Values far from all the others can drown out a column when it is scaled, "
            f"and there are some in {listed(found)}. The bounds still hold. If such a "
            "value marks a gap, make it missing, in new rows too; do not drop its row."
        )


def _wild(values: Array) -> Array:
    # Among the distinct values, neither a common 0 nor a common 9999 sets the scale.
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 3:
        return distinct[:0]
    middle = np.median(distinct)
    far = np.abs(values - middle) > WILD * np.median(np.abs(distinct - middle))
    # A mark for a gap, such as -999, need not be so far if it is alone and repeated.
    for end, rest in [(distinct[0], distinct[1:]), (distinct[-1], distinct[:-1])]:
        alone = len(rest) > MANY and np.abs(rest - end).min() > 3 * np.ptp(rest)
        far |= (values == end) & (alone and np.sum(values == end) > 2)
    return values[far]
