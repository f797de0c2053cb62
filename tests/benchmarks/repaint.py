"""Click to repaint in JupyterLab, and the number of live widgets through a match."""

import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from paizhuo.engine.games import GAMES
from support import chromium as browser

_BARE_CLICKS = 30
_BARE = """
from ipywidgets import Button
button = Button(description="0")
button.on_click(lambda b: setattr(b, "description", str(int(b.description) + 1)))
button
"""
_MATCH = """
from comm import get_comm_manager
from paizhuo.widgets import play

def count(status):
    with open("{game}.txt", "a", encoding="utf-8") as file:
        print(len(get_comm_manager().comms), file=file)

room = play("{game}", hands={hands}, pace=0.4, language="en")
room.table.subscribe(count)
room
"""
# From the click's own time stamp to the end of the first frame after the page has changed.
STOPWATCH = """() => addEventListener("click", (click) => {
  window.painted = new Promise((done) => {
    const changes = new MutationObserver(() => {
      changes.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - click.timeStamp)));
    });
    const everything = { subtree: true, childList: true, characterData: true };
    const area = click.target.closest(".pz-frame, .jupyter-button");
    changes.observe(area, { ...everything, attributeFilter: ["aria-pressed"] });
  });
}, true)"""
NEXT = f"""() => ({browser.NEXT_CONTROL})()
  ?? document.querySelector('[data-do="next"], [data-do="scores"]')?.dataset.do"""


@dataclass(frozen=True)
class Repaint:
    """Milliseconds for each click, and the kernel's count of widgets at each step of the match."""

    what: str
    clicks: Sequence[float]
    widgets: Sequence[int] = ()

    @property
    def median(self) -> float:
        return statistics.median(self.clicks)


def _timed(page: Page, target: Locator) -> float:
    browser.click(target)
    return float(page.evaluate("window.painted"))


def _match(page: Page) -> list[float]:
    clicks = []
    while (name := page.wait_for_function(NEXT).json_value()) != "scores":
        clicks.append(_timed(page, browser.control(page, name)))
    return clicks


def measure(hands: int = 2) -> list[Repaint]:
    """A bare ipywidgets button, then a match of each game against three bots."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = browser.launch(playwright)
        if chromium is None:
            raise FileNotFoundError(browser.MISSING)
        with chromium, browser.open_lab(Path(folder)) as lab:
            page = chromium.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(120_000)
            lab.run(page, _BARE).evaluate(STOPWATCH)
            button = page.locator(".jupyter-button")
            results = [
                Repaint("a bare button", [_timed(page, button) for _ in range(_BARE_CLICKS)])
            ]
            for game in GAMES:
                lab.run(page, _MATCH.format(game=game, hands=hands)).evaluate(STOPWATCH)
                clicks = _match(page)
                counts = (lab.folder / f"{game}.txt").read_text(encoding="utf-8").split()
                results.append(Repaint(game, clicks, list(map(int, counts))))
    return results
