"""Index the built site for Pagefind, one passage at a time.

A passage is a numbered statement, equation or exercise, an entry of the API or of the
references, a row of the notation, or what is left of a section. Each has an anchor, so
a hit opens at the right place. book/_static/search.js asks the index.
"""

import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from bs4.filter import SoupStrainer

from tools.contents import TERMS, contents
from tools.plain_maths import plain_text

NOT_TEXT = (
    "style, script, summary, .headerlink, .viewcode-link, .toctree-wrapper, "
    ".book-run, .simbook-slider, .book-solution, .cell:not(.tag_listing), "
    ".highlight-default"
)
STATEMENT = re.compile(r"(\w+ [\w.]*\d)(?: \((.*)\))?")
CITED = re.compile(r"(?<!\S)\(([\w.]*\d)\)")
PAGE_NUMBER = re.compile(r"(A?\d+[a-z]?)\. ")
GREEK = re.compile("[Α-Ωα-ωϵ]")
# In the name of a statement, these words do not tell it from the others.
COMMON = {"inequality", "lemma", "theorem", "bound", "the", "a", "an", "of", "for"}


@dataclass
class Passage:
    """``names`` are the queries for which it comes before any hit in the text."""

    anchor: str
    title: str
    text: str
    names: list[str] = field(default_factory=list)
    tex: str = ""


def plain_name(text: str) -> str:
    """The same rule as ``plainName`` in search.js."""
    text = unicodedata.normalize("NFKD", text).lower()
    text = re.sub(r"['’]s\b|[\u0300-\u036f()\\$_^{}]", "", text)
    return re.sub(r"[\s–-]+", " ", text).strip()


def greek_names(text: str) -> list[str]:
    """Each Greek letter in the text, by itself and spelt out."""
    letters = sorted(set(GREEK.findall(text)))
    spelt = [unicodedata.name(unicodedata.normalize("NFKC", x)) for x in letters]
    return letters + [x.split()[-1].lower().replace("lamda", "lambda") for x in spelt]


def words(element: Tag) -> str:
    return plain_text(element.get_text())


def take_equations(article: Tag) -> Iterator[Passage]:
    """A result shows an equation typeset. The text around it keeps only its number."""
    for row in article.select(".book-equation[id]"):
        formula, number = row.select(".math, .book-number")
        title = f"Equation {number.text}"
        yield Passage(str(row["id"]), title, title, [number.text], formula.text.strip())
    for formula in article.select("div.math"):
        tags = re.findall(r"\\tag\{(.*?)\}", formula.text)
        if tags and formula.has_attr("id"):  # several lines, each with its number
            title = "Equations " + ", ".join(f"({tag})" for tag in tags)
            yield Passage(str(formula["id"]), title, title, tags, formula.text.strip())
        formula.string = " … "


def take_boxes(article: Tag) -> Iterator[Passage]:
    for box in article.select(".book-box[id]"):
        title = words(box.select("strong")[0].extract()).rstrip(".")
        label = STATEMENT.match(title)
        names = [label[1]] if label else []
        if label and label[2] and "book-statement" in box["class"]:
            name = plain_name(label[2].split(",")[0])
            telling = [word for word in name.split() if word not in COMMON]
            names += [name, " ".join(telling)]
        yield Passage(str(box["id"]), title, words(box.extract()), names)


def take_api_entries(article: Tag) -> Iterator[Passage]:
    for signature in reversed(article.select("dl.py > dt[id]")):  # members first
        anchor = str(signature["id"])
        short = anchor.removeprefix("simbook.")
        text = words(signature.find_next_siblings("dd")[0].extract())
        names = [anchor, f"sb.{short}", short]
        if short.split(".")[0].islower():  # "fit" alone does not mean one class's
            names.append(short.split(".")[-1])
        yield Passage(anchor, f"sb.{short}", text, names)
        signature.extract()


def take_references(article: Tag) -> Iterator[Passage]:
    for mark in article.select("p > a[id]:not([href]):first-child"):
        text = words(mark.find_parents("p")[0].extract())
        yield Passage(str(mark["id"]), text.split(").")[0] + ")", text)


def take_symbols(article: Tag) -> Iterator[Passage]:
    """The rows of a table whose first column is headed "Symbol"."""
    for table in article.select("table:has(th)"):
        if words(table.select("th")[0]) != "Symbol":
            continue
        for row in table.select("tbody tr"):
            symbol, *meaning = row.select("td")
            names = []
            for formula in symbol.select(".math"):
                name = words(formula).split("(")[0]
                names += [name, formula.text.strip()[2:-2]]
                names += greek_names(name) if len(name) == 1 else []
            text = " · ".join(filter(None, map(words, meaning)))
            yield Passage(str(row["id"]), words(symbol), text, names)
        table.extract()


def take_sections(article: Tag) -> Iterator[Passage]:
    for section in reversed(article.select("section[id]")):  # subsections first
        title = words(section.select(":is(h1, h2, h3, h4, h5, h6)")[0].extract())
        yield Passage(str(section["id"]), title, words(section.extract()) or title)


def passages(html: str) -> list[Passage]:
    """Take a page apart. The last passage is its opening, with its title."""
    article = BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("article"))
    for element in article.select(NOT_TEXT):
        element.extract()
    for element in article.find_all(["br", "td"]):
        element.append(" ")
    steps = (
        take_equations,
        take_boxes,
        take_api_entries,
        take_references,
        take_symbols,
        take_sections,
    )
    found = [passage for take in steps for passage in take(article)]
    if number := PAGE_NUMBER.match(found[-1].title):
        kinds = ("page", "appendix" if number[1].startswith("A") else "chapter")
        found[-1].names += [f"{kind} {number[1]}" for kind in kinds]
    return found


def terms_by_place(site: Path) -> dict[str, list[str]]:
    """Each term's spellings, under the first link in its row of the index of terms."""
    found: dict[str, list[str]] = defaultdict(list)
    html = (site / f"{TERMS}.html").read_text(encoding="utf-8")
    for row in BeautifulSoup(html, "html.parser").select("article tbody tr"):
        term, others, places = row.select("td")
        place = f"book/{places.select('a')[0]['href']}"
        found[place] += [words(term), *filter(None, words(others).split(", "))]
    return found


def as_page(passage: Passage, page_title: str, place: int, terms: list[str]) -> str:
    meta = {
        "title": passage.title,
        "page": page_title,
        "tex": passage.tex,
        "symbols": " ".join(greek_names(passage.text)),
    }
    fields = [("meta", key, value) for key, value in meta.items()]
    fields += [("filter", "name", plain_name(name)) for name in passage.names]
    fields += [("filter", "term", plain_name(term)) for term in terms]
    fields += [("filter", "cites", plain_name(n)) for n in CITED.findall(passage.text)]
    fields += [("sort", "place", str(place))]
    head = "".join(
        f'<meta data-pagefind-{kind}="{key}[content]" content="{escape(value)}">'
        for kind, key, value in fields
        if value
    )
    body = escape(passage.text, quote=False)
    return f'<html lang="en"><head>{head}</head><body>{body}</body></html>'


def write_index(root: Path, site: Path) -> None:
    """Pagefind indexes pages, so give it each passage as a page of its own."""
    terms = terms_by_place(site)
    with tempfile.TemporaryDirectory() as folder:
        for place, name in enumerate(contents(root)):
            found = passages((site / f"{name}.html").read_text(encoding="utf-8"))
            for number, passage in enumerate(found):
                path = Path(folder, str(number), name, f"{passage.anchor}.html")
                path.parent.mkdir(parents=True)
                anchor = "" if passage is found[-1] else f"#{passage.anchor}"
                own = terms.pop(f"{name}.html{anchor}", [])
                path.write_text(as_page(passage, found[-1].title, place, own), "utf-8")
        if terms:
            raise SystemExit(f"The index of terms links to no passage: {list(terms)}")
        pagefind = [sys.executable, "-m", "pagefind", "--silent", "--keep-index-url"]
        places = ["--site", folder, "--output-path", str(site.resolve() / "pagefind")]
        subprocess.run([*pagefind, *places], check=True)
