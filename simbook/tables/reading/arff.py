"""Read Weka's ARFF format, dense or sparse, and KEEL's form of it.

scipy.io.arff cannot read sparse rows, strings or accented categories, and liac-arff
refuses dates and trailing comments, so we split the lines here.
"""

import re
from contextlib import suppress
from dataclasses import dataclass

from simbook.support.labels import fold
from simbook.tables.cells import Stored, tidy
from simbook.tables.reading.table import NO_ROWS, Column, Table, check_shape, find

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.I)
_CELL = re.compile(rf"\s*((?:\d+\s+)?(?:{_QUOTED})\s*|[^,]*),")
# Weka takes spaces and tabs between values, as well as commas.
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(eq=False)
class Attribute(Column):
    """A column, which lists its categories if it is nominal."""

    categories: tuple[str, ...] = ()


def recognises(lines: list[str]) -> bool:
    first = next((line for line in lines if line.strip()[:1] not in ("", "%")), "")
    return first.strip().lower().startswith(("@relation", "@attribute"))


def table(lines: list[str]) -> Table:
    columns, roles = [], {}
    bare = (_BEFORE_COMMENT.findall(line)[0].strip() for line in lines)
    numbered = ((number, line) for number, line in enumerate(bare, start=1) if line)
    for number, line in numbered:
        if line.lower() == "@data":
            break
        if role := re.fullmatch(r"@(input|output)s?\s+(.+)", line, re.I):
            roles[role[1].lower()] = [_unquote(name) for name in _split(role[2])]
        elif not line.lower().startswith("@relation"):
            columns.append(_attribute(number, line))
    for number, line in numbered:
        for column, cell in zip(columns, _row(number, line, columns), strict=False):
            column.lines.append(number)
            column.cells.append(_value(number, cell, column))
            check_shape(len(column.cells), len(columns))
    if not (columns and columns[0].cells):
        raise ValueError(NO_ROWS)
    named = {
        role: [find(columns, n, f"@{role}s") for n in roles[role]] for role in roles
    }
    if len(named) == 2:
        columns = [c for c in columns if c in named["input"] or c in named["output"]]
    return Table(list(columns), named["output"][-1] if "output" in named else None)


def _attribute(number: int, line: str) -> Attribute:
    if match := _ATTRIBUTE.fullmatch(line):
        name, kind = _unquote(match[1]), match[2].lower()
        if kind.startswith("{") and kind.endswith("}"):
            listed = _split(match[2][1:-1], at_least=2)
            return Attribute(
                name, [], [], True, categories=tuple(map(_unquote, listed))
            )
        if kind.startswith(("numeric", "real", "integer", "string", "date")):
            return Attribute(name, [], [], kind.startswith(("string", "date")))
    raise ValueError(
        f"line {number} ({line[:60]}) should be @data, or an @attribute that is "
        "numeric, a string, a date or a list in braces. Correct or delete it."
    )


def _row(number: int, line: str, attributes: list[Attribute]) -> list[str]:
    if re.search(r",\s*\{[\d.\s]+\}$", line):
        raise ValueError(f"line {number} ends with a weight. Remove the weights.")
    if line.startswith("{") and line.endswith("}"):
        return _sparse(number, line[1:-1], attributes)
    cells = _split(line, at_least=len(attributes))
    if not 0 < len(attributes) <= len(cells) or any(cells[len(attributes) :]):
        raise ValueError(
            f"line {number} has {len(cells)} values for {len(attributes)} attributes. "
            "Give one for each, with commas between them and ? for a missing one."
        )
    return cells


def _sparse(number: int, line: str, attributes: list[Attribute]) -> list[str]:
    """Expand 'index value' pairs. What is left out is 0, or the first category."""
    given: dict[int, str] = {}
    if len(pairs := _split(line)) == 1:
        pairs = re.findall(rf"\d+\s+(?:{_QUOTED}|\S+)|\S+", line)
    for pair in filter(None, pairs):
        match = re.fullmatch(r"(\d+)\s+(.+)", pair)
        if not match or int(match[1]) in given or int(match[1]) >= len(attributes):
            raise ValueError(
                f"line {number}: {pair!r} should be an index from 0 to "
                f"{len(attributes) - 1}, used once, and then a value. Correct it."
            )
        given[int(match[1])] = match[2]
    defaults = [(*a.categories, "?" if a.declared else "0")[0] for a in attributes]
    return [given.get(k, default) for k, default in enumerate(defaults)]


def _value(number: int, cell: str, attribute: Attribute) -> str:
    if cell in ("?", "", "<null>"):
        return ""
    cell, known = _unquote(cell), attribute.categories
    if attribute.declared and (cell in known or not known):
        return cell
    if len(alike := [other for other in known if fold(other) == fold(cell)]) == 1:
        return alike[0]
    if not attribute.declared:
        with suppress(ValueError):
            return Stored.of(float(cell))
    raise ValueError(
        f"line {number}, column {attribute.name!r}: {cell!r} is not a value that its "
        "@attribute line allows. Correct either, or write ? for a missing value."
    )


def _split(line: str, at_least: int = 1) -> list[str]:
    """Split at commas or, if that gives too few values, at white space too."""
    cells = [cell.strip() for cell in _CELL.findall(f"{line},")]
    return cells if len(cells) >= at_least else _WORD.findall(line)


def _unquote(cell: str) -> str:
    if re.fullmatch(_QUOTED, cell):
        escape = r"""\\([\\'"%nrt])"""
        cell = re.sub(escape, lambda m: _ESCAPES.get(m[1], m[1]), cell[1:-1])
    return tidy(cell)
