"""A book of a few pages, built with the real configuration, for testing the tools."""

import base64
import io
import os
from unittest import mock

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from simbook.display.pictures import Picture
from simbook.display.slider import stored_slider
from tools.contents import copy_design

THEOREM = r"""**Theorem 1 (Order).** Both hold:

$$
\begin{aligned} a &< b \\ b &< c \end{aligned} \tag{4.1}
$$
"""
SOLUTION = "<details>\n<summary>Solution</summary>\n\nThe answer is $2$.\n\n</details>"
LONG_LINE = f"total = {' + '.join(['1000'] * 30)}  # endofline"
WIDE_FORMULA = "$$\n" + "+".join("abcdefghijklmnopqrstuvw") + "+\\text{last}\n$$"
TERMS = """\
# Terms

| Term | Also called | Where |
|---|---|---|
| order | ranking | [Theorem 1](second.ipynb#theorem-1) |
"""
TOC = """\
format: jb-book
root: book/index
parts:
  - caption: Ordering
    chapters:
      - {file: book/first}
      - {file: book/second, sections: [{file: book/later}]}
      - {file: book/terms}
"""


def picture(size, colour, kind):
    encoded = io.BytesIO()
    Image.new("RGB", size, colour).save(encoded, format=kind)
    return encoded.getvalue()


def figure_cell():
    png = picture((40, 30), "blue", "png")
    output = new_output(
        "display_data",
        {"image/png": base64.b64encode(png).decode(), "text/plain": "Blue."},
        metadata={"image/png": {"alt": "A blue field.", "width": 40}},
    )
    return new_code_cell("draw()", outputs=[output], metadata={"tags": ["hide-input"]})


def first_chapter():
    """A notebook that keeps every convention."""
    answer = new_output("stream", name="stdout", text="2\n")
    cells = [
        new_markdown_cell("# 4. Order\n\nWe prove [Theorem 1](#theorem-1)."),
        new_markdown_cell(THEOREM),
        figure_cell(),
        new_markdown_cell("**Figure 4.1.** See the blue."),
        new_markdown_cell("**Exercise 4.1.** *(Code)* Add one and one."),
        new_markdown_cell(SOLUTION),
        new_code_cell(
            "print(1 + 1)", outputs=[answer], metadata={"tags": ["solution"]}
        ),
        new_code_cell(LONG_LINE),
        new_markdown_cell(WIDE_FORMULA),
    ]
    for count, cell in enumerate((c for c in cells if c.cell_type == "code"), start=1):
        cell.execution_count = count
    return new_notebook(cells=cells)


def slider_cell():
    frames = [
        Picture(picture((560, 360), (50 * i, 0, 0), "webp"), 560) for i in range(5)
    ]
    html = stored_slider(frames, list("vwxyz"), "depth", "A red field.", start=1)
    output = new_output("display_data", {"text/html": html})
    return new_code_cell("slide()", outputs=[output], metadata={"tags": ["hide-input"]})


def listing_cell():
    """It is wrongly tagged to be hidden."""
    code = "````python\ndef mean(values):\n    return sum(values)\n````"
    output = new_output("display_data", {"text/markdown": code})
    source, tags = "sb.source(sb.signed_mean)", ["hide-cell"]
    return new_code_cell(source, outputs=[output], metadata={"tags": tags})


def second_chapter():
    """Its long cells would each leave most of a page empty, if they were kept whole."""
    prose = "See [Guo](index.md#guo-2014), `sb.signed_mean(X, y)` and `sb.unlisted`."
    cells = [new_markdown_cell(f"# 5. Again\n\n{prose}"), new_markdown_cell(THEOREM)]
    cells += [listing_cell(), slider_cell()]
    cells += [new_code_cell("step = 1\n" * 50) for _ in range(3)]
    return new_notebook(cells=cells)


def write(root, links):
    """Write the book's sources in ``root``, with ``links`` on its front page."""
    copy_design(root)
    config = root / "_config.yml"
    config.write_text(config.read_text().replace("book/03b-stability", "book/later"))
    (root / "book/later.md").write_text("# 5b. More\n")
    (root / "book/terms.md").write_text(TERMS)
    (root / "_toc.yml").write_text(TOC)
    Image.new("RGB", (2000, 30), "red").save(root / "book/wide.png")
    (root / "book/index.md").write_text(
        f'# Front\n\n{links}\n\n<a id="guo-2014"></a>Guo\n\n![A red bar.](wide.png)'
        "\n\n<!-- downloads -->\n\n```{py:function} simbook.signed_mean(X, y)\n```"
    )
    for name, notebook in {
        "first": first_chapter(),
        "second": second_chapter(),
    }.items():
        notebook.metadata.language_info = {"name": "python"}
        nbformat.write(notebook, root / f"book/{name}.ipynb")


def published_from(repository):
    """The environment of a build, whatever that of the tests may be."""
    names = {"BOOK_REPO_URL": repository, "BOOK_REPO_BRANCH": "trunk"}
    return mock.patch.dict(os.environ, names)
