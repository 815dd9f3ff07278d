"""Run a notebook's code in this process, with no kernel to start and no pixels."""

import contextlib
import io
import tempfile
from collections.abc import Callable
from typing import Any
from unittest import mock

import matplotlib.pyplot as plt
from nbformat import NotebookNode

import simbook as sb


def run_quickly(notebook: NotebookNode, explore: Callable[..., None]) -> None:
    """Run every cell in an empty folder, with ``explore`` standing for the real one."""
    names: dict[str, Any] = {"__name__": "__main__", "display": print}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        mock.patch.object(sb, "explore", explore),
        mock.patch.object(sb, "source"),
        mock.patch.object(sb.plots, "show"),
    ):
        try:
            for number, cell in enumerate(notebook.cells):
                if cell.cell_type == "code":
                    run_cell(cell.source, number, names)
        finally:
            names.clear()  # let the page's temporary files go now


def run_cell(code: str, number: int, names: dict[str, Any]) -> None:
    try:
        exec(compile(code, f"<cell {number}>", "exec"), names)
    except Exception as error:
        error.add_note(f"Cell {number} is:\n{code}")
        raise
    finally:
        plt.close("all")
