"""The one rule for labels, and for other columns that have an entry for each row."""

import unicodedata
import warnings
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simbook.support import checks

_PLAIN = ("boolean", "floating", "integer", "mixed-integer-float", "string")


def column(values: Any, name: str, n_rows: int | None = None) -> NDArray[Any]:
    """Return ``values`` as a vector with nothing missing."""
    checks.refuse_masked(values, name)
    # NumPy would turn a list of numbers and text into text, and its NaN into "nan".
    array = np.asarray(
        values, dtype=object if isinstance(values, list | tuple) else None
    )
    if array.ndim != 1 or array.size == 0 or n_rows not in (None, array.size):
        rows = "each row" if n_rows is None else f"each of the {n_rows:,} rows"
        raise ValueError(
            f"{name} should be a 1d array, list or Series with one entry for {rows}; "
            f"got shape {array.shape}."
        )
    if missing := pd.isna(array).sum():
        raise ValueError(
            f"{name} has {missing:,} missing values (NaN or None). Drop those rows; "
            "the bound is then about rows that have one."
        )
    if array.dtype == object and pd.api.types.infer_dtype(array) in _PLAIN:
        return np.array(array.tolist())
    return array


def class_labels(
    values: Any, name: str, n_rows: int | None = None, *, any_two: bool = False
) -> NDArray[Any]:
    """Return the labels: all text, all whole numbers, or ``any_two`` numbers."""
    labels = column(values, name, n_rows)
    if labels.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold class labels.")
    if labels.dtype.kind == "f":
        fractions = labels[checks.finite_array(labels, name) % 1 != 0]
        if len(fractions) and not (any_two and len(np.unique(labels)) <= 2):
            raise ValueError(
                f"{name} holds continuous values, such as {fractions[0]:g}, and a "
                "classifier needs class labels. Ask a yes-or-no question, such as "
                f"{name} > 0.5, or write the labels as text."
            )
    if labels.dtype == object and len(set(map(type, labels))) > 1:
        raise ValueError(
            f"{name} mixes labels of different types. Write them all as text, or all "
            "as numbers."
        )
    return labels


def sorted_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """Return the distinct labels, of which there must be at least two."""
    classes = np.unique(class_labels(labels, "y", any_two=True))
    if len(classes) == 1:
        raise ValueError(
            f"y holds only one class, {classes.tolist()[0]!r}. A classifier needs "
            "examples of at least two classes: collect rows of another."
        )
    return classes


def two_classes(labels: NDArray[Any], cure: str) -> NDArray[Any]:
    """Return the two labels, sorted. ``cure`` says what to do if there are more."""
    classes = sorted_classes(labels)
    if len(classes) > 2:
        listed = ", ".join(map(repr, classes[:5].tolist()))
        raise ValueError(
            f"Only binary classification is supported. y holds {len(classes)} classes "
            f"({listed}{', ...' if len(classes) > 5 else ''}). {cure}"
        )
    return classes


def group_numbers(groups: Any, n_rows: int) -> NDArray[np.intp]:
    """Number the groups 0, 1, 2 and so on, in order of first appearance."""
    return pd.factorize(column(groups, "groups", n_rows))[0]


def misaligned(**arguments: Any) -> Iterator[str]:
    """Name the pandas arguments whose indexes hold the same labels in another order."""
    indexes = {
        name: value.index
        for name, value in arguments.items()
        if isinstance(value, pd.Series | pd.DataFrame)
    }
    for (a, first), (b, second) in combinations(indexes.items(), 2):
        if not first.equals(second) and set(first) == set(second):
            yield (
                f"The indexes of {a} and {b} hold the same labels in a different "
                f"order, and rows are matched by position. Pass {b}.loc[{a}.index] if "
                f"the index is right, or {b}.to_numpy() if the order is."
            )


def check_aligned(**arguments: Any) -> None:
    """Refuse the arguments that :func:`misaligned` names."""
    if problem := next(misaligned(**arguments), None):
        raise ValueError(problem)


def fold(text: str) -> str:
    """Return a key that is the same for cells that differ in case or spaces."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def spelling_key(text: str) -> str:
    """Return a key that ignores a final full stop too."""
    return fold(text).removesuffix(".")


def mistakes(truth: NDArray[Any], predicted: NDArray[Any]) -> NDArray[np.bool_]:
    """Say which predictions are wrong. Text is never compared with numbers."""
    if isinstance(truth[0], str) != isinstance(predicted[0], str):
        raise ValueError(spellings(truth, predicted))
    return truth.astype(object) != predicted.astype(object)


def check_known_labels(labels: NDArray[Any], classes: NDArray[Any]) -> None:
    """Refuse to score labels that are written otherwise than the model's classes."""
    found, known = list(dict.fromkeys(labels.tolist())), classes.tolist()
    strange = [label for label in found if label not in known]
    keys = {spelling_key(str(label)) for label in known}
    if strange == found or any(spelling_key(str(label)) in keys for label in strange):
        raise ValueError(spellings(np.array(strange), classes))
    many = sum(label not in known for label in labels.tolist()) > len(labels) / 10
    if many and any(label not in found for label in known):  # as with 0 for -1
        warnings.warn(spellings(np.array(strange), classes), stacklevel=3)


def spellings(truth: NDArray[Any], predicted: NDArray[Any]) -> str:
    """Show two sets of labels that seem to be written in different ways."""
    true, guessed = (np.unique(labels)[:5].tolist() for labels in (truth, predicted))
    return (
        f"The true labels include {true}, and the model's include {guessed}. Write "
        "both in the same way: a label matches only if it is equal."
    )
