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

PRIOR_DRAWS = 600
"""How many sampled draws the plain estimate is worth. It steadies the rates of rare cards."""


def sample_deal(view: FourColoursView, rng: Random) -> tuple[dict[int, Holding], list[Face]]:
    """The other seats' hands and the stock, made of the cards that this seat has not seen.

    A seat has thrown away its worst card once for each table meld, so its hand is better than a
    random one: it is dealt that many cards too many, and returns the worst. And it is dealt no
    pair of a dead card, which it would have ponged.
    """
    pool, dead = unpack(view.unseen()), set(view.dead)
    rng.shuffle(pool)
    others = {}
    for seat, (hand, melds) in enumerate(zip(view.hands, view.melds, strict=True)):
        if seat == view.seat:
            continue
        cards: list[Face] = []
        returned: list[Face] = []
        while pool and len(cards) < len(hand) + len(melds):
            card = pool.pop()
            (returned if card in dead and card in cards else cards).append(card)
        while len(cards) < len(hand):
            cards.append(returned.pop())
        holding = Holding.of(cards, melds, view.rules)
        while holding.size > len(hand):
            card = (
                ranked_discards(holding)[0][1]
                if holding.can_discard()
                else unpack(holding.packed)[0]
            )
            holding = holding.without(card)
            returned.append(card)
        for card in returned:
            pool.insert(rng.randint(0, len(pool)), card)
        others[seat] = holding
    return others, pool[: view.stock]


class Survey:
    """Tallies over sampled deals in which the viewer claims nothing and the others play well."""

    def __init__(self, view: FourColoursView, viewer: int) -> None:
        self.view = view
        self.viewer = viewer
        self.seats = len(view.melds)
        self.near: Counter[Face] = Counter()
        self.far: Counter[Face] = Counter()
        self.awaited: Counter[Face] = Counter()
        self.deals = self.draws = self.endings = 0

    def play(self, rng: Random) -> None:
        others, stock = sample_deal(self.view, rng)
        self.deals += 1
        self.awaited.update({card for holding in others.values() for card in holding.waits()})
        turn: int | None = self.viewer
        for card in stock[:HORIZON]:
            if turn is not None:
                self.draws += 1
                turn = self._offer(Offer(card, (turn + 1) % self.seats, drawn=True), others)
        self.endings += turn is None or len(stock) <= HORIZON

    def _offer(self, offer: Offer, others: dict[int, Holding]) -> int | None:
        """Play until a card is dead, and give that card's seat; or None if the hand ends."""
        card = offer.card
        asked = [seat for seat in others if offer.drawn or seat != offer.seat]
        if any(others[seat].wins(card) for seat in asked):
            return None
        # Ranked as the calls are: pong or kong, the drawer's chow, the next seat's.
        wanted = [
            (claim.move.kind == "chow", seat != offer.seat, nearest, seat, then)
            for seat in asked
            for claim in others[seat].claims(card, chow=offer.may_chow(seat, self.seats))
            if (nearest := after_discard(then := others[seat].laying(claim)))
            < distance(others[seat])
        ]
        best = min(wanted, key=lambda claim: claim[:3], default=None)
        open_to_chow = offer.may_chow(self.viewer, self.seats) and not (best and best[:2] < (1, 1))
        (self.near if open_to_chow else self.far)[card] += 1
        if best:
            seat, holding = best[3], best[-1]
        elif card in GENERALS and offer.seat in others:
            seat, holding = offer.seat, others[offer.seat].taking(card)
        else:
            return offer.seat
        if not holding.can_discard():
            return None
        discard = ranked_discards(holding)[0][1]
        others[seat] = holding.without(discard)
        return self._offer(Offer(discard, seat, drawn=False), others)

    def supply(self) -> Supply:
        prior, draws = estimate(self.view), self.draws + PRIOR_DRAWS
        return Supply(
            {face: (self.near[face] + prior.near[face] * PRIOR_DRAWS) / draws for face in FACES},
            {face: (self.far[face] + prior.far[face] * PRIOR_DRAWS) / draws for face in FACES},
            (self.endings + prior.ending * PRIOR_DRAWS) / draws,
            {
                face: (self.awaited[face] / self.deals + risk) / 2
                for face, risk in prior.danger.items()
            },
        )


def survey(view: FourColoursView, rng: Random, deals: int) -> Supply:
    """The supply, as found in this many sampled deals."""
    tally = Survey(view, view.seat or 0)
    for _ in range(deals):
        tally.play(rng)
    return tally.supply()
