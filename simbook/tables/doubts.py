"""Spot columns that would make poor features, or that an encoder cannot use."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
import pandas as pd

from simbook.support.labels import spelling_key
from simbook.tables.cells import is_number
from simbook.tables.columns import CategoryColumn, Column, NumberColumn

_WHO = (
    "patient|u?subj(ect)?|participant|respondent|person|user|customer|client|student"
    "|employee|household|sample|case|account"
)
_NUMBER = "id|identifier|no|nr|num|number|code|key|#"
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|uid|pid|hhid|mrn)$|^id[\W_]"
    rf"|^({_WHO})[\W_]?({_NUMBER})?$)|[a-z](Id|ID)$"
)
DATE_NAME = re.compile(r"(?i)(^|[\W_])(?<!per.)(date|timestamp|year)($|[\W_])|_at$")
_COUNTER_NAME = re.compile(r"(?i)(^|[\W_])(index|idx)$|^(row|no|nr|#)\.?$")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[/.]\d\d?[/.]\d\d"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH}[ -](\d\d?,? )?\d{{4}})([ T].*)?"
    r"|\d\d?:\d\d(:\d\d)?|(19|20)\d\d(-0[1-9]|-1[0-2]|-?Q[1-4])",
    re.I,
)
_AMOUNTS = "If they are amounts, remove any units, commas and signs such as %."
_CODES = (
    "If they are codes, declare them with astype('category'), or with text= in "
    "datasets.read."
)
_TOLERATED = ContextVar("tolerated", default=False)


def doubt(
    name: str, column: pd.Series, unnamed: bool = False, labelled: bool = True
) -> str | None:
    """Say what is amiss in a column of floats or text, in words to follow its name."""
    values = column.dropna()
    if values.empty:
        return "has no values."
    if holds_dates(values):
        return (
            "holds dates or times. They stay as text, so each is a category of its "
            "own, and rows that follow one another in time may not be independent."
        )
    if labelled and _holds_prose(values):
        return (
            "holds free text, which is of little use as categories. To learn from its "
            "words, give CertifiedClassifier a pipeline that starts with "
            "make_column_transformer((make_pipeline(SimpleImputer(strategy='constant', "
            "fill_value=''), FunctionTransformer(np.ravel), TfidfVectorizer()), "
            f"[{name!r}]))."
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


def holds_dates(values: pd.Series) -> bool:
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
    if unnamed or ID_NAME.search(name) or _COUNTER_NAME.search(name):
        return count > 1 and distinct >= 0.8 * count
    if distinct < count:
        return False
    if not numeric:
        return count >= 10
    steps = np.diff(values.to_numpy())
    counts_up = count >= 5 and (steps == 1).all()
    shuffled = count >= 10 and values.max() - values.min() == count - 1
    return bool(counts_up or shuffled or (count >= 20 and (steps > 0).all()))


def on_columns(columns: Sequence[Column], table: pd.DataFrame) -> Iterator[str]:
    """Name the columns that are doubtful, or that the encoder may have misread."""
    for column, (_, values) in zip(columns, table.items(), strict=True):
        if remark := _remark(column, values):
            yield f"Column {column.name!r} {remark}"


def _remark(column: Column, values: pd.Series) -> str | None:
    found = column.read(values)
    unknown, present = len(column.unknown(found)), np.sum(~pd.isna(found))
    if problem := doubt(column.name, pd.Series(found).infer_objects()):
        return problem
    if isinstance(column, CategoryColumn):
        if not column.categories:
            return f"is not used: no value is repeated in the learning rows. {_AMOUNTS}"
        if unknown > present / 4:
            return (
                f"is read as categories, and {unknown:,} of its values are too rare to "
                f"be used. {_AMOUNTS}"
            )
    elif unknown:
        return (
            f"is read as numbers, so its text cells ({unknown:,}) count as missing. "
            f"{_CODES}"
        )
    elif isinstance(values.dtype, pd.StringDtype) and values.nunique() > 2:
        return f"is read as numbers, though it is stored as text. {_CODES}"
    return None


@contextmanager
def tolerating(tolerant: bool) -> Iterator[None]:
    """If ``tolerant``, let any encoder, however deep in a model, only warn."""
    token = _TOLERATED.set(tolerant)
    try:
        yield
    finally:
        _TOLERATED.reset(token)


def check_usable(columns: Sequence[Column], table: pd.DataFrame) -> None:
    """Speak up if the encoder would lose a number, or most of a column of new rows.

    A number such as "1,5" is refused, unless :func:`tolerating` makes that a warning.
    """
    for column, (_, values) in zip(columns, table.items(), strict=True):
        found = column.read(values)
        lost, present = column.unknown(found), int((~pd.isna(found)).sum())
        words = dict.fromkeys(lost) if isinstance(column, NumberColumn) else ()
        if numeral := next(filter(is_number, map(str, words)), None):
            problem = (
                f"Column {column.name!r} is read as numbers, so the text {numeral!r} "
                "would count as missing. Load the file with simbook.datasets.read, "
                "which reads currency signs and decimal commas, or convert it yourself."
            )
            if not _TOLERATED.get():
                raise ValueError(problem)
            warnings.warn(problem, stacklevel=3)
        elif len(lost) > present * max(0.5, 2 * column.unread):
            warnings.warn(
                f"In column {column.name!r}, {len(lost):,} of {present:,} values, such "
                f"as {lost[0]!r}, are of no use to the model. Check their spelling.",
                stacklevel=3,
            )
