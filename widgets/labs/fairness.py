"""The fairness lab: where each card lands, over thousands of shuffles."""

import base64
import io
from collections.abc import Generator
from typing import NamedTuple

from paizhuo.lessons.trust.fairness import SHUFFLERS, ChiSquare, Shuffler, Tally
from paizhuo.widgets.board.markup import Child, h
from paizhuo.widgets.labs.lab import Lab
from paizhuo.widgets.room.form import Form

_SHUFFLES = 200, 1000, 5000, 20000
_CARDS = 3, 6, 10
_BATCH = 100
_ALARM = 0.001
"""A fair shuffle falls below this once in a thousand runs, so a class seldom sees it."""


def heat_map(tally: Tally) -> bytes:
    """A PNG without words. Every map has the same scale, so that they can be compared."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    size = len(tally.counts)
    shares = [[count * size / tally.shuffles for count in row] for row in tally.counts]
    figure = Figure(figsize=(3.3, 2.6), dpi=160)
    axes = figure.add_axes((0.1, 0.1, 0.68, 0.86))
    image = axes.imshow(shares, cmap="RdBu_r", vmin=0.7, vmax=1.3)
    labels = [str(number + 1) for number in range(size)]
    axes.set_xticks(range(size), labels)
    axes.set_yticks(range(size), labels)
    scale = figure.add_axes((0.81, 0.1, 0.04, 0.86))
    figure.colorbar(image, scale, format=PercentFormatter(1, decimals=0), extend="both")
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return png.getvalue()


class Finding(NamedTuple):
    shuffler: str
    shuffles: int
    test: ChiSquare
    picture: bytes


class FairnessLab(Lab):
    """Compares three shuffles, and `own(cards, rng)` too if it is given."""

    def __init__(self, own: Shuffler | None = None) -> None:
        super().__init__("fairness")
        self.findings: list[Finding] = []
        self._shufflers = {**SHUFFLERS, "own": own} if own else SHUFFLERS
        self._form = Form(shuffles="5000", cards="6")

    def work(self) -> Generator[float, None, None]:
        self.findings = []
        size, batches = int(self._form["cards"]), int(self._form["shuffles"]) // _BATCH
        for done, (name, shuffler) in enumerate(self._shufflers.items()):
            tally = Tally(shuffler, size)
            for batch in range(batches):
                tally.add(_BATCH, self._rng)
                yield (done + (batch + 1) / batches) / len(self._shufflers)
            self.findings.append(Finding(name, tally.shuffles, tally.chi_square(), heat_map(tally)))

    def _finding(self, finding: Finding) -> Child:
        words, test = self.words, finding.test
        source = f"data:image/png;base64,{base64.b64encode(finding.picture).decode()}"
        p = f"= {test.p:.3f}" if test.p >= _ALARM else f"< {_ALARM}"
        verdict = ("good", "even") if test.p >= _ALARM else ("bad", "uneven")
        return self.place(
            f"lab.fairness.{finding.shuffler}",
            h("img", "heat", src=source, alt=words("lab.fairness.map", count=finding.shuffles)),
            h("p", "", words("lab.fairness.test", sum=test.statistic, freedom=test.freedom, p=p)),
            h("p", verdict[0], h("strong", "", words(f"lab.fairness.{verdict[1]}"))),
        )

    def draw(self) -> Child:
        words = self.words
        fields = [
            self._form.select(
                name, words(f"lab.fairness.{name}"), {str(n): str(n) for n in numbers}
            )
            for name, numbers in (("shuffles", _SHUFFLES), ("cards", _CARDS))
        ]
        # Pictures are left out while the bar moves, since each move would send them again.
        shown = [] if self._running else self.findings
        return [
            h("div", "row ends", fields, self.starter()),
            h("div", "places narrow", map(self._finding, shown)),
            bool(shown) and h("p", "quiet", words("lab.fairness.legend")),
        ]
