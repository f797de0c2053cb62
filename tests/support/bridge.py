"""A widget's own script in Chromium, joined to Python by hand, with a clock that a test moves."""

import json
from collections import deque

_PAGE = """<meta name="viewport" content="width=device-width">
<style>body {{ margin: 0 }} {css}</style><div></div><script type="module">
  const {{ default: widget }} = await import(URL.createObjectURL(
    new Blob([{esm}], {{ type: "text/javascript" }})));
  const outbox = [];
  const model = {{
    on: (what, listener) => what === "msg:custom" && (window.hear = listener),
    send: (message) => outbox.push(JSON.parse(JSON.stringify(message))),
  }};
  widget.render({{ model, el: document.querySelector("div") }});
  window.outbox = outbox;
</script>"""


class Bridge:
    """No message crosses until `exchange`, and no time passes in the page until `wait`."""

    def __init__(self, page, widget):
        self.page, self.widget, self._sent = page, widget, deque()
        widget.send = self._sent.append
        page.set_content(_PAGE.format(css=widget._css, esm=json.dumps(widget._esm)))
        page.wait_for_function("window.outbox")
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        self.exchange()

    def exchange(self):
        """Python gets what the page has sent, and the page draws what Python has."""
        for message in self.page.evaluate("outbox.splice(0)"):
            self.widget._receive(None, message, [])
        while self._sent:
            self.page.evaluate("(text) => hear(JSON.parse(text))", json.dumps(self._sent.popleft()))

    def wait(self, milliseconds):
        self.exchange()
        self.page.clock.run_for(milliseconds)

    def middle(self, name):
        box = self.page.locator(f'[data-do="{name}"]').bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
