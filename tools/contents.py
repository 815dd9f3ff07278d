"""Where the book's pages are, and how to build some of them elsewhere."""

import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
BOOK = ROOT / "book"
COURSEWORK = ROOT / "coursework"
HANDOUTS = ROOT / "handouts"
REFERENCE = ROOT / "reference"  # only in the copy that the site is built from
TERMS = "book/terms"
INDEX = BOOK / "api.md"
SITE = ROOT / "_build" / "html"
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def contents(root: Path = ROOT) -> list[str]:
    """The entries of ``_toc.yml`` in reading order, such as ``book/tour``."""
    return entries(read_toc(root))


def read_toc(root: Path) -> dict[str, Any]:
    return yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))


def entries(node: dict[str, Any]) -> list[str]:
    files = [node[key] for key in ("root", "file") if key in node]
    found = [name.removesuffix(".ipynb").removesuffix(".md") for name in files]
    for key in ("parts", "chapters", "sections"):
        for child in node.get(key) or []:
            found += entries(child)
    return found


def written_pages(book: Path = BOOK) -> list[Path]:
    """Every notebook and Markdown file under ``book``, listed or not."""
    return sorted(
        path
        for path in book.rglob("*")
        if path.suffix in (".ipynb", ".md")
        and not any(part[0] in "._" for part in path.relative_to(book).parts)
    )


def problem_sets() -> list[Path]:
    """The problem sets with their solutions, which must stay off the site."""
    return sorted(COURSEWORK.glob("source/*/*.ipynb"))


def reference_page(title: str) -> Path:
    name = title.lower().replace(" ", "-").replace("'", "")
    return REFERENCE / f"{name}.md"


def pages() -> list[Path]:
    """The written pages, and the handouts and reference pages that a build adds."""
    handouts = [HANDOUTS / path.name for path in problem_sets()]
    topics = re.findall(r"^## (.*)", INDEX.read_text(encoding="utf-8"), re.M)
    return written_pages() + handouts + [reference_page(title) for title in topics]


def notebooks() -> list[Path]:
    """Every notebook that is committed with its outputs."""
    chapters = [path for path in written_pages() if path.suffix == ".ipynb"]
    return chapters + problem_sets()


def copy_design(folder: Path) -> None:
    """Give another folder the book's configuration, extensions and styles."""
    shutil.copy(ROOT / "_config.yml", folder)
    for name in ("_ext", "_static", "_templates"):
        shutil.copytree(BOOK / name, folder / "book" / name)


def build_command(folder: Path) -> list[str]:
    program = "from jupyter_book.cli.main import main; main()"
    return [sys.executable, "-c", program, "build", "--quiet", "--nitpick", str(folder)]


def warnings_in(stderr: str, folder: Path) -> list[str]:
    """What a build in ``folder`` complained of, with paths from the book's root."""
    text = COLOUR_CODE.sub("", stderr).replace(f"{folder.resolve()}{os.sep}", "")
    return [line for line in text.splitlines() if line]
