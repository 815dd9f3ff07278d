"""The wheel holds the whole package, and needs nothing else from the checkout."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from tools.contents import BOOK, ROOT
from tools.refresh import execute

NO_PIXELS = """
import matplotlib.pyplot, simbook
simbook.explore = simbook.plots.show = lambda *_, **__: matplotlib.pyplot.close("all")
"""
WITH_STORED_TABLES = ["10-real-data", "10b-failures", "10c-many-features"]


def files_in(folder):
    paths = [path for path in folder.rglob("*") if "__pycache__" not in path.parts]
    return {path.relative_to(folder) for path in paths if path.is_file()}


def run(*arguments, **options):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Build a wheel from a copy of the sources, and install it in an empty folder."""
    source, target = (tmp_path_factory.mktemp(name) for name in ("source", "target"))
    shutil.copytree(ROOT / "simbook", source / "simbook")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-deps", "--no-index", "--disable-pip-version-check"]
    run("-m", "pip", "wheel", *offline, "--no-build-isolation", ".", cwd=source)
    (wheel,) = source.glob("*.whl")
    run("-m", "pip", "install", *offline, "--target", target, wheel)
    return target


def test_wheel_holds_every_file_of_the_package(installed):
    assert files_in(installed / "simbook") == files_in(ROOT / "simbook")


def test_readme_example_runs_outside_the_checkout(installed, tmp_path):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    example = re.search(r"^```python\n(.*?)^```", readme, re.S | re.M)[1]
    script = tmp_path / "example.py"
    script.write_text(f"{example}\nimport simbook\nprint(simbook.__file__)", "utf-8")
    environment = os.environ | {"PYTHONPATH": str(installed), "PYTHONUTF8": "1"}
    output = run("-W", "error", script, cwd=tmp_path, env=environment)
    assert output.splitlines()[-1] == str(installed / "simbook" / "__init__.py")
    tabled = re.findall(r"\| (\d+\.\d{3}) \|", readme)
    assert len(tabled) == 4 and all(bound in output for bound in tabled)


@pytest.mark.parametrize("name", WITH_STORED_TABLES)
def test_chapter_finds_its_tables_in_the_wheel(installed, name, monkeypatch):
    """The chapter runs in an empty folder, as it does when it has been downloaded."""
    monkeypatch.setenv("PYTHONPATH", str(installed))
    notebook = nbformat.read(BOOK / f"{name}.ipynb", as_version=4)
    origin = new_code_cell("import simbook\nprint(simbook.__file__)")
    notebook.cells.append(origin)
    notebook.cells.insert(0, new_code_cell(NO_PIXELS))
    execute(notebook)
    assert origin.outputs[0].text.strip() == str(installed / "simbook" / "__init__.py")
