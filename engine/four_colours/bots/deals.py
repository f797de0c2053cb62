"""Deals that fit what a seat has seen."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from paizhuo.engine.four_colours.bots.distance import best_discard
from paizhuo.engine.four_colours.cards import ONE, pack, unpack
from paizhuo.engine.four_colours.holding import Holding
from paizhuo.engine.four_colours.view import FourColoursView
from paizhuo.engine.requests import Face


class Deal(NamedTuple):
    """One guess at the other seats' hands and the stock."""

    others: dict[int, Holding]
    """By seat."""
    stock: list[Face]


def deals(view: FourColoursView, rng: Random) -> Iterator[Deal]:
    """Endless guesses at the cards that the viewer cannot see."""
    unseen, dead = unpack(view.unseen()), pack(set(view.dead))
    seats = [seat for seat in range(len(view.melds)) if seat != view.seat]
    while True:
        others, pool = {}, rng.sample(unseen, len(unseen))
        for seat in rng.sample(seats, len(seats)):
            others[seat] = _hand(view, seat, pool, dead, rng)
        yield Deal(others, pool[: view.stock])


def _hand(view: FourColoursView, seat: int, pool: list[Face], dead: int, rng: Random) -> Holding:
    """Take a hand from a shuffled pool. It has no pair of a dead card, which it would have ponged.

    A seat has shed its worst card once for each meld, so it is dealt that many more to shed.
    Hands drawn at random would be too far from a win, and make waiting look safe.
    """
    size, table = len(view.hands[seat]), Holding.of((), view.melds[seat], view.rules)
    dealt = min(size + len(view.melds[seat]) + (seat == view.dealer), len(pool))
    packed, back = table.packed, []
    for _ in range(dealt):
        while pool and packed & dead & ONE[pool[-1]]:
            back.append(pool.pop())
        packed += ONE[(pool or back).pop()]
    hand = Holding(packed, dealt, table.table_hu, view.rules)
    while hand.size > size:
        back.append(best_discard(hand)[1] if hand.can_discard() else unpack(hand.packed)[0])
        hand = hand.without(back[-1])
    for card in back:
        pool.insert(rng.randint(0, len(pool)), card)
    return hand
