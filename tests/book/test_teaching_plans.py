"""The Teaching guide's plans are whole, and no week is too long."""

import re

import nbformat
import pytest
import yaml
from conventions import opening
from notebook_rules import prose, words_of_prose

from tools.contents import BOOK, COURSEWORK, ROOT, contents, problem_sets

MOST_WORDS = 10_000
GUIDE = (BOOK / "teaching-guide.md").read_text(encoding="utf-8")
SIX_WEEKS, FULL_TERM = "A six-week plan", "A plan for a full term"
CITED = re.compile(
    r"(?:Theorem|Lemma|Proposition|Corollary|Definition|Exercise) (?:\w+\.)?\d+"
    r"|(?<= )\((?:\w+\.)?\d+\)"  # an equation
)

each_plan = pytest.mark.parametrize("plan", [SIX_WEEKS, FULL_TERM])


def weeks(plan):
    """For each week, the pages to read and the sets to hand out."""
    section = GUIDE.split(f"## {plan}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| \d+ \|(.*?)\|.*\|(.*?)\|$", section, re.M)
    return [
        (re.findall(r"\(([\w-]+)\.ipynb\)", reading), re.findall(r"set-\d+", sets))
        for reading, sets in rows
    ]


def read(page):
    return nbformat.read(BOOK / f"{page}.ipynb", as_version=4).cells


def required(cells):
    """The prose, less each "(optional)" section and the sections inside it."""
    kept, skipped_level = [], None
    for cell in prose(cells):
        for text in re.split(r"^(?=#+ )", cell.source, flags=re.M):
            heading = re.match(r"(#+) (.*)", text)
            if heading and (skipped_level is None or len(heading[1]) <= skipped_level):
                is_optional = heading[2].endswith("(optional)")
                skipped_level = len(heading[1]) if is_optional else None
            if skipped_level is None:
                kept.append(nbformat.v4.new_markdown_cell(text))
    return kept


def test_an_optional_section_ends_at_the_next_heading_of_its_level():
    text = [
        "# One\n\ntwo",
        "## No (optional)",
        "### No\n\nno",
        "no\n\n## Three\n\nfour",
    ]
    assert words_of_prose(required(map(nbformat.v4.new_markdown_cell, text))) == 4


@each_plan
def test_a_week_has_under_ten_thousand_words(plan):
    words = [
        sum(words_of_prose(required(read(page))) for page in pages)
        for pages, _ in weeks(plan)
    ]
    assert len(words) == (6 if plan == SIX_WEEKS else 13)
    assert min(words) > 0 and max(words) < MOST_WORDS, words


def test_the_term_has_every_required_page_and_every_set_once():
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    optional = config["sphinx"]["config"]["optional_pages"]
    needed = {
        name.removeprefix("book/")
        for name in contents()
        if re.match(r"book/(tour|a?\d)", name) and name not in optional
    }
    linked = [page for pages, _ in weeks(FULL_TERM) for page in pages]
    assert sorted(linked) == sorted(needed | {"a8-chaining"})
    sets = [name for _, names in weeks(FULL_TERM) for name in names]
    assert sorted(sets) == [path.stem for path in problem_sets()]


@each_plan
def test_a_set_cites_only_results_that_have_been_read(plan):
    stated = set()
    for pages, sets in weeks(plan):
        for cell in (cell for page in pages for cell in required(read(page))):
            if (start := opening(cell.source)) and start.number:
                stated.add(f"{start.kind.title()} {start.number}")
            stated |= {f"({tag})" for tag in re.findall(r"\\tag{(.*?)}", cell.source)}
        for name in sets:
            path = COURSEWORK / "source" / name / f"{name}.ipynb"
            cells = nbformat.read(path, as_version=4).cells
            asked = [c.source for c in cells if c.source.startswith("**Problem")]
            assert set(CITED.findall(" ".join(asked))) - stated == set(), name
