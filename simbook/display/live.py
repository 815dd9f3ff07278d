"""The controls of a figure in a running kernel, which redraw it on each move."""

import traceback
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from html import escape
from itertools import starmap
from numbers import Integral, Real
from types import FunctionType
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from simbook.display.pictures import VECTOR_FORMATS, draw_frame

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
ERROR = '<pre role="alert" style="line-height: 1.3; white-space: pre-wrap">{}</pre>'


class LiveFigure:
    """A slider and some menus, above a picture that follows them.

    A control sends its next position only when the kernel has dealt with its last. So
    a drag skips the frames that there is no time for, and none wait in a queue.
    """

    def __init__(
        self,
        draw: Callable[..., Figure],
        values: list[Any],
        menus: dict[str, list[Any]],
        label: str,
        alt: str,
    ) -> None:
        self.shell = get_ipython()
        self.cell = self.shell.get_parent().get("metadata", {}).get("cellId")
        self.draw = with_present_variables(draw, self.shell.user_ns)
        self.values, self.options = values, menus
        self.slider = control(widgets.SelectionSlider, label, values, "min(40em, 98%)")
        self.menus = [control(widgets.Dropdown, *menu) for menu in menus.items()]
        self.note, self.image = widgets.HTML(), widgets.Image()
        # An Image has no alt text, and one with a tooltip fails in the browser.
        words = widgets.HTML(f'<span role="img" aria-label="{escape(alt)}"></span>')
        row = widgets.HBox([*self.menus, words], layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([self.slider, row, self.note, self.image])

    def show(self, start: int) -> None:
        self.slider.index = int(start)
        self.redraw()
        for each in (self.slider, *self.menus):
            each.observe(self.redraw, "index")
        display(self.box.add_class("simbook-live"), include=[WIDGET_VIEW])
        self.shell.events.register("pre_run_cell", self.release_if_run_again)

    def redraw(self, change: Any = None) -> None:
        value = self.values[self.slider.index]
        choices = {
            menu.description: self.options[menu.description][menu.index]
            for menu in self.menus
        }
        try:
            picture = draw_frame(self.draw, value, choices, "live")
        except Exception:
            self.image.layout.display = "none"  # it belongs to other values
            self.note.value = ERROR.format(escape(traceback.format_exc()))
        else:
            self.image.value, self.image.width = picture.data, picture.width
            self.image.layout.display = None
            self.note.value = " · ".join(starmap(save_link, picture.vectors.items()))

    def release_if_run_again(self, run: Any) -> None:
        if run.cell_id and run.cell_id == self.cell:
            self.shell.events.unregister("pre_run_cell", self.release_if_run_again)
            close(self.box)


def control(kind: Any, name: str, options: list[Any], width: str = "auto") -> Any:
    """A slider or a menu. It holds only positions, so the options may be anything."""
    return kind(
        options=[(text, index) for index, text in enumerate(value_names(options))],
        description=name,
        style={"description_width": "initial"},
        layout={"width": width, "margin": "2px 1em 2px 2px"},
    )


def save_link(mime: str, content: str) -> str:
    """A link that holds the picture as SVG, or as PDF, which comes in base 64."""
    data = (
        content if mime == "application/pdf" else b64encode(content.encode()).decode()
    )
    name = f"figure.{VECTOR_FORMATS[mime]}"
    return f'<a download="{name}" href="data:{mime};base64,{data}">Save {name}</a>'


def close(widget: Any) -> None:
    """Close a widget with its parts, each of which ipywidgets would keep for ever."""
    for child in getattr(widget, "children", ()):
        close(child)
    widget.layout.close()
    if hasattr(widget, "style"):
        widget.style.close()
    widget.close()


def value_names(values: list[Any]) -> list[str]:
    """Write fractions with three digits, or as many more as will tell them apart."""
    exact = [value_name(value, 15) for value in values]
    for digits in range(3, 15):
        names = [value_name(value, digits) for value in values]
        # A confidence of 0.9999 must not pass for certainty.
        if len(set(names)) == len(set(exact)) and names.count("1") == exact.count("1"):
            return names
    return exact


def value_name(value: Any, digits: int) -> str:
    if isinstance(value, Real) and not isinstance(value, Integral):
        is_large = 10**digits <= abs(float(value)) < 1e6  # 1024 is not to read 1020
        return f"{float(value):.0f}" if is_large else f"{float(value):.{digits}g}"
    return str(getattr(value, "__name__", value))


def with_present_variables(draw: Any, notebook: dict[str, Any]) -> Any:
    """Tie ``draw``, and the notebook's functions that it calls, to today's variables.

    Otherwise a later cell that reused the name ``X`` would change this figure's data.
    """
    present: dict[str, Any] = {}

    def tied(old: Any) -> Any:
        if isinstance(old, partial):
            return partial(tied(old.func), *old.args, **old.keywords)
        if not isinstance(old, FunctionType) or old.__globals__ is not notebook:
            return old
        new = FunctionType(
            old.__code__, present, old.__name__, old.__defaults__, old.__closure__
        )
        new.__kwdefaults__, new.__dict__ = old.__kwdefaults__, old.__dict__
        return new

    present.update({name: tied(value) for name, value in notebook.items()})
    return tied(draw)
