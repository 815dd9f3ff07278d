"""Read a table of your own.

``formats`` opens a file and tells its kind. ``delimited`` and ``workbook`` split it
into rows, in which ``layout`` finds the table; ARFF and LIBSVM files declare their own.
Each ends as a ``table.Table`` of text that remembers its line numbers, and
``values`` turns that into features and labels.
"""

import os
import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def read(
    path: str | os.PathLike[str],
    target: str | int | None = None,
    *,
    drop: Sequence[str | int] = (),
    text: Sequence[str | int] = (),
    missing: Sequence[str | float] = (),
    header: bool | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> tuple[Any, Any]:
    """Read features and labels from a file, ready to learn from.

    The file may be a CSV, TSV or whitespace table, an xlsx workbook, or in the ARFF,
    KEEL or LIBSVM format. Its contents decide which, whatever its extension. Start with
    the path alone: where the file can be read in two ways, or a column of numbers holds
    something else, a ``ValueError`` names the line, the column and the cure. Read the
    rows to predict with the same options, as in :book:`Chapter 11 <11-your-own-data>`.

    A warning tells of rows left out (a footer, or rows with no label), and of a column
    that looks like a row id, holds dates or free text, mixes codes and numbers, spells
    a category in two ways, is empty or lacks a name of its own. Blank lines, comments,
    a title above the header and an unnamed first column that numbers the rows go
    without a warning.

    Parameters
    ----------
    path : str or path
        A file of at most 50 MB (a workbook: once unzipped), with at most 10,000
        columns and 10 million cells.
    target : str, int or False, optional
        The column of labels: its name, or its position in the file, counting from 0.
        Empty columns and row numbers count too. By default it is the last column.
        Without a header, the names are ``"column 1"`` and so on. Pass False for a file
        with no labels; ``drop``, ``text`` and ``sheet`` may then name what it lacks, so
        that the options of the labelled file serve for it too.
    drop : list of str or int, optional
        Names or positions of columns to leave out, such as a row id.
    text : list of str or int, optional
        Names or positions of columns of categories, such as postcodes, to keep as
        written: ``007`` is then not 7, and ``NA`` is not missing. Name the target here
        to make a class of every spelling, even ``null``.
    missing : list of str or float, optional
        More marks for a missing value, such as ``["-", -999]``. An empty cell, ``?``,
        ``NA``, ``N/A``, ``NaN`` and ``NULL`` need no mention, unless one could be a
        category: ``NA`` among codes such as ``EU`` or, among labels that are words,
        ``null`` or a written mark on over a fifth of the rows. ``None`` is a word.
    header : bool or int, optional
        Whether the table starts with column names, or their line, counting from 1.
    separator : str, optional
        The character between cells. A space stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark. The other one may then separate thousands. It is needed where
        nothing in the file settles a cell such as ``1,250`` or ``12.500 €``.
    encoding : str, optional
        The encoding of a text file, such as ``"cp1251"``. Unicode is recognised. A
        file that is plainly in another language's code page is refused, with the
        likely name. Any other is read as Western European, with a warning that shows
        a line to check.
    sheet : str, optional
        The name of the sheet, if a workbook has several in use.

    Returns
    -------
    X : DataFrame of shape (m, d)
        Columns of floats and columns of text, with NaN where a value is missing.
        Nothing is scaled, encoded or filled in. Dates stay as text. A currency or per
        cent sign on a whole column is removed, so 12% becomes 12, in a workbook too.
        Text that ``text=`` or an ARFF header declares has the dtype ``category``.
    y : Series of shape (m,), or None if ``target`` is False
        The labels. A word in lower case, in upper case and capitalised, as in ``yes``,
        ``YES`` and ``Yes``, is one class with its commonest spelling. Other labels
        that nearly match, such as ``a`` and ``A``, or ``1.1`` and ``1.10``, are refused
        until ``text=`` says that they differ.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> lines = ["height;soil;alive", "1,5;clay;Yes", "?;sand;no", "2;clay;yes"]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "plants.csv")
    ...     _ = path.write_text("\\n".join(lines))
    ...     X, y = sb.datasets.read(path, target="alive")
    >>> X
       height  soil
    0     1.5  clay
    1     NaN  sand
    2     2.0  clay
    >>> y.tolist()
    ['Yes', 'no', 'Yes']
    """
    # Imported here so that the shipped data sets load without pandas or the readers.
    from simbook.tables.reading import formats, table, values

    _check_arguments(path, header, separator, decimal, encoding, sheet)
    file = Path(path).expanduser()
    marks = frozenset(str(mark).strip() for mark in _as_list(missing))
    request = table.Request(target, marks, header, separator, decimal)
    try:
        found = formats.open_table(file, encoding, sheet, request)
        X, y = values.convert(found, _as_list(drop), _as_list(text), request)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
    if len(notes := request.notes) > 10:
        notes[9:] = [f"there are {len(notes) - 9} more warnings after these."]
    for note in notes:
        warnings.warn(f"{file.name}: {note}", stacklevel=2)
    return X, y


def _as_list(argument: object) -> list[object]:
    """Accept one item where a list is expected."""
    if isinstance(argument, Iterable) and not isinstance(argument, str):
        return list(argument)
    return [] if argument is None else [argument]


def _check_arguments(
    path: Any, header: Any, separator: Any, decimal: Any, encoding: Any, sheet: Any
) -> None:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be a file's path; got a {type(path).__name__}.")
    is_line = header is False or (isinstance(header, int) and header >= 1)
    is_mark = isinstance(separator, str) and re.fullmatch('[^"\r\n]', separator)
    for name, value, is_valid, wanted in [
        ("header", header, is_line, "True, False or a line number from 1 up"),
        ("separator", separator, is_mark, "one character, or ' ' for any white space"),
        ("decimal", decimal, decimal in (".", ","), "'.' or ','"),
        ("encoding", encoding, isinstance(encoding, str), "a name, in quotes"),
        ("sheet", sheet, isinstance(sheet, str), "a name, in quotes"),
    ]:
        if value is not None and not is_valid:
            raise ValueError(f"{name} must be {wanted}; got {value!r}.")
