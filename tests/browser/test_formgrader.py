"""A lecturer marks in Formgrader, started as `make marking` does, while offline."""

import shutil
import sys
from urllib.parse import urljoin

import nbformat
import pytest
from lab_window import PATIENCE, open_lab, students_environment
from marking import copy_course, nbgrader
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from tools.contents import ROOT


@pytest.fixture
def clone(tmp_path):
    """A copy of the course, in which one student has answered one problem."""
    clone = tmp_path / "clone"
    for folder in ("tools", "book/_ext"):
        shutil.copytree(ROOT / folder, clone / folder)
    shutil.copy(ROOT / "_toc.yml", clone)
    shutil.copy(ROOT / "book/tour.ipynb", clone / "book")
    course = copy_course(clone / "coursework")
    nbgrader(course, "generate_assignment", "set-2")
    handed_in = course / "submitted/student/set-2"
    shutil.copytree(course / "release/set-2", handed_in)
    notebook = nbformat.read(handed_in / "set-2.ipynb", as_version=4)
    answer = next(c for c in notebook.cells if c.source == "YOUR ANSWER HERE")
    answer.source = r"Since $\lVert\mu\rVert_2\le R_2$, we have $$\sqrt m\ge1.$$"
    nbformat.write(notebook, handed_in / "set-2.ipynb")
    nbgrader(course, "autograde", "set-2")
    return clone


def test_formulas_are_typeset_and_a_zero_can_be_confirmed(clone, browser, page):
    book = Gradebook(f"sqlite:///{clone / 'coursework/gradebook.db'}")
    home, program = clone.parent / "home", [sys.executable, "-m", "tools.lab"]
    environment = students_environment(home)
    with book, open_lab(browser, program, clone, home, environment) as lab:
        submission = book.find_submission_notebook("set-2", "set-2", "student")
        grade = book.find_grade("problem-2-2-check", "set-2", "set-2", "student")
        assert grade.needs_manual_grade
        page.context.add_cookies(lab.context.cookies())
        page.goto(urljoin(lab.url, f"/formgrader/submissions/{submission.id}/"))
        proof = page.locator(".nbgrader_cell").first
        expect(proof.locator("mjx-container")).to_have_count(2, timeout=PATIENCE)
        page.wait_for_function("MathJax.loaded")
        check = page.locator(".panel-heading", has_text="problem-2-2-check").last
        with page.expect_response(lambda response: response.request.method == "PUT"):
            check.get_by_role("button", name="No credit").click()
        book.db.refresh(grade)
        assert (grade.score, grade.needs_manual_grade) == (0, False)
    assert page.faults == []
