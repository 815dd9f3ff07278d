"""What a reader takes away from the site: single notebooks, and the whole archive."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from string import Template

import nbformat

from tools.contents import ROOT

ARCHIVE = "simbook.zip"
FOLDER = "simbook-course"  # a folder named simbook would be imported as the package
HOW_TO = Path(__file__).with_name("archive_readme.md")
# What `python -m tools.launch` needs, to open the archive as `make lab` opens the book.
LAUNCHER = [
    "_toc.yml",
    "book/_ext/conventions.py",
    "tools/__init__.py",
    "tools/contents.py",
    "tools/launch.py",
    "tools/marks.py",
    "tools/jupyter/custom.css",
    "tools/jupyter/jupyter_server_config.py",
    "tools/jupyter/labconfig/default_setting_overrides.json",
]
BUILD_WHEEL = "import sys, setuptools.build_meta as b; b.build_wheel(sys.argv[1])"
INSTALL_NOTE = Template("""\
*To run this notebook, install `simbook`, the package that comes with the book. \
Download `$archive` from $site, unpack it, and in the folder `$folder` run*

```bash
python -m pip install ./$wheel
```

*Use that file: a package of the same name in a public registry is not ours.*""")


def build_wheel(folder: Path) -> Path:
    """Build from a copy of the sources, so that nothing is left in the checkout."""
    with tempfile.TemporaryDirectory() as source:
        shutil.copytree(ROOT / "simbook", Path(source) / "simbook")
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, source)
        command = [sys.executable, "-c", BUILD_WHEEL, str(folder.resolve())]
        build = subprocess.run(command, cwd=source, capture_output=True, text=True)
    if build.returncode:
        raise SystemExit(f"The wheel could not be built:\n{build.stderr}")
    (wheel,) = folder.glob("*.whl")
    return wheel


def install_note(wheel: str) -> str:
    """``BOOK_SITE_URL``, if set, is the address at which the site is published."""
    url = os.environ.get("BOOK_SITE_URL")
    site = f"[the book's site]({url})" if url else "the first page of the book's site"
    return INSTALL_NOTE.substitute(
        archive=ARCHIVE, site=site, folder=FOLDER, wheel=wheel
    )


def with_note(path: Path, note: str) -> str:
    """A notebook's text, with the note as its first cell."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(note, id="install-note"))
    return nbformat.writes(notebook)


def course_files(root: Path) -> list[Path]:
    """The pages and the pictures that they show, without the site's design."""
    found = [*root.glob("book/*"), *root.glob("handouts/*")]
    return sorted(path for path in found if path.is_file())


def write_downloads(root: Path, site: Path) -> None:
    """Add the archive, and tell each notebook's reader how to install the package."""
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(site / ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        wheel = build_wheel(Path(folder))
        how_to = Template(HOW_TO.read_text(encoding="utf-8"))
        archive.writestr(f"{FOLDER}/README.md", how_to.substitute(wheel=wheel.name))
        archive.write(wheel, f"{FOLDER}/{wheel.name}")
        for name in ("LICENSE", *LAUNCHER):
            archive.write(ROOT / name, f"{FOLDER}/{name}")
        note = install_note(wheel.name)
        for path in course_files(root):
            name = f"{FOLDER}/{path.relative_to(root).as_posix()}"
            is_notebook = path.suffix == ".ipynb"
            archive.writestr(
                name, with_note(path, note) if is_notebook else path.read_bytes()
            )
    for path in site.glob("_sources/**/*.ipynb"):
        path.write_text(with_note(path, note), encoding="utf-8")
