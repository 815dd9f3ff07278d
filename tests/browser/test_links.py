"""Every link, anchor and picture in the built site leads somewhere."""

from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from tools.contents import contents


@cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parse(path).select("[id]")}


def broken_links(path):
    for element in parse(path).select("a[href], img[src]"):
        address = element.get("href", element.get("src"))
        url = urlsplit(address)
        if url.scheme:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        if not target.is_file() or (
            url.fragment and unquote(url.fragment) not in anchors(target)
        ):
            yield address


@pytest.mark.parametrize("name", contents())
def test_links_lead_somewhere(built_site, name):
    assert list(broken_links(built_site / f"{name}.html")) == []


def test_the_source_pages_lead_back_to_the_reference(built_site):
    pages = list(built_site.glob("_modules/simbook/**/*.html"))
    assert pages and [link for path in pages for link in broken_links(path)] == []


@pytest.mark.parametrize("name", contents())
def test_pictures_are_described(built_site, name):
    for image in parse(built_site / f"{name}.html").select("article img"):
        assert " " in image.get("alt", ""), image["src"][:80]


def test_broken_links_are_noticed(tmp_path):
    (tmp_path / "b.html").write_text('<p id="here"></p>')
    links = ["b.html#here", "b.html#gone", "c.html", "#gone"]
    (tmp_path / "a.html").write_text("".join(f'<a href="{x}"></a>' for x in links))
    assert list(broken_links(tmp_path / "a.html")) == links[1:]
