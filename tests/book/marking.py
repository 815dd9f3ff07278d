"""Run the real nbgrader on a copy of the course."""

import os
import shlex
import shutil
import subprocess
import sys

from tools.contents import COURSEWORK

PROGRAMS = os.path.dirname(sys.executable)


def copy_course(folder):
    shutil.copytree(COURSEWORK / "source", folder / "source")
    for name in ("nbgrader_config.py", "formgrader.html.j2"):
        shutil.copy(COURSEWORK / name, folder)
    return folder


def nbgrader(course, *arguments):
    """Run one command, and return what it printed."""
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # nbgrader calls other programs of its environment by name.
    return run(command, course, os.pathsep.join([PROGRAMS, os.environ["PATH"]]))


def in_a_terminal(script, top):
    """Run shell commands in a repository, whose environment is not yet on the path."""
    activate = top / ".venv/bin/activate"
    activate.parent.mkdir(parents=True)
    activate.write_text(f"PATH={shlex.quote(PROGRAMS)}:$PATH")
    return run([shutil.which("bash"), "-ec", script], top, os.defpath)


def run(command, folder, path):
    environment = os.environ | {"PATH": path, "JUPYTER_CONFIG_DIR": str(folder)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    printed = (done.stdout + done.stderr).decode()
    assert done.returncode == 0, printed
    return printed
