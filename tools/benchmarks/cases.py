"""The comparisons. Each yields the rows of one table, the header first."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import simbook as sb
from simbook.datasets.motifs import splice_motifs
from simbook.support.matrices import Array, Data, dense
from tools.benchmarks import baselines
from tools.benchmarks.data import correlated_sample
from tools.benchmarks.report import figure, race
from tools.benchmarks.timing import cpu_seconds, import_seconds, peak_bytes

Rows = Iterator[list[str]]
NORMS = ["L1", "Frobenius", "(2,1)", "Trace"]


def real_sets() -> Rows:
    """Time a whole fit on each shipped set, standardised."""
    yield ["Data, m × d", "LinearSVC", *NORMS]
    speeds = []
    for name in sb.datasets.NAMES:
        X, y = sb.datasets.load(name)
        theirs, ours = _whole_fits(StandardScaler().fit_transform(X), y)
        yield _against_svm(name, X, theirs, ours)
        if len(y) >= 2000:
            speeds.append(theirs / np.array(ours))
    means = np.exp(np.log(speeds).mean(axis=0))
    yield ["Geometric mean, m ≥ 2,000", "", *(f"{figure(mean)}×" for mean in means)]


def large() -> Rows:
    """Time a whole fit on sparse, wide and tall data, and measure its memory."""
    yield ["Data, m × d", "LinearSVC", *NORMS]
    motifs, _, labels, _ = train_test_split(
        *splice_motifs(5), train_size=2230, random_state=0
    )
    yield _against_svm("Motifs, sparse", motifs, *_whole_fits(motifs, labels))
    yield _memory(motifs, labels)
    for m, d in ((200, 1_000), (200, 20_000), (100_000, 50), (1_000_000, 50)):
        X, y = correlated_sample(m, d)
        yield _against_svm("Gaussian", X, *_whole_fits(X, y))
        if m == 100_000:  # memory is linear in m, so the slow last row would add little
            yield _memory(X, y)


def against_general_solvers() -> Rows:
    """Time each stage against what one would write without the fast solver."""
    yield ["Work, m × d", *NORMS]
    small, big = correlated_sample(2_000, 50), correlated_sample(20_000, 100)
    works: dict[str, Callable[[str], str]] = {
        "Stage one, 2,000 × 50": partial(_stage_one, *small, limit=4),
        "Stage one, 20,000 × 100": partial(_stage_one, *big, limit=10),
        "Stage two against HiGHS, 2,000 × 50": partial(_stage_two_gram, *small),
        "Stage two against cvxpy, 2,000 × 50": partial(_stage_two_cvxpy, *small),
    }
    for title, work in works.items():
        yield [title, *map(work, sb.NORMS)]


def bounding() -> Rows:
    """Time ``error_bound`` against the fit that it is about."""
    yield ["Data, m × d", *NORMS]
    sets = {name: sb.datasets.load(name) for name in ("breast", "splice", "shuttle")}
    for name, (X, y) in (sets | {"motifs, sparse": splice_motifs(5)}).items():
        if isinstance(X, np.ndarray):
            X = X / np.abs(X).max(axis=0)
        title = f"{name}, {X.shape[0]:,} × {X.shape[1]:,}"
        yield [title, *(_bound_against_fit(X, y, norm) for norm in sb.NORMS)]


def importing() -> Rows:
    """Time the import, and the first use of the estimator, in a new process."""
    yield ["Statement", "Seconds", "Times as long as NumPy"]
    numpy = import_seconds("import numpy")
    yield ["`import numpy`", figure(numpy), "1"]
    for code in ("import simbook", "from simbook import SimilarityClassifier"):
        ours = import_seconds(code)
        yield [f"`{code}`", figure(ours), figure(ours / numpy)]


TABLES: dict[str, Callable[[], Rows]] = {
    "real": real_sets,
    "large": large,
    "solvers": against_general_solvers,
    "bound": bounding,
    "import": importing,
}


def _bound_against_fit(X: Data, y: Array, norm: str) -> str:
    fitting, clf = cpu_seconds(partial(sb.SimilarityClassifier(norm).fit, X, y))
    seconds = cpu_seconds(partial(clf.error_bound, X, y))[0]
    return f"{figure(seconds)} ({figure(seconds / fitting)} fits)"


def _whole_fits(X: Data, y: Array) -> tuple[float, list[float]]:
    """Return the time of ``LinearSVC``, and ours with each norm, all by default."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it may stop at its limit on iterations
        theirs = cpu_seconds(partial(LinearSVC(random_state=0).fit, X, y), runs=9)[0]
    fits = (partial(sb.SimilarityClassifier(norm).fit, X, y) for norm in sb.NORMS)
    return theirs, [cpu_seconds(fit, runs=9)[0] for fit in fits]


def _against_svm(name: str, X: Data, theirs: float, ours: list[float]) -> list[str]:
    title = f"{name}, {X.shape[0]:,} × {X.shape[1]:,}"
    return [title, figure(theirs), *(race(seconds, theirs) for seconds in ours)]


def _memory(X: Data, y: Array) -> list[str]:
    fits = (partial(sb.SimilarityClassifier(norm).fit, X, y) for norm in sb.NORMS)
    return [
        "its extra memory",
        "",
        *(f"{figure(peak_bytes(f) / 1e6)} MB" for f in fits),
    ]


def _stage_one(X: Array, y: Array, norm: str, limit: float) -> str:
    lam = _lam(X, y, norm)
    work = partial(sb.learn_similarity, X, y, norm=norm, lam=lam)
    seconds, fit = cpu_seconds(work, runs=9)
    entrants = {
        solver: partial(baselines.stage_one_in_cvxpy, X, y, norm, lam, solver)
        for solver in baselines.conic_solvers(norm, X.shape[1])
    }
    best = baselines.fastest(entrants, fit.objective, limit)
    return race(seconds, best.seconds, best.finished)


def _stage_two_gram(X: Array, y: Array, norm: str) -> str:
    A = sb.learn_similarity(X, y, norm=norm, lam=_lam(X, y, norm)).A
    seconds, fit = cpu_seconds(partial(sb.learn_separator, X, y, A), runs=9)
    entrants = {"HiGHS": partial(baselines.stage_two_on_gram_matrix, X, y, dense(A))}
    best = baselines.fastest(entrants, fit.objective, limit=30)
    return race(seconds, best.seconds, best.finished)


def _stage_two_cvxpy(X: Array, y: Array, norm: str) -> str:
    A = sb.learn_similarity(X, y, norm=norm, lam=_lam(X, y, norm)).A
    work = partial(sb.learn_separator, X, y, A)
    reference = cpu_seconds(partial(work, solver="cvxpy"), runs=3)[0]
    return race(cpu_seconds(work, runs=9)[0], reference)


def _lam(X: Array, y: Array, norm: str) -> float:
    return 0.01 * sb.lambda_max(X, y, norm=norm)
