"""The API reference: an index of one-line summaries, and a page for each topic.

python -m tools.reference   # bring the summaries up to date

``book/api.md`` is the index, and the one list of the public names. It is plain
Markdown, so it reads the same everywhere. The site's build makes a page from each of
its sections, with the docstrings in full.
"""

import inspect
import re
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import simbook
from tools.contents import INDEX, REFERENCE, reference_page
from tools.plain_maths import plain_text

ROW = re.compile(r"^\| `sb\.([\w.]+)` \|.*\|$", re.M)
ROLE = re.compile(r":(\w+):`~?(.*?)(?: <.*?>)?`")
NOT_OURS = "BaseEstimator, ClassifierMixin, TransformerMixin"
MEMBERS = f"   :members:\n   :inherited-members: {NOT_OURS}\n"


class Topic(NamedTuple):
    title: str
    introduction: str
    names: list[str]


def topics() -> list[Topic]:
    found = []
    for section in INDEX.read_text(encoding="utf-8").split("\n## ")[1:]:
        title, _, body = section.partition("\n")
        found.append(Topic(title, body.split("\n|")[0].strip(), ROW.findall(body)))
    return found


def public(name: str) -> Any:
    """The object that a dotted name such as ``bounds.Bound`` stands for."""
    return attrgetter(name)(simbook)


def summary(name: str) -> str:
    """The first paragraph of a docstring, as Markdown."""
    text = " ".join((inspect.getdoc(public(name)) or "").split("\n\n")[0].split())
    text = ROLE.sub(lambda m: rf"\({m[2]}\)" if m[1] == "math" else m[2], text)
    return plain_text(text).replace("``", "`").replace("|", r"\|")


def fresh_index() -> str:
    text = INDEX.read_text(encoding="utf-8")
    return ROW.sub(lambda row: f"| `sb.{row[1]}` | {summary(row[1])} |", text)


def directive(name: str) -> str:
    if inspect.isclass(public(name)):
        return f".. autoclass:: simbook.{name}\n{MEMBERS}"
    return f".. autofunction:: simbook.{name}\n"


def write_reference(root: Path) -> None:
    """Write the topics' pages beside a copy of the book."""
    (root / REFERENCE.name).mkdir()
    for title, introduction, names in topics():
        introduction = re.sub(r"\]\((?!http)", "](../book/", introduction)
        entries = "\n".join(map(directive, names))
        page = f"# {title}\n\n{introduction}\n\n```{{eval-rst}}\n{entries}```\n"
        path = root / REFERENCE.name / reference_page(title).name
        path.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    INDEX.write_text(fresh_index(), encoding="utf-8", newline="\n")
