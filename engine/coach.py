"""Hints and reviews for any game that can advise, judged only from what the seat could see."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic

from paizhuo.engine.errors import Problem
from paizhuo.engine.game import Advice, Game
from paizhuo.engine.history import History
from paizhuo.engine.view import M, V


@dataclass(frozen=True)
class Mistake(Generic[M, V]):
    """A decision that cost points. `LocalDealer.rewind(history, index, rng)` returns to it."""

    index: int
    view: V
    played: Advice[M]
    best: Advice[M]

    @property
    def cost(self) -> float:
        return self.best.value - self.played.value


def advice(game: Game[M, V], view: V) -> Sequence[Advice[M]]:
    """The moves of a view, best first. The seed is fixed, so that a hint and a review agree."""
    if game.advise is None:
        raise Problem("engine.no-coach")
    if not view.moves:
        raise Problem("engine.not-your-turn")
    return game.advise(view, Random(0))


def hint(game: Game[M, V], view: V) -> Advice[M]:
    """The best move for the seat that must move, and why."""
    return advice(game, view)[0]


def review(
    game: Game[M, V], history: History[M, V], seat: int, limit: int | None = 3, least: float = 0.5
) -> list[Mistake[M, V]]:
    """A seat's costliest decisions, the worst first.

    Values are estimates, so a decision that cost `least` points or fewer is not held against it.
    """
    mistakes = []
    for moment in history.moments(seat):
        view, move = moment.view, moment.move
        if move is None or not view.moves or view.moves == (move,):
            continue
        options = advice(game, view)
        played = next((option for option in options if option.move == move), None)
        if played and options[0].value - played.value > least:
            mistakes.append(Mistake(moment.index, view, played, options[0]))
    return sorted(mistakes, key=lambda mistake: -mistake.cost)[:limit]
