"""Make the site's pages ready for paper, and for standing in one document."""

import posixpath
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag

from tools.contents import TERMS

SCREEN_ONLY = (
    ".headerlink, .viewcode-link, .toctree-wrapper, .book-offers, .book-run, "
    "details.hide"
)
ONE_PANEL = 600  # CSS pixels; two such frames are legible side by side


def anchor(name: str, fragment: str = "") -> str:
    """The pages share one document, so an anchor has to name its page."""
    stem = name.replace("/", "-")
    return f"{stem}--{fragment}" if fragment else stem


def from_root(name: str, path: str) -> str:
    """Rewrite a path that is relative to the page ``name``."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))


def relink(link: Tag, name: str, names: list[str]) -> None:
    """Aim a link at its place in the PDF. One to the rest of the site becomes text."""
    url = urlsplit(str(link["href"]))
    if url.scheme:
        return
    target = from_root(name, url.path).removesuffix(".html") if url.path else name
    if target in names:
        link["href"] = "#" + anchor(target, url.fragment)
    else:
        del link["href"]


def frames_to_print(count: int, start: int) -> list[int]:
    """Both ends of a slider, and between them the frame at which it starts."""
    between = start if 0 < start < count - 1 else count // 2
    return sorted({0, between, count - 1})


def lay_out_frames(slider: Tag) -> None:
    """Replace a slider by a few of its frames, each under its value."""
    label = slider.select(".simbook-control > span")[0].text
    frames, start = slider.select("img"), int(str(slider.select("input")[0]["value"]))
    slider.clear()
    for index in frames_to_print(len(frames), start):
        frame, figure, value = frames[index], Tag(name="figure"), Tag(name="figcaption")
        del frame["style"]
        value.string = f"{label} = {frame['data-value']}"
        figure["class"] = "wide" if int(str(frame["width"])) > ONE_PANEL else "narrow"
        figure.extend([value, frame])
        slider.append(figure)


def read_article(site: Path, name: str, names: list[str]) -> Tag:
    """Take the text of one built page, ready to stand beside the others."""
    html = (site / f"{name}.html").read_text(encoding="utf-8")
    (article,) = BeautifulSoup(html, "html.parser").select("article.bd-article")
    for unwanted in article.select(SCREEN_ONLY):
        unwanted.extract()
    for slider in article.select(".simbook-slider"):
        lay_out_frames(slider)
    for element in article.select("[id]"):
        element["id"] = anchor(name, str(element["id"]))
    for link in article.select("a[href]"):
        relink(link, name, names)
    for link in article.select("td a[href]") if name == TERMS else []:
        link.append(Tag(name="span", attrs={"class": "book-page"}))
    for image in article.select("img:not([src^='data:'])"):
        image["src"] = (site / from_root(name, str(image["src"]))).as_uri()
    for fold in article.select("details"):
        fold["open"] = ""
    article["id"] = anchor(name)
    return article
