"""The runtime for phones, in Chromium: its download, its start, and the deal beside native."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

from benchmarks import deal
from benchmarks.figures import Figure, at_most, race, ratios, scaled
from paizhuo.widgets.web import runtime
from support.chromium import MISSING, launch
from support.pyodide import NO_RUNTIME, Worker, serve

SEATS = 4


def _cpu_seconds() -> float:
    """Of this process, and of the browser with all of its threads."""
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def _start(page, server) -> tuple[Worker, float, int]:
    """A worker with the protocol imported, the seconds that took, and the bytes of runtime sent."""
    server.sent.clear()
    began = time.perf_counter()
    python = Worker(page, server.origin)
    python.run("import paizhuo.p2p.mesh.loop")
    seconds = time.perf_counter() - began
    return python, seconds, sum(size for path, size in server.sent if path in runtime.files())


def measure(effort: float) -> Iterator[Figure]:
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        if chromium is None or not runtime.available():
            raise SystemExit(NO_RUNTIME if chromium else MISSING)
        with chromium, serve() as server:
            visits = []
            for _ in range(scaled(5, effort)):
                with chromium.new_context() as context:
                    page = context.new_page()
                    visits.append([*_start(page, server)[1:], *_start(page, server)[1:]])
            cold, first, warm, again = map(median, zip(*visits, strict=True))
            yield Figure(
                "The download: {first:.2f} MB, and {again:.2f} MB on return.",
                at_most(8, first / 1e6),
                first=first / 1e6,
                again=again / 1e6,
            )
            yield Figure(
                "Until the protocol is imported: {cold:.1f} s, and {warm:.1f} s on return.",
                cold=cold,
                warm=warm,
            )

            python = _start(chromium.new_page(), server)[0]
            python.add("benchmarks/deal.py", Path(deal.__file__))
            deals = partial(python.call, deal.deal, SEATS), partial(deal.deal, SEATS)
            seats = [lambda each=each: len(each()) for each in deals]
            race(seats, 1)  # Cards are mapped to points, and hot code is optimised, only once.
            there, here = race(seats, scaled(8, effort), _cpu_seconds)
            slower = ratios(there, here)
            yield Figure(
                "One seat's share of a four-seat deal: {there:.0f} ms of CPU, and {here:.0f} ms "
                "natively: {ratio:.2f}× ({low:.2f} to {high:.2f}).",
                at_most(2, slower["ratio"]),
                there=median(there) * 1000,
                here=median(here) * 1000,
                **slower,
            )
