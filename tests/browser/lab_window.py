"""Start JupyterLab on loopback, and work in it as a student does."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import contextmanager

import nbformat
import pytest
from nbformat.v4 import new_notebook
from playwright.sync_api import expect

from tools.refresh import METADATA

OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--port=0",
    "--expose-app-in-browser",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
KERNEL_IS_IDLE = (
    "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
)
PATIENCE = 120_000
CHAPTER = "02a-formulation.ipynb"
FIGURE = """
import time
import simbook as sb

def draw(n, power, pause):
    with open("drawn.txt", "a") as log:
        print(n, file=log)
    time.sleep(pause)
    fig, ax = sb.plots.subplots()
    ax.bar(0, n ** (1 / power))
    ax.set_ylim(0, 21)
    return fig

controls = {"power": [1, 2, 0], "pause": [0, 1]}
sb.explore(draw, range(2, 22), label="n", alt="A bar.", controls=controls)
"""


def write(path, *cells):
    nbformat.write(new_notebook(cells=list(cells), metadata=METADATA), path)


def students_environment(home):
    """This process's environment, without the tests' settings or the user's."""
    ours = ("SIMBOOK_", "JUPYTER", "IPYTHON", "XDG_")
    kept = {k: value for k, value in os.environ.items() if not k.startswith(ours)}
    return kept | {"HOME": str(home), "JUPYTER_RUNTIME_DIR": str(home / "runtime")}


def wait_for_address(server, runtime):
    """The server picks a port, and writes it to a file a little before it listens."""
    for _ in range(600):
        assert server.poll() is None, "JupyterLab stopped before it served anything"
        if any(runtime.glob("jpserver-*-open.html")):
            (record,) = runtime.glob("jpserver-*.json")
            info = json.loads(record.read_text())
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", info["port"])) == 0:
                    return info["url"]
        time.sleep(0.2)
    pytest.fail("JupyterLab did not start")


@contextmanager
def open_lab(browser, program, folder, home, environment):
    """Start a server, and give a window on it."""
    token = secrets.token_hex()
    environment = environment | {"JUPYTER_TOKEN": token}
    with (
        subprocess.Popen([*program, *OPTIONS], cwd=folder, env=environment) as server,
        browser.new_page(viewport={"width": 1366, "height": 900}) as page,
    ):
        try:
            page.set_default_timeout(PATIENCE)
            page.goto(f"{wait_for_address(server, home / 'runtime')}?token={token}")
            page.wait_for_function("window.jupyterapp?.shell.currentWidget")
            page.evaluate("async () => { await jupyterapp.restored }")
            yield page
        finally:
            server.terminate()


def command(lab, name, **arguments):
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    lab.evaluate(script, [name, arguments])


def front(lab):
    """The document whose tab is in front."""
    return lab.locator(f"[id='{lab.evaluate('jupyterapp.shell.currentWidget.id')}']")


def show(lab, path):
    command(lab, "docmanager:open", path=path)
    lab.wait_for_function(
        "path => jupyterapp.shell.currentWidget?.context?.path === path", arg=path
    )
    return front(lab)


def run_all(lab):
    lab.wait_for_function(KERNEL_IS_IDLE)
    command(lab, "notebook:run-all-cells")
    lab.wait_for_function(KERNEL_IS_IDLE)


def errors_in(document):
    return document.locator("[data-mime-type$='.stderr']").all_text_contents()


def assert_stored_slider_moves(document):
    slider = document.locator(".simbook-slider").first
    picture, handle = slider.locator("img:visible"), slider.locator("input")
    handle.scroll_into_view_if_needed()
    assert handle.bounding_box()["width"] > 300
    before = picture.get_attribute("src")
    handle.press("ArrowRight" if handle.input_value() == "0" else "ArrowLeft")
    expect(picture).not_to_have_attribute("src", before)
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)")
    expect(slider.locator(".simbook-hint")).to_be_hidden()
    expect(document.locator("[data-mime-type*=widget-view]:visible")).to_have_count(0)


@contextmanager
def picture_changes(figure):
    """Whatever is done inside must put other pixels in the live figure."""
    picture = figure.locator("img")
    read = "async image => (await fetch(image.src)).text()"
    address, pixels = picture.get_attribute("src"), picture.evaluate(read)
    yield
    expect(picture).not_to_have_attribute("src", address, timeout=PATIENCE)
    assert picture.evaluate(read) != pixels


def assert_live_slider_moves(document):
    figure = document.locator(".simbook-live").first
    handle = figure.get_by_role("slider")
    handle.scroll_into_view_if_needed()
    is_leftmost = float(handle.get_attribute("aria-valuenow")) == 0
    with picture_changes(figure):
        handle.press("ArrowRight" if is_leftmost else "ArrowLeft")
    expect(document.locator(".simbook-slider").first).to_be_hidden()
    return figure
