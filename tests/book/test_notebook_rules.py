"""Spoil a good notebook in one way at a time, and see that the checks notice."""

import subprocess
import sys

import nbformat
import notebook_rules as rules
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from small_book import first_chapter

from tools.contents import ROOT, contents, written_pages

THEOREM, FIGURE, CAPTION, EXERCISE, SOLUTION, ANSWER, CODE = range(1, 8)
WIDGET = new_output("display_data", {rules.WIDGET_VIEW: {}})


def breaches(notebook):
    found = [breach for rule in rules.NOTEBOOK_RULES for breach in rule(notebook)]
    return "\n".join([*found, *rules.numbering_runs_on("4", notebook.cells)])


def printed(text, name="stdout"):
    return {"outputs": [new_output("stream", name=name, text=text)]}


def test_good_notebook_passes():
    assert breaches(first_chapter()) == ""


@pytest.mark.parametrize(
    ("index", "change", "message"),
    [
        (CODE, {"execution_count": None}, "Not run"),
        (CODE, {"execution_count": 7}, "out of order"),
        (CODE, {"metadata": {"tags": ["nbval-skip"]}}, "Excused"),
        (CODE, {"source": "# NBVAL_IGNORE_OUTPUT"}, "Excused"),
        (CODE, {"source": "1 + 1;"}, "semicolon"),
        (CODE, {"outputs": [new_output("error", ename="E", evalue="")]}, "An error"),
        (CODE, printed("Careful", name="stderr"), "a warning is stored"),
        (CODE, printed("Saved /home/ada/data.csv"), "a path"),
        (CODE, printed(r"Saved C:\Users\ada"), "a path"),
        (CODE, printed("<Ball at 0x7f3a2c1d90>"), "address"),
        (CODE, printed("Wall time: 3 ms"), "a timing"),
        (CODE, {"outputs": [WIDGET]}, "A widget is stored"),
        (FIGURE, {"outputs": []}, "No figure"),
        (
            FIGURE,
            {"outputs": [new_output("display_data", {"image/png": ""})]},
            "No alt",
        ),
        (CAPTION, {"source": "See the blue."}, "caption"),
        (CAPTION, {"source": "**Figure 4.2.** See."}, "figures are numbered"),
        (EXERCISE, {"source": "**Exercise 4.1.** Add."}, "No *(Proof)*"),
        (EXERCISE, {"source": "**Exercise 3.1.** *(Code)*"}, "exercises are numbered"),
        (SOLUTION, {"source": "It is 2."}, "No folded solution"),
        (SOLUTION, {"source": "<details><summary>Solution</summary>"}, "No closing"),
        (THEOREM, {"source": "**Lemma 4.2 (Gap).** So."}, "statements are numbered"),
        (THEOREM, {"source": "$$\na \\tag{4.3}\n$$"}, "equations are numbered"),
        (THEOREM, {"source": "```{note}\nSo.\n```"}, "MyST"),
        (THEOREM, {"source": "**Proof.** So.\n\n## Next"}, "A heading"),
        (THEOREM, {"source": "So $$a$$."}, "line of its own"),
        (THEOREM, {"source": "$\frac12$"}, "lost backslash"),
    ],
)
def test_breach_is_noticed(index, change, message):
    notebook = first_chapter()
    notebook.cells[index].update(change)
    assert message in breaches(notebook)


def test_thin_chapter_is_noticed():
    found = " ".join(rules.chapter_is_full("4", first_chapter().cells))
    for lack in ["1 exercises", "1 figures", "(Proof)", "(Experiment)"]:
        assert lack in found
    assert list(rules.has_a_live_figure("04", first_chapter().cells))


def test_only_words_of_prose_are_counted():
    text = "**One** [two](a b.md) $x y$ 4.1 <b>three</b>\n$$\nx\n$$\n```\ncode\n```"
    cells = [new_markdown_cell(text), new_code_cell("print(words)")]
    assert rules.words_of_prose(cells) == 3


def test_contents_that_disagree_with_the_pages_are_noticed(tmp_path):
    (tmp_path / "_toc.yml").write_text(
        "root: index\nparts: [{chapters: [{file: a.md, sections: [{file: gone}]}]}]"
    )
    (tmp_path / ".ipynb_checkpoints").mkdir()
    for name in ["index.md", "a.md", "stray.ipynb", ".ipynb_checkpoints/a.ipynb"]:
        (tmp_path / name).touch()
    names = [path.stem for path in written_pages(tmp_path)]
    assert list(rules.contents_match_pages(contents(tmp_path), names)) == [
        "stray is missing from _toc.yml.",
        "_toc.yml lists gone, which has no page.",
    ]


def test_pytest_reruns_notebooks_and_compares_their_outputs(tmp_path):
    stored = {"print(0.124)": "0.124\n", "print(0.125)": "0.124\n", "assert 1 > 2": ""}
    cells = [new_markdown_cell("# Title")] + [
        new_code_cell(source, execution_count=1, **(printed(text) if text else {}))
        for source, text in stored.items()
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "spoilt.ipynb")
    options = ["-q", "-c", "pyproject.toml", "-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", *options, tmp_path / "spoilt.ipynb"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.stdout.startswith(".FF")
