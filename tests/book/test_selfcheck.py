"""The self-checks pass the solutions, fail the blanks, and name common mistakes."""

import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from coursework_mistakes import MISTAKES

import simbook as sb
from simbook.coursework import CHECKS
from simbook.coursework.attempt import WrongAnswer
from tools.contents import problem_sets
from tools.handouts import student_copy

SOURCES = [nbformat.read(path, as_version=4) for path in problem_sets()]


def answers(notebooks):
    """For each check cell, the name that it checks and the code just before it."""
    return {
        call[1]: (call[2], before.source)
        for notebook in notebooks
        for before, cell in zip(notebook.cells, notebook.cells[1:], strict=False)
        if (call := CALL.search(cell.source))
    }


CALL = re.compile(r'^check\("(.+)", (\w+)(?:, using=(\w+))?\)$', re.M)
SOLVED, BLANK = answers(SOURCES), answers(map(student_copy, SOURCES))


def define(name, code):
    namespace = {"np": np, "sb": sb}
    exec(code, namespace)
    return namespace[name]


IN_NOTEBOOK = {
    call[1]: define(call[3], CALL.sub("", cell.source))
    for notebook in SOURCES
    for cell in notebook.cells
    if (call := CALL.search(cell.source)) and call[3]
}


def check(problem, function, seed=None):
    using = IN_NOTEBOOK.get(problem)
    return sb.coursework.check(problem, function, using=using, seed=seed)


def test_every_check_is_set_and_has_its_mistakes():
    assert list(SOLVED) == list(BLANK) == list(MISTAKES) == [*CHECKS, *IN_NOTEBOOK]


@pytest.mark.parametrize("problem", SOLVED)
def test_no_argument_or_size_can_be_hard_coded(problem):
    solution, calls = define(*SOLVED[problem]), []

    def spy(*arguments):
        calls.append(arguments)
        return solution(*arguments)

    check(problem, spy, seed=0)
    for values in zip(*calls, strict=True):
        assert len(set(map(repr, values))) > 1
        for lengths in zip(*map(np.shape, values), strict=True):
            assert len(set(lengths)) > 1


@pytest.mark.parametrize("problem", SOLVED)
def test_a_remembered_answer_fails(problem):
    solution, remembered = define(*SOLVED[problem]), []

    def parrot(*arguments):
        remembered.append(solution(*arguments))
        return remembered[0]

    with pytest.raises(WrongAnswer):
        check(problem, parrot, seed=0)


@pytest.mark.parametrize("problem", SOLVED)
def test_solution_passes(problem, capsys):
    for seed in range(5):
        # nbgrader would read a returned number as partial credit.
        assert check(problem, define(*SOLVED[problem]), seed=seed) is None
    assert capsys.readouterr() == (f"Problem {problem}: all checks passed.\n" * 5, "")


@pytest.mark.parametrize("problem", SOLVED)
def test_blank_fails(problem):
    with pytest.raises(WrongAnswer, match="not written yet"):
        check(problem, define(*BLANK[problem]))


@pytest.mark.parametrize(
    ("problem", "right", "wrong", "diagnosis"),
    [(problem, *slip) for problem, slips in MISTAKES.items() for slip in slips],
)
def test_mistake_is_diagnosed(problem, right, wrong, diagnosis):
    name, code = SOLVED[problem]
    assert right in code
    with pytest.raises(WrongAnswer, match=re.escape(diagnosis)):
        check(problem, define(name, code.replace(right, wrong)), seed=0)


@pytest.mark.parametrize("sign", [-1, 1])
@pytest.mark.parametrize(
    ("problem", "off_by", "allowed", "too_much"),
    [
        ("1.6", lambda x, error: x * (1 + error), 5e-7, 2e-6),  # seven digits
        ("4.2", lambda x, error: x * (1 + error), 1e-15, 1e-8),  # exactly
        ("4.4", lambda x, error: x + error * (x > 0), 9e-10, 2e-9),
        ("4.6", lambda x, error: x + error * (x > 0), 9e-10, 2e-9),
    ],
)
def test_the_stated_accuracy_is_enough_and_is_needed(
    problem, off_by, allowed, too_much, sign
):
    solution = define(*SOLVED[problem])

    def off(error):
        return lambda *given: off_by(np.array(solution(*given)), sign * error)

    check(problem, off(allowed), seed=0)
    with pytest.raises(WrongAnswer):
        check(problem, off(too_much), seed=0)


def test_inputs_are_fresh_and_the_call_can_be_repeated():
    calls = []

    def guess(c, delta):
        calls.append((c.tolist(), delta))
        return 1000.0

    for _ in range(2):
        with pytest.raises(WrongAnswer) as failure:
            check("2.2", guess)
    assert calls[0] != calls[1]
    eval(re.search("The check called (.*)", str(failure.value))[1])
    assert calls[2] == calls[1]


def test_a_right_answer_may_change_its_arguments_and_warn():
    def half_width(weights, delta):
        np.log(0)
        weights /= weights.sum()
        return np.linalg.norm(weights) * np.sqrt(np.log(2 / delta) / 2)

    assert check("2.2", half_width) is None


def test_python_without_assertions_is_refused():
    program = "from simbook.coursework import check; check('2.2', lambda *_: 1)"
    done = subprocess.run([sys.executable, "-O", "-c", program], capture_output=True)
    assert b"without -O" in done.stderr and not done.stdout


def test_a_crash_keeps_its_own_traceback():
    with pytest.raises(IndexError, match="The check called"):
        check("2.2", lambda c, delta: c[99])


def test_a_students_own_assertion_is_a_crash_too():
    def half_width(weights, delta):
        assert delta > 1

    with pytest.raises(AssertionError) as failure:
        check("2.2", half_width)
    assert failure.traceback[-1].name == "half_width"


@pytest.mark.parametrize(
    ("problem", "function", "message"),
    [("9.9", len, "must be one of"), ("2.2", 0.5, "without calling")],
)
def test_misuse_is_explained(problem, function, message):
    with pytest.raises(ValueError, match=message):
        check(problem, function)
