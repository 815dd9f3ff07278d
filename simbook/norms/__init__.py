"""The four matrix norms of the paper, and the class from which to make a fifth."""

from simbook.domains import Domain
from simbook.norms._checks import check_bound, check_norm, is_loose
from simbook.norms.base import Norm
from simbook.norms.built_in import L1, L21, Frobenius, Trace

_BY_NAME = {"l1": L1(), "frobenius": Frobenius(), "l21": L21(), "trace": Trace()}

_BUILT_IN = (L1, Frobenius, L21, Trace)

NORMS = tuple(_BY_NAME)

__all__ = ["L1", "L21", "NORMS", "Frobenius", "Norm", "Trace", "get_norm"]


def get_norm(norm: str | Norm, d: int | None = None) -> Norm:
    """Return a matrix norm by its name, or check a norm of your own.

    Parameters
    ----------
    norm : str or Norm
        "l1", "frobenius", "l21" or "trace", the norms of
        :book:`Proposition 2.2 <02a-formulation#proposition-2-2>`. A :class:`Norm` is
        returned as it is, once its methods have been seen to agree on small matrices.
    d : int, optional
        The number of features. If given, a norm that misses any of them is refused.

    Returns
    -------
    Norm

    Examples
    --------
    >>> import numpy as np
    >>> A = np.array([[1.0, -2.0], [-2.0, 0.0]])
    >>> sb.get_norm("l1").value(A), sb.get_norm("l1").dual(A)
    (5.0, 2.0)
    """
    if isinstance(norm, Norm):
        if type(norm) not in _BUILT_IN:
            check_norm(norm, d)
        return norm
    if isinstance(norm, str) and norm in _BY_NAME:
        return _BY_NAME[norm]
    raise ValueError(
        f"Unknown norm {norm!r}. Use one of {', '.join(map(repr, NORMS))}, or an "
        "instance of your own subclass of simbook.Norm."
    )


def checked_bound(norm: Norm, m: int, d: int, domain: Domain) -> float:
    """Return the norm's bound on (4), unless an estimate from below contradicts it."""
    bound = float(norm.rademacher_bound(m, d, domain))
    if type(norm) not in _BUILT_IN:
        check_bound(norm, m, d, domain)
    return bound


def errs_upwards(norm: Norm, d: int) -> bool:
    """Say whether the norm's ``outer_dual`` is only an upper bound."""
    return type(norm) not in _BUILT_IN and is_loose(norm, d)
