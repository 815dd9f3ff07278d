"""A browser, and the built site on loopback. In CI, a missing one is a failure."""

import os
from urllib.parse import urlsplit

import pytest

from tools import chromium
from tools.contents import SITE


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def browser_is_installed():
    if chromium.find_browser() is None:
        unavailable(chromium.NOT_FOUND)


@pytest.fixture(scope="module")
def browser(browser_is_installed):
    with chromium.launch() as running:
        yield running


@pytest.fixture(scope="module")
def built_site():
    if not (SITE / "index.html").exists():
        unavailable("The site is not built: run `make html` first.")
    return SITE


@pytest.fixture(scope="module")
def address(built_site):
    with chromium.serve(built_site) as url:
        yield url


@pytest.fixture(scope="module")
def window(browser):
    """A desktop window, kept open by a blank tab, since a new one costs a second."""
    with browser.new_context(viewport={"width": 1366, "height": 900}) as window:
        window.new_page()
        yield window


@pytest.fixture
def page(window):
    """A fresh tab. ``page.faults`` collects what went wrong in it."""
    page = window.new_page()
    page.set_default_timeout(60_000)
    page.faults = []

    def refuse(route):
        page.faults.append(f"Outside request: {route.request.url}")
        route.abort()

    def check(response):
        if response.status >= 400:
            page.faults.append(f"Status {response.status}: {response.url}")

    page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
    page.on("response", check)
    page.on("pageerror", lambda error: page.faults.append(f"Script error: {error}"))
    yield page
    page.close()
