"""Print the built site as one PDF, with contents, bookmarks and open solutions.

``python -m tools.site --pdf`` calls this.
"""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from bs4 import Tag
from jinja2 import Template
from pypdf import PdfReader, PdfWriter

from tools import chromium
from tools.contents import contents, entries, read_toc
from tools.pdf_pages import read_article
from tools.plain_maths import plain_text

# The width of the text on A4 paper, inside the margins set in pdf.html, in CSS pixels.
TEXT_WIDTH = 642
WRITE_PAGE_NUMBERS = """numbers => document.querySelectorAll("a > .book-page")
    .forEach(n => n.textContent = numbers[n.parentElement.hash.slice(1)])"""


class Heading(NamedTuple):
    """A line of the contents: a part, chapter, later page or section."""

    kind: str
    anchor: str
    text: str


def later_pages(toc: dict[str, Any]) -> list[str]:
    """The pages that continue a chapter, and so do not start a new sheet."""
    chapters = [chapter for part in toc["parts"] for chapter in part["chapters"]]
    return [name for chapter in chapters for name in entries(chapter)[1:]]


def headings_in(toc: dict[str, Any], articles: dict[str, Tag]) -> Iterator[Heading]:
    parts = {entries(part)[0]: part["caption"] for part in toc["parts"]}
    later = later_pages(toc)
    for name, article in articles.items():
        if name in parts:
            yield Heading("part", str(article["id"]), parts[name])
        for title in article.select("section > :is(h1, h2)"):
            page_kind = "page" if name in later else "chapter"
            kind = page_kind if title.name == "h1" else "section"
            yield Heading(kind, str(title.find_parents("section")[0]["id"]), title.text)


def assemble(
    root: Path, site: Path, articles: list[Tag], headings: list[Heading]
) -> str:
    """One HTML document: the title, the contents, and every page in order."""
    template = Path(__file__).with_name("pdf.html").read_text(encoding="utf-8")
    return Template(template).render(
        book=yaml.safe_load((root / "_config.yml").read_text(encoding="utf-8")),
        static=(site / "_static").as_uri(),
        headings=headings,
        articles=articles,
    )


def page_numbers(pdf: bytes) -> dict[str, int]:
    """The page on which each anchor has fallen."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.lstrip("/"): (reader.get_destination_page_number(place) or 0) + 1
        for name, place in reader.named_destinations.items()
    }


def bookmarked(pdf: bytes, headings: list[Heading], numbers: dict[str, int]) -> bytes:
    """Add the outline. Chromium's own repeats each title that opens a page."""
    writer = PdfWriter(io.BytesIO(pdf), incremental=True)
    latest: dict[str, Any] = {}
    for kind, place, text in headings:
        parent = {"chapter": "part", "page": "chapter", "section": "page"}.get(kind, "")
        latest[kind] = writer.add_outline_item(
            title=plain_text(text),
            page_number=numbers[place] - 1,
            parent=latest.get(parent),
            is_open=kind == "part",
        )
        if kind == "chapter":  # which is also its own first page
            latest["page"] = latest[kind]
    result = io.BytesIO()
    writer.write(result)
    return result.getvalue()


def print_book(root: Path, site: Path) -> bytes:
    """Print twice: the first copy gives the page numbers for contents and index."""
    names, toc = contents(root), read_toc(root)
    articles = {name: read_article(site, name, names) for name in names}
    for name in later_pages(toc):
        articles[name]["class"] = "bd-article book-later"
    headings = list(headings_in(toc, articles))
    html = assemble(root, site, list(articles.values()), headings)
    with tempfile.TemporaryDirectory() as folder, chromium.launch() as browser:
        document = Path(folder) / "book.html"
        document.write_text(html, encoding="utf-8")
        page = browser.new_page(viewport={"width": TEXT_WIDTH, "height": 900})
        page.emulate_media(media="print")
        chromium.visit(page, document.as_uri())
        problems = chromium.maths_errors(page)
        problems += chromium.run_script(page, "fit_to_paper.js")
        if extra := chromium.sideways_scroll(page):  # Chromium would shrink every page
            problems.append(f"Something is {extra} px wider than the paper.")
        if problems:
            raise SystemExit("\n".join(["The book cannot be printed:", *problems]))
        numbers = page_numbers(page.pdf(prefer_css_page_size=True))
        page.evaluate(WRITE_PAGE_NUMBERS, numbers)
        pdf = page.pdf(prefer_css_page_size=True)
    return bookmarked(pdf, headings, numbers)
