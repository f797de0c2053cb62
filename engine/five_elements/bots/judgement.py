"""The hard bot's first impression of a move, before it searches.

A move is described by a few measures, each with a weight in log-odds of winning. The weights were
fitted by policy iteration with least squares, on simulated hands against `easy` at 2 to 6 seats.
They mean something only together, and only between the moves of one decision.
"""

from collections.abc import Iterator, Sequence
from math import exp, log, log1p

from paizhuo.engine.five_elements.bots.odds import Odds
from paizhuo.engine.five_elements.bots.simple import covered, kept
from paizhuo.engine.five_elements.cards import ELEMENTS, RELATIONS
from paizhuo.engine.five_elements.moves import Move
from paizhuo.engine.five_elements.view import View
from paizhuo.engine.requests import Face

WEIGHTS = {
    # The cards kept. A share is a count divided by the size of the hand.
    "log of size": -0.669,
    "elements answered": 0.121,
    "share of elements answered": -0.430,
    "elements held": -0.032,
    "share of elements held": 0.408,
    "full house": 0.737,
    "relation cards": 0.013,
    "taiji": 0.328,
    "share of function cards": 1.081,
    "metal": -0.137,
    "water": -0.067,
    "share of fire": 0.420,
    "fire that can be followed": 0.104,
    # What the move does at once.
    "gives way": -0.154,
    "reverses": -0.044,
    "skips": 0.147,
    "skips a threat": -0.293,
    "strikes a threat": 0.261,
    "skips back to us": -0.499,
    "skips back to our answer": 0.280,
    "share that we can follow with": 1.177,
    # What becomes of the seat that must answer.
    "threat": -0.755,
    "stuck": 0.299,
    "harm done": 0.807,
    "threat goes on": 0.301,
    "goes out": -1.298,
    "pot": 0.068,
    "pot harms the seat after": 0.179,
    "pot returns unanswered": -0.150,
    "bluff may cost us": -0.072,
    "bluff may spare them": -0.268,
}

Measures = Iterator[tuple[str, float]]


def judge(odds: Odds, move: Move) -> float:
    """How good a move looks. It must not empty the hand."""
    view = odds.view
    cards = kept(view, move)
    size: float = len(cards)
    measures: list[tuple[str, float]] = []
    if challenge := move.action == "challenge" and view.challenge:
        chance = odds.suspicion()
        size += (1 - chance) * challenge.stake
        measures.append(("harm done", chance * _harm(view, challenge.accused, challenge.stake)))
    elif move.action == "draw":
        size += view.current.penalty
    measures += [*_hand(cards, size), *_table(odds, move, cards)]
    return sum(WEIGHTS[name] * measure for name, measure in measures)


def _spare(cards: Sequence[Face]) -> int:
    return sum(card not in ELEMENTS for card in cards)


def _hand(cards: list[Face], size: float) -> Measures:
    answered, held = len(covered(cards)), len(set(cards).intersection(ELEMENTS))
    fires, spare = cards.count("fire"), _spare(cards)
    yield "log of size", log(size)
    yield "elements answered", answered
    yield "share of elements answered", answered / size
    yield "elements held", held
    yield "share of elements held", held / size
    yield "full house", held == len(ELEMENTS)
    yield "relation cards", sum(map(cards.count, RELATIONS))
    yield from ((card, cards.count(card)) for card in ("taiji", "metal", "water"))
    yield "share of function cards", spare / size
    yield "share of fire", fires / size
    yield (
        "fire that can be followed",
        min(fires, cards.count("wood") + cards.count("water") + spare),
    )


def _threat(view: View, seat: int) -> float:
    """A seat's share of the other seats' chances, going by the sizes of their hands."""
    pace = [exp(-len(slots) / 10) / len(slots) for slots in view.slots]
    return pace[seat] / (sum(pace) - pace[view.mover])


def _harm(view: View, seat: int, count: int) -> float:
    """What it is worth that this seat draws so many cards."""
    return _threat(view, seat) * log1p(count / len(view.slots[seat]))


def _table(odds: Odds, move: Move, cards: list[Face]) -> Measures:
    view, play = odds.view, odds.view.play(move)
    after = view.current.after(play, view.settings) if play else view.current.cleared()
    alone = after.element if play and play.kind == "answer" else None
    step = -1 if alone == "metal" else 1
    seat = view.mover if after.again else view.neighbour(view.mover, step)
    yield "gives way", play is None
    yield "reverses", alone == "metal"
    if alone in ("water", "wood", "earth") and not after.strike:
        yield "skips", 1
        yield "skips a threat", _threat(view, seat)
        yield "strikes a threat", _threat(view, seat) * (alone != "water")
        seat = view.neighbour(seat)
    if seat == view.mover:
        answered = alone in covered(cards)
        yield "share that we can follow with", (answered or _spare(cards) > 0) / len(cards)
        if not after.again:
            yield "skips back to us", 1
            yield "skips back to our answer", answered
        return

    stuck, threat = odds.stuck(seat, after.facing), _threat(view, seat)
    harm = stuck * _harm(view, seat, after.penalty)
    yield "threat", threat
    yield "stuck", stuck
    yield "harm done", harm
    yield "threat goes on", (1 - stuck) * threat
    yield "goes out", (1 - stuck) * (len(view.slots[seat]) == 1)
    if after.pot:
        yield "pot", 1
        if (later := view.neighbour(seat)) != view.mover:
            yield "pot harms the seat after", (1 - stuck) * _harm(view, later, after.pot)
        if not _spare(cards):
            returns = (1 - stuck) / (len(view.slots) - 1) ** 2
            yield "pot returns unanswered", returns * log1p(after.pot / len(cards))
    if view.bluff(move):
        yield "bluff may cost us", stuck * log1p(after.stake / len(cards))
        yield "bluff may spare them", harm
