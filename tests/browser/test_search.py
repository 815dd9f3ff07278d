"""Search on the built site: the statement comes first, and its link lands on it."""

import posixpath
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tools import chromium


def search(page, address, query):
    page.goto(f"{address}/search.html?{urlencode({'q': query})}")
    page.get_by_text(f"for “{query}”").wait_for()
    return page.locator("#search-results li")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("McDiarmid", "a1-concentration.html#lemma-1"),
        ("mcdiarmid's inequality", "a1-concentration.html#lemma-1"),
        ("(7)", "02b-main-results.html#equation-7"),
        ("eq. 7", "02b-main-results.html#equation-7"),
        ("Lemma A.2", "a2-rademacher-tools.html#lemma-a-2"),
        ("sb.certify", "../reference/comparing-the-certificates.html#simbook.certify"),
        ("Rademacher complexity", "02b-main-results.html#definition-1"),
        ("dual norm", "02a-formulation.html#proposition-2-2"),
        ("Khintchine", "a2-rademacher-tools.html#lemma-3"),
        ("Sauer-Shelah", "a4-general-bound.html#lemma-a-9"),
        ("Chapter 4", "04-similarity-bounds.html#bounds-for-similarity-learning"),
    ],
)
def test_a_name_or_number_finds_its_statement_first(page, address, query, first):
    link = search(page, address, query).first.locator("a")
    assert link.get_attribute("href") == posixpath.normpath(f"book/{first}")
    assert page.faults == []


@pytest.mark.parametrize("query", ["κ", "kappa", r"\kappa"])
def test_a_symbol_finds_its_meaning_and_then_its_uses(page, address, query):
    results = search(page, address, query)
    assert results.count() > 5
    results.first.locator("a").click()
    page.wait_for_url("**/notation.html#*")
    expect(page.locator("tr:target")).to_contain_text("κ")
    expect(page.locator("tr:target")).to_be_in_viewport()


def test_excerpts_are_readable_and_an_apostrophe_marks_no_stray_s(page, address):
    results = search(page, address, "Hoeffding's")
    marked = results.locator("mark").all_inner_texts()
    assert marked and all("Hoeffding" in word for word in marked)
    excerpts = " ".join(results.locator("p").all_inner_texts())
    assert not re.search(r"\\|\[formula\]", excerpts)


def test_more_results_follow_without_repeats(page, address):
    results = search(page, address, "norm")
    shown = results.count()
    page.get_by_text("More results").click()
    expect(results).to_have_count(2 * shown)
    links = results.locator("a").evaluate_all("links => links.map(a => a.href)")
    assert len(set(links)) == 2 * shown


def test_a_query_stays_text_and_a_miss_gets_advice(page, address):
    search(page, address, "<b>x</b>")
    assert page.locator("#search-status b").count() == 0
    assert search(page, address, "zebra").count() == 0
    expect(page.locator("#search-status")).to_contain_text("Try a name")


def test_from_the_search_button_to_the_lemma_on_a_phone(page, address):
    page.set_viewport_size({"width": 375, "height": 740})
    chromium.visit(page, f"{address}/book/index.html")
    page.locator(".search-button__button:visible").first.click()
    box = page.locator("input[type=search]:visible")
    box.fill("McDiarmid")
    box.press("Enter")
    first = page.locator("#search-results a").first
    first.wait_for()
    assert chromium.sideways_scroll(page) == 0
    first.click()
    page.locator("#lemma-1 mjx-container").first.wait_for()
    expect(page.locator("#lemma-1 strong").first).to_be_in_viewport()
    assert page.faults == []


def test_the_search_keys_and_buttons_work_on_the_search_page(page, address):
    search(page, address, "norm")
    field = page.locator("article input[type=search]")
    field.blur()
    page.keyboard.press("Control+k")
    expect(field).to_be_focused()
    page.locator(".search-button__button:visible").first.click()
    assert page.faults == []


@pytest.mark.parametrize("lost", ["pagefind.js", "pagefind-entry.json*", "*.pf_meta"])
def test_an_index_that_does_not_load_is_reported(page, address, lost):
    page.route(f"**/pagefind/{lost}", lambda route: route.abort())
    page.goto(f"{address}/search.html?q=norm")
    expect(page.locator("#search-status")).to_contain_text("could not be loaded")
