"""What the user asked for, and a table of text that remembers its line numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

from simbook.support.labels import fold

MAX_BYTES = 50_000_000
MAX_CELLS = 10_000_000
MAX_COLUMNS = 10_000
TWO_COLUMNS = "A table needs a feature and a label: check separator= and drop=."
NO_ROWS = "there are no rows of data. Check that it was saved whole."


@dataclass
class Request:
    """The arguments of ``read`` that several steps need, and the warnings so far."""

    target: Any
    missing: frozenset[str]
    header: bool | int | None
    separator: str | None
    decimal: str | None
    notes: list[str] = field(default_factory=list)


class Row(NamedTuple):
    """The cells of one line. Lines count from 1, as in an editor or a spreadsheet."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def __str__(self) -> str:
        shown = ", ".join(self.filled[:8])
        if len(shown) > 60 or len(self.filled) > 8:
            shown = f"{shown[:60]}..."
        return f"line {self.line} ({shown})"


@dataclass(eq=False)
class Column:
    """A named column. The file may have ``declared`` that it holds categories."""

    name: str
    cells: list[str]
    lines: list[int]
    declared: bool = False
    is_padding: bool = False  # it has a place in the file, but holds no data

    def error(self, cell: str, problem: str) -> ValueError:
        """Return an error that opens with the place where ``cell`` first occurs."""
        line = self.lines[self.cells.index(cell)]
        return ValueError(f"line {line}, column {self.name!r}: {cell!r} {problem}")


@dataclass
class Table:
    """The columns of a file, its labels if it names them, and ``X.attrs``."""

    columns: list[Column]
    label: Column | None = None
    attrs: dict[str, Any] = field(default_factory=dict)


def find(columns: Sequence[Column], key: Any, argument: str) -> Column:
    """Return the column with this name or, for a whole number, at this position."""
    names = [column.name for column in columns]
    if isinstance(key, str):
        places = [k for k, name in enumerate(names) if name == key]
        places = places or [k for k, n in enumerate(names) if fold(n) == fold(key)]
        if len(places) == 1:
            return columns[places[0]]
        if places:
            cure = f"Give the position of the one you mean: one of {places}."
            raise ValueError(f"{argument}={key!r} fits several columns. {cure}")
    is_position = isinstance(key, Integral) and not isinstance(key, bool)
    if is_position and key in range(-len(columns), len(columns)):
        return columns[key]
    shown = names if len(names) <= 20 else [*names[:15], "...", *names[-3:]]
    raise ValueError(
        f"{argument}={key!r} is not a column. Give a position from 0 to "
        f"{len(names) - 1}, or one of the names {shown}."
    )


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{what} takes {size:,} bytes, and the limit is {MAX_BYTES // 10**6} MB. "
            "Save a random sample of the rows, or load it with pandas yourself."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"the table reaches {rows:,} rows by {columns:,} columns, and the limits "
            f"are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Save fewer of them."
        )
