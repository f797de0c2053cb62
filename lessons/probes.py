"""What an exercise can ask. Each probe reads the right answers off a scene that has been played."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from paizhuo.engine.absence import forfeits
from paizhuo.engine.five_elements import ELEMENTS
from paizhuo.lessons.scene import Scene, matches

Answer: TypeAlias = int | str
Form: TypeAlias = Literal["number", "seat", "card", "yes-no"]


class Solution(NamedTuple):
    form: Form
    right: Sequence[Answer]
    options: Sequence[Answer] = ()
    """What there is to choose from. A number is typed."""


def _number(value: int) -> Solution:
    return Solution("number", [value])


def _seat(scene: Scene, seat: int) -> Solution:
    return Solution("seat", [seat], range(scene.dealer.hand.seats))


def _happens(scene: Scene, *pattern: str) -> Solution:
    found = any(matches(event, " ".join(pattern)) for event in scene.dealer.hand.events)
    return Solution("yes-no", ["yes" if found else "no"], ("yes", "no"))


def _last(scene: Scene, name: str) -> Mapping[str, Answer]:
    return [event for event in scene.dealer.hand.events if matches(event, name)][-1].params


def _who(scene: Scene, name: str) -> Solution:
    return _seat(scene, int(_last(scene, name)["seat"]))


def _which(scene: Scene, name: str, *options: str) -> Solution:
    return Solution("card", [_last(scene, name)["card"]], options)


def _gain(scene: Scene, seat: str) -> Solution:
    """How many cards a seat has taken, whatever it has laid meanwhile."""
    before, now = scene.opening, scene.view
    turns = now.turns[len(before.turns) :]
    laid = sum(len(turn.laid) for turn in turns if turn.seat == int(seat))
    return _number(len(now.hands[int(seat)]) - len(before.hands[int(seat)]) + laid)


def _hu(scene: Scene) -> Solution:
    view = scene.view
    return _number((view.ending.hand if view.ending else view.sorted_hand()).hu)


def _wait(scene: Scene, *options: str) -> Solution:
    waits = {wait.card for wait in scene.view.waits()}
    return Solution("card", [card for card in options if card in waits], options)


def _next_dealer(scene: Scene) -> Solution:
    hand = scene.dealer.hand
    after = scene.dealer.deal(scene.game, hand.seats, seed=0, after=scene.dealer)
    return _seat(scene, after.view(None).dealer)


def _forfeit(scene: Scene, seat: str, leaver: str) -> Solution:
    """A seat's points if the `leaver` goes now, and the rest give up the hand."""
    hand = scene.dealer.hand
    rest = [other for other in range(hand.seats) if other != int(leaver)]
    return _number(forfeits(hand, [int(leaver)], rest)[int(seat)])


PROBES: Mapping[str, Callable[..., Solution]] = {
    "happens": _happens,
    "who": _who,
    "which": _which,
    "next-dealer": _next_dealer,
    "turn": lambda scene: _seat(scene, scene.view.turn),
    "copies": lambda scene, *faces: _number(sum(map(scene.game.deck.count, faces))),
    "stock": lambda scene: _number(scene.view.stock),
    "score": lambda scene, seat: _number(scene.view.outcome.scores[int(seat)]),
    "forfeit": _forfeit,
    # Five Elements
    "pot": lambda scene: _number(scene.view.pot),
    "gain": _gain,
    "faced": lambda scene: Solution("card", [scene.view.facing.element], ELEMENTS),
    "answers": lambda scene: Solution("card", scene.view.answers, ELEMENTS),
    # Four Colours
    "hu": _hu,
    "wait": _wait,
}
