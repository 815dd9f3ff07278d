"""Spot columns that would make poor features, for read and certify."""

import re

import numpy as np
import pandas as pd

from simbook.support.labels import spelling_key

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|index|idx)$|^id[\W_]|^(row|no|nr|#)\.?$)|[a-z](Id|ID)$"
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[/.]\d\d?[/.]\d\d"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})([ T].*)?"
    r"|\d\d?:\d\d(:\d\d)?",
    re.I,
)


def doubt(
    name: str, column: pd.Series, unnamed: bool = False, labelled: bool = True
) -> str | None:
    """Say what is amiss in a column of floats or text, in words to follow its name."""
    values = column.dropna()
    if values.empty:
        return "has no values."
    if _holds_dates(values):
        return (
            "holds dates or times. They stay as text, so each is a category of its "
            "own, and rows that follow one another in time may not be independent."
        )
    if labelled and _holds_prose(values):
        return (
            "holds free text, which is of little use as categories. To learn from its "
            "words, give CertifiedClassifier a pipeline that starts with "
            f"make_column_transformer((TfidfVectorizer(), {name!r}))."
        )
    if labelled and _is_row_id(name, values, unnamed):
        return (
            "looks like a row id. If the rows are sorted by class, an id gives the "
            "label away, and it says nothing about a new example."
        )
    first: dict[str, str] = {}
    for value in [] if values.dtype == float else values.unique():
        if (other := first.setdefault(spelling_key(str(value)), value)) != value:
            return f"holds both {other!r} and {value!r}. Spell each category one way."
    return "has no name in the header." if unnamed else None


def _holds_dates(values: pd.Series) -> bool:
    sample = values.iloc[:100].tolist()
    dates = sum(isinstance(v, str) and bool(_DATE.fullmatch(v)) for v in sample)
    return 2 * dates > len(sample)


def _holds_prose(values: pd.Series) -> bool:
    """Say whether most cells differ from the others, and are longer than a name."""
    sample = values.iloc[:100].tolist()
    sentences = {v for v in sample if isinstance(v, str) and len(v.split()) > 6}
    return len(sample) >= 10 and 2 * len(sentences) > len(sample)


def _is_row_id(name: str, values: pd.Series, unnamed: bool) -> bool:
    numeric = values.dtype == float
    if numeric and (values.to_numpy() % 1).any():
        return False
    count, distinct = len(values), values.nunique()
    if unnamed or _ID_NAME.search(name):
        return count > 1 and distinct >= 0.8 * count
    if distinct < count:
        return False
    if not numeric:
        return count >= 10
    steps = np.diff(values.to_numpy())
    counts_up = count >= 5 and (steps == 1).all()
    shuffled = count >= 10 and values.max() - values.min() == count - 1
    return bool(counts_up or shuffled or (count >= 20 and (steps > 0).all()))
