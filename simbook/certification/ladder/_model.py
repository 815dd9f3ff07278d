"""A linear classifier on raw rows, which it maps to the unit sphere."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simbook._stored import states
from simbook.certification.new_rows import Profile, warn_if_unnamed
from simbook.support import limits
from simbook.support.checks import Array
from simbook.support.labels import check_known_labels, class_labels, mistakes
from simbook.support.matrices import unit
from simbook.tables.columns import Column, encode, expansion, learn_columns
from simbook.tables.doubts import check_usable, tolerating
from simbook.tables.frames import Names, match_columns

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


@dataclass(eq=False)
class Model:
    """A linear classifier on raw rows, made by :func:`simbook.certify`.

    Its methods take rows in the form that ``certify`` was given. If both are frames,
    columns are matched by name, and otherwise by position. It can be pickled.
    :book:`Theorem 9.14 <09c-certify#theorem-9-14>` bounds its error rate.

    Attributes
    ----------
    coef_ : array of shape (1, d)
        The weights of the encoded features, which :meth:`transform` returns.
    classes_ : array of shape (2,)
        The two labels, sorted. The second plays +1.
    strict : bool
        Whether :meth:`predict` refuses rows that are plainly unlike those that the
        model learnt from, or only warns. You may change it.

    Examples
    --------
    >>> import simbook as sb
    >>> X, y = sb.datasets.load("wdbc")
    >>> model = sb.certify(X[:400], y[:400], random_state=0).model
    >>> model.score(X[400:], y[400:]) > 0.9
    True
    """

    coef_: Array
    classes_: NDArray[Any]
    _encoder: Encoder
    _column_names: Names
    _profile: Profile | None
    strict: bool

    @property
    def feature_names_(self) -> tuple[str, ...]:
        """The name of each encoded feature. The last is the constant."""
        names = [name for column in self._encoder.columns for name in column.names()]
        return (*compress(names, self._encoder.varies), "constant")

    def transform(self, X: Any) -> Array:
        """Return the encoded rows, an array of shape (m, d) with rows of length 1.

        Parameters
        ----------
        X : frame or array
            Raw rows.
        """
        return self._encoder.transform(self._table(X))

    def decision_function(self, X: Any) -> Array:
        """Return f(x) for each row: positive where ``classes_[1]`` is predicted.

        Parameters
        ----------
        X : frame or array
            Raw rows. Those that :meth:`predict` would refuse draw only a warning.
        """
        return self._checked_scores(X, refuse=False)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the predicted label of each row.

        Parameters
        ----------
        X : frame or array
            Raw rows. If ``strict`` is on, they are refused if a column has far more
            gaps, unknown words or far-off numbers than the held-out rows had.
        """
        return self.classes_[(self._checked_scores(X, self.strict) > 0).astype(int)]

    def score(self, X: Any, y: Any) -> float:
        """Return the share of rows whose label is predicted correctly.

        Parameters
        ----------
        X : frame or array
            Raw rows. Those that :meth:`predict` would refuse draw only a warning.
        y : array of shape (m,)
            Their true labels, written as they were for ``certify``.
        """
        predicted = self.classes_[(self._checked_scores(X, False) > 0).astype(int)]
        labels = class_labels(y, "y", len(predicted), any_two=True)
        check_known_labels(labels, self.classes_)
        return float(np.mean(~mistakes(labels, predicted)))

    def _table(self, X: Any) -> pd.DataFrame:
        width = len(self._encoder.columns)
        return match_columns(X, self._column_names, width, "the model")

    def _scores(self, table: pd.DataFrame) -> Array:
        return self._encoder.transform(table) @ self.coef_[0]

    def _checked_scores(self, X: Any, refuse: bool) -> Array:
        table = self._table(X)
        warn_if_unnamed(X, self._column_names, "the model")
        if self._profile is not None:
            self._profile.check(self._profile.respell(table), self._scores, refuse)
        # A stray "£5" counted as a gap in the bound. Only an old model refuses it.
        with tolerating(not refuse or self._profile is not None):
            check_usable(self._encoder.columns, table)
        return self._scores(table)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(states.ladder_model(state))

    def __repr__(self) -> str:
        return f"Model(classes={self.classes_.tolist()}, features={self.coef_.size})"
