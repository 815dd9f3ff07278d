"""Read the LIBSVM format, ``label index:value ...``, with scikit-learn."""

import io
import re
from functools import cache
from itertools import islice

from sklearn.datasets import load_svmlight_file

from simbook.tables.cells import Stored
from simbook.tables.frames import LIBSVM_SPAN
from simbook.tables.reading.table import Column, Table, check_shape

_SHAPE = re.compile(r"[-+\d.,]+(\s+qid:\d+)?(\s+\d+:[^\s:]+)+")


def recognises(lines: list[str]) -> bool:
    """Say whether most of the first lines have pairs. A label alone is no evidence."""
    examples = (line.partition("#")[0].strip() for line in lines)
    sample = list(islice((line for line in examples if len(line.split()) > 1), 20))
    return 2 * sum(bool(_SHAPE.fullmatch(line)) for line in sample) > len(sample)


def table(lines: list[str]) -> Table:
    file = io.BytesIO("\n".join(lines).encode())
    try:
        X, y = load_svmlight_file(file, zero_based=True)
    except (ValueError, OverflowError) as error:
        line = file.getvalue()[: file.tell() - 1].count(b"\n") + 1
        raise ValueError(
            f"line {line} should be a numerical label and then index:value pairs "
            f"({error}). Correct it, or pass separator=' ' if this is a plain table."
        ) from None
    first, last = (0 if 0 in X.indices else 1), X.shape[1] - 1
    check_shape(len(y), last - first + 2)
    names = [*(f"feature {k}" for k in range(first, last + 1)), "label"]
    numbers = [n for n, line in enumerate(lines, 1) if line.partition("#")[0].strip()]
    columns = []
    for name, values in zip(names, [*X.toarray().T[first:], y], strict=True):
        stored = cache(Stored.of)  # one string for each distinct value
        columns.append(Column(name, list(map(stored, values.tolist())), numbers))
    return Table(columns, columns[-1], {LIBSVM_SPAN: (first, last)})
