"""Run notebooks and store their outputs, the same way every time.

python -m tools.refresh                   # every notebook
python -m tools.refresh book/tour.ipynb   # just this one
python -m tools.refresh --no-run          # after a change to the prose alone
"""

import argparse
import hashlib
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from book._ext.conventions import unmarked
from simbook.display.live import WIDGET_VIEW
from simbook.display.solutions import FIRST_CELL, NEXT_CELL
from tools.contents import notebooks

KERNEL_ENVIRONMENT = {
    "SIMBOOK_RUN_SOLUTIONS": "1",
    "TQDM_DISABLE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}
METADATA = {
    "kernelspec": {
        "display_name": "Python 3 (ipykernel)",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(notebook: NotebookNode) -> None:
    """Run every cell in an empty folder, since a chapter must run from anywhere."""
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=600,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR"],
        )
        client.execute(cwd=folder, env=os.environ | KERNEL_ENVIRONMENT)


def normalise(notebook: NotebookNode) -> None:
    """Remove all that differs between two runs or two editors."""
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    label_solutions(notebook)
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        fingerprint = f"{seen[cell.source]} {cell.source}".encode()
        cell.id = hashlib.sha256(fingerprint).hexdigest()[:8]
        cell.metadata = cell_metadata(cell)
        if cell.cell_type == "code":
            cell.outputs = [
                output
                for output in cell.outputs
                if WIDGET_VIEW not in output.get("data", {})
            ]


def label_solutions(notebook: NotebookNode) -> None:
    """Open solution code with the line that Run All skips it by, and a fold shows."""
    line = FIRST_CELL
    for cell in notebook.cells:
        cell.source = unmarked(cell.source)
        if cell.cell_type == "code" and "solution" in cell.metadata.get("tags", []):
            cell.source, line = line + cell.source, NEXT_CELL
        else:
            line = FIRST_CELL


def cell_metadata(cell: NotebookNode) -> NotebookNode:
    """Keep tags and marking data, and make JupyterLab fold what the site folds."""
    kept = {
        key: cell.metadata[key]
        for key in ("tags", "nbgrader")
        if cell.metadata.get(key)
    }
    tags = kept.get("tags", [])
    if "solution" in tags:
        kept["jupyter"] = {"source_hidden": True, "outputs_hidden": True}
        kept["collapsed"] = True
    elif "hide-input" in tags:
        kept["jupyter"] = {"source_hidden": True}
    return nbformat.from_dict(kept)


def refresh(path: Path, run: bool = True) -> None:
    """Rewrite one notebook. If a cell fails, the file is left as it was."""
    notebook = nbformat.read(path, as_version=4)
    normalise(notebook)
    if run:
        execute(notebook)
        normalise(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def kernel_seconds() -> float:
    """CPU time of the kernels that have finished. Windows always reports zero."""
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description="Run notebooks and store outputs.")
    parser.add_argument("paths", nargs="*", type=Path, help="default: every notebook")
    parser.add_argument("--no-run", action="store_true", help="keep the stored outputs")
    arguments = parser.parse_args()
    failed = []
    for path in arguments.paths or notebooks():
        if path.suffix != ".ipynb" or not path.is_file():
            parser.error(f"{path} is not a notebook")
        before = kernel_seconds()
        try:
            refresh(path, run=not arguments.no_run)
        except CellExecutionError as error:
            print(f"{path.name}: {error}", file=sys.stderr)
            failed.append(path.name)
            continue
        seconds, size = kernel_seconds() - before, path.stat().st_size
        print(
            f"{path.name}: {seconds:.0f} CPU seconds, {size / 1000:.0f} kB", flush=True
        )
    if failed:
        sys.exit(f"Failed, and left unchanged: {', '.join(failed)}")


if __name__ == "__main__":
    main()
