"""Settings for every test, notebooks included."""

import os
import sys

import pytest

import simbook

# A progress bar would differ from a notebook's stored output.
os.environ["TQDM_DISABLE"] = "1"
# Run All skips the solutions, and nbval must not.
os.environ["SIMBOOK_RUN_SOLUTIONS"] = "1"


@pytest.fixture(autouse=True)
def close_figures():
    """The examples in docstrings leave theirs open, as a reader's would be."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under ``--dist loadgroup``, keep a file's tests together unless they opt out.

    A notebook's cells share a kernel, and a module's tests share their fixtures.
    """
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.name))


@pytest.fixture(autouse=True)
def examples_know_only_sb(request):
    """Run a docstring's example as it is when pasted after ``import simbook as sb``."""
    if isinstance(request.node, pytest.DoctestItem):
        request.node.dtest.globs = {"__name__": "__main__", "sb": simbook}
