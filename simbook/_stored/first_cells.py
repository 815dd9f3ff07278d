"""The rule for cells that the first release trained its models with.

Only their pickles lead here. Their bounds are about the rule as it stands below, in
which the word "none" is missing and no dtype counts, so it must never change.
"""

import math
from datetime import datetime, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from simbook.tables import cells, columns

MISSING = ("", "?", "na", "n/a", "null", "none")
TRUTH_VALUES = {"false": 0.0, "true": 1.0}
LARGEST = 1e100


class FirstRule:
    """What a stored column lacks: its way of reading, and the fields added since."""

    marks_gaps = True
    declared = False
    unread = 0.0

    def read(self, values: pd.Series) -> columns.Cells:
        if values.dtype.kind in "biuf":  # both rules read these alike
            return columns.read_column(values)
        return np.array([read_cell(value) for value in values], dtype=object)


class NumberColumn(FirstRule, columns.NumberColumn):
    pass


class CategoryColumn(FirstRule, columns.CategoryColumn):
    def unknown(self, found: columns.Cells) -> list[cells.Cell]:
        return super().unknown(found) if self.categories else []


def read_cell(value: Any) -> cells.Cell:
    """Return a finite number if the cell holds one, else its text, or NaN."""
    cells.check_scalar(value)
    if pd.isna(value):
        return math.nan
    if isinstance(value, timedelta | np.timedelta64):
        value = pd.Timedelta(value)
    elif isinstance(value, datetime | np.datetime64):
        value = pd.Timestamp(value)
    text = str(value).strip()
    if text.lower() in MISSING:
        return math.nan
    if text.lower() in TRUTH_VALUES:
        return TRUTH_VALUES[text.lower()]
    try:
        number = float(value if isinstance(value, Real | Decimal) else text)
    except (ValueError, OverflowError):
        return text
    return max(-LARGEST, min(number, LARGEST)) if math.isfinite(number) else math.nan
