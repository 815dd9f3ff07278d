"""JupyterLab's settings for the book. ``tools.launch`` and Binder load them.

``labconfig`` opens Markdown pages as they are read, leaves the left and right arrow
keys to the sliders, and draws all of a notebook's cells at once, since on a busy
machine a link would otherwise wait long for its target. It also has a live figure wait
for a running cell, because Matplotlib cannot draw in two threads at once.
"""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent  # on Binder, ~/.jupyter holds a link to this
sys.path.append(str(HERE.parent.parent))

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.LabApp.custom_css = True
c.ServerApp.tornado_settings = {"static_custom_path": [str(HERE)]}
c.ServerApp.contents_manager_class = "tools.marks.MarkingContentsManager"
