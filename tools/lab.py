"""Open the whole course in JupyterLab, at the Tour.

python -m tools.lab               # writes the handouts first
python -m tools.lab --port 8899   # any option of `jupyter lab` is passed on
"""

import sys
from pathlib import Path

from tools import handouts, launch
from tools.contents import COURSEWORK


def main() -> None:
    handouts.main()
    # Formgrader has settings of its own, and runs other programs.
    launch.search_first("JUPYTER_CONFIG_PATH", COURSEWORK)
    launch.search_first("PATH", Path(sys.executable).parent)
    launch.main()


if __name__ == "__main__":
    main()
