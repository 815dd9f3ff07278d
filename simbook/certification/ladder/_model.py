"""A linear classifier on raw rows, which it maps to the unit sphere."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simbook.support import limits
from simbook.support.checks import Array
from simbook.support.labels import check_known_labels
from simbook.support.vectors import unit
from simbook.tables.columns import Column, encode, expansion, learn_columns
from simbook.tables.frames import Names, match_columns, read_labels
from simbook.tables.new_rows import check_new_rows

CONSTANT = 0.5


@dataclass(frozen=True, eq=False)
class Encoder:
    """A fixed map from one raw row to a unit vector; see :func:`learn_encoder`."""

    columns: tuple[Column, ...]
    varies: NDArray[np.bool_]
    means: Array
    scales: Array

    def transform(self, table: pd.DataFrame) -> Array:
        """Encode, standardise, append a constant and scale each row to length 1."""
        raw = encode(self.columns, table)[:, self.varies]
        standard = (raw - self.means) / self.scales
        return unit(np.column_stack([standard, np.full(len(table), CONSTANT)]))

    def feature_names(self) -> tuple[str, ...]:
        names = [name for column in self.columns for name in column.names()]
        kept = [name for name, used in zip(names, self.varies, strict=True) if used]
        return (*kept, "constant")


def learn_encoder(table: pd.DataFrame) -> Encoder:
    """Learn every choice of the encoding from these rows, and from no others.

    Features that do not vary on these rows are dropped. The rest are standardised,
    and then scaled together so that their squares add up to 1 on average.
    """
    columns = learn_columns(table)
    _check_width(columns, table)
    raw = encode(columns, table)
    spreads = raw.std(axis=0)
    varies = (np.ptp(raw, axis=0) > 0) & (spreads > 0)
    scales = spreads[varies] * np.sqrt(varies.sum())
    return Encoder(columns, varies, raw.mean(axis=0)[varies], scales)


def _check_width(columns: tuple[Column, ...], table: pd.DataFrame) -> None:
    """Refuse too many features that vary, encoding only one column at a time."""
    if sum(len(column.names()) for column in columns) < limits.MAX_SIDE:
        return
    varying = sum(
        np.ptp(feature) > 0
        for column, (_, values) in zip(columns, table.items(), strict=True)
        for feature in column.encode(column.read(values))
    )
    if varying >= limits.MAX_SIDE:
        raise ValueError(
            f"{expansion(columns)}, and certify takes at most "
            f"{limits.MAX_SIDE - 1:,}. Choosing features by looking at these rows "
            "would void the bound. Leave out columns for what they mean, or use "
            "CertifiedClassifier with the selection inside its pipeline, where it "
            "sees only the learning rows."
        )


@dataclass(frozen=True, eq=False)
class Model:
    """A classifier made by :func:`simbook.certify`. It can be pickled.

    Its methods take rows in the form that ``certify`` was given. If both are
    frames, columns are matched by name, and otherwise by position. Missing values and
    unseen categories are allowed, with a warning if most of a column is unseen. Text
    such as "£52.87" in a column of numbers is refused.

    Attributes
    ----------
    coef_ : array of shape (1, d)
        The weights of the encoded features, which :meth:`transform` returns.
    classes_ : array of shape (2,)
        The two labels, sorted. The second plays +1.
    """

    coef_: Array
    classes_: NDArray[Any]
    _encoder: Encoder
    _column_names: Names
    # The columns in which text such as "1,5" draws a warning and no error, because
    # certify met some there. A model of the first release has no record: all of them.
    _lenient: frozenset[str] | None = None

    @property
    def feature_names_(self) -> tuple[str, ...]:
        """The name of each encoded feature. The last is the constant."""
        return self._encoder.feature_names()

    def transform(self, X: Any) -> Array:
        """Return the encoded rows, an array of shape (m, d) with rows of length 1."""
        columns, lenient = self._encoder.columns, self._lenient
        table = match_columns(X, self._column_names, len(columns), "the model")
        if lenient is None:
            lenient = frozenset(column.name for column in columns)
        check_new_rows(columns, table, lenient)
        return self._encoder.transform(table)

    def decision_function(self, X: Any) -> Array:
        """Return f(x) for each row: positive where ``classes_[1]`` is predicted."""
        return self.transform(X) @ self.coef_[0]

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the predicted label of each row."""
        return self.classes_[(self.decision_function(X) > 0).astype(int)]

    def score(self, X: Any, y: Any) -> float:
        """Return the share of rows whose label is predicted correctly."""
        predicted = self.predict(X).astype(object)
        labels = read_labels(y, len(predicted)).astype(object)
        check_known_labels(labels, self.classes_)
        return float(np.mean(predicted == labels))

    def __repr__(self) -> str:
        return f"Model(classes={self.classes_.tolist()}, features={self.coef_.size})"
