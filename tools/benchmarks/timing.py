"""Measure CPU time and memory."""

import multiprocessing
import signal
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

Result = TypeVar("Result")


def cpu_seconds(work: Callable[[], Result], runs: int = 5) -> tuple[float, Result]:
    """Return the median CPU time and the result; stop repeating after 1.5 seconds."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 1.5:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return statistics.median(times), result


def cpu_seconds_within(
    limit: float, work: Callable[[], float]
) -> tuple[float, float] | None:
    """Like ``cpu_seconds``, or None if a run takes over ``limit`` CPU seconds.

    Compiled solvers cannot be interrupted, so the work runs in a child process.
    """
    if sys.platform == "win32":
        raise RuntimeError("This table needs fork and a CPU timer: use Linux or macOS.")

    def limited() -> float:
        signal.setitimer(signal.ITIMER_PROF, limit)  # its signal ends the process
        return work()

    def child(sender: Connection) -> None:
        sender.send(cpu_seconds(limited, runs=3))

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=child, args=(sender,))
    process.start()
    process.join()
    if process.exitcode == -signal.SIGPROF:
        return None
    if process.exitcode != 0:
        raise RuntimeError(f"A baseline failed, with exit code {process.exitcode}.")
    return receiver.recv()


def peak_bytes(work: Callable[[], object]) -> int:
    """Return the most memory that Python and NumPy held at once for the work."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def import_seconds(statement: str) -> float:
    """Return the median CPU time of an import, each time in a new process."""
    clock = "time.process_time()"
    code = f"import time; start = {clock}; {statement}; print({clock} - start)"
    runs = (subprocess.check_output([sys.executable, "-c", code]) for _ in range(3))
    return statistics.median(map(float, runs))
