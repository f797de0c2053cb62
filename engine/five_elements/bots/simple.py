"""The bots that do not search."""

from random import Random

from paizhuo.engine.five_elements.bots.odds import CHALLENGE_RATE, Odds, evident
from paizhuo.engine.five_elements.cards import ELEMENTS
from paizhuo.engine.five_elements.moves import CHALLENGE, Move
from paizhuo.engine.five_elements.rules import NATURAL, SINGLE, Play
from paizhuo.engine.five_elements.view import View
from paizhuo.engine.requests import Face

# Rules of thumb, all in cards: shedding one card is worth 1.
_WIN = 100.0
_COVER = 0.3
"""For each element that the cards kept can answer."""
_SPARE = 0.7
"""For each function card kept."""
_TEMPO = 0.2
"""For taking a turn from the next seat."""
_FOLLOW = 0.9
"""For a play that can be followed at once by another."""

_ANSWERS = {element: frozenset(SINGLE[element].answers) for element in ELEMENTS}


def easy(view: View, rng: Random) -> Move:
    """Any honest play. With none it gives way, or one time in three challenges if it can."""
    honest = [move for move in view.moves if move.cards and not view.bluff(move)]
    if honest:
        return rng.choice(honest)
    if CHALLENGE in view.moves and rng.randrange(3) == 0:
        return CHALLENGE
    return view.current.actions()[0]


def normal(view: View, rng: Random) -> Move:
    """Sheds cards, keeps answers, hinders the leader, and bluffs and challenges on the odds."""
    if len(view.moves) == 1:
        return view.moves[0]
    odds = Odds(view)
    return max(view.moves, key=lambda move: worth(odds, move) + rng.random() / 100)


def kept(view: View, move: Move) -> list[Face]:
    cards = list(view.cards)
    for card in move.cards:
        cards.remove(card)
    return cards


def covered(cards: list[Face]) -> list[Face]:
    """The elements to which these cards hold a natural answer."""
    return [element for element, answers in _ANSWERS.items() if not answers.isdisjoint(cards)]


def worth(odds: Odds, move: Move) -> float:
    """Roughly how many cards a move gains on the other seats."""
    view = odds.view
    cards, play = kept(view, move), view.play(move)
    if not cards:
        return _WIN
    value = _COVER * len(covered(cards)) + _SPARE * sum(card not in ELEMENTS for card in cards)
    if play:
        return value + len(move.cards) + _effect(odds, play, cards)
    if challenge := move.action == "challenge" and view.challenge:
        chance = odds.suspicion()
        gain = _FOLLOW + challenge.stake * _threat(view, challenge.accused)
        return value + chance * gain - (1 - chance) * challenge.stake
    return value - (0 if move.action == "stop" else view.current.penalty)


def _threat(view: View, seat: int) -> float:
    """What a card in this seat's hand is worth to us: more, the nearer it is to winning."""
    pace = [1 / len(cards) ** 2 for cards in view.hands]
    return 0.7 * pace[seat] / (sum(pace) - pace[view.mover])


def _effect(odds: Odds, play: Play, cards: list[Face]) -> float:
    view = odds.view
    after = view.current.after(play, view.settings)
    alone = after.element if play.kind == "answer" else None
    target = view.neighbour(view.mover, -1 if alone == "metal" else 1)
    threat = _threat(view, target)
    follow = _FOLLOW * (alone in covered(cards))
    if after.again:
        return follow
    if alone in ("water", "wood", "earth") and not after.strike:
        hindrance = _TEMPO + threat * (1 if alone == "water" else 2)
        return hindrance + (2 * follow - 1.5 if len(view.hands) == 2 else 0)
    stuck = odds.stuck(target, after.facing)
    value = stuck * threat * (after.penalty + 1)
    if play.kind not in NATURAL and view.bluff(play.move):
        risk = 1 if evident(view.current.facing, play) else stuck * CHALLENGE_RATE
        value -= risk * (after.stake + threat * (after.penalty + 1))
    return value
