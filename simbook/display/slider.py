"""A figure with a slider, which works with or without a running kernel."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from html import escape
from numbers import Integral, Real
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from simbook.display.pictures import Picture, check_alt, take_picture

# Runs in the browser when the slider moves: show one frame, and name its value.
ON_INPUT = (
    "const box = this.closest('.simbook-slider');"
    "const frames = box.querySelectorAll('img');"
    "frames.forEach((f, i) => f.style.display = i == this.value ? '' : 'none');"
    "const text = frames[this.value].dataset.value;"
    "box.querySelector('output').textContent = text;"
    "this.setAttribute('aria-valuetext', text);"
)

# In a notebook that it does not trust, Jupyter disables the slider and drops <style>.
HINT = (
    '<small class="simbook-hint">(Run the notebook to move the slider.)</small>'
    "<style>input:enabled ~ .simbook-hint { display: none }</style>"
)


def explore(
    draw: Callable[..., Figure],
    values: Iterable[Any],
    *,
    label: str,
    alt: str,
    start: int = 0,
    controls: Mapping[str, Iterable[Any]] | None = None,
) -> None:
    """Display a figure with a slider that runs through ``values``.

    Every frame is drawn once, at the call. The slider is plain HTML over the stored
    frames, so it also works on a static page and in a notebook that was reopened.

    Parameters
    ----------
    draw : callable
        ``draw(value)`` returns a Matplotlib figure. Fix the limits of its axes, so
        that the picture does not jump from frame to frame.
    values : iterable
        The slider's positions: about ten numbers or short strings.
    label : str
        The name beside the slider, in plain text such as ``"λ"``.
    alt : str
        What the pictures show, for a reader who cannot see them.
    start : int
        The index in ``values`` of the frame shown first.
    controls : dict, optional
        Further arguments of ``draw``, by name, each with its list of values. The
        stored frames use the first value of each.

    Examples
    --------
    >>> import simbook as sb
    >>> def draw(slope):
    ...     fig, ax = sb.plots.subplots()
    ...     ax.plot([0, 1], [0, slope])
    ...     return fig
    >>> sb.explore(draw, [1, 2], label="slope", alt="A line.")  # doctest: +ELLIPSIS
    {...'text/plain': 'Slider over slope = 1, 2: A line.'...}
    """
    check_alt(alt)
    values = list(values)
    if len(values) < 2:
        raise ValueError(f"A slider needs at least two values, but got {len(values)}.")
    if not isinstance(start, Integral) or not 0 <= start < len(values):
        raise ValueError(
            f"start is an index into values, from 0 to {len(values) - 1}, "
            f"but is {start!r}."
        )
    names = [value_name(value) for value in values]
    firsts = {name: next(iter(options)) for name, options in (controls or {}).items()}
    frames = [draw_frame(partial(draw, **firsts), value) for value in values]
    bundle = {
        "text/plain": f"Slider over {label} = {', '.join(names)}: {alt}",
        "text/html": stored_slider(frames, names, label, alt, start),
    }
    display(bundle, raw=True)


def value_name(value: Any) -> str:
    """Write a value briefly: a fraction gets three significant digits."""
    if isinstance(value, Real) and not isinstance(value, Integral):
        return f"{float(f'{float(value):.3g}'):g}"
    return str(value)


def draw_frame(draw: Callable[[Any], Figure], value: Any) -> Picture:
    fig = draw(value)
    if not isinstance(fig, Figure):
        raise ValueError(
            f"draw({value!r}) returned {type(fig).__name__}, not a Figure. "
            "End the function with `return fig`."
        )
    return take_picture(fig, "webp")


def stored_slider(
    frames: list[Picture], names: list[str], label: str, alt: str, start: int
) -> str:
    """The slider as HTML that needs no kernel and no script file."""
    label, alt, names = escape(label), escape(alt), [escape(name) for name in names]
    images = [
        f'<img src="data:image/webp;base64,{frame.base64}" width="{frame.width}" '
        f'alt="{alt} Here {label} = {name}." data-value="{name}" '
        f'style="{"" if index == start else "display: none"}">'
        for index, (frame, name) in enumerate(zip(frames, names, strict=True))
    ]
    control = (
        f'<div class="simbook-control"><span>{label}</span> '
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{start}" '
        f'autocomplete="off" aria-label="{label}" aria-valuetext="{names[start]}" '
        f'oninput="{escape(ON_INPUT)}"> <output>{names[start]}</output> {HINT}</div>'
    )
    return "\n".join(['<div class="simbook-slider">', control, *images, "</div>"])
