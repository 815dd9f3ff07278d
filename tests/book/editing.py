"""Edit and run a notebook as a student would, and the rules that make that safe."""

import ast
import re

from conventions import unmarked
from nbformat.v4 import new_code_cell
from notebook_rules import code, is_solution_code, kind, prose, where

from tools.refresh import execute

# Most of a chapter's time goes on pixels. The figures are still built.
NO_PIXELS = """
def skip_pixels():
    import matplotlib.pyplot as plt
    from simbook.display import pictures

    def take_picture(fig, kind):
        plt.close(fig)
        return pictures.Picture(b"", 1)

    pictures.take_picture = take_picture

skip_pixels()
"""
SETTING = 'm = sb.setting("m", 20, between=(8, 30), described=20)  # what it is'


def run_quickly(notebook):
    notebook.cells.insert(0, new_code_cell(NO_PIXELS))
    execute(notebook)


def settings_cells(notebook):
    return [c for c in notebook.cells if "parameters" in c.metadata.get("tags", [])]


def safe_values(statement):
    """The ``between`` or ``among`` of a well-formed setting, or else None."""
    match statement:
        case ast.Assign(
            targets=[ast.Name(id=name)],
            value=ast.Call(
                func=ast.Attribute(attr="setting"),
                args=[ast.Constant(value=label), _],
                keywords=[
                    ast.keyword(arg="between" | "among", value=values),
                    ast.keyword(arg="described"),
                ],
            ),
        ) if label == name:
            try:
                return ast.literal_eval(values)
            except ValueError:
                return None
    return None


def change_settings(notebook, choose):
    """Type ``choose(safe values)`` in place of each setting's value."""
    (cell,) = settings_cells(notebook)
    tree = ast.parse(cell.source)
    for statement in tree.body:
        statement.value.args[1] = ast.Constant(choose(safe_values(statement)))
    cell.source = ast.unparse(tree)


def settings_stand_in_one_cell(notebook):
    cells = settings_cells(notebook)
    if len(cells) != 1:
        yield f"{len(cells)} cells are tagged `parameters`, and a page needs one."
    for cell in code(notebook.cells):
        if cell not in cells and "sb.setting(" in cell.source:
            yield f"A setting is outside the `parameters` cell, in {where(cell)}."
    for cell in cells:
        if "hide-input" in cell.metadata.tags:
            yield "The settings must not be folded."
        statements, lines = ast.parse(cell.source).body, cell.source.splitlines()
        if not statements:
            yield f"The `parameters` cell needs a line such as: {SETTING}"
        for statement in statements:
            # The comment may stand on the line above.
            above = lines[statement.lineno - 2] if statement.lineno > 1 else ""
            text = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
            explained = "#" in text or above.startswith("#")
            if safe_values(statement) is None or not explained:
                yield f"Write {text!r} with literal values, in the form: {SETTING}"


def checks_say_what_failure_means(notebook):
    for cell in code(notebook.cells):
        nodes = ast.walk(ast.parse(cell.source))
        if any(isinstance(node, ast.Assert) and not node.msg for node in nodes):
            yield f"An assert has no message in {where(cell)}."
        if re.search(r"\b(np|numpy|pd|pandas)(\.| import )testing\b", cell.source):
            yield f"Use assert with a message, not np.testing, in {where(cell)}."


def exercises_come_last(notebook):
    section = None
    for cell in prose(notebook.cells):
        if kind(cell) == "exercise" and section != "Exercises":
            yield f"Move {where(cell)} under the heading '## Exercises'."
        for heading in re.findall(r"^## (.+)", unmarked(cell.source), re.M):
            if section == "Exercises":
                yield f"The exercises must end the page, but '{heading}' follows."
            section = heading.strip()


def solutions_can_stay_hidden(notebook):
    """custom.css hides the output of the two folded cells after a solution, no more."""
    since_solution = None
    for cell in notebook.cells:
        if cell.cell_type != "code":
            since_solution = 0 if kind(cell) == "solution" else None
        elif since_solution is not None:
            since_solution += 1
            if is_solution_code(cell) and since_solution > 2:
                yield f"A solution has over two cells of code, with {where(cell)}."
            folded = "hide-input" in cell.metadata.get("tags", [])
            if folded and since_solution <= 2 and not is_solution_code(cell):
                yield f"Tag {where(cell)} `solution`, or put prose before it."


EDITING_RULES = [
    checks_say_what_failure_means,
    exercises_come_last,
    solutions_can_stay_hidden,
]
