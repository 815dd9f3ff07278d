"""Turn a raw table into numbers, as a scikit-learn transformer."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from simbook.support import checks
from simbook.support.checks import Array
from simbook.tables.columns import MOST_CATEGORIES, encode, learn_columns
from simbook.tables.doubts import check_usable
from simbook.tables.frames import as_table, column_names, match_columns


class TableEncoder(TransformerMixin, BaseEstimator):
    """Turn a table of numbers, text and gaps into numbers, without scaling them.

    Everything is learnt from the rows given to ``fit``, and each row is transformed
    without regard to the others, so held-out rows stay held out.

    A column holds **numbers** if most of its values are numbers, even if they are
    stored as text. A duration counts as its seconds. A gap or a stray word is filled
    with the median. Any other column holds **categories**, and gives an indicator, a
    feature that is 1 or 0, to each that occurs at least twice. Where ``fit`` met gaps,
    one more feature marks them. NaN, None, infinity, "", "?", "NA", "N/A" and "NULL"
    are gaps; the word "None" is a category. In new rows, "yes" stands for "Yes" unless
    ``fit`` met both, and likewise for any difference in case or spaces.

    A categorical dtype declares that a column holds categories, as they are written,
    even if they look like numbers. :func:`simbook.datasets.read` sets it for ``text=``
    and for ARFF files. Declare a column from what it means, not from its values.

    :book:`Chapter 11 <11-your-own-data#certify-your-own-pipeline>` puts it in a
    pipeline.

    Parameters
    ----------
    max_categories : int, default 50
        The most indicators that a column may get. The commonest categories get them.

    Attributes
    ----------
    columns_ : tuple
        What was learnt about each column: the ``fill`` for a gap among numbers, or the
        ``categories`` that have an indicator.
    n_features_in_ : int
        The number of columns that ``fit`` was given.
    feature_names_in_ : array of str
        Their names, if ``X`` was a frame whose column names are all strings.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": [20, None, 30, 70], "plan": ["a", "b", "a", "b"]})
    >>> encoder = sb.TableEncoder().fit(X)
    >>> encoder.get_feature_names_out().tolist()
    ['age', 'age is missing', 'plan = a', 'plan = b']
    >>> encoder.transform(X[:2]).tolist()
    [[20.0, 0.0, 1.0, 0.0], [30.0, 1.0, 0.0, 1.0]]
    """

    def __init__(self, max_categories: int = MOST_CATEGORIES) -> None:
        self.max_categories = max_categories

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's kind, and its median or categories.

        Parameters
        ----------
        X : DataFrame, array or list of rows, of shape (m, d)
            The learning rows. A frame may come from pandas or polars.
        y : ignored
            Pipelines pass the labels to every step.

        Returns
        -------
        self
        """
        most = checks.count(self.max_categories, "max_categories")
        table, names = as_table(X), column_names(X)
        if names is None:
            table = table.add_prefix("x")
        self.columns_ = learn_columns(table, most)
        self.n_features_in_, self._names = table.shape[1], names
        self.__dict__.pop("feature_names_in_", None)
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def transform(self, X: Any) -> Array:
        """Turn rows into features.

        Text such as "£52.87" or "1,5" among numbers is refused, since one cell cannot
        settle its value. Inside a ``CertifiedClassifier`` that only warns, as in
        ``score``, it counts as a gap. A warning names a column of mostly new values.

        Parameters
        ----------
        X : DataFrame, array or list of rows
            A frame's columns are matched by name, and any others are ignored. The
            result may take 2 GB at most, so pass a larger table in blocks of rows.

        Returns
        -------
        array of shape (number of rows, number of features)
        """
        check_is_fitted(self)
        table = match_columns(X, self._names, self.n_features_in_, "TableEncoder")
        check_usable(self.columns_, table)
        return encode(self.columns_, table)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Return the name of each feature, such as "age" or "plan = basic".

        Parameters
        ----------
        input_features : list of str, optional
            Names for the columns, if ``fit`` was given an array.

        Returns
        -------
        array of str
        """
        check_is_fitted(self)
        columns = self.columns_
        if input_features is not None:
            given = _check_feature_names_in(self, input_features)
            pairs = zip(columns, given, strict=True)
            columns = tuple(replace(column, name=str(name)) for column, name in pairs)
        return np.array([name for c in columns for name in c.names()], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
