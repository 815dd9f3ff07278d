"""A figure with a slider: stored frames for any reader, live controls in a kernel."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from numbers import Integral
from typing import Any

from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from simbook.display.live import LiveFigure, value_names
from simbook.display.pictures import Picture, check_alt, draw_frame

# Runs in the browser when the slider moves: show one frame, and name its value.
ON_INPUT = (
    "const box = this.closest('.simbook-slider');"
    "const frames = box.querySelectorAll('img');"
    "frames.forEach((f, i) => f.style.display = i == this.value ? '' : 'none');"
    "const text = frames[this.value].dataset.value;"
    "box.querySelector('output').textContent = text;"
    "this.setAttribute('aria-valuetext', text);"
)

# The live figure is the output before the stored one. Jupyter shows the first while it
# has its kernel, and otherwise the second in place of "model not found".
ALIVE = ".simbook-live:not(.jupyter-widgets-disconnected)"
STYLE = (
    f".jp-OutputArea-child:has({ALIVE}) + * .simbook-slider,"
    ".jp-OutputArea-child:has(+ * .simbook-slider)"
    f" > [data-mime-type*=widget-view]:not(:has({ALIVE})),"
    "input:enabled ~ .simbook-hint { display: none }"
    ".jp-OutputArea .simbook-control input { width: min(28em, 60%) }"
)

# In a notebook that it does not trust, Jupyter disables the slider and drops <style>.
HINT = '<small class="simbook-hint">(Run the notebook to move the slider.)</small>'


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

    In a running notebook each move calls ``draw`` again, and an error in it is shown
    beside the controls. A frame for each value is also stored, so the slider still
    works with no kernel: on the site, and in a notebook that was saved and reopened.

    Parameters
    ----------
    draw : callable
        ``draw(value, **choices)`` returns a Matplotlib figure. Fix the limits of its
        axes, so that the picture does not jump. It keeps the notebook's variables as
        they are at this call, whatever later cells assign to the same names.
    values : iterable
        The slider's positions: about ten numbers or short strings.
    label : str
        The name beside the slider, in plain text such as ``"λ"``.
    alt : str
        What the pictures show, for a reader who cannot see them.
    start : int
        The index in ``values`` of the frame shown first.
    controls : dict, optional
        Further arguments of ``draw``, by name, each with its list of options. Each
        gets a menu, which needs a kernel. The stored frames use the first options.

    Examples
    --------
    >>> def draw(slope, colour):
    ...     fig, ax = sb.plots.subplots()
    ...     ax.plot([0, 1], [0, slope], color=colour)
    ...     return fig
    >>> sb.explore(
    ...     draw, [1, 2], label="slope", alt="A line.", controls={"colour": ["r", "b"]}
    ... )  # doctest: +ELLIPSIS
    {...'text/plain': 'Slider over slope = 1, 2: A line.'...}
    """
    check_alt(alt)
    values, menus = list(values), checked_controls(controls or {})
    if len(values) < 2:
        raise ValueError(f"A slider needs at least two values, but got {len(values)}.")
    if not isinstance(start, Integral) or not 0 <= start < len(values):
        raise ValueError(
            f"start is an index into values, from 0 to {len(values) - 1}, "
            f"but is {start!r}."
        )
    names = value_names(values)
    firsts = {name: options[0] for name, options in menus.items()}
    frames = [draw_frame(draw, value, firsts, "webp") for value in values]
    if hasattr(get_ipython(), "kernel"):
        LiveFigure(draw, values, menus, label, alt).show(start)
    bundle = {
        "text/plain": f"Slider over {label} = {', '.join(names)}: {alt}",
        "text/html": stored_slider(frames, names, label, alt, start, menus),
    }
    display(bundle | frames[start].vectors, raw=True)


def checked_controls(controls: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    menus = {}
    for name, options in controls.items():
        is_list = isinstance(options, Iterable) and not isinstance(options, str)
        menus[name] = list(options) if is_list else []
        if not menus[name]:
            raise ValueError(
                f"The control {name!r} needs a list of options, but has {options!r}. "
                "Write, for example, controls={'seed': [0, 1, 2]}."
            )
    return menus


def stored_slider(
    frames: list[Picture],
    names: list[str],
    label: str,
    alt: str,
    start: int,
    menus: dict[str, list[Any]] | None = None,
) -> str:
    """The slider as HTML that needs no kernel and no script file."""
    label, alt, names = escape(label), escape(alt), [escape(name) for name in names]
    parts = [
        f'<div class="simbook-control"><span>{label}</span> '
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{start}" '
        f'autocomplete="off" aria-label="{label}" aria-valuetext="{names[start]}" '
        f'oninput="{escape(ON_INPUT)}"> <output>{names[start]}</output> '
        f"{HINT}<style>{STYLE}</style></div>"
    ]
    parts += [
        f'<img src="data:image/webp;base64,{frame.base64}" width="{frame.width}" '
        f'alt="{alt} Here {label} = {name}." data-value="{name}" '
        f'style="{"" if index == start else "display: none"}">'
        for index, (frame, name) in enumerate(zip(frames, names, strict=True))
    ]
    if menus:
        fixed = ", ".join(f"{name} = {value_names(menus[name])[0]}" for name in menus)
        parts.append(
            f'<div class="simbook-fixed"><small>Drawn with {escape(fixed)}. '
            "Run the notebook for other choices.</small></div>"
        )
    return "\n".join(['<div class="simbook-slider">', *parts, "</div>"])
