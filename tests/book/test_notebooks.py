"""Every notebook keeps the conventions in notebook_rules.py and editing.py."""

import re
from collections import defaultdict

import editing
import nbformat
import notebook_rules as rules
import pytest

from tools.contents import ROOT, contents, notebooks, pages

LARGEST_NOTEBOOK = 1_200_000
EDITABLE = [
    path
    for path in notebooks()
    if re.match(r"tour|\d\d", path.name)
    or "sb.setting(" in path.read_text(encoding="utf-8")
]


def read(path):
    return nbformat.read(path, as_version=4)


def cells_of(paths):
    return [cell for path in paths for cell in read(path).cells]


def chapters(pattern):
    """Group notebooks by chapter: 02a and 02b make "2"; a1 and a2 make "A"."""
    groups = defaultdict(list)
    for path in notebooks():
        if match := re.match(pattern, path.name):
            groups[match[1].lstrip("0").upper()].append(path)
    return [
        pytest.param(name, paths, id="+".join(path.stem for path in paths))
        for name, paths in groups.items()
    ]


def assert_kept(breaches):
    if messages := list(breaches):
        pytest.fail("\n".join(messages), pytrace=False)


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)
def test_conventions(path):
    notebook = read(path)
    nbformat.validate(notebook)
    every_rule = rules.NOTEBOOK_RULES + editing.EDITING_RULES
    assert_kept(breach for rule in every_rule for breach in rule(notebook))


@pytest.mark.parametrize("path", EDITABLE, ids=lambda path: path.stem)
def test_settings(path):
    assert_kept(editing.settings_stand_in_one_cell(read(path)))


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)
def test_size(path):
    assert path.stat().st_size <= LARGEST_NOTEBOOK


@pytest.mark.parametrize(("chapter", "paths"), chapters(r"(\d\d|a(?=\d))"))
def test_numbering(chapter, paths):
    assert_kept(rules.numbering_runs_on(chapter, cells_of(paths)))


@pytest.mark.parametrize(("chapter", "paths"), chapters(r"(\d\d)"))
def test_chapter_has_enough_to_do_and_see(chapter, paths):
    assert_kept(rules.chapter_is_full(chapter, cells_of(paths)))


@pytest.mark.parametrize("name", rules.NEED_A_LIVE_FIGURE)
def test_chapter_has_a_live_figure(name):
    paths = [path for path in notebooks() if path.name.startswith(name)]
    assert_kept(rules.has_a_live_figure(name, cells_of(paths)))


def test_book_has_enough_to_do_and_see():
    count = rules.tally(cells_of(notebooks()))
    assert count["exercises"] >= 60
    assert count["figures"] >= 50
    assert count["sliders"] >= 8


def test_contents_list_every_page_and_nothing_else():
    names = [path.relative_to(ROOT).with_suffix("").as_posix() for path in pages()]
    assert_kept(rules.contents_match_pages(contents(), names))
