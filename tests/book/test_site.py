"""The build of the site, with the extensions in book/_ext, tried on a small book."""

import re
import subprocess
import zipfile

import nbformat
import pytest
import small_book
from bs4 import BeautifulSoup
from conventions import Opening, opening, slug
from repository import button_options
from sphinx.errors import ConfigError

from tools import handouts, site

GOOD_LINKS = ["first#theorem-1", "second#theorem-1", "first#equation-4-1"]


def read(root, name):
    html = (root / "site/book" / f"{name}.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("book")
    links = " ".join(f"[x]({link.replace('#', '.ipynb#')})" for link in GOOD_LINKS)
    small_book.write(root, links)
    with small_book.published_from("https://github.com/owner/name.git"):
        assert site.build_site(root, root / "site") == []
    return root


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    root = tmp_path_factory.mktemp("broken")
    links = "[x](first.ipynb#theorem-2) [x](third.ipynb) [x](#lemma-9)"
    small_book.write(root, links)
    with small_book.published_from(""):
        warnings = site.build_pages(root, [])
    (root / "_build/html").rename(root / "site")
    return root, warnings


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**Lemma A.2 (Symmetrisation).** Let", Opening("lemma", "A.2")),
        ("**Exercise 4.12.** *(Code)*", Opening("exercise", "4.12")),
        ("**Proof of Theorem 1.** By", Opening("proof")),
        ("**Guess first.** Will", Opening("guess-first")),
        ("**Examples** abound", None),
        ("By **Theorem 1 (Name).**", None),
    ],
)
def test_openings(source, expected):
    assert opening(source) == expected


def test_slug():
    assert slug("Lemma A.2") == "lemma-a-2"
    assert slug("equation 2'") != slug("equation 2")


def test_a_theorem_may_be_restated_on_another_page(root):
    for name in ("first", "second"):
        assert (
            "Both hold" in read(root, name).select_one("#theorem-1.book-statement").text
        )


def test_links_reach_their_own_page(root):
    links = [link["href"] for link in read(root, "index").select("article p a[href]")]
    assert links == [link.replace("#", ".html#") for link in GOOD_LINKS]
    assert read(root, "first").select_one(".book-run + p a")["href"] == "#theorem-1"
    assert (
        read(root, "second").select_one(".book-run + p a")["href"]
        == "index.html#guo-2014"
    )


def test_tagged_formula_is_anchored_and_not_split(root):
    tex, number = read(root, "first").select("#equation-4-1 > *")
    assert r"a &< b \\ b" in tex.text
    assert "split" not in tex.text and "tag" not in tex.text
    assert number.text == "(4.1)"


def test_listing_is_highlighted_and_never_folded(root):
    listing = read(root, "second").select_one(".tag_listing")
    assert listing.select_one(".cell_output .k").text == "def"
    assert not listing.select("details") and not listing.find_parent("details")


def test_documented_names_link_to_the_api_from_prose_and_code(root):
    links = read(root, "second").select("article a[href*='#simbook']")
    assert [link.text for link in links] == ["sb.signed_mean(X, y)", "sb.signed_mean"]
    assert {link["href"] for link in links} == {"index.html#simbook.signed_mean"}


def test_contents_nest_a_later_page_and_mark_it_optional(root):
    (nested,) = read(root, "first").select(".bd-sidebar-primary .toctree-l2 a")
    assert nested.text == "5b. More (optional)"


def test_alt_text_reaches_the_picture(root):
    assert read(root, "first").select_one("article img")["alt"] == "A blue field."


def test_solution_code_is_folded_with_its_output(root):
    prose, code = read(root, "first").select(".book-solution details:not([open])")
    assert (prose.summary.text, code.summary.text) == ("Solution", "Solution code")
    assert code.select_one(".cell_output").text.strip() == "2"


@pytest.mark.parametrize("target", ["theorem-2", "third.ipynb", "lemma-9"])
def test_broken_link_is_a_warning(broken, target):
    _, warnings = broken
    assert any(target in warning for warning in warnings)


def test_a_warning_fails_the_command(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.argv", ["site"])
    monkeypatch.setattr(site, "SITE", tmp_path / "html")
    monkeypatch.setattr(site, "build_site", lambda *_, **__: ["no such lemma"])
    with pytest.raises(SystemExit, match="no such lemma"):
        site.main()


def test_buttons_follow_the_environment(root):
    links = [
        link["href"] for link in read(root, "first").select(".bd-header-article a")
    ]
    assert "https://github.com/owner/name" in links
    binder = "https://mybinder.org/v2/gh/owner/name/trunk"
    assert f"{binder}?urlpath=lab/tree/book/first.ipynb" in links
    offer = read(root, "first").select_one(".book-run a")
    assert offer["href"] == f"{binder}?urlpath=lab/tree/book/first.ipynb"


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        ("git@github.com:owner/name.git", "https://github.com/owner/name"),
        ("ssh://git@gitlab.com/owner/name", "https://gitlab.com/owner/name"),
        ("https://me:secret@github.com/owner/n.b.git/", "https://github.com/owner/n.b"),
        ("https://example.org/github.com/owner/name", ""),
        ("../another/clone", ""),
    ],
)
def test_the_address_comes_from_the_remote_without_secrets(tmp_path, origin, address):
    assert site.find_repository(tmp_path) == ""
    for command in (["init", "--quiet"], ["remote", "add", "origin", origin]):
        subprocess.run(["git", "-C", tmp_path, *command], check=True)
    assert site.find_repository(tmp_path) == address


def test_no_address_means_no_buttons(broken):
    root, _ = broken
    assert read(root, "first").select(".bd-header-article a[href]")
    assert not read(root, "first").select(".bd-header-article a[href^=http]")
    assert not read(root, "index").select(".book-offers a")
    assert not read(root, "first").select(".book-run a[href^=http]")


@pytest.mark.parametrize("url", ["owner/name", "https://github.com/owner"])
def test_malformed_address_is_refused(url):
    with pytest.raises(ConfigError, match="BOOK_REPO_URL must have the form"):
        button_options(url, "main")


def test_a_build_without_the_pdf_offers_everything_else(root):
    assert [link["href"] for link in read(root, "index").select(".book-offers a")] == [
        "../simbook.zip",
        "https://mybinder.org/v2/gh/owner/name/trunk?urlpath=lab/tree/book/tour.ipynb",
        "https://github.com/owner/name",
    ]
    assert read(root, "first").select(".dropdown-menu a[href='../simbook.zip']")
    assert "simbook.pdf" not in str(read(root, "first"))


def test_no_browser_leaves_the_old_site_alone(root, monkeypatch):
    monkeypatch.setenv("BOOK_BROWSER", "no-such-browser")
    with pytest.raises(SystemExit, match="install Chromium"):
        site.build_site(root, root / "site", with_pdf=True)
    assert read(root, "first").select("article")


def test_every_download_installs_the_wheel_that_is_in_the_archive(root):
    archive = zipfile.Path(root / "site/simbook.zip", "simbook-course/")
    downloads = [archive / "book/first.ipynb", root / "site/_sources/book/first.ipynb"]
    original = nbformat.read(root / "book/first.ipynb", as_version=4)
    texts = [(archive / "README.md").read_text("utf-8")]
    for download in downloads:
        note, *cells = nbformat.reads(download.read_text("utf-8"), as_version=4).cells
        assert cells == original.cells
        texts.append(note.source)
    for text in texts:
        (wheel,) = re.findall(r"pip install (\S+)", text)
        with zipfile.ZipFile(
            (archive / wheel.removeprefix("./")).open("rb")
        ) as package:
            assert "simbook/plots.py" in package.namelist()
    assert (archive / "book/wide.png").exists()


def test_the_site_is_built_from_fresh_handouts(tmp_path, monkeypatch):
    answers = tmp_path / "students/handouts/set-1.ipynb"
    answers.parent.mkdir(parents=True)
    answers.write_text("my answers")
    for module in (site, handouts):
        monkeypatch.setattr(module, "HANDOUTS", answers.parent)
    site.copy_sources(tmp_path)
    copied = nbformat.read(tmp_path / "handouts/set-1.ipynb", as_version=4)
    assert copied.cells == handouts.fresh_copies()["set-1.ipynb"].cells
    assert answers.read_text() == "my answers"


def test_a_formula_keeps_the_stop_after_it(root):
    assert read(root, "first").select_one(".book-unbroken").text == r"\(2\)."
