"""A hand's chance of winning, by looking ahead through the cards that may come."""

from collections.abc import Mapping

from msgspec import Struct

from paizhuo.engine.four_colours.cards import FACES, GENERALS, copies
from paizhuo.engine.four_colours.distance import guess, ranked_discards
from paizhuo.engine.four_colours.holding import Holding
from paizhuo.engine.four_colours.view import FourColoursView
from paizhuo.engine.requests import Face

DISCARDS_PER_DRAW = 0.7
SOLDIER_DISCARDS = 0.6
"""Soldiers meld so readily that they are discarded this much less often than other cards."""

WIDTH = 2
"""How many of the likeliest discards are searched after each claim."""


class Supply(Struct, frozen=True):
    """What a seat expects of the table. Rates are per card drawn from the stock."""

    near: Mapping[Face, float]
    """How often each card is offered where the seat may chow it or, if a general, must take it."""
    far: Mapping[Face, float]
    """How often it is offered only for a pong, a kong or a win."""
    ending: float
    """How often the hand ends without this seat winning."""
    danger: Mapping[Face, float] = {}
    """The chance that discarding a card now would let someone win."""


def estimate(view: FourColoursView) -> Supply:
    """The supply, from the live cards and the number of melds on the table."""
    seats, unseen = len(view.melds), view.unseen()
    live = {face: copies(unseen, face) for face in FACES}
    total = max(sum(live.values()), 1)
    near, far = {}, {}
    for face in FACES:
        draws = live[face] / total
        if face in GENERALS:
            near[face], far[face] = draws / seats, draws * (seats - 1) / seats
        else:
            discards = draws * DISCARDS_PER_DRAW * (SOLDIER_DISCARDS if face[1] == "P" else 1)
            near[face] = (2 * draws + discards) / seats
            far[face] = (draws + discards) * (seats - 2) / seats
    laid = sum(map(len, view.melds)) - len(view.table)
    return Supply(near, far, 0.01 * (seats - 1) + 0.005 * laid + 0.7 / (view.stock + 0.5))


class Outlook:
    """A race between the cards that a hand needs and the end of the hand, for one decision."""

    def __init__(self, supply: Supply) -> None:
        self.supply = supply
        self._coming = [face for face in FACES if supply.near[face] + supply.far[face]]
        self._chances: dict[tuple[int, int, int], float] = {}

    def chance(self, holding: Holding, depth: int) -> float:
        """The chance of a win for a hand that has discarded, looking `depth` claims ahead."""
        key = (holding.packed, holding.table_hu, depth)
        if key not in self._chances:
            self._chances[key] = 0.0 if holding.fouls() else self._race(holding, depth)
        return self._chances[key]

    def _race(self, holding: Holding, depth: int) -> float:
        near, far = self.supply.near, self.supply.far
        waits = holding.waits()
        gain, pace = 0.0, self.supply.ending
        optional: list[tuple[float, float]] = []
        for card in self._coming:
            if card in waits:
                gain += near[card] + far[card]
                pace += near[card] + far[card]
                continue
            after = [
                (self._after_claim(holding.laying(claim), depth), claim.move.kind)
                for claim in holding.claims(card, chow=True)
            ]
            if from_anyone := [chance for chance, word in after if word != "chow"]:
                optional.append((max(from_anyone), far[card]))
            if card in GENERALS:
                after.append((self._after_claim(holding.taking(card), depth), "pass"))
                gain += near[card] * max(after)[0]
                pace += near[card]
            elif after:
                optional.append((max(after)[0], near[card]))
        # A claim is worth making only if it beats waiting for the better ones.
        for chance, rate in sorted(optional, reverse=True):
            if chance * pace <= gain:
                break
            gain += chance * rate
            pace += rate
        return gain / pace

    def _after_claim(self, holding: Holding, depth: int) -> float:
        if not holding.can_discard():
            return 0.0
        discards = ranked_discards(holding)
        if depth == 1:
            return guess(discards[0][0])
        return max(self.chance(holding.without(card), depth - 1) for _, card in discards[:WIDTH])
