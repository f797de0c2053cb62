"""The table as a page of its own, served by Voilà."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from paizhuo.p2p.net.addresses import LOOPBACK
from paizhuo.widgets.jupyter.server import Server, attend, notebook, serve

_PAGE = Path(__file__).with_name("page")
_CELL = "from paizhuo.widgets.jupyter.entry import whole_page\nwhole_page()"


@contextmanager
def table_server(env: Mapping[str, str] | None = None) -> Iterator[Server]:
    with tempfile.TemporaryDirectory(prefix="paizhuo-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        page = folder / "paizhuo.ipynb"
        page.write_text(notebook(_CELL), encoding="utf-8")
        shutil.copytree(_PAGE, folder / "voila" / "templates" / "paizhuo")
        arguments = [str(page), f"--Voila.ip={LOOPBACK}", "--Voila.port_retries=0"]
        settings = {"JUPYTER_PATH": name, **(env or {})}
        with serve("paizhuo.widgets.web.voila_app", arguments, env=settings) as server:
            yield server


def open_table(browser: bool) -> int:
    """Serve the table until Ctrl+C, and return the command's exit code."""
    return attend(table_server(), browser)
