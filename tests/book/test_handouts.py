"""The student copies hold no solution, and are what nbgrader would release."""

import re

import nbformat
import pytest
from marking import copy_course, nbgrader
from nbformat.v4 import new_code_cell, new_markdown_cell

from tools.contents import problem_sets
from tools.handouts import fingerprint, hand_out, without_solution, write_handouts

each_set = pytest.mark.parametrize("path", problem_sets(), ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def marking(cell):
    return cell.metadata.get("nbgrader", {})


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    write_handouts(folder)
    return folder


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("course"))
    nbgrader(course, "generate_assignment", "set-*")
    return course


def test_there_are_six_sets():
    assert [path.stem for path in problem_sets()] == [f"set-{n}" for n in range(1, 7)]


@each_set
def test_problems_are_numbered_and_their_points_add_up(path):
    cells, kinds, total = read(path).cells, [], 0
    for cell in cells:
        opening = r"\*\*Problem (\d)\.(\d)\.\*\* \*\((\w+), (\d+) points\)\*"
        if problem := re.match(opening, cell.source):
            kinds.append(problem[3])
            name = f"problem-{path.stem[-1]}-{len(kinds)}"
            assert name == f"problem-{problem[1]}-{problem[2]}"
            parts = [m for m in map(marking, cells) if name in m.get("grade_id", "")]
            assert sum(part.get("points", 0) for part in parts) == int(problem[4])
            assert "<summary>Hint</summary>" in cell.source
            total += int(problem[4])
    assert sorted(kinds) == 3 * ["Code"] + ["Experiment"] + 3 * ["Proof"]
    assert total == 40
    assert f"worth {total} points" in cells[0].source
    assert "cover only 12 of the points" in cells[0].source


@each_set
def test_handout_is_what_nbgrader_releases(path, handouts, course):
    ours = read(handouts / path.name)
    theirs = read(course / "release" / path.stem / path.name)
    nbformat.validate(ours)
    assert [cell.source for cell in ours.cells] == [c.source for c in theirs.cells]
    assert not any(cell.get("outputs") for cell in ours.cells)


def answer(path):
    notebook = read(path)
    notebook.cells[-1].source += " My answer."
    nbformat.write(notebook, path)


def answer_in_a_copy_with_no_digest(path):
    answer(path)
    notebook = read(path)
    del notebook.metadata["handout"]
    nbformat.write(notebook, path)


def damage(path):
    path.write_bytes(path.read_bytes()[:-100])


@pytest.mark.parametrize("edit", [answer, answer_in_a_copy_with_no_digest, damage])
def test_a_copy_that_may_hold_answers_is_kept(edit, tmp_path):
    assert hand_out(tmp_path) == []
    path = tmp_path / "set-1.ipynb"
    fresh = path.read_bytes()
    edit(path)
    mine = path.read_bytes()
    assert hand_out(tmp_path) == [path]
    assert path.read_bytes() == mine != fresh

    renamed = path.rename(tmp_path / "mine.ipynb")
    assert hand_out(tmp_path) == []
    assert (path.read_bytes(), renamed.read_bytes()) == (fresh, mine)


def test_an_untouched_copy_of_an_earlier_edition_is_updated(tmp_path):
    hand_out(tmp_path)
    path = tmp_path / "set-1.ipynb"
    fresh, earlier = path.read_bytes(), read(path)
    earlier.cells[0].source += " A mistake."
    earlier.metadata["handout"] = fingerprint(earlier)
    nbformat.write(earlier, path)
    assert hand_out(tmp_path) == []
    assert path.read_bytes() == fresh


def test_publishing_refuses_the_students_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("tools.handouts.HANDOUTS", tmp_path)
    with pytest.raises(ValueError, match="answers"):
        write_handouts(tmp_path)
    assert list(tmp_path.iterdir()) == []


ANSWER = {"nbgrader": {"solution": True}}
REGION = "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell(REGION),
        new_code_cell("x = 1", metadata=ANSWER),
        new_code_cell(f"{REGION}\n### BEGIN SOLUTION\ny = 2", metadata=ANSWER),
        new_code_cell("### BEGIN HIDDEN TESTS\nassert x\n### END HIDDEN TESTS"),
        new_markdown_cell("=== BEGIN MARK SCHEME ==="),
    ],
)
def test_a_badly_marked_solution_is_refused(cell):
    with pytest.raises(ValueError, match="SOLUTION"):
        without_solution(cell)
