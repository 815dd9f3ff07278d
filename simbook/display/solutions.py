"""Keep Run All from giving a solution away, or from replacing a student's names.

A cell of solution code is known by its first line, which ``tools.refresh`` writes. It
is skipped unless it is run twice in a row, which Run All never does. What it defines
is put away afterwards. With ``SIMBOOK_RUN_SOLUTIONS=1``, as in the tests, none is
skipped.
"""

import ast
import os
from typing import Any

FIRST_CELL = "# Solution code (click to unfold)\n"
NEXT_CELL = "# Solution code, continued (click to unfold)\n"


class SolutionGuard(ast.NodeTransformer):
    """Watches each cell that an IPython shell runs."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.last_code = ""
        self.is_skipping = self.is_solving = False
        self.students_names: dict[str, Any] = {}
        self.solutions_names: dict[str, Any] = {}
        shell.events.register("pre_run_cell", self.before_cell)
        shell.events.register("post_run_cell", self.after_cell)
        shell.ast_transformers.append(self)

    def before_cell(self, run: Any) -> None:
        code = run.raw_cell
        is_first, is_next = code.startswith(FIRST_CELL), code.startswith(NEXT_CELL)
        is_wanted = (
            code == self.last_code
            or (is_next and self.is_solving)
            or os.environ.get("SIMBOOK_RUN_SOLUTIONS") == "1"
        )
        self.last_code = code
        self.is_solving = (is_first or is_next) and is_wanted
        self.is_skipping = (is_first or is_next) and not is_wanted
        if self.is_solving:
            self.students_names = self.names()
            if is_next:
                self.shell.user_ns.update(self.solutions_names)
        elif self.is_skipping and is_first:
            print("Solution skipped. To see its result, run this cell twice in a row.")
        elif self.is_skipping:
            print("Solution skipped. Run the cell above twice, and then this one.")

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        return ast.Module([], []) if self.is_skipping else cell

    def after_cell(self, result: Any) -> None:
        self.is_skipping = False
        if self.is_solving:
            theirs, now = self.students_names, self.names()
            self.solutions_names = {
                name: value
                for name, value in now.items()
                if name not in theirs or value is not theirs[name]
            }
            for name in self.solutions_names:
                del self.shell.user_ns[name]
            self.shell.user_ns.update(theirs)

    def names(self) -> dict[str, Any]:
        """The notebook's variables, without IPython's own."""
        own = self.shell.user_ns_hidden
        return {k: value for k, value in self.shell.user_ns.items() if k not in own}
