"""Trying close plans on sampled deals, to see what the race in `outlook` overlooks.

The race knows only average rates. A deal has the order of play, rivals who claim a card first,
and rivals who win on a discard. Each trial stops at the seat's next claim, or after `ROUNDS`, and
takes the race's word from there: whole hands would be ten times as slow, and mostly luck.
"""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from random import Random
from statistics import fmean

from paizhuo.engine.four_colours.bots.deals import Deal, deals
from paizhuo.engine.four_colours.bots.model import (
    PASSED,
    TAKE,
    Replies,
    Reply,
    Rival,
    contest,
    play_on,
)
from paizhuo.engine.four_colours.bots.outlook import Outlook, estimate
from paizhuo.engine.four_colours.bots.plans import DEPTH, Plan, second_look
from paizhuo.engine.four_colours.cards import FACES, GENERALS
from paizhuo.engine.four_colours.holding import Holding
from paizhuo.engine.four_colours.melds import STRENGTH
from paizhuo.engine.four_colours.view import FourColoursView

ROUNDS = 2
"""How often each seat may draw in one trial."""
MARGINS = 0.025, 0.012, 0.006
"""Before each batch of deals, plans whose chance is this far behind the best are dropped."""
BATCH = 30
RACE_DEALS = 70
"""The race is trusted as much as this many deals, as fitted to simulated hands."""


def best_plan(view: FourColoursView, plans: Sequence[Plan], rng: Random) -> Plan:
    """The likeliest to win of some plans, none of which is a foul."""
    outlook = Outlook(estimate(view))
    first = chances = second_look(view, plans, outlook)
    trials, sampled = Trials(view, outlook), deals(view, rng)
    surprises, weight = dict.fromkeys(plans, 0.0), RACE_DEALS
    for margin in MARGINS:
        least = max(chances.values()) - margin
        close = [plan for plan in chances if chances[plan] > least]
        if len(close) == 1:
            break
        for deal in islice(sampled, BATCH):
            for plan, chance in zip(close, trials.chances(deal, close), strict=True):
                surprises[plan] += chance - trials.expected(plan)
        weight += BATCH
        chances = {plan: first[plan] + surprises[plan] / weight for plan in close}
    return max(chances, key=chances.__getitem__)


class Trials:
    """One decision's plans, played on."""

    def __init__(self, view: FourColoursView, outlook: Outlook) -> None:
        assert view.seat is not None
        self._view, self._seat, self._holding = view, view.seat, view.holding()
        self._outlook = outlook
        self.replies = cache(self._replies)

    def expected(self, plan: Plan) -> float:
        return self._outlook.chance(plan.left or self._holding, DEPTH)

    def chances(self, deal: Deal, plans: Sequence[Plan]) -> list[float]:
        """Each plan's mean over cuts of the stock that bring all its cards up, to even out luck."""
        stock, span = deal.stock, ROUNDS * len(self._view.melds)
        cuts = [(stock[cut:] + stock[:cut])[:span] for cut in range(0, len(stock) or 1, span)]
        rivals = [Rival(holding) for _, holding in sorted(deal.others.items())]
        chances = []
        for plan in plans:
            holding, turn, reply = self._begin(rivals, plan)
            hands = self._seated(rivals, self.replies(holding))
            still = self._outlook.chance(holding, DEPTH) if len(stock) > span else 0
            ends = [play_on(hands, turn, reply, draws)[1] for draws in cuts]
            chances.append(fmean([still if end is PASSED else end.chance for end in ends]))
        return chances

    def _seated(self, rivals: Sequence[Replies], own: Replies) -> list[Replies]:
        return [*rivals[: self._seat], own, *rivals[self._seat :]]

    def _begin(self, rivals: Sequence[Replies], plan: Plan) -> tuple[Holding, int, Reply]:
        """What the seat keeps, and whose reply comes first. A call may be outranked."""
        view, seat, left = self._view, self._seat, plan.left or self._holding
        strength = STRENGTH.get(plan.move.kind, TAKE)
        turn, reply = seat, Reply(strength, plan.discard, self.replies(left))
        if (offer := view.offer) and view.phase == "call":
            said = {(offer.card, chow): reply if plan.discard else PASSED for chow in (False, True)}
            turn, reply = contest(self._seated(rivals, said), offer.card, offer.seat, offer.drawn)
        return left if turn == seat else self._holding, turn, reply

    def _replies(self, holding: Holding) -> Replies:
        """Every win, each claim that beats waiting, and each general that must be taken."""
        outlook, waits = self._outlook, holding.waits()
        still, (near, far) = outlook.chance(holding, DEPTH), outlook.claims(holding, waits, DEPTH)
        replies = {}
        for card in FACES:
            for chow, chances in (False, far), (True, near):
                reply, chance = PASSED, chances.get(card, 0)
                if card in waits:
                    reply = Reply(STRENGTH["win"], chance=1)
                elif chance > still or (chow and card in GENERALS):
                    word = "pong" if chance == far.get(card) else "chow"
                    reply = Reply(STRENGTH[word], chance=chance)
                replies[card, chow] = reply
        return replies
