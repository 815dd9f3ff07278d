"""Mark the functions that are only mathematics."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

FORMULAS: set[Callable[..., Any]] = set()


def formula(function: Function) -> Function:
    """Mark a short function that trusts its input, for ``sb.source`` to show.

    A public function checks its input and then calls one of these by its bare name.
    The listing of the public function then has the formula beneath it.
    """
    FORMULAS.add(function)
    return function
