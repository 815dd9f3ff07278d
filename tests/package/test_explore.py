import base64
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from IPython.core.interactiveshell import InteractiveShell
from ipywidgets.widgets import widget
from traitlets.config import Config

import simbook as sb
from simbook.display import live, slider


def draw(height):
    fig, ax = sb.plots.subplots(figsize=(2, 1))
    ax.bar(0, height)
    ax.set_ylim(0, 3)
    return fig


def test_stored_slider_holds_every_frame_and_shows_the_chosen_one(monkeypatch):
    shown = []
    monkeypatch.setattr(slider, "display", lambda bundle, raw: shown.append(bundle))
    open_before = plt.get_fignums()
    sb.explore(draw, iter([1, 2, 3]), label="a<b", alt='A "bar".', start=1)
    (bundle,) = shown
    html = BeautifulSoup(bundle["text/html"], "html.parser")
    frames = html.select("img")
    assert [frame["style"] for frame in frames] == [
        "display: none",
        "",
        "display: none",
    ]
    assert len({frame["src"] for frame in frames}) == 3
    assert base64.b64decode(frames[0]["src"].split(",")[1])[8:12] == b"WEBP"
    assert frames[2]["alt"] == 'A "bar". Here a<b = 3.'
    assert (html.input["value"], html.input["max"], html.output.text) == ("1", "2", "2")
    assert set(bundle) == {"text/html", "text/plain"}
    assert plt.get_fignums() == open_before


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([0.1 + 0.2, 1000.0, np.int64(1024), "l1"], "0.3 1000 1024 l1"),
        ([1 / 3, 1.0], "0.333 1"),
        ([0.9, 0.9999, 0.99999], "0.9 0.9999 0.99999"),
        ([0.9, 0.9999], "0.9 0.9999"),
        ([1000.0, 1001.0, 1e-9], "1000 1001 1e-09"),
        ([12.345, 1024.0, 25_600.4, 1e6], "12.3 1024 25600 1e+06"),
    ],
)
def test_values_are_written_briefly_but_told_apart(values, names):
    assert live.value_names(values) == names.split()


@pytest.fixture
def notebook(monkeypatch):
    """Run cells in an IPython shell that passes for a kernel, and keep the figures."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(config=Config(HistoryManager={"enabled": False}))
    shell.kernel, figures = None, []
    shell.get_parent = lambda: {"metadata": {"cellId": "figure"}}
    for module in (live, slider):
        monkeypatch.setattr(module, "get_ipython", lambda: shell)
    monkeypatch.setattr(slider, "display", lambda bundle, raw: None)
    monkeypatch.setattr(live, "display", lambda box, include: figures.append(box))
    shell.user_ns.update(sb=sb, draw=draw, calls=[])

    def run(code, cell="figure"):
        shell.run_cell(code, cell_id=cell).raise_error()
        return figures[-1].children

    run.calls = shell.user_ns["calls"]
    return run


FIGURE = """
unit = 1
def height(n): return unit * n
def bar(n, by):
    calls.append((height(n), by))
    fig = draw(height(n))
    assert by != "<b>", f"{by} is no way"
    return fig
sb.explore(bar, [1, 2], label="n", alt="A bar.", controls={"by": ["a", "b", "<b>"]})
"""


def test_a_move_draws_again_from_the_variables_of_its_own_time(notebook):
    notebook(FIGURE)
    handle, menus, _, image = notebook("unit = height = None", cell="later")
    handle.index = 1
    taller = image.value
    menus.children[0].index = 1
    handle.index = 0
    assert notebook.calls[-3:] == [(2, "a"), (2, "b"), (1, "b")]
    assert image.value != taller


def test_an_error_takes_the_place_of_the_picture_until_the_next_move(notebook):
    _, menus, note, image = notebook(FIGURE)
    menus.children[0].index = 2
    assert "AssertionError: &lt;b&gt; is no way" in note.value
    assert (image.layout.display, plt.get_fignums()) == ("none", [])
    menus.children[0].index = 0
    assert (image.layout.display, note.value) == (None, "")


def test_running_the_cell_again_releases_its_widgets(notebook):
    notebook(FIGURE)
    count = len(widget._instances)
    notebook(FIGURE)
    assert len(widget._instances) == count


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"values": [1]}, "at least two"),
        ({"start": 2}, "index into values"),
        ({"start": 0.5}, "index into values"),
        ({"controls": {"norm": "l1"}}, "list of options"),
        ({"controls": {"seed": []}}, "list of options"),
        ({"alt": ""}, "alt must be"),
        ({"draw": lambda value: None}, "return fig"),
    ],
)
def test_bad_input_is_named(change, message):
    arguments = {"draw": draw, "values": [1, 2], "label": "n", "alt": "A bar."}
    with pytest.raises(ValueError, match=message):
        sb.explore(**arguments | change)
