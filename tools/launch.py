"""Start JupyterLab at the Tour, with the book's settings.

python -m tools.launch   # any option of `jupyter lab` is passed on

The site's archive of notebooks holds this file too, with the few that it needs.
"""

import os
import sys
from pathlib import Path

import nbformat
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

from tools.contents import ROOT, contents

OPTIONS = [
    "--ip=127.0.0.1",
    f"--ServerApp.root_dir={ROOT}",
    "--LabApp.default_url=/lab/tree/book/tour.ipynb",
]


def trust_chapters() -> None:
    """Let the stored sliders move before a run. Other notebooks stay untrusted."""
    notary = NotebookNotary()
    for name in contents():
        path = ROOT / f"{name}.ipynb"
        if name.startswith("book/") and path.exists():
            notary.sign(nbformat.read(path, as_version=4))


def search_first(variable: str, folder: Path) -> None:
    """Put a folder at the front of a search path in the environment."""
    entries = [str(folder), os.environ.get(variable)]
    os.environ[variable] = os.pathsep.join(filter(None, entries))


def main() -> None:
    trust_chapters()
    search_first("JUPYTER_CONFIG_PATH", ROOT / "tools" / "jupyter")
    LabApp.launch_instance([*OPTIONS, *sys.argv[1:]])


if __name__ == "__main__":
    main()
