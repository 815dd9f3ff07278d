"""The four matrix norms of the paper, and the class from which to make a fifth."""

from simbook.domains import Ball
from simbook.norms._checks import check_norm
from simbook.norms.base import Norm
from simbook.norms.frobenius import Frobenius
from simbook.norms.l1 import L1
from simbook.norms.l21 import L21
from simbook.norms.trace import Trace

_BY_NAME = {"l1": L1(), "frobenius": Frobenius(), "l21": L21(), "trace": Trace()}

NORMS = tuple(_BY_NAME)

__all__ = ["L1", "L21", "NORMS", "Frobenius", "Norm", "Trace", "get_norm"]


def get_norm(norm: str | Norm) -> Norm:
    """Return the norm called "l1", "frobenius", "l21" or "trace".

    A :class:`Norm` of your own is returned as it is, once its methods have been seen to
    agree with each other on a few small matrices.

    Examples
    --------
    >>> import numpy as np
    >>> A = np.array([[1.0, -2.0], [-2.0, 0.0]])
    >>> get_norm("l1").value(A), get_norm("l1").dual(A)
    (5.0, 2.0)
    """
    if isinstance(norm, Norm):
        if type(norm) not in (L1, Frobenius, L21, Trace):
            check_norm(norm, Ball())
        return norm
    if isinstance(norm, str) and norm in _BY_NAME:
        return _BY_NAME[norm]
    raise ValueError(
        f"Unknown norm {norm!r}. Use one of {', '.join(map(repr, NORMS))}, or an "
        "instance of your own subclass of simbook.Norm."
    )
