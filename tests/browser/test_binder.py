"""Rehearse the steps by which Binder starts the book. This is no launch on Binder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lab_window import (
    CHAPTER,
    FIGURE,
    PATIENCE,
    assert_live_slider_moves,
    assert_stored_slider_moves,
    errors_in,
    open_lab,
    run_all,
    show,
    students_environment,
    write,
)
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tools.contents import ROOT

NOT_IN_GIT = shutil.ignore_patterns(
    ".*", "_build", "build", "handouts", "*.egg-info", "__pycache__"
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(clone, venv):
    """Install as Binder does, but with uv, whose cache `make` has already filled."""
    uv = shutil.which("uv", path=Path(sys.executable).parent)
    if uv is None:
        pytest.skip("Without uv and its cache, a fresh environment takes minutes.")
    run(uv, "venv", "--python", sys.executable, venv)
    add = [uv, "pip", "install", "--python", venv]
    run(*add, "pip", "-r", "requirements.txt", cwd=clone)
    run(*add, "--no-deps", "--no-build-isolation", "--reinstall", ".", cwd=clone)


def test_a_student_gets_live_figures_handouts_and_an_editable_package(
    browser, tmp_path
):
    clone, venv, home = (tmp_path / name for name in ("clone", "venv", "home"))
    shutil.copytree(ROOT, clone, ignore=NOT_IN_GIT)
    home.mkdir()
    install(clone, venv)
    environment = students_environment(home)
    environment["PATH"] = f"{venv / 'bin'}{os.pathsep}{os.defpath}"
    environment.pop("PYTHONPATH", None)
    run("bash", "postBuild", cwd=clone, env=environment)

    where = "import simbook; print(simbook.__file__)"
    origin = run("python", "-c", where, cwd=home, env=environment)
    assert Path(origin.strip()).parent.samefile(clone / "simbook")

    with open_lab(
        browser, ["jupyter", "lab", "--ip=127.0.0.1"], clone, home, environment
    ) as lab:
        chapter = show(lab, f"book/{CHAPTER}")
        box = chapter.locator(".jp-MarkdownOutput:has(> .mark-statement)").first
        expect(box).to_have_css("border-left-width", "3px", timeout=PATIENCE)
        assert_stored_slider_moves(chapter)
        write(clone / "figure.ipynb", new_code_cell(FIGURE))
        page = show(lab, "figure.ipynb")
        run_all(lab)
        assert errors_in(page) == []
        assert_live_slider_moves(page)
        handout = show(lab, "handouts/set-1.ipynb")
        expect(handout).to_contain_text("YOUR CODE HERE", timeout=PATIENCE)
