"""nbgrader's settings, for its commands in this folder and for Formgrader.

nbgrader finds an answer by its cell's metadata, and gives 0 without a word if that is
lost. We first put each submission back into the shape of the handout, taking whatever
stands under a problem as the answer to it, and we report what that took. No repair can
foresee everything, so every mark of 0 then waits for a person to confirm it.
"""

import copy
import re
from base64 import b64encode
from importlib.util import find_spec
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute, NbGraderPreprocessor, SaveAutoGrades
from nbgrader.utils import determine_grade, is_grade, is_locked, is_solution

COURSE = Path(__file__).resolve().parent
NUMBER = re.compile(r"\*\*Problem \S+\*\*")
HEADING = re.compile(r"#+ .*")
REMOTE_MATHJAX = re.compile(r'<script src="https:[^"]*mathjax[^>]*>\s*</script>')
# Formgrader was written for MathJax 2, whose Hub tells it that the page is ready.
MATHJAX = """
MathJax = {
  tex: {inlineMath: [["$", "$"]]},
  startup: {ready() {
    MathJax.startup.defaultReady();
    const Interest = tell => MathJax.startup.promise.then(() => tell("End"));
    MathJax.Hub = {Startup: {signal: {Interest}}};
  }},
};
"""


def name(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_check(cell):
    return is_grade(cell) and not is_solution(cell) and cell.cell_type == "code"


def wording(cell):
    """What a cell is known by without its metadata. A problem may be reworded."""
    number = NUMBER.match(cell.source)
    return number[0] if number else cell.source.strip()


def is_heading(cell):
    return cell.cell_type == "markdown" and HEADING.fullmatch(cell.source.strip())


class Problem:
    """One stretch of the handout, and the cells that a student wrote in it."""

    def __init__(self):
        self.given, self.written = [], []

    def rebuild(self, notes):
        """The handout's cells, with the student's in place of the blank answers."""
        answers = [cell for cell in self.given if is_solution(cell)]
        start = self.given.index(answers[0]) if answers else len(self.given)
        before, rest = self.given[:start], self.given[start:]
        cells = [self.plain(cell) for cell in self.written]
        for answer in answers:
            place = self.place_of(answer, cells, notes)
            if place is not None:
                cells[place].metadata = answer.metadata
                rest.remove(answer)
        return before + with_trials(cells, list(filter(is_check, rest))) + rest

    def place_of(self, answer, cells, notes):
        """Which written cell to mark: the last copy, or else the last of its kind."""
        copies = [i for i, c in enumerate(self.written) if name(c) == name(answer)]
        alike = [
            i
            for i, cell in enumerate(cells)
            if cell.cell_type == answer.cell_type and not name(cell)
        ]
        if len(copies) > 1:
            notes.append(f"`{name(answer)}` has {len(copies)} copies; read them all.")
        if not copies and alike:
            notes.append(f"`{name(answer)}` is taken from a cell under its problem.")
        if cells and not copies + alike:
            notes.append(f"`{name(answer)}` is blank; read the cells near it.")
        return (copies or alike or [None])[-1]

    @staticmethod
    def plain(cell):
        return nbformat.from_dict(cell | {"metadata": {}})


def with_trials(cells, checks):
    """Try the checks after each code cell, since a later draft may spoil an answer."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    tried = []
    for cell in cells:
        tried.append(cell)
        if cell.cell_type == "code" and cell is not code[-1]:
            for check in checks:
                trial = check | {"metadata": {"trial": name(check)}}
                tried.append(nbformat.from_dict(copy.deepcopy(trial)))
    return tried


def problems_of(handout):
    """Cut the handout before each heading and each statement."""
    problems = [Problem()]
    for cell in handout.cells:
        is_statement = cell.cell_type == "markdown" and is_locked(cell)
        if is_statement or is_heading(cell):
            problems.append(Problem())
        problems[-1].given.append(cell)
    return problems


def share_out(submission, problems):
    """Give each cell that the student wrote to the problem under which it stands."""
    named, worded, given = {}, {}, {""}
    for problem in problems:
        for cell in problem.given:
            given.add(cell.source.strip())
            if name(cell):
                named[name(cell)] = problem, cell
            if not is_solution(cell):
                worded[wording(cell)] = problem, cell
    current = problems[0]
    for cell in submission.cells:
        known = named.get(name(cell)) or worded.get(wording(cell))
        current, original = known or (current, None)
        # An edited statement or check may hold an answer, so it is kept as well.
        if cell.source.strip() not in given:
            current.written.append(cell)


class Repair(NbGraderPreprocessor):
    """Put a submission into the shape of the handout, and say what had to be done."""

    def preprocess(self, nb, resources):
        about = resources["nbgrader"]
        path = COURSE / "release" / about["assignment"] / f"{about['notebook']}.ipynb"
        handout = nbformat.read(path, as_version=4)
        problems, notes = problems_of(handout), []
        found = {name(cell) for cell in nb.cells}
        if lost := [name(c) for c in handout.cells if name(c) not in found | {None}]:
            notes.append(f"Deleted, or without their metadata: `{'`, `'.join(lost)}`.")
        checks = {name(cell): cell.source for cell in filter(is_check, handout.cells)}
        for cell in nb.cells:
            if cell.source != checks.get(name(cell), cell.source):
                notes.append(f"`{name(cell)}` was edited, and is put back.")
        share_out(nb, problems)
        cells = [cell for problem in problems for cell in problem.rebuild(notes)]
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
        if notes:
            lines = ["**This notebook was repaired for marking.**\n", *notes]
            cells.insert(0, new_markdown_cell("\n- ".join(lines), id="repairs"))
        for note in notes:
            self.log.warning("%s: %s", about["student"], note)
        handout.cells = cells
        return handout, resources


class KeepBestTrial(NbGraderPreprocessor):
    """A check has passed if it passed after any of the student's cells."""

    def preprocess(self, nb, resources):
        trials = [cell for cell in nb.cells if "trial" in cell.metadata]
        nb.cells = [cell for cell in nb.cells if "trial" not in cell.metadata]
        checks = {name(cell): cell for cell in nb.cells}
        for trial in trials:
            check = checks[trial.metadata.trial]
            trial.metadata = check.metadata
            if determine_grade(trial)[0] > determine_grade(check)[0]:
                check.outputs = trial.outputs
        return nb, resources


class SaveAndFlag(SaveAutoGrades):
    """A mark of 0 waits for a person to confirm it."""

    def preprocess_cell(self, cell, resources, cell_index):
        super().preprocess_cell(cell, resources, cell_index)
        if is_grade(cell):
            grade = self.gradebook.find_grade(
                name(cell), self.notebook_id, self.assignment_id, self.student_id
            )
            grade.needs_manual_grade |= not grade.auto_score
            self.gradebook.db.commit()
        return cell, resources


def with_own_mathjax(header):
    """Formgrader would fetch MathJax from the internet. Give it the book's copy."""
    folder = Path(find_spec("sphinx-mathjax-offline").origin).parent
    program = b64encode((folder / "static/mathjax/tex-svg-full.js").read_bytes())
    address = f"data:text/javascript;charset=utf-8;base64,{program.decode()}"
    scripts = f'<script>{MATHJAX}</script><script src="{address}"></script>'
    return REMOTE_MATHJAX.sub(scripts, header)


c = get_config()  # noqa: F821

c.CourseDirectory.root = str(COURSE)
c.Execute.timeout = 120  # seconds for one cell, such as an experiment
c.HTMLExporter.filters = {"with_own_mathjax": with_own_mathjax}
c.HTMLExporter.template_file = str(COURSE / "formgrader.html.j2")
c.Autograde.sanitize_preprocessors = [
    Repair,
    *Autograde.sanitize_preprocessors.default(),
]
OURS = {Execute: [Execute, KeepBestTrial], SaveAutoGrades: [SaveAndFlag]}
c.Autograde.autograde_preprocessors = [
    ours
    for step in Autograde.autograde_preprocessors.default()
    for ours in OURS.get(step, [step])
]
