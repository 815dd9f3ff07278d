"""The controls of a figure in a running kernel, which redraw it on each move."""

import traceback
from collections.abc import Callable
from functools import partial
from html import escape
from numbers import Integral, Real
from types import FunctionType
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from simbook.display.pictures import VECTOR_FORMATS, Picture, draw_frame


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
        start: int,
    ) -> None:
        self.shell = get_ipython()
        self.draw = with_present_variables(draw, self.shell.user_ns)
        self.values, self.options = values, menus
        self.slider = control(widgets.SelectionSlider, label, values)
        self.slider.index = int(start)
        self.slider.layout.width = "min(40em, 98%)"
        self.menus = {
            name: control(widgets.Dropdown, name, options)
            for name, options in menus.items()
        }
        self.note = widgets.HTML()
        self.image = widgets.Image(tooltip=alt)
        row = widgets.HBox([*self.menus.values()], layout={"flex_flow": "row wrap"})
        self.box = widgets.VBox([self.slider, row, self.note, self.image])
        self.box.add_class("simbook-live")
        for each in (self.slider, *self.menus.values()):
            each.observe(self.redraw, "index")

    def show(self, first: Picture) -> None:
        self.put(first, "webp")
        view = "application/vnd.jupyter.widget-view+json"
        display(self.box, include=[view])
        self.cell = self.shell.get_parent().get("metadata", {}).get("cellId")
        self.shell.events.register("pre_run_cell", self.release_if_run_again)

    def redraw(self, change: Any = None) -> None:
        value = self.values[self.slider.index]
        choices = {
            name: self.options[name][menu.index] for name, menu in self.menus.items()
        }
        try:
            self.put(draw_frame(self.draw, value, choices, "live"), "png")
        except Exception:
            self.image.layout.display = "none"  # it belongs to other values
            self.note.value = (
                '<pre role="alert" style="line-height: 1.3; white-space: pre-wrap">'
                f"{escape(traceback.format_exc())}</pre>"
            )

    def put(self, picture: Picture, kind: str) -> None:
        with self.image.hold_sync():
            self.image.value, self.image.format = picture.data, kind
            self.image.width = picture.width
        self.image.layout.display = None
        self.note.value = " · ".join(
            f'<a download="figure.{ending}" href="{picture.address(mime)}">'
            f"Save as {ending.upper()}</a>"
            for mime, ending in VECTOR_FORMATS.items()
            if mime in picture.vectors
        )

    def release_if_run_again(self, run: Any) -> None:
        if run.cell_id and run.cell_id == self.cell:
            self.shell.events.unregister("pre_run_cell", self.release_if_run_again)
            close(self.box)


def control(kind: Any, name: str, options: list[Any]) -> Any:
    """A slider or a menu. It holds only positions, so the options may be anything."""
    return kind(
        options=[(text, index) for index, text in enumerate(value_names(options))],
        description=name,
        style={"description_width": "initial"},
        layout={"width": "auto", "margin": "2px 1em 2px 2px"},
    )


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
        rounded = float(f"{float(value):.{digits}g}")
        return f"{rounded:.{max(digits, 6)}g}"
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
