"""The Splice set with a feature for every short word at every position."""

import numpy as np
from scipy.sparse import csr_array

from simbook.datasets.real import load
from simbook.support import checks
from simbook.support.checks import Array

BASES, LENGTH = "ACGT", 60
#: Words of 7 bases would take the columns past a million.
LONGEST = 6


def splice_motifs(k: int = 5) -> tuple[csr_array, Array]:
    """Return Splice with a feature for each motif of 1 to ``k`` bases at each place.

    The columns are fixed before any row is seen, and each holds 0 or 1, so
    ``Box(0, 1)`` is a domain for them. Shorter motifs come first: the columns for a
    smaller ``k`` are the first columns for a larger one.

    Returns
    -------
    X : sparse array of shape (3186, d)
        For k = 1 to 6, d is 240, 1,184, 4,896, 19,488, 76,832 or 302,112.
    y : array of shape (3186,)
        The labels of ``load("splice")``.

    Examples
    --------
    >>> from simbook.datasets.motifs import motif_name, splice_motifs
    >>> X, y = splice_motifs(2)
    >>> X.shape, [motif_name(column) for column in X[[0]].indices[[0, 1, 60]]]
    ((3186, 1184), ['C at 1', 'T at 2', 'CT at 1'])
    """
    if checks.count(k, "k") > LONGEST:
        raise ValueError(f"k must be {LONGEST} or less; got {k}.")
    bits, y = load("splice")
    # A base is three bits, for A, C and G; all three are zero for T.
    bases = (3 - bits.reshape(len(y), LENGTH, 3) @ [3, 2, 1]).astype(np.int32)
    words, blocks, d = bases, [], 0
    for n in range(1, k + 1):
        blocks.append(d + 4**n * np.arange(LENGTH - n + 1, dtype=np.int32) + words)
        d += _columns(n)
        words = 4 * words[:, :-1] + bases[:, n:]
    columns = np.hstack(blocks)
    starts = columns.shape[1] * np.arange(len(y) + 1, dtype=np.int32)
    return csr_array((np.ones(columns.size), columns.ravel(), starts), (len(y), d)), y


def motif_name(column: int) -> str:
    """Name a column of :func:`splice_motifs`, counting positions from 1.

    Examples
    --------
    >>> from simbook.datasets.motifs import motif_name
    >>> motif_name(0), motif_name(76_831)
    ('A at 1', 'TTTTT at 56')
    """
    rest = checks.count(column, "column", least=0)
    for n in range(1, LONGEST + 1):
        if rest < _columns(n):
            position, word = divmod(rest, 4**n)
            letters = (BASES[int(digit)] for digit in np.base_repr(word, 4).zfill(n))
            return f"{''.join(letters)} at {position + 1}"
        rest -= _columns(n)
    raise ValueError(f"There is no motif in column {column:,}; it is past the last.")


def _columns(n: int) -> int:
    """Return the number of motifs of ``n`` bases, over all positions."""
    return 4**n * (LENGTH - n + 1)
