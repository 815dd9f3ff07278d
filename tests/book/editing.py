"""Edit a notebook as a student would, and the rules that make that safe."""

import ast
import re

from notebook_rules import code, is_solution_code, kind, prose, where

from simbook.display.solutions import FIRST_CELL, NEXT_CELL

SETTING = 'm = sb.setting("m", 20, between=(8, 30), described=20)  # what it is'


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
        for heading in re.findall(r"^## (.+)", cell.source, re.M):
            if section == "Exercises":
                yield f"The exercises must end the page, but '{heading}' follows."
            section = heading.strip()


def run_all_skips_the_solutions(notebook):
    for cell in code(notebook.cells):
        if is_solution_code(cell) != cell.source.startswith((FIRST_CELL, NEXT_CELL)):
            yield f"Use tools.refresh to mend the first line of {where(cell)}."


EDITING_RULES = [
    checks_say_what_failure_means,
    exercises_come_last,
    run_all_skips_the_solutions,
]
