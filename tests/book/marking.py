"""Run the real nbgrader on a copy of the course."""

import os
import shutil
import subprocess
import sys

from tools.contents import COURSEWORK


def copy_course(folder):
    shutil.copytree(COURSEWORK / "source", folder / "source")
    shutil.copy(COURSEWORK / "nbgrader_config.py", folder)
    return folder


def nbgrader(course, *arguments):
    """Run one command, and return what it logged."""
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # nbgrader calls other programs of its environment by name.
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "JUPYTER_CONFIG_DIR": str(course)}
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stderr.decode()
