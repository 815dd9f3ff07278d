"""The self-checks of the problem sets.

A check knows the right answer by a route that would not do as a solution: brute force,
a property that only the right answer has, or a special case with a closed form.
Those of sets 1 to 5 are here. Any other stands in its problem's own notebook.
"""

import sys
import warnings
from contextlib import redirect_stderr

import numpy as np

from simbook.coursework import set_1, set_2, set_3, set_4, set_5
from simbook.coursework.attempt import Attempt, Function, WrongAnswer

CHECKS = set_1.CHECKS | set_2.CHECKS | set_3.CHECKS | set_4.CHECKS | set_5.CHECKS


def check(
    problem: str,
    function: Function,
    *,
    using: Function | None = None,
    seed: int | None = None,
) -> None:
    """Try a student's function on fresh inputs, and explain the first wrong answer.

    Parameters
    ----------
    problem : str
        The number of the problem, such as "1.2".
    function : callable
        The student's function.
    using : callable, optional
        A check of your own, for :book:`a problem that you have changed or added
        <teaching-guide#changing-or-adding-a-problem>`. It is called as
        ``using(attempt, rng)``, draws inputs from the NumPy generator ``rng``, and
        rejects an answer by ``assert condition, "advice"``. ``attempt(*inputs)`` calls
        the student's function on copies, and insists on one finite number; for an
        array, add ``shape=(...)``. By default, the book's check for that number.
    seed : int, optional
        Fixes the inputs, which otherwise differ on every call.

    Examples
    --------
    >>> def squares_back(attempt, rng):
    ...     x = rng.uniform(1, 9)
    ...     assert abs(attempt(x) ** 2 - x) < 1e-9, "Its square is not x."
    >>> sb.coursework.check("7.1", lambda x: x**0.5, using=squares_back)
    Problem 7.1: all checks passed.
    """
    if using is None and problem not in CHECKS:
        raise ValueError(
            f"problem must be one of {list(CHECKS)}; got {problem!r}. For another, "
            "pass its check as `using`."
        )
    if not callable(function):
        raise ValueError("Pass the function itself, without calling it.")
    if not __debug__:
        raise RuntimeError("The checks use assert. Run Python without -O.")
    attempt = Attempt(function)
    # nbgrader gives no marks to a cell that writes to stderr, even harmlessly.
    with warnings.catch_warnings(action="ignore"), redirect_stderr(sys.stdout):
        try:
            (using or CHECKS[problem])(attempt, np.random.default_rng(seed))
        except AssertionError as wrong:
            if wrong is attempt.crash:  # the student's own, whose traceback they need
                raise
            raise WrongAnswer(f"{wrong}\n\n{attempt.last_call()}") from None
    print(f"Problem {problem}: all checks passed.")


__all__ = ["check"]
