"""Find the table among the rows of a file: its header, below any title, and its end."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, pairwise
from statistics import median_low
from typing import Literal

from simbook.support.labels import fold
from simbook.tables.cells import PLACEHOLDERS, is_missing_number, is_number, value
from simbook.tables.reading.table import (
    NO_ROWS,
    TWO_COLUMNS,
    Column,
    Request,
    Row,
    Table,
)

Verdict = Literal["names", "data", "unclear"]

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|median):?", re.I)


@dataclass
class Grid:
    """The rows of a file, with the number of cells that most of them have."""

    rows: list[Row]
    request: Request

    def __post_init__(self) -> None:
        lengths = Counter(len(r.cells) for r in self.rows[::-1] if len(r.filled) > 1)
        if self.request.target is False:  # then one column is enough
            lengths = lengths or Counter([len(self.rows[-1].cells)])
        if not lengths:
            raise ValueError(f"no line has two cells. {TWO_COLUMNS}")
        self.length = lengths.most_common(1)[0][0]
        # A separator at the end of every line adds to the length, not to the width.
        self.width = max(_extent(r) for r in self.rows if len(r.cells) == self.length)

    def fits(self, row: Row) -> bool:
        return len(row.cells) == self.length or _extent(row) == self.width

    def could_start(self, row: Row) -> bool:
        return self.fits(row) and not (_is_comment(row) or self.is_remark(row))

    def is_remark(self, row: Row) -> bool:
        """Recognise a line with one phrase, unless it is an example with gaps."""
        if len(row.filled) > 1 or is_number(row.filled[0]) or _is_comment(row):
            return False
        if not self.fits(row):
            return True
        return _extent(row) < self.width and self._counts[row.filled[0]] == 1

    def is_summary(self, row: Row) -> bool:
        """Recognise a row such as 'Total, 310, 57', unless its word is a category."""
        word = row.filled[0]
        return bool(_SUMMARY.fullmatch(word)) and self._counts[word] == 1

    @cached_property
    def _counts(self) -> Counter[str]:
        """How often each cell occurs below the first row, which may be a header."""
        first, *rest = self.rows
        counts = Counter(cell for row in rest for cell in row.cells)
        return counts + Counter(first.filled if len(first.filled) == 1 else [])

    def verdict(self, index: int, missing_first: bool = False) -> Verdict:
        sample = self.rows[index + 1 : index + 21 + 20_000 // self.width]
        below = [row.cells[: self.width] for row in sample if self.fits(row)]
        cells = [""] * missing_first + self.rows[index].cells
        return _judge(cells[: self.width], below, self.request.missing)


def find_table(rows: list[Row], request: Request) -> Table:
    """Return the table. A column that the header leaves blank has the name ''."""
    header, notes = request.header, request.notes
    if len(rows) < 2:
        raise ValueError(f"there is only {rows[0]}." if rows else NO_ROWS)
    if header is None or isinstance(header, bool):
        grid = Grid(rows, request)
        start, has_names = _find_start(grid, header, notes)
    elif header in (row.line for row in rows):
        grid = Grid([row for row in rows if row.line >= header], request)
        start, has_names = 0, True
    else:
        raise ValueError(f"header={header}, but that line is blank or past the end.")

    body = _without_footer(grid, grid.rows[start + has_names :], notes)
    for row in body:
        if not grid.fits(row):
            raise _ragged(row, grid)
    names = [f"column {k + 1}" for k in range(grid.width)]
    if has_names:
        names = _names(grid, grid.rows[start], body)
        body = _without_repeats(grid.rows[start], body, notes)
    if not body:
        raise ValueError(NO_ROWS)
    lines = [row.line for row in body]
    columns = [
        Column(n, [r.cells[k] for r in body], lines) for k, n in enumerate(names)
    ]
    for column in columns:
        column.is_padding = not (any(column.cells) or (has_names and column.name))
    # pandas and R write an unnamed 0, 1, 2 or 1, 2, 3 first.
    first = next(column for column in columns if not column.is_padding)
    count = [str(k) for k in range(len(body) + 1)]
    first.is_padding = not first.name and first.cells in (count[:-1], count[1:])
    return Table(columns)


def _find_start(grid: Grid, header: bool | None, notes: list[str]) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether it holds the names."""
    rows = grid.rows
    start = _first_full_row(grid)
    verdict = grid.verdict(start)
    if header is None and verdict == "unclear":
        raise _unclear(rows[start])
    # A header with blanks, or a row of data with gaps, may come just before.
    while verdict != "names" and start > 0 and grid.could_start(rows[start - 1]):
        start -= 1
        verdict = grid.verdict(start)
    if (
        verdict != "names"
        and header is not False
        and start
        and _names_above(grid, start)
    ):
        return start - 1, True
    if header is None and verdict == "unclear":
        raise _unclear(rows[start])
    has_names = verdict == "names" if header is None else header
    if verdict != "names" or not has_names:
        _check_titles(grid, rows[:start], notes)
    elif numerical := [r for r in rows[:start] if sum(map(is_number, r.cells)) > 1]:
        notes.append(
            f"{numerical[0]} was skipped, with all else above the header on line "
            f"{rows[start].line}. If that is right, pass header={rows[start].line}."
        )
    return start, has_names


def _first_full_row(grid: Grid) -> int:
    """Skip titles and notes, which fill fewer cells than most rows do."""
    usable = [i for i, row in enumerate(grid.rows) if grid.could_start(row)][:1000]
    if not usable:
        raise ValueError("every line is a comment. Remove the # from the data.")
    usual = median_low(len(grid.rows[i].filled) for i in usable)
    return next(i for i in usable if len(grid.rows[i].filled) >= usual)


def _names_above(grid: Grid, start: int) -> bool:
    """Recognise the header of NumPy, which is a comment, and of R, which is short."""
    row = grid.rows[start - 1]
    if _is_comment(row):
        names = _uncommented(row)
        return len(names) == grid.width and not any(map(is_number, names))
    short = _lacks_index_name(row, grid.rows[start:], grid.width)
    return short and grid.verdict(start - 1, missing_first=True) == "names"


def _lacks_index_name(header: Row, body: list[Row], width: int) -> bool:
    """Say whether the header is one short because the rows are numbered from 1."""
    numbered = (row.cells[0] == str(k) for k, row in enumerate(body, start=1))
    return len(header.cells) == width - 1 and all(numbered)


def _names(grid: Grid, header: Row, body: list[Row]) -> list[str]:
    if _is_comment(header) and len(_uncommented(header)) == grid.width:
        names = _uncommented(header)
    elif grid.fits(header):
        names = header.cells[: grid.width]
    elif _lacks_index_name(header, body, grid.width):
        names = ["", *header.cells]
    else:
        raise _ragged(header, grid)
    # pandas writes "Unnamed: 0" for a name that was blank when it read the table.
    return [re.sub(r"^Unnamed: \d+$", "", " ".join(name.split())) for name in names]


def _check_titles(grid: Grid, rows: list[Row], notes: list[str]) -> None:
    """With no header to mark the start, a skipped line might have been data."""
    for row in filterfalse(_is_comment, rows):
        if not grid.is_remark(row):
            raise _ragged(row, grid)
        notes.append(f"{row} was skipped as a title. Start it with # if it is one.")


def _without_footer(grid: Grid, body: list[Row], notes: list[str]) -> list[Row]:
    end = len(body)
    while end > 1:
        row = body[end - 1]
        if grid.is_remark(row) or grid.is_summary(row):
            notes.append(f"{row} was skipped as a footer. Delete it if it is one.")
        elif grid.fits(row) or not _is_comment(row):
            break
        end -= 1
    return [row for row in body[:end] if grid.fits(row) or not _is_comment(row)]


def _without_repeats(header: Row, body: list[Row], notes: list[str]) -> list[Row]:
    if any(map(is_number, header.cells)):
        return body  # an example may happen to equal names such as 0, 1, 2
    for row in body:
        if row.cells == header.cells:
            notes.append(f"{row} repeats the header and was skipped.")
    return [row for row in body if row.cells != header.cells]


def _is_comment(row: Row) -> bool:
    """Recognise '# words', but not a column called '#' or a cell such as '#N/A'."""
    first = row.cells[0]
    return first.startswith("# ") or (first.startswith("#") and len(row.filled) == 1)


def _uncommented(row: Row) -> list[str]:
    first = re.sub(r"^#\s*+(?!of )", "", row.cells[0])  # "# of rooms" is a name
    return [first, *row.cells[1:]]


def _extent(row: Row) -> int:
    """Return the number of cells up to the last that is not empty."""
    return next(k for k in range(len(row.cells), 0, -1) if row.cells[k - 1])


def _ragged(row: Row, grid: Grid) -> ValueError:
    cells = "one cell" if len(row.cells) == 1 else f"{len(row.cells)} cells"
    return ValueError(
        f"{row} has {cells} where most lines have {grid.length}. Complete the line, "
        "put quotes round a cell that holds the separator, or delete it. If the table "
        "was misjudged, pass separator=, or header= with the line of the column names."
    )


def _unclear(row: Row) -> ValueError:
    return ValueError(
        f"{row} could be column names or data. Pass header={row.line} if it holds "
        "the names, or header=False if the file has none."
    )


def _judge(row: list[str], below: list[list[str]], missing: frozenset[str]) -> Verdict:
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
