"""A student unpacks the site's archive of notebooks, and opens it in JupyterLab."""

import shutil
import sys
import zipfile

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
    open_lab,
    run_all,
    show,
    students_environment,
    write,
)
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tools import downloads
from tools.contents import BOOK


@pytest.fixture(scope="module")
def course(browser_is_installed, tmp_path_factory):
    """The archive of a book of two pages, with its wheel unpacked beside it."""
    root = tmp_path_factory.mktemp("archive")
    (root / "book").mkdir()
    shutil.copy(BOOK / CHAPTER, root / "book")
    write(root / "book/tour.ipynb", new_code_cell(FIGURE))
    downloads.write_downloads(root, root)
    shutil.unpack_archive(root / downloads.ARCHIVE, root)
    (wheel,) = (root / downloads.FOLDER).glob("*.whl")
    with zipfile.ZipFile(wheel) as package:
        package.extractall(root / "installed")
    return root / downloads.FOLDER


def start(browser, course, home, *arguments):
    environment = students_environment(home)
    environment["PYTHONPATH"] = str(course.parent / "installed")
    program = [sys.executable, "-m", *arguments]
    return open_lab(browser, program, course, home, environment)


def test_the_readmes_command_gives_boxes_and_sliders(browser, course, tmp_path):
    assert "python -m tools.launch" in (course / "README.md").read_text("utf-8")
    with start(browser, course, tmp_path, "tools.launch") as lab:
        chapter = show(lab, f"book/{CHAPTER}")
        box = chapter.locator(".jp-MarkdownOutput:has(> .mark-statement)").first
        expect(box).to_have_css("border-left-width", "3px", timeout=PATIENCE)
        assert_stored_slider_moves(chapter)


def test_a_figure_in_a_jupyterlab_with_none_of_our_settings(browser, course, tmp_path):
    with start(browser, course, tmp_path, "jupyterlab", "--ip=127.0.0.1") as lab:
        page = show(lab, "book/tour.ipynb")
        run_all(lab)
        assert errors_in(page) == []
        assert_live_slider_moves(page)
        command(lab, "docmanager:save")
        lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(page.locator(".simbook-slider")).to_be_visible(timeout=PATIENCE)

        # A copy that comes back changed is not trusted, and so has no style sheet.
        saved = (course / "book/tour.ipynb").read_text("utf-8")
        assert "widget-view" in saved
        (course / "copy.ipynb").write_text(saved.replace("A bar", "One bar"), "utf-8")
        lab.evaluate("jupyterapp.shell.currentWidget.dispose()")
        page = show(lab, "copy.ipynb")
        lab.wait_for_function(KERNEL_IS_IDLE)
        expect(page.locator(".simbook-slider img:visible")).to_have_count(1)
        shown = page.locator(".jp-OutputArea-output:visible").all_inner_texts()
        assert "".join(shown).strip().startswith("n ")
