"""A hand with every card face up, stripped down so that a search can play thousands.

What may be played comes from `rules`. The order of turns and draws repeats `hand` without its
slots and events, and a test plays the two side by side.
"""

from collections.abc import Sequence
from math import exp, log
from random import Random

from paizhuo.engine.five_elements.bots.odds import CHALLENGE_RATE
from paizhuo.engine.five_elements.cards import ELEMENTS, points
from paizhuo.engine.five_elements.rules import (
    ALARM_PENALTY,
    MAX_RESHUFFLES,
    PARTING,
    Play,
    open_plays,
)
from paizhuo.engine.five_elements.view import View
from paizhuo.engine.requests import Face

# These and the weights of `strength` were fitted to hands that `Model.run` played at four seats.
_TO_MOVE = 1.36
_LOSS = 3.9
_LOSS_A_POINT = 0.6
"""A loser ends with about `_LOSS` points, and this share of the points held now."""


class Model:
    """One sampled deal, which a search plays on from the position of a view."""

    def __init__(self, view: View, hands: list[list[Face]], stock: list[Face], rng: Random) -> None:
        """`stock` has its top card last."""
        self.hands = [cards.copy() for cards in hands]
        self.stock = stock.copy()
        self.discards = list(view.discards)
        self.reshuffles = view.reshuffles
        self.settings = view.settings
        self.order = view.order
        self.step = 1 if view.clockwise else -1
        self.turn = view.mover
        self.state = view.current
        self.last = view.challenge.accused if view.challenge else self.turn
        """Who made the last play."""
        self.bluffed = False
        """Whether that play was a bluff."""
        self.over = False
        self.winner: int | None = None
        self.rng = rng

    def _next(self, seat: int) -> int:
        return self.order[(self.order.index(seat) + self.step) % len(self.order)]

    def _draw(self, seat: int, count: int) -> None:
        for _ in range(count):
            if not self.stock:
                if len(self.discards) < 2 or self.reshuffles == MAX_RESHUFFLES:
                    self.over = True
                    return
                self.stock, self.discards = self.discards[:-1], self.discards[-1:]
                self.rng.shuffle(self.stock)
                self.reshuffles += 1
            self.hands[seat].append(self.stock.pop())

    def _pick(self, seat: int) -> None:
        if len(self.discards) < 2:
            self._draw(seat, 1)
        else:
            self.hands[seat].append(self.discards.pop(self.rng.randrange(len(self.discards) - 1)))

    def lay(self, play: Play, *, bluff: bool = False, alarm: bool = True) -> None:
        seat, laid = self.turn, play.move.cards
        cards = self.hands[seat]
        for card in laid:
            cards.remove(card)
        self.discards += laid
        self.last, self.bluffed = seat, bluff
        state = self.state = self.state.after(play, self.settings)
        if not cards:
            self.over, self.winner = True, seat
            if play.kind in PARTING:
                self._draw(self._next(seat), state.pot)
            return
        if not alarm and len(cards) == 1:
            if state.again:
                state = self.state = state.cleared()
            self._draw(seat, ALARM_PENALTY)
        if state.again or self.over:
            return
        effect = laid[0] if play.kind == "answer" and not state.strike else None
        if effect == "metal":
            self.step = -self.step
        elif effect and effect != "fire":
            seat = self._next(seat)
            if effect == "wood":
                self._draw(seat, 1)
            elif effect == "earth":
                self._pick(seat)
        self.turn = self._next(seat)

    def give_way(self) -> None:
        state = self.state
        if state.strike == "earth":
            self._pick(self.turn)
        elif not state.again:
            self._draw(self.turn, state.penalty)
        self.state, self.turn = state.cleared(), self._next(self.turn)

    def challenge(self) -> None:
        self._draw(self.last if self.bluffed else self.turn, self.state.stake)
        self.state = self.state.cleared()
        if not self.bluffed:
            self.turn = self._next(self.turn)

    def run(self, moves: int) -> None:
        """Let every seat play honestly for so many moves, and on until the pot is empty."""
        chance = self.rng.random
        while not self.over and (moves > 0 or self.state.pot):
            moves -= 1
            options = open_plays(self.state.facing, self.hands[self.turn])
            if len(options) == 1:
                self.lay(options[0])
            elif options:
                lowest = [play for play in options if play.kind == options[0].kind]
                self.lay(lowest[int(chance() * len(lowest))])
            elif self.state.stake and chance() < CHALLENGE_RATE:
                self.challenge()
            else:
                self.give_way()

    def chance(self, seat: int) -> float:
        """A seat's chance of going out first."""
        if self.over:
            return self.winner == seat
        strengths = [exp(strength(cards)) for cards in self.hands]
        strengths[self.turn] *= _TO_MOVE
        return strengths[seat] / sum(strengths)

    def value(self, seat: int) -> float:
        """A seat's score if the hand is over, or else an estimate of it."""
        if self.over:
            if self.winner == seat:
                return sum(map(points, self.hands))
            return 0 if self.winner is None else -points(self.hands[seat])
        losses = [_LOSS + _LOSS_A_POINT * points(cards) for cards in self.hands]
        return self.chance(seat) * sum(losses) - losses[seat]


def strength(cards: Sequence[Face]) -> float:
    """The logarithm of a hand's chance of going out first, but for a term common to all seats."""
    size = len(cards)
    spare = sum(card not in ELEMENTS for card in cards)
    return (
        1.8 * spare / size
        + 0.27 * cards.count("fire")
        + 0.12 * len(set(cards))
        - 0.17 * size
        - log(size)
    )
