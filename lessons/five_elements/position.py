"""A Five Elements exercise in play."""

from functools import partial
from random import Random
from typing import Any

from paizhuo.engine import Event, LocalDealer, Problem
from paizhuo.engine.five_elements import CHALLENGE, ELEMENTS, GAME, Move, View, position
from paizhuo.engine.five_elements.moves import read_cards, read_moves
from paizhuo.engine.five_elements.rules import HAND_SIZE
from paizhuo.lessons.exercises import Solution
from paizhuo.lessons.position import Position


def _deal(seats: int = 4, seed: int = 0, stock: str = "") -> LocalDealer[Any, Any]:
    top = dict(enumerate(read_cards(stock), HAND_SIZE * seats))
    return LocalDealer(partial(GAME.hand, seats, GAME.settings(), None), Random(seed), top)


class ElementsPosition(Position):
    """Sets up an exercise, and answers the questions about the pot and what is faced."""

    game = GAME

    def set_up(self) -> LocalDealer[Any, Any]:
        deal = self.exercise.deal
        return position(**self.exercise.position) if deal is None else _deal(**deal)

    @property
    def lead_up(self) -> list[Move]:
        return list(read_moves(self.exercise.position.get("run", "")))

    def tries(self) -> list[Move]:
        ways = ([move, move.without_alarm()] if move.alarm else [move] for move in self.view.moves)
        return [move for way in ways for move in way]

    def react(self, before: View, move: Move) -> list[Event | Problem]:
        """A bluff is always challenged."""
        bluff = before.bluff(move)
        if bluff and self.view.challenge:
            self.dealer.act(self.view.mover, CHALLENGE)
        return [bluff] if bluff else []

    def ask_pot(self) -> Solution:
        return Solution("number", [self.view.pot])

    def ask_faced(self) -> Solution:
        return Solution("card", [self.view.facing.element], ELEMENTS)

    def ask_answers(self) -> Solution:
        return Solution("card", self.view.answers, ELEMENTS)

    def ask_gain(self, seat: str) -> Solution:
        """How many cards a seat has taken, whatever it has laid meanwhile."""
        before, now, at = self.opening, self.view, int(seat)
        laid = sum(len(turn.laid) for turn in now.turns[len(before.turns) :] if turn.seat == at)
        return Solution("number", [len(now.hands[at]) - len(before.hands[at]) + laid])
