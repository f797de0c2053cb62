"""What each legal move is worth: the `normal` and `hard` bots, and the coach's advice."""

from collections.abc import Iterable, Mapping, Sequence
from math import exp
from random import Random

from msgspec import Struct

from paizhuo.engine.four_colours.cards import FACES, GENERALS, copies, in_order
from paizhuo.engine.four_colours.counting import LOOSE
from paizhuo.engine.four_colours.distance import after_discard, distance, ranked_discards
from paizhuo.engine.four_colours.holding import Holding
from paizhuo.engine.four_colours.melds import PASS, Move
from paizhuo.engine.four_colours.outlook import Outlook, estimate
from paizhuo.engine.four_colours.view import FourColoursView
from paizhuo.engine.game import Advice
from paizhuo.engine.hand import Event
from paizhuo.engine.requests import Face

USUAL_HU = 12
SHORTLIST = 4
"""How many discards a bot looks into, of those that leave it nearest to a win."""

CLOSE = 0.75
"""`hard` thinks again about the plans that have at least this share of the best one's chance."""

# What the race overlooks, in log-odds of a win, as fitted to simulated hands at four seats.
LOOSE_CARD = -0.1
TEMPO = {0: 0.16, 1: 0.05}
"""For a pass, by how many draws would then come before this seat's own. A claim gives that up."""


class Plan(Struct, frozen=True):
    """A move, the discard that goes with it, and the hand that they leave: None for a foul."""

    move: Move
    discard: Face | None
    left: Holding | None


def _plans(view: FourColoursView, moves: Iterable[Move]) -> list[Plan]:
    """The likeliest ways to carry out each of these moves, none of which wins."""
    plans = []
    for move in moves:
        for then in view.outcomes(move):
            if move.kind == "discard":
                plans.append(_plan(move, move.cards[0], then))
            elif move == PASS and not view.takes_general(move):
                plans.append(Plan(move, None, then))
            elif not then.can_discard():
                plans.append(Plan(move, None, None))
            else:
                nearest = ranked_discards(then)[:SHORTLIST]
                plans += [_plan(move, card, then.without(card)) for _, card in nearest]
    return plans


def _plan(move: Move, discard: Face, left: Holding) -> Plan:
    return Plan(move, discard, None if left.fouls() else left)


def _first_look(view: FourColoursView) -> dict[Plan, float]:
    """The likely plans' chances of a win, one claim ahead. A foul is worse than no chance."""
    moves: Iterable[Move] = view.moves
    if view.offer is None:
        nearest = ranked_discards(view.holding())[: SHORTLIST + 2]
        moves = [Move("discard", (card,)) for _, card in nearest]
    outlook = Outlook(estimate(view))
    danger = outlook.supply.danger
    return {
        plan: outlook.chance(plan.left, 1) * (1 - danger.get(plan.discard or "", 0))
        if plan.left
        else -1.0
        for plan in _plans(view, moves)
    }


def _second_look(view: FourColoursView, plans: Iterable[Plan]) -> dict[Plan, float]:
    """These plans' chances two claims ahead, allowing for loose cards and the order of draws."""
    outlook, chances = Outlook(estimate(view)), {}
    for plan in plans:
        if plan.left is None:
            chances[plan] = -1.0
            continue
        shift = LOOSE_CARD * _loose(plan.left)
        if view.offer and view.seat is not None and plan.discard is None:
            shift += TEMPO.get((view.seat - view.offer.seat - 1) % len(view.melds), 0)
        chance = outlook.chance(plan.left, 2)
        chances[plan] = chance / (chance + (1 - chance) * exp(-shift))
    return chances


def _loose(holding: Holding) -> int:
    return -(holding.worth() // LOOSE)


def _best_by_move(chances: Mapping[Plan, float]) -> list[Plan]:
    """Each move's best plan, the best of all first."""
    best: dict[Move, Plan] = {}
    for plan in sorted(chances, key=chances.__getitem__, reverse=True):
        best.setdefault(plan.move, plan)
    return list(best.values())


def _is_obvious(view: FourColoursView) -> bool:
    return len(view.moves) == 1 or view.moves[0].kind == "win"


def normal(view: FourColoursView, rng: Random) -> Move:
    """Look one claim ahead, weighing each card by its live copies."""
    if _is_obvious(view):
        return view.moves[0]
    chances = _first_look(view)
    return max(chances, key=chances.__getitem__).move


def hard(view: FourColoursView, rng: Random) -> Move:
    """Settle close choices by a second look, two claims ahead."""
    if _is_obvious(view):
        return view.moves[0]
    chances = _first_look(view)
    ranked = _best_by_move(chances)[:SHORTLIST]
    close = [plan for plan in ranked if chances[plan] >= CLOSE * chances[ranked[0]]]
    return (_best_by_move(_second_look(view, close)) if len(close) > 1 else ranked)[0].move


def advise(view: FourColoursView, rng: Random) -> Sequence[Advice[Move]]:
    """Every legal move with the points that it can expect, best first."""
    rules, seats = view.rules, len(view.melds)
    advice: dict[Move, Advice[Move]] = {}
    hu = max(USUAL_HU, view.holding().hu())
    for move in view.moves:
        if move.kind == "win":
            hu = view.holding().worth(view.offer.card if view.offer else None)
            points = rules.settle(seats, winner=0, hu=hu)[0]
            advice[move] = Advice(move, points, Event("four-colours.advice.win", {"hu": hu}))
    won, lost = rules.settle(seats, winner=0, hu=hu)[0], -USUAL_HU * rules.stake - rules.fee

    plans = _plans(view, [move for move in view.moves if move.kind != "win"])
    chances = _second_look(view, plans)
    ranked = _best_by_move(chances)
    for place, plan in enumerate(ranked, 1):
        if plan.left is None:
            value = float(rules.settle(seats, fouler=0)[0])
        else:
            value = lost + chances[plan] * (won - lost)
        advice[plan.move] = Advice(plan.move, value, _justified(view, plan, ranked[place:]))
    return sorted(advice.values(), key=lambda each: -each.value)


def _live_waits(view: FourColoursView, plan: Plan) -> dict[Face, int]:
    unseen, waits = view.unseen(), in_order(plan.left.waits()) if plan.left else ()
    return {card: live for card in waits if (live := copies(unseen, card))}


def _justified(view: FourColoursView, plan: Plan, worse: Sequence[Plan]) -> Event:
    """A plan's reason, and why it still beats any plan that waits for more live cards."""
    reason, ours = _reason(view, plan), _live_waits(view, plan)
    theirs = max((_live_waits(view, p) for p in worse), key=lambda w: sum(w.values()), default={})
    if sum(theirs.values()) <= sum(ours.values()):
        return reason
    supply = estimate(view)
    our_rate, their_rate = (sum(supply.near[c] + supply.far[c] for c in w) for w in (ours, theirs))
    why = "likelier" if our_rate > their_rate else "improvable"
    return Event(f"four-colours.advice.{why}", {"reason": reason})


def _reason(view: FourColoursView, plan: Plan) -> Event:
    left, unseen = plan.left, view.unseen()
    if left is None:
        return view.warning(plan.move) or Event("four-colours.warning.claim")
    if waits := _live_waits(view, plan):
        live = sum(waits.values())
        reason = _count("waits", len(waits), live=_count("live", live), cards=list(waits))
    else:
        live = sum(copies(unseen, card) for card in FACES if _helps(left, card))
        hu, useful = left.worth() % LOOSE, _count("help", live)
        if loose := _loose(left):
            reason = _count("loose", loose, hu=hu, help=useful)
        else:
            reason = _count("melded", hu, help=useful)
    if plan.discard and plan.move.kind != "discard":
        return Event("four-colours.advice.then", {"card": plan.discard, "reason": reason})
    return reason


def _count(what: str, count: int, **params: object) -> Event:
    return Event(f"four-colours.advice.{what}", {"count": count, **params})


def _helps(holding: Holding, card: Face) -> bool:
    """Whether claiming this card would bring the hand nearer to a win."""
    after = [holding.laying(claim) for claim in holding.claims(card, chow=True)]
    if card in GENERALS and holding.can_discard():
        after.append(holding.taking(card))
    return any(after_discard(then) < distance(holding) for then in after)
