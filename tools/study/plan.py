"""Which runs make up each table."""

from collections.abc import Iterator
from itertools import product

from simbook import datasets, study
from simbook.norms import NORMS
from tools.study import runs
from tools.study.runs import Row

# Small sets have noisy test errors and quick fits, so they are split more often.
SPLITS = {
    "breast": 10,
    "ionosphere": 10,
    "wdbc": 10,
    "spambase": 5,
    "splice": 5,
    "letter": 5,
    "shuttle": 3,
    "fashion": 3,
}
SEEDS = range(3)
CENTRES = (25, 50, 100, 200, 400)
MOTIF_LENGTHS = (1, 2, 3, 4, 5)
MOTIF_SHARES = (0.9, 0.1, 0.01)


def comparison() -> Iterator[Row]:
    """The four norms against three baselines."""
    for name, count in SPLITS.items():
        for seed in range(count):
            yield from runs.comparison_rows(name, seed)


def certificates() -> Iterator[Row]:
    """The default certified model beside an SVC and gradient boosting."""
    for run in product(datasets.NAMES, SEEDS, runs.MODELS):
        yield runs.certificate_row(*run)


def guarantees() -> Iterator[Row]:
    """One classifier and its four bounds, with the usual λ and a heavier one."""
    for name, seed, weight in product(datasets.NAMES, SEEDS, (1, 10)):
        run = {"data": name, "seed": seed, "weight": weight}
        yield run | study.guarantees(name, seed, weight)


def kernel() -> Iterator[Row]:
    """How far a Gaussian kernel's features mend the method's failure on Letter."""
    for run in product(SEEDS, CENTRES):
        yield runs.kernel_row(*run)


def motifs() -> Iterator[Row]:
    """The four norms on one split of Splice, with 240 to 76,832 features."""
    for run in product(MOTIF_LENGTHS, NORMS, MOTIF_SHARES):
        yield runs.motif_row(0, *run)


TABLES = {
    rows.__name__: rows
    for rows in (comparison, certificates, guarantees, kernel, motifs)
}
