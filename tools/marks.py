"""Mark a page as JupyterLab opens it, so that it can be linked to and styled.

The site finds theorems and equations by reading the text, and JupyterLab cannot. So an
invisible line goes before each, with the anchor that the site gives it and a class for
``tools/jupyter/custom.css``. Saving takes the marks out, so the files stay plain.
"""

import re
from collections.abc import Callable
from typing import Any

from ipykernel.ipkernel import IPythonKernel
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from book._ext.conventions import EQUATION_TAG, STATEMENTS, opening, slug

MARK = re.compile(r'^ *<(div|h6) class="mark[-" ].*</\1>\n{0,2}', re.M)
FLAT = "height:0;margin:0;overflow:hidden"

# Code is matched only to be passed over, since a comment looks like a heading.
BLOCK = re.compile(
    r"^(?P<indent> *)(?:```.*?```|\$\$(?P<tex>.*?)\$\$|#{2,} (?P<heading>[^\n]+))",
    re.M | re.S,
)


def mark(anchor: str = "", kind: str = "") -> str:
    """An anchor has to be a heading, since JupyterLab looks for a link's target
    before it has drawn a notebook's cells, when headings are all that it knows.
    """
    classes = f"mark-{kind}" if kind else "mark"
    if not anchor:
        return f'<div class="{classes}"></div>\n\n'
    return f'<h6 class="{classes} jp-toc-ignore" style="{FLAT}">{anchor}</h6>\n\n'


def heading_anchor(heading: str) -> str:
    """The anchor that MyST gives a heading, in which a formula counts for nothing."""
    words = re.sub(r"\$.*?\$|\]\(.*?\)", "", heading.strip())
    return re.sub(r"[^\w-]", "", words.lower().replace(" ", "-"))


def marked_block(block: re.Match[str]) -> str:
    anchors = [slug(f"equation {n}") for n in EQUATION_TAG.findall(block["tex"] or "")]
    if block["heading"]:
        anchors.append(heading_anchor(block["heading"]))
    return "".join(block["indent"] + mark(anchor) for anchor in anchors) + block[0]


def marked_prose(source: str) -> str:
    source = BLOCK.sub(marked_block, source)
    start = opening(source)
    if start is None:
        return source
    anchor = slug(f"{start.kind} {start.number}") if start.number else ""
    return (
        mark(anchor, "statement" if start.kind in STATEMENTS else start.kind) + source
    )


def plain_prose(source: str) -> str:
    return MARK.sub("", source)


def rewrite_prose(model: dict[str, Any], change: Callable[[str], str]) -> None:
    """Change the Markdown in what the server sends or receives, if it holds any."""
    if model.get("type") == "notebook" and model.get("content"):
        for cell in model["content"]["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = change("".join(cell["source"]))
    elif model.get("format") == "text" and model["path"].endswith(".md"):
        model["content"] = change(model["content"])


class MarkingContentsManager(AsyncLargeFileManager):
    """Jupyter's access to files, with marks on the pages of ``book/``."""

    async def get(self, path: str, *args: Any, **options: Any) -> dict[str, Any]:
        model = await super().get(path, *args, **options)
        if model["path"].startswith("book/"):
            rewrite_prose(model, marked_prose)
        if model["type"] == "notebook" and model["content"]:
            # JupyterLab copies this from the kernel, and calls any difference an edit.
            metadata = model["content"]["metadata"]
            if metadata.get("language_info", {}).get("name") == "python":
                metadata["language_info"] = IPythonKernel.language_info
        return model

    async def save(self, model: dict[str, Any], path: str = "") -> dict[str, Any]:
        model = model | {"path": path}
        if "chunk" not in model:
            rewrite_prose(model, plain_prose)
        return await super().save(model, path)
