"""Bots compared on duplicate deals: each deal is played once from every seat.

>>> tournament = Tournament("five-elements", ["easy", "easy"], hands=10, seed=1)
>>> standings = tournament.standings(map(tournament.play, tournament.deals))
>>> sum(standing.wins for standing in standings)
10
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import sqrt
from random import Random
from statistics import NormalDist

from msgspec import Struct

from paizhuo.engine.errors import NotationError
from paizhuo.engine.game import AnyGame, Bot, tidy
from paizhuo.engine.games import GAMES, find_game
from paizhuo.engine.local import LocalDealer

_Z = NormalDist().inv_cdf(0.975)


class DealResult(Struct, frozen=True):
    """The hands played on one deal. `wins` and `points` are by bot, not by seat."""

    hands: int
    wins: tuple[int, ...]
    points: tuple[int, ...]


class BotResult(Struct, frozen=True):
    """A bot's `share` of the hands that somebody won, with its 95% interval."""

    bot: str
    share: float
    low: float
    high: float
    wins: int
    hands: int
    """All hands played, drawn ones too."""
    points: float
    """The mean score of a hand."""


class Tournament:
    """`hands` hands between `bots`, one a seat.

    `play` is the unit of work. Its result depends on the deal's number alone, and it pickles if
    the bots do, so `Executor.map` may stand in for `map`. If `hands` is no multiple of the number
    of seats, the last deal is not played from every seat.
    """

    def __init__(
        self,
        game: str | AnyGame,
        bots: Sequence[str | Bot],
        *,
        hands: int,
        seed: int | str = 0,
        rules: Mapping[str, object] | None = None,
    ) -> None:
        game = find_game(game)
        game.check_seats(len(bots))
        if hands < 1:
            raise NotationError("engine.no-hands", hands=hands)
        self.hands = hands
        self.seed = seed
        self.names = tuple(
            tidy(bot) if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)
            for bot in bots
        )
        self.deals = range(-(-hands // len(bots)))
        self._bots = tuple(map(game.bot, bots))
        self._settings = game.settings(rules)
        # A built-in game travels to another process by its name, whatever it is made of.
        self._game = game.name if GAMES.get(game.name) is game else game

    def play(self, deal: int) -> DealResult:
        seats = len(self._bots)
        hands = min(seats, self.hands - deal * seats)
        start = partial(find_game(self._game).hand, seats, self._settings, None)
        wins, points = [0] * seats, [0] * seats
        for turn in range(hands):
            entrants = [(seat + turn) % seats for seat in range(seats)]
            dealer = LocalDealer(start, Random(f"{self.seed}/{deal}"))
            rng = Random(f"{self.seed}/{deal}/{turn}")
            outcome = dealer.play([self._bots[entrant] for entrant in entrants], rng)
            if outcome.winner is not None:
                wins[entrants[outcome.winner]] += 1
            for entrant, score in zip(entrants, outcome.scores, strict=True):
                points[entrant] += score
        return DealResult(hands, tuple(wins), tuple(points))

    def standings(self, results: Iterable[DealResult]) -> list[BotResult]:
        """One for each bot, in their given order, from any number of deals."""
        deals = list(results)
        hands = sum(deal.hands for deal in deals)
        won = [sum(deal.wins) for deal in deals]
        standings = []
        for entrant, name in enumerate(self.names):
            wins = [deal.wins[entrant] for deal in deals]
            points = sum(deal.points[entrant] for deal in deals) / (hands or 1)
            standings.append(BotResult(name, *share(wins, won), sum(wins), hands, points))
        return standings


def share(wins: Sequence[int], won: Sequence[int]) -> tuple[float, float, float]:
    """A share and its 95% interval, from each deal's wins and its count of won hands.

    The hands of one deal are correlated, so the variance is measured between deals, and Wilson's
    interval is taken at the number of independent hands that would give it. That number is capped
    at the real one: duplicate deals often do better, but a few deals cannot show that they did.
    """
    total, deals = sum(won), sum(map(bool, won))
    if not total:
        return 0.0, 0.0, 1.0
    mean = sum(wins) / total
    size = float(deals)
    if deals > 1 and 0 < mean < 1:
        spread = sum((w - mean * n) ** 2 for w, n in zip(wins, won, strict=True))
        variance = spread / total**2 * deals / (deals - 1)
        size = min(total, mean * (1 - mean) / variance) if variance else total
    centre = mean + _Z**2 / (2 * size)
    reach = _Z * sqrt(mean * (1 - mean) / size + (_Z / (2 * size)) ** 2)
    scale = 1 + _Z**2 / size
    # Rounding must not leave a share of 0 or 1 outside its own interval.
    low, high = max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)
    return mean, min(low, mean), max(high, mean)
