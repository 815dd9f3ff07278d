"""The two stages of the method: learn a similarity, then a classifier on it.

``learn_similarity`` checks its input. It hands problem (2) to ``reference.stage_one``,
which is the paper's problem in cvxpy, or to ``fast.stage_one``, and then certifies the
answer. ``learn_separator`` does the same with (6) and the two ``stage_two``.
``two_stages`` runs both on checked rows, and ``tuning`` chooses λ for it.
"""

from simbook.solvers.path import SimilarityPath, similarity_path
from simbook.solvers.stage_one import SimilarityFit, learn_similarity
from simbook.solvers.stage_two import SeparatorFit, learn_separator, two_stages

__all__ = [
    "SeparatorFit",
    "SimilarityFit",
    "SimilarityPath",
    "learn_separator",
    "learn_similarity",
    "similarity_path",
    "two_stages",
]
