"""Follow the Teaching guide: change a problem, add one, and mark damaged notebooks."""

import copy
import csv
import re
import shlex

import nbformat
import pytest
from marking import copy_course, in_a_terminal, nbgrader
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from tools.contents import BOOK, COURSEWORK
from tools.handouts import student_copy
from tools.refresh import refresh

pytestmark = pytest.mark.slow

GUIDE = (BOOK / "teaching-guide.md").read_text(encoding="utf-8")
SOLUTION, CHECK = re.findall(r"```python\n(def .*?)\n```", GUIDE, re.S)
COMMANDS, AGAIN = re.findall(
    r"```bash\n((?:source|nbgrader) .*?)\n```", GUIDE.replace("set-1", "set-2"), re.S
)
# Problem 2.2 is changed, 2.8 is added, and 2.3 has the package's check.
CHANGED, ADDED, PACKAGED = (f"problem-2-{n}-check" for n in (2, 8, 3))
PROOF = "problem-2-1-answer"


def find(notebook, name):
    (cell,) = [
        cell
        for cell in notebook.cells
        if cell.metadata.get("nbgrader", {}).get("grade_id") == f"problem-2-{name}"
    ]
    return cell


def insert_after(notebook, name, cell):
    cell.id = f"new-{len(notebook.cells)}"
    notebook.cells.insert(notebook.cells.index(find(notebook, name)) + 1, cell)


def copy_of(notebook, name, source):
    return nbformat.from_dict(copy.deepcopy(find(notebook, name)) | {"source": source})


def edit_the_set(path):
    notebook = nbformat.read(path, as_version=4)
    find(notebook, "2-code").source, find(notebook, "2-check").source = SOLUTION, CHECK
    added = {"": "**Problem 2.8.** Once more.", "-code": SOLUTION, "-check": CHECK}
    for part, source in added.items():
        source = source.replace("half_width", "one_side").replace('"2.2"', '"2.8"')
        cell = copy_of(notebook, f"2{part}", source)
        cell.id = cell.metadata.nbgrader.grade_id = f"problem-2-8{part}"
        notebook.cells.append(cell)
    nbformat.write(notebook, path)
    refresh(path)


def tidy(notebook):
    """The old, two-sided answer to 2.2."""
    cell = find(notebook, "2-code")
    cell.source = cell.source.replace("1 / delta", "2 / delta")


def copier(notebook):
    """A right copy below its check, a spoilt copy above one, and a proof in two."""
    right = copy_of(notebook, "2-code", SOLUTION)
    find(notebook, "2-code").source = "def half_width(weights, delta):\n    return 1"
    insert_after(notebook, "2-check", right)
    spoilt = copy_of(notebook, "3-code", "def best_interval(x, signs):\n    return -1")
    insert_after(notebook, "3-code", spoilt)
    insert_after(notebook, "1-answer", copy_of(notebook, "1-answer", "Its end."))


def deleter(notebook):
    """Checks deleted or erased, and answers written beside their cells."""
    find(notebook, "6-check").source = "pass"
    for name in ("2-check", "3-check"):
        notebook.cells.remove(find(notebook, name))
    insert_after(notebook, "1-answer", new_markdown_cell("My proof."))
    find(notebook, "1-answer").source = "YOUR ANSWER HERE"
    insert_after(notebook, "8", new_code_cell(find(notebook, "8-code").source))
    notebook.cells.remove(find(notebook, "8-code"))


def stripper(notebook):
    notebook.metadata, notebook.nbformat_minor = {}, 4
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]


def stray(notebook):
    """A function that writes to stderr, and another left under a later problem."""
    noise = "    import sys\n    print('Working', file=sys.stderr)\n    c = "
    find(notebook, "2-code").source = SOLUTION.replace("    c = ", noise)
    insert_after(notebook, "6-check", new_code_cell(find(notebook, "3-code").source))
    find(notebook, "3-code").source = "# See below."


def submit(course, student, damage):
    source = nbformat.read(course / "source/set-2/set-2.ipynb", as_version=4)
    notebook = student_copy(source)
    for name in ("2-code", "3-code", "8-code"):
        find(notebook, name).source = find(source, name).source
    find(notebook, "1-answer").source = "My proof."
    damage(notebook)
    folder = course / "submitted" / student / "set-2"
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / "set-2.ipynb")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    top = tmp_path_factory.mktemp("repository")
    course = copy_course(top / "coursework")
    edit_the_set(course / "source/set-2/set-2.ipynb")
    for damage in (tidy, copier, deleter, stripper, stray):
        submit(course, damage.__name__, damage)
    (course / "log").write_text(in_a_terminal(COMMANDS, top), encoding="utf-8")
    return course


def gradebook(course):
    return Gradebook(f"sqlite:///{course / 'gradebook.db'}")


def grades(course, student):
    """For each marked cell, its automatic score and whether a person must look."""
    with gradebook(course) as book:
        found = book.find_submission_notebook("set-2", "set-2", student).grades
        return {g.name: (g.auto_score, g.needs_manual_grade) for g in found}


def marked(course, student):
    path = course / "autograded" / student / "set-2/set-2.ipynb"
    return nbformat.read(path, as_version=4)


@pytest.mark.parametrize("student", ["copier", "deleter", "stripper"])
def test_a_damaged_notebook_loses_nothing_and_is_reported(course, student):
    found, notebook = grades(course, student), marked(course, student)
    assert found[CHANGED] == found[ADDED] == found[PACKAGED] == (4, False)
    assert found[PROOF] == (None, True)
    assert found["problem-2-4-answer"] == found["problem-2-6-check"] == (0, True)
    assert "My proof." in [cell.source for cell in notebook.cells]
    last = "Its end." if student == "copier" else "My proof."
    assert find(notebook, "1-answer").source == last
    assert "repaired for marking" in notebook.cells[0].source
    assert f"WARNING] {student}: " in (course / "log").read_text(encoding="utf-8")


def test_noise_loses_nothing_and_no_zero_is_final(course):
    found = grades(course, "stray")
    assert found[CHANGED] == (4, False)
    assert found[PACKAGED] == (0, True)


def test_a_whole_notebook_is_marked_and_a_correction_is_marked_again(course):
    found, notebook = grades(course, "tidy"), marked(course, "tidy")
    assert found[ADDED] == found[PACKAGED] == (4, False)
    assert found[CHANGED] == found["problem-2-6-check"] == (0, True)
    assert notebook.cells[0].source.startswith("# Problem set 2")
    (advice,) = find(notebook, "2-check").outputs[0].traceback
    assert "leaves a tail of" in advice and "The check called half_width(" in advice

    with gradebook(course) as book:
        book.find_grade(PROOF, "set-2", "set-2", "tidy").manual_score = 5
        book.db.commit()
    submit(course, "tidy", lambda notebook: None)
    nbgrader(course, *shlex.split(AGAIN.replace("NAME", "tidy"))[1:])
    nbgrader(course, "export")
    rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
    scores = {row["student_id"]: (row["score"], row["max_score"]) for row in rows}
    assert scores["tidy"] == ("17.0", "44.0")
    assert scores["stripper"] == ("12.0", "44.0")
    assert grades(course, "tidy")[PROOF] == (None, True)


@pytest.mark.parametrize(
    ("rows", "verdict"), [("len(X)", "Success!"), ("8", "VALIDATION FAILED ON 1 CELL")]
)
def test_validate_tries_only_the_functions_and_sees_a_hard_coded_size(
    rows, verdict, tmp_path
):
    source = nbformat.read(COURSEWORK / "source/set-5/set-5.ipynb", as_version=4)
    notebook = student_copy(source)
    for blank, solved in zip(notebook.cells, source.cells, strict=True):
        if solved.source.startswith("def "):
            blank.source = solved.source.replace("m = len(X)", f"m = {rows}")
    nbformat.write(notebook, tmp_path / "set-5.ipynb")
    assert verdict in nbgrader(tmp_path, "validate", "set-5.ipynb")
    assert 'It can say "Success!" while the proofs' in notebook.cells[0].source
