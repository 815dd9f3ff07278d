"""Offer the downloads, the repository and Binder, but only those that will exist.

``tools.site`` names the files that it is about to add in ``BOOK_DOWNLOADS``. They join
each page's download menu, and the list that replaces ``<!-- downloads -->`` in a page.
"""

import os
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from docutils import nodes
from sphinx.application import Sphinx

PLACE = "<!-- downloads -->"
HOW_TO_RUN = "run-the-notebooks"  # a section of the first page


class Offer(NamedTuple):
    label: str
    description: str


FILES = {
    "simbook.pdf": Offer("The book as a PDF", "to print or to read offline."),
    "simbook.zip": Offer(
        "All the notebooks",
        "in one archive, with the problem sets, the package and how to install it.",
    ),
}
REPOSITORY = Offer("The repository", "with the source of the book and the package.")
BINDER = Offer(
    "The notebooks on Binder",
    "to run in your browser with nothing to install. It can take minutes to start.",
)


def promised_files() -> dict[str, Offer]:
    return {name: FILES[name] for name in os.environ.get("BOOK_DOWNLOADS", "").split()}


def binder_link(options: dict[str, Any], page: str) -> str:
    host, path = urlsplit(options["repository_url"])[1:3]
    place = (
        f"gh{path}" if host == "github.com" else f"gl/{path[1:].replace('/', '%2F')}"
    )
    binder = f"{options['launch_buttons']['binderhub_url']}/v2/{place}"
    return f"{binder}/{options['repository_branch']}?urlpath=lab/tree/{page}.ipynb"


def repository_offers(options: dict[str, Any]) -> dict[str, Offer]:
    if not (url := options.get("repository_url")):
        return {}
    return {binder_link(options, "book/tour"): BINDER, url: REPOSITORY}


def offer_to_run(app: Sphinx, doctree: nodes.document) -> None:
    """Say under a notebook's title how to run it."""
    page, options = app.env.docname, app.config.html_theme_options
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        return
    how = f"<a href='../book/index.html#{HOW_TO_RUN}'>"
    line = f"{how}Run this page, on Binder or on your own machine</a>"
    if options.get("repository_url"):
        line = (
            f"<a href='{binder_link(options, page)}'>Run this page on Binder</a>, "
            f"which keeps no files, or {how}on your own machine</a>"
        )
    title = next(doctree.findall(nodes.title))
    title.parent.insert(
        1, nodes.raw("", f"<p class='book-run'>{line}</p>", format="html")
    )


def list_offers(app: Sphinx, docname: str, source: list[str]) -> None:
    to_root = "../" * docname.count("/")
    offers = {to_root + name: offer for name, offer in promised_files().items()}
    offers |= repository_offers(app.config.html_theme_options)
    items = "".join(
        f"<li><a href='{url}'>{offer.label}</a>, {offer.description}</li>"
        for url, offer in offers.items()
    )
    source[0] = source[0].replace(PLACE, f"<ul class='book-offers'>{items}</ul>")


def extend_menu(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    for menu in context["header_buttons"]:
        if menu.get("label") != "download-buttons":
            continue
        this_page, print_page = menu["buttons"][-2:]
        this_page["text"] = f"This page ({this_page['text']})"
        print_page.update(text="Print this page", icon="fas fa-print")
        for name, offer in promised_files().items():
            kind = name.split(".")[-1]
            menu["buttons"].append(
                {
                    "type": "link",
                    "url": context["pathto"](name, 1),
                    "text": offer.label,
                    "tooltip": name,
                    "icon": "fas fa-book" if kind == "pdf" else "fas fa-file-zipper",
                    "label": f"download-book-{kind}",
                }
            )


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", list_offers)
    app.connect("doctree-read", offer_to_run)
    app.connect("html-page-context", extend_menu, priority=900)
    return {"parallel_read_safe": True}
