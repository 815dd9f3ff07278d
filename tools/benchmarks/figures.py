"""Time the moves of every live figure in the book, against half a second.

python -m tools.benchmarks.figures                   # every page
python -m tools.benchmarks.figures book/tour.ipynb   # just this one

A move is the kernel's work: to call ``draw`` and to encode the picture. We try every
value of the slider, and every option of each menu at both ends of the slider. The time
is that of the processor, on one thread, so other programs disturb it little. Each page
has a process to itself, as it has a kernel.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
from threadpoolctl import threadpool_limits

from simbook.display.pictures import draw_frame
from tools.contents import notebooks
from tools.quick_run import run_quickly

LONGEST_MOVE = 0.5  # seconds

Position = tuple[Any, dict[str, Any]]


def positions(values: list[Any], menus: dict[str, list[Any]]) -> Iterator[Position]:
    firsts = {name: options[0] for name, options in menus.items()}
    for value in values:
        yield value, firsts
    for name, options in menus.items():
        for option in options[1:]:
            for value in (values[0], values[-1]):
                yield value, firsts | {name: option}


def seconds(draw: Callable[..., Any], position: Position) -> float:
    before = time.process_time()
    draw_frame(draw, *position, "live")
    return time.process_time() - before


def time_page(path: Path) -> list[tuple[str, float, float, Position]]:
    """For each figure: its label, its median and longest move, and where that is."""
    rows = []

    def explore(
        draw: Any, values: Any, *, label: str, controls: Any = None, **rest: Any
    ) -> None:
        menus = {name: list(options) for name, options in (controls or {}).items()}
        tried = list(positions(list(values), menus))
        seconds(draw, tried[0])  # a reader's kernel has drawn the stored frames
        times = [seconds(draw, position) for position in tried]
        rows.append((label, median(times), max(times), tried[times.index(max(times))]))

    with threadpool_limits(1):
        run_quickly(nbformat.read(path, as_version=4), explore)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the live figures.")
    parser.add_argument("paths", nargs="*", type=Path, help="default: every notebook")
    paths = parser.parse_args().paths or notebooks()
    slow = 0
    for path in [path for path in paths if "sb.explore(" in path.read_text("utf-8")]:
        with ProcessPoolExecutor(1) as process:
            rows = process.submit(time_page, path).result()
        for label, usual, longest, (value, choices) in rows:
            slow += longest > LONGEST_MOVE
            print(
                f"{path.stem}, {label}: median {usual:.2f} s, longest {longest:.2f} s"
                + (f", TOO SLOW at {value} {choices}" * (longest > LONGEST_MOVE)),
                flush=True,
            )
    if slow:
        sys.exit(f"Figures with a move of over {LONGEST_MOVE} s: {slow}.")


if __name__ == "__main__":
    main()
