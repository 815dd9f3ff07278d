"""What may undermine a bound."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.pipeline import Pipeline

from simbook.certification._default import TwoStageClassifier
from simbook.certification.summary import listed
from simbook.tables import advice
from simbook.tables.frames import as_table

Rows = NDArray[np.intp]


def describe(model: Any) -> str:
    if isinstance(model, TwoStageClassifier):
        return f"the paper's two stages with a {model.kernel_} kernel"
    if isinstance(model, Pipeline):
        return f"a pipeline that ends in {type(model[-1]).__name__}"
    return type(model).__name__


def remarks(
    model: Any, X: Any, labels: NDArray[Any], learning: Rows, held_out: Rows
) -> Iterator[str]:
    """Yield the notes. They may read every row, since they change no bound."""
    yield from _on_absent_classes(labels[learning], labels[held_out])
    yield from advice.on_repeats(X, learning, held_out)
    if isinstance(model, TwoStageClassifier) and not issparse(X):
        yield from advice.on_columns(model.encoder_.columns_, as_table(X), labels)


def _on_absent_classes(learnt: NDArray[Any], counted: NDArray[Any]) -> Iterator[str]:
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
