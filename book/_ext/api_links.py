"""Link a name such as ``sb.certify`` to its entry in the API reference, and back.

A docstring links to the book with :book:`Lemma A.2 <a2-rademacher-tools#lemma-a-2>`.

sphinx-codeautolink would link the names in code, but it doubles the time of a build.
"""

import re
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.util.docutils import ReferenceRole
from sphinx.util.nodes import make_refnode

NAME = re.compile(r"(?:sb|simbook)(\.[\w.]*\w)(\(.*\))?")
# The same name in a block of code, as Pygments writes it.
FIRST = '<span class="n">sb</span>'
NEXT = re.compile(r'<span class="o">\.</span><span class="n">(\w+)</span>')
HIGHLIGHTED_NAME = re.compile(f"{FIRST}(?:{NEXT.pattern})+")
# In a source page: a definition's name, then the link back to its entry.
BACK_LINK = re.compile(r'(id="([\w.]+)">\n<a class="viewcode-back" href="(.*?)#).*?"')
TAKEN = (nodes.reference, nodes.title)


class BookLink(ReferenceRole):
    """MyST resolves it like any link, so a missing anchor fails the build."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        page, _, anchor = self.target.partition("#")
        link = pending_xref(
            "",
            nodes.inline(text=self.title),
            reftype="myst",
            refdomain="doc",
            refdoc=self.env.docname,
            reftarget=f"book/{page}",
            reftargetid=anchor or None,
            refexplicit=True,
        )
        return [link], []


def link_prose(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    documented = app.env.domaindata["py"]["objects"]
    for code in list(doctree.findall(nodes.literal)):
        name = NAME.fullmatch(code.astext())
        entry = name and documented.get(f"simbook{name[1]}")
        if entry and not isinstance(code.parent, TAKEN):
            link = make_refnode(
                app.builder, docname, entry.docname, entry.node_id, code.deepcopy()
            )
            if docname == "book/api" and isinstance(code.parent.parent, nodes.entry):
                link["ids"].append(entry.node_id)  # so that api.html#simbook.x lands
            code.parent.replace(code, link)


def link_code(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    documented = app.env.domaindata["py"]["objects"]

    def linked(name: re.Match[str]) -> str:
        entry = documented.get(".".join(["simbook", *NEXT.findall(name[0])]))
        if entry is None:
            return name[0]
        address = app.builder.get_relative_uri(page, entry.docname)
        return f'<a href="{address}#{entry.node_id}">{name[0]}</a>'

    if "body" in context:
        context["body"] = HIGHLIGHTED_NAME.sub(linked, context["body"])


def mend_back_links(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """viewcode assumes that all the names in a file are public in one module."""

    def mended(link: re.Match[str]) -> str:
        anchor = next(
            entry.node_id
            for name, entry in app.env.domaindata["py"]["objects"].items()
            if name.endswith(f".{link[2]}")
            and link[3] == app.builder.get_relative_uri(page, entry.docname)
        )
        return f'{link[1]}{anchor}"'

    if page.startswith("_modules/"):
        context["body"] = BACK_LINK.sub(mended, context["body"])


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_role("book", BookLink())
    app.connect("doctree-resolved", link_prose)
    app.connect("html-page-context", link_code)
    app.connect("html-page-context", mend_back_links)
    return {"parallel_read_safe": True}
