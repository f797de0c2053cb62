"""paizhuo's own Python in a worker in Chromium, on a plain http origin that is not secure.

with serve() as server:
    python = Worker(chromium.new_page(), server.origin)
    assert python.run("import sys; sys.platform") == "emscripten"
"""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from paizhuo.p2p.net.addresses import LOOPBACK
from paizhuo.widgets.web import runtime
from support.chromium import INSECURE_HOST

NO_RUNTIME = f"The runtime for phones is missing. Add it with `{runtime.ADD_COMMAND}`."
_POLICY = {"Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"}
_WORKER = b"""
let python;
const progress = [];
const jobs = {
  async start(url) {
    const { loadPython } = await import(url);
    python = await loadPython({ onProgress: (fraction) => progress.push(fraction) });
    return progress;
  },
  run: (code) => python.runPython(code),
};
onmessage = async ({ data: [job, argument] }) => {
  try {
    postMessage({ value: await jobs[job](argument) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
"""
_ASK = """(message) => new Promise((resolve, reject) => {
  window.worker ??= new Worker("/worker.js", { type: "module" });
  worker.onmessage = ({ data }) => ("error" in data ? reject(data.error) : resolve(data.value));
  worker.postMessage(message);
})"""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        file = self.server.files.get(self.path)
        if file is None:
            self.send_error(404)
            return
        self.server.sent.append((self.path, len(file.content)))
        self.send_response(200)
        headers = {"Content-Type": file.content_type, "Content-Length": len(file.content)}
        for name, value in (headers | file.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(file.content)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve():
    """A server with an `origin`, its `files`, and the path and size of each that it has `sent`."""
    with ThreadingHTTPServer((LOOPBACK, 0), _Handler) as server:
        server.origin, server.sent = f"http://{INSECURE_HOST}:{server.server_port}", []
        server.files = {
            "/": runtime.File(b"<!doctype html>", "text/html", _POLICY),
            "/worker.js": runtime.File(_WORKER, "text/javascript", _POLICY),
            **runtime.files(),
        }
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server
        finally:
            server.shutdown()


class Worker:
    """Loads the page afresh, and starts Python. `progress` is all that the loader reported."""

    def __init__(self, page, origin):
        self.page = page
        page.goto(origin)
        self.progress = page.evaluate(_ASK, ["start", runtime.loader_url()])

    def run(self, code):
        """The value of the last expression, which must be a number, a string or a truth value."""
        return self.page.evaluate(_ASK, ["run", code])

    def add(self, name, path):
        """Copy a file of this machine to `name`, a path from which Python imports there."""
        self.run(f"""
import importlib, pathlib
file = pathlib.Path("/site", {name!r})
file.parent.mkdir(parents=True, exist_ok=True)
file.write_bytes({path.read_bytes()!r})
importlib.invalidate_caches()""")

    def call(self, function, *arguments):
        """Call the namesake of a function of this machine, with arguments and result as JSON."""
        found = f"importlib.import_module({function.__module__!r}).{function.__name__}"
        given = f"json.loads({json.dumps(arguments)!r})"
        return json.loads(self.run(f"import importlib, json; json.dumps({found}(*{given}))"))
