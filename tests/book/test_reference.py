"""The API reference is whole, and can be used without reading the paper."""

import inspect
import re

import pytest

import simbook as sb
from tools import reference
from tools.contents import INDEX

NAMES = [name for topic in reference.topics() for name in topic.names]


def entries():
    """Each public function or class, and each public method that we wrote."""
    for name in NAMES:
        found = reference.public(name)
        yield name, found
        for member, method in inspect.getmembers(found, inspect.isfunction):
            is_ours = method.__module__.startswith("simbook")
            if is_ours and not member.startswith("_"):
                yield f"{name}.{member}", method


ENTRIES = dict(entries())


def explained(found):
    """The names that a docstring lists, each with words of its own beneath it."""
    text = inspect.getdoc(found) or ""
    lines = re.findall(r"^([\w*][\w*, ]*)(?: :.*)?\n {4}(?!As for)\S", text, re.M)
    return {name.strip("* ") for line in lines for name in line.split(",")}


def test_the_summaries_are_those_of_the_docstrings():
    assert INDEX.read_text("utf-8") == reference.fresh_index(), "Run tools.reference."


def test_everything_at_the_top_of_the_package_is_listed():
    offered = [getattr(sb, name) for name in sb.__all__]
    listed = [reference.public(name) for name in NAMES]
    assert [x for x in offered if callable(x) and x not in listed] == []


@pytest.mark.parametrize("name", ENTRIES)
def test_every_parameter_is_explained(name):
    parameters = set(inspect.signature(ENTRIES[name]).parameters)
    unnamed = {"self", "args", "kwargs"}
    missing = {name for name in parameters - unnamed if not name.startswith("_")}
    assert missing - explained(ENTRIES[name]) == set()


@pytest.mark.parametrize("name", NAMES)
def test_every_entry_has_an_example(name):
    """conftest.py runs each with nothing but ``sb``."""
    assert ">>> " in inspect.getdoc(reference.public(name))
