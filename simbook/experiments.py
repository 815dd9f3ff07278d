"""Repeat a random experiment, reproducibly and on as many cores as you like."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed

from simbook.support import checks
from simbook.support.linalg import one_thread
from simbook.support.progress import progress

Result = TypeVar("Result")


def repeat(
    experiment: Callable[[np.random.Generator], Result],
    n: int,
    random_state: int | np.random.Generator | None = 0,
    n_jobs: int | None = None,
) -> list[Result]:
    """Run a random experiment ``n`` times, each with its own random numbers.

    A theorem that holds "with probability at least :math:`1-\\delta`" is a statement
    about repeated samples, and this is how the book checks one.

    Parameters
    ----------
    experiment : callable
        ``experiment(rng)`` takes a :class:`numpy.random.Generator`, draws all its
        random numbers from it, and returns any result.
    n : int
        The number of repetitions.
    random_state : int, numpy.random.Generator or None, default 0
        The seed from which the ``n`` independent generators are spawned.
    n_jobs : int, optional
        The number of joblib workers; ``-1`` means one for each core. The default is
        one, unless a ``joblib.parallel_config`` block says otherwise.

    Returns
    -------
    list
        The ``n`` results, in order. Result ``i`` depends only on the seed and on
        ``i``, so it is the same for any ``n_jobs`` and for any larger ``n``.

    Notes
    -----
    A progress bar appears once a run has lasted three seconds. Set the environment
    variable ``TQDM_DISABLE=1`` to turn it off.

    Examples
    --------
    >>> def heads(rng):
    ...     return int(rng.binomial(100, 0.5))
    >>> counts = sb.repeat(heads, 200)
    >>> len(counts), round(sum(counts) / 200)
    (200, 50)
    >>> sb.repeat(heads, 3) == counts[:3]
    True
    """
    if not callable(experiment):
        raise ValueError(
            f"experiment must be a function of a random generator, got {experiment!r}. "
            "Pass the function itself, without calling it."
        )
    generators = checks.generator(random_state).spawn(checks.count(n, "n"))
    workers = Parallel(n_jobs=n_jobs, return_as="generator")
    with one_thread():
        results = workers(delayed(_run)(experiment, rng) for rng in generators)
        return list(progress(results, "Repetitions", total=n))


def _run(
    experiment: Callable[[np.random.Generator], Result], rng: np.random.Generator
) -> Result:
    """Run one repetition, with the same rounding in whichever process it lands."""
    with one_thread():
        return experiment(rng)
