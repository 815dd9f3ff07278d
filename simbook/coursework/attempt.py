"""Call a student's function, and put what went wrong into words."""

import copy
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from simbook.support.checks import Array

Function = Callable[..., Any]

TRIALS = 20
LARGEST_SHOWN = 60


class WrongAnswer(AssertionError):
    """The message says what is wrong with a student's answer."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the message alone, without the source of the check."""
        return [str(self)]


class Attempt:
    """A student's function, which remembers its last call."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.arguments: tuple[Any, ...] = ()
        self.result: Any = None
        self.crash: Exception | None = None

    def __call__(self, *arguments: Any, shape: tuple[int, ...] = ()) -> Any:
        """Return the answer, once it is known to be finite and of the right shape."""
        self.arguments, self.result = arguments, None
        try:
            self.result = self.function(*copy.deepcopy(arguments))
        except NotImplementedError:
            raise WrongAnswer(
                "This function is not written yet. Replace the line that raises "
                "NotImplementedError, and run its cell again."
            ) from None
        except Exception as error:
            self.crash = error
            error.add_note(f"The check called {self._call()}")
            raise
        return _numbers(self.result, shape)

    def last_call(self) -> str:
        """Describe the last call, so that the student can repeat it."""
        text = f"The check called {self._call()}"
        if self.result is None:
            return text
        return f"{text}\nand received {_shown(self.result)}"

    def _call(self) -> str:
        name = getattr(self.function, "__name__", "your function")
        return f"{name}({', '.join(map(_shown, self.arguments))})"


def close(a: ArrayLike, b: ArrayLike) -> bool:
    """Say whether two answers agree to about six digits."""
    return bool(np.allclose(a, b, rtol=1e-6, atol=1e-9))


def compare(got: Any, right: Any, mistakes: dict[str, Any], otherwise: str) -> None:
    """Accept ``right``. Else give the message of the mistake that explains ``got``."""
    if not close(got, right):
        made = {message: close(got, wrong) for message, wrong in mistakes.items()}
        diagnose(made, otherwise)


def diagnose(mistakes: dict[str, Any], otherwise: str) -> NoReturn:
    """Reject an answer, with the message of the first mistake that was made."""
    for message, made in mistakes.items():
        assert not made, message
    raise WrongAnswer(otherwise)


def draw(rng: np.random.Generator, low: float, high: float, *shape: int) -> Any:
    """Draw numbers of two decimals, which are easy to read in a message."""
    values = rng.uniform(low, high, shape).round(2)
    return values if shape else float(values)


def size(rng: np.random.Generator, least: int) -> int:
    """Draw a small length, so that an answer cannot assume one."""
    return int(rng.integers(least, least + 3))


def _numbers(result: Any, shape: tuple[int, ...]) -> Array | float:
    assert result is not None, "Your function returned None. Is `return` missing?"
    wanted = f"an array of shape {shape}" if shape else "one number"
    try:
        values = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        raise WrongAnswer(f"Return {wanted}, not a {type(result).__name__}.") from None
    assert values.shape == shape, f"Return {wanted}; yours has shape {values.shape}."
    assert np.isfinite(values).all(), (
        "Your answer holds NaN or infinity. Look for a division by zero or a "
        "logarithm of zero on this input."
    )
    return values if shape else float(values)


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.size > LARGEST_SHOWN:
            return f"<an array of shape {value.shape}>"
        return f"np.array({value.tolist()})"
    return repr(value.item() if isinstance(value, np.generic) else value)
