"""Build the site in _build/html, with its search index and its downloads.

python -m tools.site         # any warning is an error
python -m tools.site --pdf   # also print the book, which needs Chromium or Chrome

Sphinx reads a temporary copy of the book with fresh problem sets beside it, and never
``handouts/``, where a student's answers may be.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools import downloads, search
from tools.contents import BOOK, HANDOUTS, ROOT, SITE, build_command, warnings_in
from tools.handouts import write_handouts
from tools.reference import write_reference

PDF = "simbook.pdf"
# A remote may hold a user's name and a token, which must not reach the site.
REMOTE = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(github\.com|gitlab\.com)[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?"
)


def find_repository(folder: Path) -> str:
    """The web address of the clone's origin, if Binder can reach it, or else ""."""
    if not shutil.which("git") or not (folder / ".git").exists():
        return ""
    command = ["git", "-C", str(folder), "config", "remote.origin.url"]
    origin = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    found = REMOTE.fullmatch(origin)
    return f"https://{found[1]}/{found[2]}" if found else ""


def copy_sources(folder: Path) -> None:
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(BOOK, folder / BOOK.name, ignore=shutil.ignore_patterns(".*"))
    write_handouts(folder / HANDOUTS.name)
    write_reference(folder)


def build_pages(root: Path, promised: list[str]) -> list[str]:
    """Run Sphinx in ``root``, and return its warnings."""
    environment = {"BOOK_REPO_URL": find_repository(ROOT), **os.environ}
    environment["BOOK_DOWNLOADS"] = " ".join(promised)
    build = subprocess.run(
        build_command(root), capture_output=True, text=True, env=environment
    )
    if build.returncode:
        raise SystemExit(build.stdout + build.stderr)
    return warnings_in(build.stderr, root)


def build_site(root: Path, site: Path, *, with_pdf: bool = False) -> list[str]:
    """Build the book in ``root``, and return the warnings.

    ``site`` is replaced only once everything that its pages offer has been made.
    """
    if with_pdf:
        from tools import chromium, pdf  # Playwright is installed only for these

        if chromium.find_browser() is None:
            raise SystemExit(chromium.NOT_FOUND)
    warnings = build_pages(root, [PDF] * with_pdf + [downloads.ARCHIVE])
    built = root / "_build" / "html"
    search.write_index(root, built)
    downloads.write_downloads(root, built)
    if with_pdf:
        (built / PDF).write_bytes(pdf.print_book(root, built))
    shutil.rmtree(site, ignore_errors=True)
    shutil.move(built, site)
    return warnings


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the site in _build/html.")
    parser.add_argument("--pdf", action="store_true", help="print the book as well")
    with_pdf = parser.parse_args().pdf
    print("Building the site" + " and printing it, which takes minutes" * with_pdf)
    SITE.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        copy_sources(Path(folder))
        warnings = build_site(Path(folder), SITE, with_pdf=with_pdf)
    if warnings:
        raise SystemExit("\n".join([*warnings, f"{SITE} was built with warnings."]))
    print(f"Wrote {SITE}")
    if with_pdf:  # a copy that outlasts the next build
        print(f"Wrote {shutil.copy(SITE / PDF, SITE.parent)}")


if __name__ == "__main__":
    main()
