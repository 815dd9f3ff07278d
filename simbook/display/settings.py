"""A notebook's settings, each with the values that the notebook can bear."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

from IPython.display import display

Value = TypeVar("Value")


class SettingError(ValueError):
    """A value outside its safe range. A notebook shows just the sentence."""

    def _render_traceback_(self) -> list[str]:
        # Run All has scrolled to the foot of the page, far from the settings.
        scroll = "setTimeout(() => element.scrollIntoView({block: 'center'}), 300)"
        display({"application/javascript": scroll}, raw=True)
        return [str(self)]


def setting(
    name: str,
    value: Value,
    *,
    between: tuple[float, float] | None = None,
    among: Sequence[Any] | None = None,
    described: Value | None = None,
) -> Value:
    """Return ``value`` if it is safe for the notebook, or say at once why not.

    Parameters
    ----------
    name : str
        What the setting is called.
    value : any
        The value to use.
    between : pair of numbers
        The least and the largest safe value. If both are integers, so must it be.
    among : sequence
        The safe values, in place of ``between``.
    described : any, optional
        The value that the page's text describes. Any other gets a printed reminder.

    Returns
    -------
    value : any
        The value that was given.

    Examples
    --------
    >>> sb.setting("m", 20, between=(8, 30))
    20
    """
    if among is not None and between is None:
        is_safe = any(_can_stand_for(value, choice) for choice in among)
        wanted = f"one of {', '.join(map(repr, among))}"
    elif between is not None and among is None:
        is_safe, wanted = _within(value, *between)
    else:
        raise ValueError("Give exactly one of between=(low, high) and among=[...].")
    if not is_safe:
        raise SettingError(f"Set {name} to {wanted}: this page cannot use {value!r}.")
    if described is not None and value != described:
        print(
            f"The text describes {name} = {described!r}. With {value!r}, go by the "
            "outputs where the two differ."
        )
    return value


def _can_stand_for(value: Any, choice: Any) -> bool:
    """Say whether the two are alike in kind too, since 2.0 cannot count rows."""
    if isinstance(choice, int | float) and not isinstance(choice, bool):
        return _within(value, choice, choice)[0]
    return isinstance(value, type(choice)) and value == choice


def _within(value: Any, low: float, high: float) -> tuple[bool, str]:
    """Say whether ``value`` is in the range, and put the range in words."""
    whole = isinstance(low, Integral) and isinstance(high, Integral)
    kind, noun = (Integral, "a whole number") if whole else (Real, "a number")
    is_number: bool = isinstance(value, kind) and not isinstance(value, bool)
    return is_number and low <= value <= high, f"{noun} from {low} to {high}"
