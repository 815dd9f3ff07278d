"""The PDF of a small book."""

import pytest
import small_book
from pypdf import PdfReader

from tools import chromium, site
from tools.pdf_pages import frames_to_print


@pytest.fixture(scope="module")
def root(browser_is_installed, tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    small_book.write(root, "[Theorem 1](second.ipynb#theorem-1)")
    assert site.build_site(root, root / "site", with_pdf=True) == []
    return root


@pytest.fixture(scope="module")
def pdf(root):
    return PdfReader(root / "site/simbook.pdf")


def text(page):
    return " ".join(page.extract_text().split())


def test_the_site_offers_it(root):
    assert "'../simbook.pdf'" in (root / "site/book/index.html").read_text("utf-8")


def test_contents_give_the_right_pages(pdf):
    last = len(pdf.pages) - 1  # but for the index
    lines = f"Front 3 Ordering 4. Order 4 5. Again 5 5b. More (optional) {last}"
    assert lines in text(pdf.pages[1])
    assert text(pdf.pages[3]).startswith("4 4. Order")  # the page number comes first
    assert "step = 1 5b. More" in text(pdf.pages[-2])  # with no new sheet
    front, part, [first, second, [later], _] = pdf.outline
    assert (part.title, later.title) == ("Ordering", "5b. More (optional)")
    marks = (front, part, first, second, later)
    assert [pdf.get_destination_page_number(m) + 1 for m in marks] == [3, 4, 4, 5, last]
    assert pdf.metadata.title.startswith("Guaranteed Classification")


def test_the_index_gives_the_right_page(pdf):
    assert "order ranking Theorem 1, p. 5" in text(pdf.pages[-1])


def test_link_reaches_the_restated_theorem(pdf):
    (link,) = pdf.pages[2].annotations
    place = pdf.named_destinations[link.get_object()["/Dest"]]
    assert pdf.get_destination_page_number(place) == 4


def test_chapter_is_whole(pdf):
    chapter = text(pdf.pages[3])
    for shown in ["The answer is", "print(1 + 1)", "endofline", "last"]:
        assert shown in chapter
    assert "aligned" not in chapter
    assert len(pdf.pages[3].images) == 1


def test_a_wide_picture_does_not_shrink_the_text(pdf):
    points = []

    def measure(words, page_matrix, text_matrix, font, size):
        if "The answer is" in words:
            points.append(size * page_matrix[0] * text_matrix[0])

    pdf.pages[3].extract_text(visitor_text=measure)
    assert points == [pytest.approx(10.5, abs=0.1)]


def test_listing_and_three_frames_of_the_slider_are_printed(pdf):
    printed = text(pdf.pages[4])
    assert "def mean(values):" in printed
    assert "depth = v depth = w depth = z" in printed
    assert "Run the notebook" not in printed
    assert len(pdf.pages[4].images) == 3


@pytest.mark.parametrize(
    ("count", "start", "frames"), [(9, 0, [0, 4, 8]), (9, 8, [0, 4, 8]), (2, 0, [0, 1])]
)
def test_a_slider_that_starts_at_an_end_prints_its_middle(count, start, frames):
    assert frames_to_print(count, start) == frames


def test_long_cells_leave_no_page_half_empty(pdf):
    def lowest_line(page):
        heights = []

        def measure(words, page_matrix, text_matrix, font, size):
            if words.strip() and not words.strip().isdigit():  # not the page's number
                heights.append(page_matrix[3] * text_matrix[5] + page_matrix[5])

        page.extract_text(visitor_text=measure)
        return min(heights) / page.mediabox.height

    assert len(pdf.pages) >= 7
    assert max(map(lowest_line, pdf.pages[4:-2])) < 0.2


def test_a_slow_load_ends_in_advice(page, tmp_path, monkeypatch):
    monkeypatch.setattr(chromium, "PATIENCE", 0.2)
    page.route("**/book.html", lambda route: None)  # never answered
    with chromium.serve(tmp_path) as url, pytest.raises(SystemExit, match="try again"):
        chromium.visit(page, f"{url}/book.html")
