"""Real Chromium and real JupyterLab, for tests that click.

    from support.browser import chromium, lab, new_page  # noqa: F401  (fixtures)

    def test_it(lab, new_page):
        page = lab.run(new_page(), "from paizhuo.widgets import lobby", "lobby()")
        press(page, "bots")

Every page fails its test if it asks for anything beyond loopback, or if our script throws.
"""

import itertools
import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from paizhuo.widgets import server

TIMEOUT = 120_000
MISSING = (
    "Chromium is missing. Install it with `apt-get install chromium` or "
    "`playwright install chromium`, or set PAIZHUO_CHROMIUM to its path."
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {server.LOOPBACK}",
]
expect.set_options(timeout=TIMEOUT)


@contextmanager
def open_chromium():
    with sync_playwright() as playwright:
        names = [os.environ.get("PAIZHUO_CHROMIUM", ""), "chromium", "chromium-browser"]
        names += ["google-chrome", playwright.chromium.executable_path]
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            pytest.skip(MISSING)
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def chromium():
    # Not for the session: while Playwright runs, no other test could start an event loop.
    with open_chromium() as browser:
        yield browser


@pytest.fixture
def new_page(chromium):
    """Makes pages that share nothing, as separate browsers would. Takes a context's options."""
    contexts, faults = [], []

    def check(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != server.LOOPBACK:
            faults.append(request.url)

    def make(**options):
        defaults = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}
        context = chromium.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(TIMEOUT)
        context.on("request", check)
        page = context.new_page()
        # Widgets' scripts are loaded from blobs, and Jupyter's own are not.
        page.on("pageerror", lambda e: "blob:" in (e.stack or "") and faults.append(e.stack))
        return page

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@dataclass
class Lab:
    server: server.Server
    folder: Path
    numbers = itertools.count()

    def open(self, page, notebook):
        """Open a notebook of the folder, in a workspace of its own."""
        page.goto(self.server.address(f"lab/workspaces/w{next(self.numbers)}/tree/{notebook}"))
        wait_for_kernel(page)
        return page

    def run(self, page, *cells):
        """Put code into a new notebook, with a kernel of its own, and run it."""
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        name = f"test-{next(self.numbers)}.ipynb"
        nbformat.write(notebook, self.folder / name)
        run_all(self.open(page, name))
        return page


def lab_settings(folder):
    """An environment that keeps Jupyter's own files, and ours, in this folder."""
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    return {name: str(folder / name.lower()) for name in [*names, "PAIZHUO_HOME"]}


@contextmanager
def open_lab(folder):
    notebooks = folder / "notebooks"
    notebooks.mkdir(exist_ok=True)
    with server.lab(notebooks, env=lab_settings(folder)) as running:
        yield Lab(running, notebooks)


@pytest.fixture(scope="module")
def lab(chromium, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as running:
        yield running


def wait_for_kernel(page):
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible").wait_for()


def menu(page, title, command):
    page.get_by_role("menuitem", name=title, exact=True).click()
    page.locator(f".lm-Menu-item[data-command='{command}']").click()


def run_all(page):
    menu(page, "Run", "runmenu:run-all")


def control(scope, name):
    """The control that `Board.press` knows by this name, within a page or a locator."""
    return scope.locator(f'[data-do="{name}"]')


def press(scope, name):
    control(scope, name).click()
