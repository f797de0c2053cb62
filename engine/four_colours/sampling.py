"""Deals that fit what a seat has seen, played on to learn what the table will offer it."""

from collections import Counter
from random import Random

from paizhuo.engine.four_colours.cards import FACES, GENERALS, unpack
from paizhuo.engine.four_colours.distance import after_discard, distance, ranked_discards
from paizhuo.engine.four_colours.holding import Holding, Offer
from paizhuo.engine.four_colours.outlook import Supply, estimate
from paizhuo.engine.four_colours.view import FourColoursView
from paizhuo.engine.requests import Face

HORIZON = 10
"""How many draws each deal is played on for."""

PRIOR_DRAWS = 900
"""How many sampled draws the plain estimate is worth. It steadies the rates of rare cards."""


def _sample_hand(view: FourColoursView, seat: int, pool: list[Face], rng: Random) -> Holding:
    """Deal a seat a likely hand out of a shuffled pool.

    It has thrown away its worst card once for each table meld, so its hand is better than a
    random one: it is dealt that many cards too many, and returns the worst. And if it can be
    helped it gets no pair of a dead card, which it would have ponged.
    """
    size, melds = len(view.hands[seat]), view.melds[seat]
    cards: list[Face] = []
    returned: list[Face] = []
    while pool and len(cards) < size + len(melds):
        card = pool.pop()
        (returned if card in view.dead and card in cards else cards).append(card)
    while len(cards) < size:
        cards.append(returned.pop())
    holding = Holding.of(cards, melds, view.rules)
    while holding.size > size:
        worst = (
            ranked_discards(holding)[0][1] if holding.can_discard() else unpack(holding.packed)[0]
        )
        holding = holding.without(worst)
        returned.append(worst)
    for card in returned:
        pool.insert(rng.randint(0, len(pool)), card)
    return holding


def sample_deal(view: FourColoursView, rng: Random) -> tuple[dict[int, Holding], list[Face]]:
    """The other seats' hands and the stock, made of the cards that this seat has not seen."""
    pool = unpack(view.unseen())
    rng.shuffle(pool)
    seats = [seat for seat in range(len(view.hands)) if seat != view.seat]
    others = {seat: _sample_hand(view, seat, pool, rng) for seat in seats}
    return others, pool[: view.stock]


class Survey:
    """Tallies over sampled deals in which the viewer claims nothing and the others play well."""

    def __init__(self, view: FourColoursView, viewer: int) -> None:
        self.view = view
        self.viewer = viewer
        self.seats = len(view.hands)
        self.near: Counter[Face] = Counter()
        self.far: Counter[Face] = Counter()
        self.awaited: Counter[Face] = Counter()
        self.deals = self.draws = self.endings = 0
        self._others: dict[int, Holding] = {}
        self._waits: dict[int, dict[Face, int]] = {}

    def play(self, rng: Random) -> None:
        self._others, stock = sample_deal(self.view, rng)
        self._waits = {seat: holding.waits() for seat, holding in self._others.items()}
        self.deals += 1
        self.awaited.update({card for waits in self._waits.values() for card in waits})
        turn = self.viewer
        for card in stock[:HORIZON]:
            self.draws += 1
            last = self._offer(Offer(card, (turn + 1) % self.seats, drawn=True))
            if last is None:
                self.endings += 1
                return
            turn = last
        self.endings += len(stock) <= HORIZON

    def _offer(self, offer: Offer) -> int | None:
        """Play until a card is dead, and give that card's seat; or None if the hand ends."""
        card = offer.card
        asked = [seat for seat in offer.asked(self.seats) if seat != self.viewer]
        if any(card in self._waits[seat] for seat in asked):
            return None
        calls = [(seat, *call) for seat in asked if (call := self._call(seat, offer))]
        seat, word, holding = min(calls, key=lambda call: call[1] == "chow", default=(0, "", None))
        outranked = word in ("pong", "kong") or (word == "chow" and seat == offer.seat)
        near = offer.may_chow(self.viewer, self.seats) and not outranked
        (self.near if near else self.far)[card] += 1
        if holding is None:
            if card not in GENERALS or offer.seat == self.viewer:
                return offer.seat
            seat, holding = offer.seat, self._others[offer.seat].taking(card)
        if not holding.can_discard():
            return None
        discard = ranked_discards(holding)[0][1]
        self._others[seat] = holding.without(discard)
        self._waits[seat] = self._others[seat].waits()
        return self._offer(Offer(discard, seat, drawn=False))

    def _call(self, seat: int, offer: Offer) -> tuple[str, Holding] | None:
        """A seat's strongest call that brings it nearer to a win, and what it would then hold."""
        holding = self._others[seat]
        for claim in holding.claims(offer.card, chow=offer.may_chow(seat, self.seats)):
            after = holding.laying(claim)
            if after_discard(after) < distance(holding):
                return claim.move.kind, after
        return None

    def supply(self) -> Supply:
        prior, draws = estimate(self.view), self.draws + PRIOR_DRAWS
        return Supply(
            {face: (self.near[face] + prior.near[face] * PRIOR_DRAWS) / draws for face in FACES},
            {face: (self.far[face] + prior.far[face] * PRIOR_DRAWS) / draws for face in FACES},
            (self.endings + prior.ending * PRIOR_DRAWS) / draws,
            {c: (self.awaited[c] / self.deals + risk) / 2 for c, risk in prior.danger.items()},
        )


def survey(view: FourColoursView, rng: Random, deals: int) -> Supply:
    """The supply, as found in this many sampled deals."""
    assert view.seat is not None
    tally = Survey(view, view.seat)
    for _ in range(deals):
        tally.play(rng)
    return tally.supply()
