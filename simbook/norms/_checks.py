"""Try a user's norm on small matrices, before a slip in it can give a false bound.

Passing these tests proves nothing, but failing one proves a mistake.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from itertools import product
from typing import Any

import numpy as np

from simbook.domains import Ball, Domain
from simbook.support.checks import Array
from simbook.support.limits import MAX_CVXPY_FEATURES

_TOLERANCE = 1e-4
_POINTS = 32  # of each kind, and samples of them, for an estimate from below


class InheritedError(ValueError):
    """A method was inherited from a different norm."""


def check_norm(norm: Any, d: int | None) -> None:
    """Refuse a norm whose methods contradict each other, or that misses a feature."""
    if d is not None and d <= MAX_CVXPY_FEATURES and (fault := _misfit(norm, d)):
        raise ValueError(
            f"{type(norm).__name__} is no norm on {d} x {d} matrices: {fault}. It must "
            "cover every feature. SimilarityClassifier adds a last, constant feature: "
            "give that a weight or a group too, or pass fit_intercept=False."
        )
    for name in ("dual", "expression"):
        _check_inherited(norm, name)
    for size in _sizes(norm):
        _check_dual(norm, size)
        with suppress(NotImplementedError, InheritedError):  # refused when it is used
            _check_outer_dual(norm, size)
        with suppress(NotImplementedError, InheritedError):
            x = np.full(size, size**-0.5)
            for m in (100, 10_000):
                _check_above(norm, m, size, Ball(), _one_point(norm, m, x))


def check_bound(norm: Any, m: int, d: int, domain: Domain) -> None:
    """Refuse a ``rademacher_bound`` that some distribution on the domain breaks.

    Only ``dual`` is used, at real points of the domain: ``outer_dual`` may be loose.
    """
    if d > MAX_CVXPY_FEATURES:
        return
    rng = np.random.default_rng(0)
    axes = domain.farthest(np.eye(d)[rng.permutation(d)[:_POINTS]])
    corners = domain.farthest(rng.choice([-1.0, 1.0], size=(_POINTS, d)))
    candidates = [*axes, *corners, domain.farthest(np.ones(d))]
    x = max(candidates, key=lambda x: _one_point(norm, m, x))
    _check_above(norm, m, d, domain, _one_point(norm, m, x))
    for points in (axes, corners):  # each example is one of these, picked at random
        counts = rng.multinomial(m, np.full(len(points), 1 / len(points)), _POINTS)
        sums = (2 * rng.binomial(counts, 0.5) - counts) @ points / m
        found = [
            max(norm.dual(np.outer(u, x)), norm.dual(np.outer(u, along)))
            for u, along in zip(sums, domain.farthest(sums), strict=True)
        ]
        stderr = np.std(found, ddof=1) / math.sqrt(_POINTS)
        _check_above(norm, m, d, domain, float(np.mean(found) - 4 * stderr))


def is_loose(norm: Any, d: int) -> bool:
    """Say whether ``outer_dual`` exceeds ``dual`` for some test vectors."""
    sizes = [d] if d <= MAX_CVXPY_FEATURES else _sizes(norm)
    return any(
        a > b * (1 + _TOLERANCE) for k in sizes for a, b in _outer_duals(norm, k)
    )


def guard_inherited(cls: type, name: str) -> None:
    """Make a method refuse to run, if it was inherited from a different norm.

    Such a subclass can still be used to learn, which does not need the method.
    """
    if not _may_be_stale(cls, name):
        return
    inherited = getattr(cls, name)

    @wraps(inherited)
    def guarded(self: Any, *args: Any, **named: Any) -> Any:
        _check_inherited(self, name)
        return inherited(self, *args, **named)

    guarded.is_guarded = True  # type: ignore[attr-defined]
    setattr(cls, name, guarded)


def _author(cls: type, name: str) -> Any:
    """Return the class in which a method was written."""
    written = (c for c in cls.__mro__ if name in vars(c))
    return next(c for c in written if not hasattr(vars(c)[name], "is_guarded"))


def _may_be_stale(cls: Any, name: str) -> bool:
    """Say whether a method was written beside a ``value`` since replaced."""
    value = getattr(_author(cls, name), "value", cls.value)
    return value is not cls.value and not hasattr(value, "__isabstractmethod__")


def _check_inherited(norm: Any, name: str) -> None:
    if not _may_be_stale(type(norm), name):
        return
    own, parent = type(norm).__name__, _author(type(norm), name)
    for d in _sizes(norm):
        for A in np.random.default_rng(0).normal(size=(2, d, d)):
            if not math.isclose(norm.value(A), parent.value(norm, A), rel_tol=1e-9):
                raise InheritedError(
                    f"{own} changes value, but inherits {name} from {parent.__name__}, "
                    f"so the two describe different norms. Write {name} for {own}."
                )


def _misfit(norm: Any, d: int) -> str | None:
    """Say why the norm does not suit d features, if it does not."""
    try:
        for k, axis in reversed(list(enumerate(np.eye(d)))):
            if not norm.value(np.diag(axis)) > 0:
                return f"value ignores feature {k}, counting from 0"
            if k == d - 1 and not norm.dual(np.diag(axis)) > 0:
                return "dual ignores the last feature"
    except Exception as error:  # the user's code may object to a size in any way
        return f"it raised {type(error).__name__} ({str(error).strip()})"
    return None


def _sizes(norm: Any) -> list[int]:
    """Return one or two numbers of features to test with. A norm may take only one."""

    def takes(d: int) -> bool:
        if _misfit(norm, d):
            return False
        try:
            if not hasattr(norm.outer_dual, "is_guarded"):
                with suppress(NotImplementedError):
                    norm.outer_dual(_size_of(np.ones(d)), _size_of(np.ones(d)))
        except Exception:  # the user's code may object to a size in any way
            return False
        return True

    usual = [d for d in (4, 30) if takes(d)]
    others = (d for d in (*range(2, MAX_CVXPY_FEATURES + 1), 1) if takes(d))
    return usual or [d for d in [next(others, 0)] if d]


def _size_of(x: Array) -> Callable[..., float]:
    return lambda p=2, weights=1.0: float(np.linalg.norm(np.multiply(weights, x), p))


def _check_dual(norm: Any, d: int) -> None:
    """The gradient of a norm has dual norm 1. For large d, settle for Hölder's law."""
    matrices = np.random.default_rng(0).normal(size=(2, d, d))
    if d <= 12:
        found = [float(norm.dual(_gradient(norm.value, A))) for A in matrices]
        is_right = np.isclose(found, 1, atol=0.01).any()  # one may lie at a kink
    else:
        tests = [*matrices, np.eye(d), np.sign(matrices[0])]
        ratios = [norm.value(A) * norm.dual(A) / np.sum(A * A) for A in tests]
        is_right = min(ratios) >= 1 - _TOLERANCE
    if not is_right:
        raise ValueError(
            f"The methods value and dual of {type(norm).__name__} describe different "
            "norms. dual(B) must be the largest trace(B.T @ A) with value(A) <= 1."
        )


def _gradient(f: Callable[[Array], float], A: Array) -> Array:
    steps = 1e-5 * np.eye(A.size).reshape(-1, *A.shape)
    return np.reshape([f(A + step) - f(A - step) for step in steps], A.shape) / 2e-5


def _outer_duals(norm: Any, d: int) -> list[tuple[float, float]]:
    """Return outer_dual beside dual, where u and x can each be one vector only."""
    axis, level = np.eye(1, d, d - 1)[0], np.ones(d)
    drawn = np.random.default_rng(0).normal(size=(3, 2, d))
    return [
        (norm.outer_dual(_size_of(u), _size_of(x)), norm.dual(np.outer(u, x)))
        for u, x in [*drawn, *product([axis, level], repeat=2)]
    ]


def _check_outer_dual(norm: Any, d: int) -> None:
    for claimed, true in _outer_duals(norm, d):
        if not claimed >= true * (1 - _TOLERANCE):
            raise ValueError(
                f"outer_dual of {type(norm).__name__} disagrees with its dual: for two "
                f"test vectors it gave {claimed:.5g}, but dual(np.outer(u, x)) is "
                f"{true:.5g}. It may err upwards only. Correct it, or remove it to "
                "learn without bounds."
            )


def _one_point(norm: Any, m: int, x: Array) -> float:
    """If every example is x, the average is at least this, by Khinchin's inequality."""
    return float(norm.dual(np.outer(x, x))) / math.sqrt(2 * m)


def _check_above(norm: Any, m: int, d: int, domain: Domain, least: float) -> None:
    claimed = float(norm.rademacher_bound(m, d, domain))
    if not claimed >= least * (1 - _TOLERANCE):
        raise ValueError(
            f"rademacher_bound of {type(norm).__name__} is too small to be true: "
            f"for m = {m}, d = {d} and {domain} it gave {claimed:.3g}, but the "
            f"average can reach {least:.3g}. Check its proof."
        )
