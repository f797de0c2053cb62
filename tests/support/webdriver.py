"""Just enough WebDriver for a distribution's own WebKit and Firefox, which Playwright cannot drive.

Their background requests are not all turned off, so run them in a network that leads nowhere.
"""

import base64
import json
import os
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

from paizhuo.p2p.net.addresses import LOOPBACK
from support.phone_page import PHONE
from support.tables import WAIT

BROWSERS = {"webkit": "WebKitWebDriver", "firefox": "geckodriver"}
ENTER = "\ue007"
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # The standard's key for an element's id.
_CHROME = "return [outerWidth - innerWidth, outerHeight - innerHeight]"
# Without these files, a browser's toolbar keeps its window wider than a phone.
_NARROW = {
    ".config/gtk-3.0/gtk.css": "button { min-width: 0; padding: 0 }",
    "firefox/chrome/userChrome.css": ":root, #urlbar-container { min-width: 0 !important }",
    "firefox/user.js": 'user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true);',
}


class Session:
    def __init__(self, port, folder, options):
        self._port, self._folder, self._path = port, folder, "/session"
        assert self.within(WAIT, self._listening), "the driver did not start"
        made = self._call("", capabilities={"alwaysMatch": options})
        self._path += f"/{made['sessionId']}"
        self.version = "{browserName} {browserVersion}".format(**made["capabilities"])

    def _listening(self):
        with suppress(ConnectionRefusedError), socket.create_connection((LOOPBACK, self._port)):
            return True

    def _call(self, command, method="POST", **fields):
        with closing(HTTPConnection(LOOPBACK, self._port, timeout=WAIT)) as driver:
            body = json.dumps(fields) if method == "POST" else None
            driver.request(method, self._path + command, body)
            response = driver.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    @staticmethod
    def within(seconds, look):
        """What `look` gives once it is true, or None."""
        deadline = time.monotonic() + seconds
        while not (found := look()) and time.monotonic() < deadline:
            time.sleep(0.1)
        return found or None

    def run(self, script, *args):
        return self._call("/execute/sync", script=script, args=args)

    def wait(self, script, *args):
        found = self.within(WAIT, lambda: self.run(script, *args))
        assert found, self.run("return document.body.innerText")
        return found

    def find(self, selector):
        return self.wait("return document.querySelector(arguments[0])", selector)[_ELEMENT]

    def click(self, selector):
        self._call(f"/element/{self.find(selector)}/click")

    def type(self, selector, text):
        self._call(f"/element/{self.find(selector)}/value", text=text)

    def open(self, url):
        """In a window that leaves the page a phone's size."""
        wider, taller = self.run(_CHROME)
        size = PHONE["viewport"]
        self._call("/window/rect", width=size["width"] + wider, height=size["height"] + taller)
        self._call("/url", url=url)

    def reload(self):
        self._call("/refresh")

    def screenshot(self, name):
        picture = base64.b64decode(self._call("/screenshot", "GET"))
        (self._folder / f"{name}.png").write_bytes(picture)

    def close(self):
        self._call("", "DELETE")


@contextmanager
def open_browser(name, folder):
    """A browser whose own files, and screenshots, go in this folder."""
    with socket.create_server((LOOPBACK, 0)) as spare:
        port = spare.getsockname()[1]
    for path, text in _NARROW.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    firefox = {"moz:firefoxOptions": {"args": ["-profile", str(folder / "firefox")]}}
    command = [BROWSERS[name], f"--port={port}"]
    with (
        (folder / "driver.log").open("wb") as log,
        subprocess.Popen(
            command, env=os.environ | {"HOME": str(folder)}, stdout=log, stderr=log
        ) as driver,
    ):
        try:
            with closing(Session(port, folder, firefox if name == "firefox" else {})) as session:
                yield session
        finally:
            driver.terminate()
