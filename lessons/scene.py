"""An exercise's position on the local dealer, and the moves that the other seats make in it."""

from collections.abc import Iterable, Mapping
from functools import partial
from random import Random
from typing import Any

from paizhuo.engine import Event, LocalDealer, five_elements, four_colours
from paizhuo.engine.five_elements.moves import read_cards
from paizhuo.engine.five_elements.rules import HAND_SIZE
from paizhuo.engine.game import AnyGame
from paizhuo.engine.games import find_game
from paizhuo.lessons.exercises import Exercise

LEARNER = 0


def _written(value: object) -> str:
    return ",".join(value) if isinstance(value, tuple) else str(value)


def matches(event: Event, pattern: str) -> bool:
    name, *conditions = pattern.split()
    wanted = (condition.split("=") for condition in conditions)
    return event.code.rpartition(".")[2] == name and all(
        _written(event.params.get(key)) == value for key, value in wanted
    )


def _deal(game: AnyGame, seats: int = 4, seed: int = 0, stock: str = "") -> LocalDealer[Any, Any]:
    top = dict(enumerate(read_cards(stock), HAND_SIZE * seats))
    return LocalDealer(partial(game.hand, seats, game.settings(), None), Random(seed), top)


def _position(game: AnyGame, arguments: Mapping[str, Any]) -> LocalDealer[Any, Any]:
    if game is five_elements.GAME:
        return five_elements.position(**arguments)
    hands = [None if hand == "?" else hand for hand in arguments["hands"]]
    return four_colours.position(**{**arguments, "hands": hands})


class Scene:
    def __init__(self, exercise: Exercise) -> None:
        self.game = find_game(exercise.game)
        if exercise.deal is None:
            self.dealer = _position(self.game, exercise.position)
        else:
            self.dealer = _deal(self.game, **exercise.deal)
        self.follow(exercise.before)
        self.opening = self.view
        self.earlier = tuple(self.dealer.hand.events)

    @property
    def view(self) -> Any:
        return self.dealer.view(LEARNER)

    @property
    def events(self) -> list[Event]:
        """What has happened since the exercise began."""
        return self.dealer.hand.events[len(self.earlier) :]

    @property
    def choosing_meld(self) -> bool:
        return getattr(self.view, "phase", "") == "lay" and len(self.dealer.moves(LEARNER)) > 1

    def play(self, move: Any, then: Iterable[str] = ()) -> None:
        """Make the learner's move, or raise and change nothing. A bluff is always challenged."""
        view, offer = self.view, self._offer()
        self.dealer.act(LEARNER, move)
        if isinstance(view, five_elements.View) and view.bluff(move) and self.view.challenge:
            self.dealer.act(self.view.mover, five_elements.CHALLENGE)
        self._follow(then, offer)

    def follow(self, script: Iterable[str]) -> None:
        if script:
            self._follow(script, self._offer())

    def _offer(self) -> object:
        return getattr(self.view, "offer", None)

    def _follow(self, script: Iterable[str], offer: object) -> None:
        """Make the scripted moves, and see the card that was on offer to its owner."""
        dealer = self.dealer
        for line in script:
            number, _, text = line.partition(" ")
            seat = int(number)
            dealer.act(seat, self._default(seat) if text == "time" else self.game.move(text))
        while offer and self._offer() is offer and dealer.waiting and not self.choosing_meld:
            seat, laying = dealer.waiting[0], self.view.phase == "lay"
            dealer.act(seat, self._default(seat) if laying else self.game.move("pass"))

    def _default(self, seat: int) -> Any:
        return self.dealer.hand.default(seat, self.dealer.cards(seat))
