"""Decide whether a row holds column names or data, by comparing it with those below."""

from collections import Counter
from itertools import pairwise
from typing import Literal

from simbook.support.labels import fold
from simbook.tables.cells import PLACEHOLDERS, is_missing_number, is_number, value

Verdict = Literal["names", "data", "unclear"]


def judge(row: list[str], below: list[list[str]], missing: frozenset[str]) -> Verdict:
    """Say what ``row`` holds. Nothing is called names or data without evidence."""
    # A copy of the row is no evidence: joined files repeat their header.
    below = [other for other in below if other != row]
    numbers: list[str] = []  # the cells that stand over columns of numbers
    words: list[str] = []
    familiar = novel = 0  # the cells over text that do, and oddly do not, recur
    for k, cell in enumerate(row):
        column = [other[k] for other in below]
        column = [entry for entry in column if not is_missing_number(entry, missing)]
        if not column or is_missing_number(cell, missing):
            continue
        if 2 * sum(map(is_number, column)) >= len(column):
            (numbers if is_number(cell) else words).append(cell)
        else:
            counts = Counter(map(fold, column))
            familiar += fold(cell) in counts
            novel += fold(cell) not in counts and 2 * len(counts) <= len(column)

    if words:
        return _judge_words(words, len(numbers), familiar, novel)
    if numbers:
        in_doubt = not familiar and (novel or _looks_numbered(row, below))
        return "unclear" if in_doubt else "data"
    has_gaps = any(is_missing_number(cell, missing) for cell in row[1:])
    if novel and not familiar and not has_gaps and len(set(row)) == len(row):
        return "names"
    return "data" if familiar >= max(2, 3 * novel) else "unclear"


def _judge_words(words: list[str], numbers: int, familiar: int, novel: int) -> Verdict:
    """Words over numbers are names, unless they may be mistyped numbers."""
    words = [word for word in words if fold(word) not in PLACEHOLDERS]
    plainly_words = {word for word in words if word.lstrip("#_ ")[:1].isalpha()}
    if len(plainly_words) >= max(2, 2 * numbers + 1) and not (numbers and familiar):
        return "names"
    if not numbers and not familiar and (plainly_words or (words and novel)):
        return "names"
    return "unclear"


def _looks_numbered(row: list[str], below: list[list[str]]) -> bool:
    """Say whether the row could be names such as 0, 1, 2 or 2019, 2020, 2021."""
    numbers = [n for cell in row if (n := value(cell, ".")) is not None]
    if len(numbers) < 3 or any(a >= b for a, b in pairwise(numbers)):
        return False
    unseen = row[-1] not in {other[-1] for other in below}
    return unseen or numbers == list(range(len(numbers)))
