"""What a certified model promises, in words, as plain text and as HTML."""

from collections.abc import Sequence
from html import escape
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simbook.certificates import Certificate
from simbook.results import round_up

#: A title, and the text that follows it.
Paragraph = tuple[str, str]

WIDTH = 76


def as_text(paragraphs: Sequence[Paragraph]) -> str:
    return "\n\n".join(fill(f"{title}. {text}", WIDTH) for title, text in paragraphs)


def as_html(paragraphs: Sequence[Paragraph], closing_html: str = "") -> str:
    """Return the paragraphs, escaped, and then some HTML that is already safe."""
    body = "".join(
        f"<p><strong>{escape(title)}.</strong> {escape(text)}</p>"
        for title, text in paragraphs
    )
    # The classes stop MathJax from reading dollar signs in a label as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}{closing_html}</div>'


def folded_table(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]]
) -> str:
    """Return an HTML table that opens on a click. All its text is escaped."""
    table = pd.DataFrame(rows, columns=header).to_html(index=False, border=0)
    return f"<details><summary>{escape(title)}</summary>{table}</details>"


def confidence(delta: float) -> str:
    if delta < 1e-6:
        return f"confidence 1 - {delta:g}"
    return f"{100 * max(1 - delta, 0):.8g}% confidence"


def listed(items: Sequence[str], most: int = 5) -> str:
    """Join the first few items, and say how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


_UNTOUCHED = (
    "Any scaling, selecting, resampling or tuning was done inside the estimator. If "
    "this fit is the best of n tries, the chance that it fails is up to n times larger."
)


class Summary(str):
    """Text, which a notebook shows as HTML."""

    html: str

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.html


def summarise(paragraphs: Sequence[Paragraph]) -> Summary:
    summary = Summary(as_text(paragraphs))
    summary.html = as_html(paragraphs)
    return summary


def guarantee(
    found: Certificate, model: str, n_learnt: int, grouped: bool
) -> Paragraph:
    """State the promise, and the count that it rests on."""
    if grouped:
        where = "a row picked at random from a new group"
        evidence = (
            f"{n_learnt:,} groups, and its mean error rate over the other {found.m:,} "
            f"is {found.empirical:.3f}. Each group counts once, whatever its size."
        )
    else:
        where = "new rows"
        evidence = (
            f"{n_learnt:,} rows, and errs on {round(found.empirical * found.m):,} of "
            f"the other {found.m:,} ({found.empirical:.3f})."
        )
    return "Guarantee", (
        f"With {confidence(found.delta)}, the error rate on {where} is at most "
        f"{round_up(found.value)}. The model, {model}, learnt from {evidence}"
    )


def against_guessing(
    bound: float, labels: NDArray[Any], groups: NDArray[np.intp] | None
) -> Paragraph:
    """Compare with the best constant guess, weighing rows as the bound does."""
    classes, codes = np.unique(labels, return_inverse=True)
    weights = None if groups is None else 1 / np.bincount(groups)[groups]
    totals = np.bincount(codes, weights)
    error = 1 - totals.max() / totals.sum()
    verdict = "beats" if bound < error else "does not beat"
    rows = "these rows" if groups is None else "a group's rows, on average"
    return "Against guessing", (
        f"Always answering {classes.tolist()[totals.argmax()]!r} errs on {error:.3f} "
        f"of {rows}. The guarantee {verdict} that."
    )


def assumptions(grouped: bool) -> Paragraph:
    units = "groups" if grouped else "rows"
    return "Assumptions", (
        f"The {units} are independent draws from the distribution that new {units} "
        f"will come from. {_UNTOUCHED}"
    )
