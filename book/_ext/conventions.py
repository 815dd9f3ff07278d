"""What a Markdown cell is, as told by the bold words that open it.

The site and the tests both read cells through this module.
"""

import re
from dataclasses import dataclass

STATEMENTS = ("theorem", "lemma", "proposition", "corollary", "definition", "example")
NUMBERED = (*STATEMENTS, "exercise", "figure", "problem")
UNNUMBERED = ("proof", "step", "correction", "guess first", "remark")

NUMBER = r"(?:[A-Z]\.)?\d+(?:\.\d+)?"
NUMBERED_OPENING = re.compile(rf"\*\*(?i:({'|'.join(NUMBERED)})) ({NUMBER})[ .,]")
UNNUMBERED_OPENING = re.compile(rf"\*\*(?i:({'|'.join(UNNUMBERED)}))[ .,]")
SOLUTION_OPENING = re.compile(r"<details>\s*<summary>Solution</summary>")
EQUATION_TAG = re.compile(r"\\tag\{([^{}]+)\}")

# The line by which simbook knows a cell of solution code. The site has no use for it.
SOLUTION_LINE = re.compile(r"\A# Solution code.*\(click to unfold\)\n")


@dataclass(frozen=True)
class Opening:
    """The kind of a cell, such as ``theorem``, and its number if it has one."""

    kind: str
    number: str = ""


def unmarked(source: str) -> str:
    """A cell as its author wrote it, without the line that tools.refresh adds."""
    return SOLUTION_LINE.sub("", source)


def opening(source: str) -> Opening | None:
    """Read the start of a cell. Ordinary prose gives None."""
    source = source.lstrip()
    if match := NUMBERED_OPENING.match(source):
        return Opening(match[1].lower(), match[2])
    if match := UNNUMBERED_OPENING.match(source):
        return Opening(slug(match[1]))
    if SOLUTION_OPENING.match(source):
        return Opening("solution")
    return None


def slug(text: str) -> str:
    """Make an anchor: ``Lemma A.2`` becomes ``lemma-a-2``."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower().replace("'", " prime")).strip("-")
