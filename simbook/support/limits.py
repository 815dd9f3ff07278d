"""The largest problems that we take on, checked before anything large is allocated.

The number of examples has no limit of its own: the fast solver needs a few copies of
the data. For wide data it keeps A sparse or as factors, and never writes it out.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from simbook.support.matrices import Data

if TYPE_CHECKING:
    import cvxpy as cp

#: The features of the data, besides an intercept.
MAX_FEATURES = 1_000_000
#: The side of a square array: it is then 200 MB, and a fit holds several.
MAX_SIDE = 5_000
#: The pairs of features that the L1 norm weighs at one time: about 2 GB.
MAX_PAIRS = 4_000_000
#: The numbers that one call returns, as scores or as a path: 2 GB.
MAX_RETURNED = 250_000_000
#: cvxpy needs about 2 GB at each of these three limits.
MAX_CVXPY_FEATURES = 500
MAX_CVXPY_ENTRIES = 10_000_000
MAX_SEMIDEFINITE_SIDE = 130

_USE_FAST = "Use one of the four named norms with solver='auto', or a smaller problem."


def is_wide(X: Data) -> bool:
    """Say whether the matrix learnt from ``X`` is kept sparse or as factors."""
    return not isinstance(X, np.ndarray) or X.shape[1] > MAX_SIDE


def check_features(d: int) -> None:
    """Refuse data with too many features, of which one may be an intercept."""
    if d > MAX_FEATURES + 1:
        raise ValueError(
            f"The data have {d:,} features (counting any intercept) and the limit is "
            f"{MAX_FEATURES:,} and an intercept. Reduce them by a rule that does not "
            "look at the data, such as sklearn's FeatureHasher or HashingVectorizer "
            "with n_features=2**19. If you select features from the data, do it on "
            "separate rows, or no bound will hold."
        )


def check_block(side: int) -> None:
    """Refuse to write out the part of a matrix that is not zero, if it is large."""
    if side > MAX_SIDE:
        raise ValueError(
            f"This call must write out the {side:,} rows of A that are not "
            f"zero; the limit is {MAX_SIDE:,}. Use a matrix with fewer, or one of low "
            "rank as simbook.support.matrices.Factored(factors, core)."
        )


def check_returned(count: int, what: str, cure: str) -> None:
    """Refuse to return more numbers than would fit in memory."""
    if count > MAX_RETURNED:
        raise ValueError(
            f"{what} would take {8e-9 * count:.1f} GB, and the limit is "
            f"{8e-9 * MAX_RETURNED:.0f} GB. {cure}"
        )


def check_reference(m: int, d: int) -> None:
    """Refuse data that are too large for cvxpy."""
    if d > MAX_CVXPY_FEATURES:
        raise ValueError(
            f"The data have {d:,} features, and the limit for cvxpy is "
            f"{MAX_CVXPY_FEATURES:,}. {_USE_FAST}"
        )
    if m * d > MAX_CVXPY_ENTRIES:
        raise ValueError(
            f"X has {m * d:,} entries, and the limit for cvxpy is "
            f"{MAX_CVXPY_ENTRIES:,}. {_USE_FAST}"
        )


def check_semidefinite(problem: cp.Problem) -> None:
    """Refuse a semidefinite block whose Hessian, of side^4 / 4 entries, is huge."""
    side = max(problem.get_problem_data("CLARABEL")[0]["dims"].psd, default=0)
    if side > MAX_SEMIDEFINITE_SIDE:
        raise ValueError(
            f"In cvxpy this norm needs a semidefinite matrix of side {side}, and the "
            f"limit is {MAX_SEMIDEFINITE_SIDE} ({MAX_SEMIDEFINITE_SIDE // 2} features "
            f"for the trace norm). {_USE_FAST}"
        )
