"""A progress bar for work that turns out to be long."""

import sys
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from functools import partial
from threading import Event, Thread
from typing import TypeVar

from tqdm import tqdm

Step = TypeVar("Step")

#: Work that ends sooner than this shows no progress bar.
QUIET_SECONDS = 3.0

_bar = partial(tqdm, delay=QUIET_SECONDS, leave=False, position=0)


def progress(
    steps: Iterable[Step], description: str, total: int | None = None
) -> Iterable[Step]:
    """Pass on ``steps``, with a bar once they have taken a few seconds.

    Only a terminal or a notebook gets a bar, and tqdm turns it off if the environment
    has ``TQDM_DISABLE=1``. Bars within bars take turns on one line.
    """
    in_notebook = "ipykernel" in sys.modules
    stream = sys.stdout if in_notebook else sys.stderr  # Jupyter paints stderr pink
    if not (in_notebook or (stream and stream.isatty())):
        return steps
    counted = total is not None or isinstance(steps, Sized)
    form = None if counted else "{desc}: {elapsed}"
    return _bar(steps, description, total, file=stream, bar_format=form)


@contextmanager
def clock(description: str) -> Iterator[None]:
    """Show the time that passes in a long call which has no steps to count."""
    finished = Event()
    seconds = iter(lambda: finished.wait(1), True)
    ticker = Thread(target=lambda: list(progress(seconds, description)), daemon=True)
    ticker.start()
    try:
        yield
    finally:
        finished.set()
        ticker.join()
