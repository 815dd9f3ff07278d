"""Add the Binder and repository buttons, if the build knows where the book lives.

``BOOK_REPO_URL`` is the repository's web address, which ``tools.site`` takes from the
git remote unless it is set. ``BOOK_REPO_BRANCH`` names a branch other than the default.
Without an address there are no buttons, and so no dead links.
"""

import os
import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

REPOSITORY = re.compile(r"https://(github|gitlab)\.com/[\w.-]+/[\w.-]+")


def button_options(url: str, branch: str) -> dict[str, Any]:
    url = url.strip().rstrip("/").removesuffix(".git")
    if not url:
        return {}
    if not REPOSITORY.fullmatch(url):
        raise ConfigError(
            "BOOK_REPO_URL must have the form https://github.com/OWNER/NAME or "
            "https://gitlab.com/OWNER/NAME. Leave it empty for no buttons."
        )
    return {
        "repository_url": url,
        "repository_branch": branch,
        "use_repository_button": True,
        "use_issues_button": True,
        "launch_buttons": {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        },
    }


def add_buttons(app: Sphinx, config: Config) -> None:
    url = os.environ.get("BOOK_REPO_URL", "")
    branch = os.environ.get("BOOK_REPO_BRANCH") or "HEAD"
    config.html_theme_options.update(button_options(url, branch))


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", add_buttons)
    return {"parallel_read_safe": True}
