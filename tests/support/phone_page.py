"""A phone in a real browser: a small touch screen, on plain http that is not a secure context.

    with Table.host("four-colours", name="Ann", seats=2, auto="easy", **FOR_PHONES) as table:
        phone = take_seat(new_page(**PHONE), table.status.link, "Bo")
        tap(phone, "agree")
        play_to_the_end(phone, press=tap)

A browser other than our Chromium must map `INSECURE_HOST` to loopback in its own way.
"""

from contextlib import contextmanager

from paizhuo.p2p.net.addresses import LOOPBACK
from support.chromium import INSECURE_HOST, click, control

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
"""Options for a context. The height is what Safari's own bars leave of an iPhone's screen."""
FOR_PHONES = {"lan": False, "phones": True}
"""Options for a table that serves phones on loopback, without mDNS."""

_SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""
_HURRY = """async () => {
  const storage = await (await import("/storage.js")).openStorage();
  await storage.set("preferences", JSON.stringify({ pace: "instant" }));
}"""
# Headless Chromium freezes no worker, but one stands still while it waits for this request.
_FREEZE = """() => void setTimeout(() => {
  const request = new XMLHttpRequest();
  request.open("GET", "/frozen", false);
  request.send();
})"""


def insecure(link):
    """The same link by a name, since a browser trusts loopback as it trusts https."""
    return link.replace(LOOPBACK, INSECURE_HOST)


def take_seat(page, link, name):
    """Open a table's link, type a name, and press Enter without waiting for Python to load."""
    page.goto(insecure(link))
    page.locator("#name").fill(name)
    page.locator("#name").press("Enter")
    return page


def hurry(page):
    """Store a preference for no pauses between moves. Call it while Python is still loading."""
    page.evaluate(_HURRY)
    return page


def tap(page, name):
    click(control(page, name), touch=True)


@contextmanager
def asleep(page, noticed):
    """Lock the screen: the page is hidden, and its worker frozen once `noticed` returns."""
    page.evaluate(_SET_HIDDEN, True)
    noticed()
    held = []
    page.context.route("**/frozen", lambda route: held.append(route))
    page.workers[-1].evaluate(_FREEZE)
    while not held:
        page.wait_for_timeout(20)
    try:
        yield
    finally:
        held[0].fulfill()
        page.context.unroute("**/frozen")
    page.evaluate(_SET_HIDDEN, False)
