"""From typing `paizhuo` to its lobby in a browser, beside a server that only sends a blank page."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from statistics import median

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.figures import Figure, at_most, scaled
from support import chromium

_BARE = """
from http.server import HTTPServer, BaseHTTPRequestHandler

class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(b"HTTP/1.0 200 OK\\r\\nContent-Type: text/html\\r\\n\\r\\n<button>bots")

server = HTTPServer(("127.0.0.1", 0), Page)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
"""
_BUTTON = """new Promise(function look(done) {
  document.querySelector("button") ? done() : setTimeout(look, 5, done);
})"""


def first_button(browser: Browser, args: Sequence[str], home: str) -> tuple[float, float]:
    """Seconds from starting a server to a button on its page, and its processes' megabytes then."""
    env = {**os.environ, "PAIZHUO_HOME": home}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    with browser.new_context() as context:
        page, began = context.new_page(), time.perf_counter()
        with psutil.Popen([sys.executable, *args], env=env, stdout=subprocess.PIPE) as server:
            try:
                page.goto(next(line for line in server.stdout if line[:4] == b"http").decode())
                page.evaluate(_BUTTON)
                seconds = time.perf_counter() - began
                family = [server, *server.children(recursive=True)]
                return seconds, sum(each.memory_info().rss for each in family) / 1e6
            finally:
                server.terminate()


def beside_a_blank_page(effort: float) -> Iterator[Figure]:
    servers = ("-c", _BARE), ("-m", "paizhuo.widgets", "--no-browser")
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        if browser is None:
            raise FileNotFoundError(chromium.MISSING)
        with browser:
            _, *rounds = [  # The first round writes the bytecode.
                [first_button(browser, args, home) for args in servers]
                for _ in range(1 + scaled(7, effort))
            ]
    bare, ours = (list(zip(*runs, strict=True)) for runs in zip(*rounds, strict=True))
    seconds, memory = map(median, ours)
    yield Figure(
        "From the command to the lobby: median {median:.2f} s, best {best:.2f} s. A blank page "
        "from http.server: {bare:.2f} s.",
        at_most(1.5, seconds),
        median=seconds,
        best=min(ours[0]),
        bare=median(bare[0]),
    )
    yield Figure(
        "Memory at the lobby: {memory:.0f} MB. For the blank page: {bare:.0f} MB.",
        at_most(100, memory),
        memory=memory,
        bare=median(bare[1]),
    )
