"""For a learner's own bot: a tournament with a progress bar, and a seat at a table."""

from collections.abc import Generator, Sequence

import ipywidgets

from paizhuo.engine import Bot, Problem
from paizhuo.engine.tournament import BotResult, Tournament
from paizhuo.lessons.learner_code import GuardedBot
from paizhuo.widgets.jupyter.entry import host
from paizhuo.widgets.labs.exhibit import grid
from paizhuo.widgets.labs.lab import Lab
from paizhuo.widgets.scenes.markup import Child, h
from paizhuo.widgets.text.words import Words, default_language, printable


class Contest(Lab):
    """Bots, by level or as functions, one a seat. Each deal is played from every seat."""

    badge = None

    def __init__(
        self, game: str, bots: Sequence[str | Bot], *, hands: int = 600, seed: int | str = 0
    ) -> None:
        entrants = [bot if isinstance(bot, str) else GuardedBot(bot) for bot in bots]
        self._tournament = Tournament(game, entrants, hands=hands, seed=seed)
        self.standings: list[BotResult] = []
        super().__init__("contest")

    def work(self) -> Generator[float, None, None]:
        tournament, results = self._tournament, []
        self.standings = []
        deals = len(tournament.deals)
        for deal in tournament.deals:
            results.append(tournament.play(deal))
            if len(results) == deals or deal % (deals // 50 + 1) == 0:
                self.standings = tournament.standings(results)
                yield len(results) / deals

    def _row(self, standing: BotResult) -> list[Child]:
        low, high, even = standing.low, standing.high, 1 / len(self.standings)
        bar = h(
            "div",
            "interval",
            h("span", "range", style=f"left: {low:.1%}; width: {high - low:.1%}"),
            h("span", "even", style=f"left: {even:.1%}"),
        )
        interval = self.words("lab.contest.between", low=low, high=high)
        return [h("span", "name", printable(standing.bot)), f"{standing.share:.1%}", interval, bar]

    def draw(self) -> Child:
        words, standings = self.words, self.standings
        heads = [words(f"lab.contest.{column}") for column in ("bot", "share", "interval", "even")]
        played = standings[0].hands if standings else 0
        count = words("lab.contest.played", count=played, hands=self._tournament.hands)
        return [
            h("div", "row", self.starter(), count),
            bool(standings) and grid(heads, map(self._row, standings)),
        ]


def seat_bot(game: str, bot: Bot, seats: int = 3) -> ipywidgets.VBox:
    """A button that hosts a LAN table with this bot at it. Running the cell opens nothing."""
    words = Words(default_language())
    label, wide = words("lab.do.seat"), ipywidgets.Layout(width="max-content")
    opener = ipywidgets.Button(description=label, button_style="success", layout=wide)
    box = ipywidgets.VBox([opener])

    def open_table(_: object) -> None:
        try:
            shown = host(game, seats=seats, bots=[GuardedBot(bot)])
        except Problem as problem:
            shown = ipywidgets.Label(words.tell(problem))
        box.children = [opener, shown]
        opener.disabled = not isinstance(shown, ipywidgets.Label)

    opener.on_click(open_table)
    return box
