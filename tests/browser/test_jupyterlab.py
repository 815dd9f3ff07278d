"""A student reads and runs the course in JupyterLab, started as `make lab` does."""

import shutil
import sys

import nbformat
import pytest
from lab_window import (
    CHAPTER,
    FIGURE,
    KERNEL_IS_IDLE,
    PATIENCE,
    assert_live_slider_moves,
    assert_stored_slider_moves,
    command,
    errors_in,
    front,
    open_lab,
    picture_changes,
    run_all,
    show,
    students_environment,
    write,
)
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tools.contents import BOOK, ROOT

# What each link must bring into view. Only the second finds its notebook open.
LINKS = {
    "02b-main-results.ipynb#theorem-2": "strong:has-text('Theorem 2 (')",
    "02b-main-results.ipynb#equation-7": "h6:text-matches('^equation-7') + p",
    "04-similarity-bounds.ipynb#figure-4-5": (
        ".jp-Cell:has(+ .jp-Cell strong:text-is('Figure 4.5.')) img:visible"
    ),
    "02a-formulation.ipynb#exercise-2-1": "strong:text-is('Exercise 2.1.')",
    "references.md#mcdiarmid-1989": "p:has-text('C. McDiarmid (1989)')",
    "notation.md#the-last-heading": "h2:has-text('The last heading')",
    "../handouts/set-1.ipynb": "h1",
}
SETTING = 'import simbook as sb\nm = sb.setting("m", 99, between=(8, 30))'


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A copy of the course, with a few pages for these tests."""
    clone = tmp_path_factory.mktemp("clone")
    for folder in ("book", "tools", "coursework/source"):
        shutil.copytree(ROOT / folder, clone / folder)
    for file in ("_toc.yml", "coursework/nbgrader_config.py"):
        shutil.copy(ROOT / file, clone / file)
    downloaded = nbformat.read(BOOK / CHAPTER, as_version=4)
    downloaded.cells[0].source += " This copy is not trusted."
    nbformat.write(downloaded, clone / "downloaded.ipynb")
    links = "\n".join(f"- [{link}]({link})" for link in LINKS)
    write(clone / "book/links.ipynb", new_markdown_cell(links))
    with open(clone / "book/notation.md", "a") as page:
        page.write("\n## The last heading\n")
    write(clone / "figure.ipynb", new_code_cell(FIGURE))
    long_page = [new_markdown_cell("Text.\n\n" * 100), new_code_cell("m")]
    write(clone / "setting.ipynb", new_code_cell(SETTING), *long_page)
    return clone


@pytest.fixture(scope="module")
def lab(clone, browser, tmp_path_factory):
    """One window for all the tests, since JupyterLab is slow to load."""
    home, program = tmp_path_factory.mktemp("home"), [sys.executable, "-m", "tools.lab"]
    with open_lab(browser, program, clone, home, students_environment(home)) as page:
        page.wait_for_function(
            "jupyterapp.shell.currentWidget.context?.path === 'book/tour.ipynb'"
        )
        yield page


def test_links_land_on_their_targets(lab):
    for link, target in LINKS.items():
        show(lab, "book/links.ipynb").get_by_role("link", name=link).click()
        lab.wait_for_function(
            "name => jupyterapp.shell.currentWidget.title.label === name",
            arg=link.partition("#")[0].rpartition("/")[2],
        )
        expect(front(lab).locator(target).first).to_be_in_viewport(timeout=PATIENCE)


def test_a_statement_has_a_box_and_prose_has_none(lab):
    cells = show(lab, f"book/{CHAPTER}").locator(".jp-MarkdownOutput")
    statement = cells.filter(has=lab.locator("strong:has-text('Proposition 2.1 (')"))
    expect(statement).to_have_css("border-left-width", "3px", timeout=PATIENCE)
    expect(cells.first).not_to_have_css("border-left-width", "3px")


@pytest.mark.parametrize("path", [f"book/{CHAPTER}", "handouts/set-1.ipynb"])
def test_opening_a_notebook_does_not_change_it(lab, path):
    show(lab, path)
    lab.wait_for_function(KERNEL_IS_IDLE)
    lab.evaluate(
        "async () => { await jupyterapp.shell.currentWidget.sessionContext"
        ".session.kernel.requestKernelInfo() }"
    )
    assert not lab.evaluate("jupyterapp.shell.currentWidget.context.model.dirty")


def test_run_all_brings_a_chapter_to_life_and_keeps_its_solutions(lab, clone):
    document = show(lab, f"book/{CHAPTER}")
    assert_stored_slider_moves(document)
    run_all(lab)
    assert errors_in(document) == []
    assert_live_slider_moves(document)

    command(lab, "docmanager:save")
    saved = nbformat.read(clone / "book" / CHAPTER, as_version=4).cells
    stored = nbformat.read(BOOK / CHAPTER, as_version=4).cells
    assert [cell.source for cell in saved] == [cell.source for cell in stored]
    solutions = [cell for cell in saved if "solution" in cell.metadata.get("tags", [])]
    assert solutions
    for cell in solutions:
        (output,) = cell.outputs
        assert output.text.startswith("Solution skipped.")

    solution = document.locator(".jp-Cell").nth(saved.index(solutions[0]))
    solution.get_by_text("# Solution code (click to unfold)").first.click()
    solution.locator(".cm-content").click()
    for _ in range(2):
        command(lab, "notebook:run-cell")
    expect(solution.locator(".jp-OutputArea")).not_to_contain_text("skipped")
    expect(solution.locator(".jp-OutputArea-output").first).to_be_visible()


def test_live_figure_moved_saved_restarted_and_reopened(lab, clone):
    document = show(lab, "figure.ipynb")
    run_all(lab)
    figure = assert_live_slider_moves(document)
    power = figure.get_by_label("power")
    with picture_changes(figure):
        power.select_option("2")

    power.select_option("0")
    expect(figure.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(figure.locator("img")).to_be_hidden()
    with picture_changes(figure):
        power.select_option("1")
    expect(figure.get_by_role("alert")).to_have_count(0)

    assert_a_drag_skips_frames(lab, figure, clone / "drawn.txt")

    command(lab, "docmanager:save")
    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    assert_stored_slider_moves(document)
    lab.evaluate("jupyterapp.shell.currentWidget.dispose()")
    document = show(lab, "figure.ipynb")
    lab.wait_for_function(KERNEL_IS_IDLE)
    assert_stored_slider_moves(document)
    run_all(lab)
    assert_live_slider_moves(document)


def assert_a_drag_skips_frames(lab, figure, log):
    """Pass 18 positions in much less time than it would take to draw them all."""
    figure.get_by_label("pause").select_option("1")
    log.write_text("")
    track = figure.locator(".noUi-base").bounding_box()
    assert track["width"] > 300
    figure.get_by_role("slider").hover()
    lab.mouse.down()
    lab.mouse.move(track["x"] + track["width"], track["y"], steps=18)
    lab.mouse.up()
    for _ in range(600):
        if "21" in (drawn := log.read_text().split()):
            break
        lab.wait_for_timeout(100)
    assert drawn[-1] == "21" and len(drawn) < 10
    lab.wait_for_function(KERNEL_IS_IDLE)


def test_a_setting_out_of_range_is_seen_after_run_all(lab):
    document = show(lab, "setting.ipynb")
    run_all(lab)
    lab.wait_for_timeout(1000)  # for Run All to scroll to the foot of the page
    expect(document.get_by_text("Set m to a whole number")).to_be_in_viewport()


def test_untrusted_slider_shows_its_figure_and_a_hint(lab):
    slider = show(lab, "downloaded.ipynb").locator(".simbook-slider").first
    slider.scroll_into_view_if_needed()
    expect(slider.locator("input")).to_be_disabled()
    expect(slider.get_by_text("Run the notebook to move")).to_be_visible()
    picture = slider.locator("img:visible")
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)")


def test_api_page_shows_no_directives(lab):
    page = show(lab, "book/api.md")
    assert "API reference" in page.locator("h1").inner_text()
    assert ".. auto" not in page.inner_text()


def test_formgrader_lists_the_problem_sets(lab):
    command(lab, "nbgrader:open-formgrader")
    table = lab.frame_locator("iframe:visible").locator("#main-table")
    for number in (1, 2, 3, 4):
        expect(table).to_contain_text(f"set-{number}", timeout=PATIENCE)
