"""Show the package's own code beside the mathematics."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from IPython.display import display

from simbook.support.formulas import FORMULAS


@dataclass(frozen=True)
class Listing:
    """Code, which a notebook and the site highlight as they do any Markdown."""

    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"````python\n{self.code}\n````"


def source(*functions: Callable[..., Any]) -> None:
    """Show the real source of some functions or methods, without their docstrings.

    A public function checks its input and then calls a short one that is only the
    formula. Such a formula is shown too, beneath its caller.

    Parameters
    ----------
    *functions : callable
        The functions or methods themselves, not the results of calling them.

    Examples
    --------
    >>> sb.source(sb.get_norm("l1").value)
    # simbook/norms/built_in.py, class L1
    def value(self, A: Array) -> float:
        return float(np.abs(A).sum())
    """
    if not functions or not all(map(is_python_function, functions)):
        raise ValueError(
            f"source takes functions or methods written in Python; got {functions!r}. "
            "Pass the function itself, without calling it: "
            "sb.source(sb.similarity_error). Of a class, pass a method: "
            "sb.source(sb.hypotheses.Stumps.supremum)."
        )
    shown = dict.fromkeys(g for f in functions for g in [f, *formulas_called_by(f)])
    blocks = [
        heading + "\n\n".join(map(bare_code, neighbours))
        for heading, neighbours in groupby(shown, key=home)
    ]
    display(Listing("\n\n".join(blocks)))


def home(function: Callable[..., Any]) -> str:
    """Return a comment that says where in the package a function is, if it is there."""
    file = f"{function.__module__.replace('.', '/')}.py"
    if not file.startswith("simbook/"):
        return ""
    owner = function.__qualname__.rpartition(".")[0]
    return f"# {file}, class {owner}\n" if owner else f"# {file}\n"


def is_python_function(candidate: Any) -> bool:
    return inspect.isfunction(candidate) or inspect.ismethod(candidate)


def formulas_called_by(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """Return the formulas behind a function that is not itself a formula."""
    if function in FORMULAS:
        return []
    function = inspect.unwrap(function)
    named = [function.__globals__.get(name) for name in function.__code__.co_names]
    return [found for found in named if callable(found) and found in FORMULAS]


def bare_code(function: Callable[..., Any]) -> str:
    """Return a function's lines from ``def`` on, with the docstring left out."""
    try:
        code = textwrap.dedent(inspect.getsource(function))
    except OSError:
        raise ValueError(
            f"Python has no source for {function.__name__}, as happens to a function "
            "made by exec or typed at a plain prompt. Define it in a file or a cell."
        ) from None
    lines, definition = code.splitlines(), ast.parse(code).body[0]
    if not isinstance(definition, ast.FunctionDef):  # a lambda
        return code.strip()
    if ast.get_docstring(definition) and len(definition.body) > 1:
        docstring = definition.body[0]
        del lines[docstring.lineno - 1 : docstring.end_lineno]
    return "\n".join(lines[definition.lineno - 1 :])
