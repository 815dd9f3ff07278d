"""Every page of the built site, as a reader meets it on a desktop and on a phone."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tools import chromium
from tools.contents import contents

PHONE = {"width": 375, "height": 740}
SCROLLS_IN_SECRET = """() =>
    [...document.querySelectorAll("article :not(mjx-container *)")]
    .filter(box => box.scrollWidth > box.clientWidth + 2)
    .filter(box => ["auto", "scroll"].includes(getComputedStyle(box).overflowX))
    .filter(box => !getComputedStyle(box).backgroundImage.includes("scroll.svg"))
    .map(box => box.outerHTML.slice(0, 80))"""

FRAMES_SHOWN = """() => {
    const slider = document.activeElement.closest(".simbook-slider");
    const label = slider.querySelector("output").textContent;
    return [...slider.querySelectorAll("img")]
    .filter(x => x.checkVisibility({visibilityProperty: true}) && x.offsetHeight)
    .map(x => ({label, value: x.dataset.value, width: x.naturalWidth, source: x.src}));
}"""


def slider_faults(page):
    """Walk each slider from end to end with the keyboard."""
    for number, slider in enumerate(page.locator(".simbook-slider").all(), start=1):
        control, frames = slider.locator("input"), slider.locator("img").count()
        control.focus()
        pictures = set()
        for key in ["Home"] + ["ArrowRight"] * (frames - 1):
            page.keyboard.press(key)
            (shown,) = page.evaluate(FRAMES_SHOWN)
            assert shown["width"] > 0 and shown["value"] == shown["label"]
            pictures.add(shown["source"])
        if len(pictures) < 2:
            yield f"Slider {number} does not change its picture."


def layout_faults(page):
    if extra := chromium.sideways_scroll(page):
        yield f"{extra} px of sideways scroll at {page.viewport_size['width']} px."


def phone_faults(page):
    yield from chromium.wide_formulas(page, ".book-theorem")
    for slider in page.locator(".simbook-slider input").all():
        if slider.bounding_box()["width"] < 180:
            yield "A slider is too narrow for a finger."
    for text in page.evaluate(SCROLLS_IN_SECRET):
        yield f"Nothing shows that this scrolls: {text}"


@pytest.mark.parametrize("name", contents())
def test_page(page, address, name):
    chromium.visit(page, f"{address}/{name}.html")
    assert page.locator("article h1").count() == 1
    assert page.locator(".book-solution details[open]").count() == 0
    chromium.open_folds(page)
    faults = [*chromium.maths_errors(page), *layout_faults(page), *slider_faults(page)]
    page.set_viewport_size(PHONE)
    chromium.settle(page)
    faults += [*layout_faults(page), *slider_faults(page), *phone_faults(page)]
    assert faults + page.faults == []


def test_front_door_leads_to_the_first_page(page, address):
    page.goto(address)
    page.wait_for_url(f"**/{contents()[0]}.html")


def test_phone_menu_leads_to_another_page(page, address):
    first, second = contents()[:2]
    page.set_viewport_size(PHONE)
    chromium.visit(page, f"{address}/{first}.html")
    link = page.locator(f".bd-sidebar-primary a[href='{second.split('/')[-1]}.html']")
    assert not link.is_visible()
    page.locator(".bd-header-article .primary-toggle").click()
    link.click()
    page.wait_for_url(f"**/{second}.html")
    assert page.faults == []


def test_phone_drawer_closes_on_the_section_that_was_tapped(page, address):
    page.set_viewport_size(PHONE)
    chromium.visit(page, f"{address}/book/notation.html")
    page.locator(".bd-header-article .secondary-toggle").click()
    link = page.locator(".bd-sidebar-secondary a").nth(2)
    link.click()
    expect(page.locator(".bd-sidebar-secondary")).to_be_hidden()
    expect(link).not_to_be_in_viewport()
    expect(page.locator(f"{link.get_attribute('href')} > h2")).to_be_in_viewport()


def test_icons_come_from_the_font_alone(page, address):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    chromium.visit(page, f"{address}/{contents()[0]}.html")
    assert not [url for url in requests if "fontawesome" in url and "/js/" in url]
    assert page.locator(".primary-toggle .fa-bars").bounding_box()["width"] > 10


def test_a_figure_has_no_ground_of_its_own_in_the_dark(page, address):
    page.emulate_media(color_scheme="dark")
    chromium.visit(page, f"{address}/book/tour.html")
    figure = page.locator(".cell_output img:visible").first
    shot = Image.open(io.BytesIO(figure.screenshot())).convert("RGB")
    ground = max(shot.getcolors(shot.width * shot.height))[1]
    behind = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert f"rgb{ground}" == behind


def test_a_link_to_a_figure_shows_the_picture(page, address):
    chromium.visit(page, f"{address}/book/01-introduction.html#figure-1-3")
    expect(page.locator("#figure-1-3")).to_be_in_viewport()
    picture = page.locator(".cell:has(+ #figure-1-3) img:visible")
    expect(picture).to_be_in_viewport(ratio=1)


def test_tab_passes_over_formulas(page, address):
    chromium.visit(page, f"{address}/book/notation.html")
    stops = page.locator("mjx-container").evaluate_all("x => x.map(m => m.tabIndex)")
    assert set(stops) == {-1}


def test_a_page_is_printed_light_from_the_dark_theme(page, address):
    page.emulate_media(color_scheme="dark")
    chromium.visit(page, f"{address}/book/index.html")
    for event, theme in [("beforeprint", "light"), ("afterprint", "dark")]:
        page.evaluate("name => dispatchEvent(new Event(name))", event)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)


def test_faults_are_noticed(page, tmp_path):
    (tmp_path / "index.html").write_text(
        '<main><img src="gone.png"><script>nothing()</script>'
        '<p style="width: 3000px">$x$ <span class="math">y</span></p></main>'
    )
    with chromium.serve(tmp_path) as url:
        chromium.visit(page, url)
    found = " ".join([*chromium.maths_errors(page), *layout_faults(page), *page.faults])
    for fault in ["404", "Script error", "sideways", "Not typeset", "TeX in the prose"]:
        assert fault in found
