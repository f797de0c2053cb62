"""Successors as version 1 of the protocol made them, which its records and journals still hold.

Such a charter settles the interrupted hand by itself. A hand that had not reached its last move is
void, with no forfeit. One that had is scored, and the others pay even a winner who was not audited.
"""

from dataclasses import replace

from msgspec import structs

from paizhuo.p2p.core.charter import Succession
from paizhuo.p2p.core.errors import Garbage
from paizhuo.p2p.core.ledger import Entered, Ledger, PendingHand
from paizhuo.p2p.core.period import Period
from paizhuo.p2p.core.referee import Referee
from paizhuo.p2p.core.succession import Ignored, Successor, hand_over, reseat


def succeed(old: Referee, after: Succession) -> Successor:
    """Raises `Garbage` if the log does not bear the succession out."""
    if old.charter.protocol != 1 or not after.absent or after.back or after.waived:
        raise Garbage("not a succession of version 1")
    period, latest = _last_scored(old, after), old.periods[-1]
    revealing, names = period.revealing, old.seating.names
    if not set(revealing.missing if revealing else ()) <= set(after.unaudited) <= set(after.absent):
        raise Garbage("a seat that stays must be audited")
    ledger = period.after or period.before
    entered: list[Entered] = []
    ignored: Ignored = ()
    if revealing and period.hand and after.unaudited:
        audited = period.hand.with_audits(revealing.audits(after.unaudited))
        entered.append(_score(audited, period.before))
        ledger = entered[-1].ledger
        ignored = tuple(("seed", names[s]) for s in after.unaudited if s in revealing.heard)
    void = latest.hand if latest is not period else None
    if void and latest.revealing:
        ignored += (("last-move", names[void.dealer.last_move[1]]),)
    seating = reseat(old, after, ledger, 1)
    ledger = replace(hand_over(old, after, seating, ledger, ignored), carry=None)
    if void:
        entered.append(void.void(ledger))
        ledger = entered[-1].ledger
    return Successor(seating, ledger, entered=tuple(entered))


def _last_scored(old: Referee, after: Succession) -> Period:
    """The last hand to reach its last move, or the one before while that still lacks a seed."""
    *earlier, last = (period for period in old.periods if period.revealing or not period.hand)
    lacks_a_seed = last.revealing and last.revealing.missing
    for period in [last, *earlier[-1:]] if lacks_a_seed else [last]:
        if after.head == (period.revealing.head if period.revealing else old.table):
            return period
    raise Garbage("a charter does not follow from this log")


def _score(hand: PendingHand, ledger: Ledger) -> Entered:
    run = hand.dealer.run
    outcome = run.hand.score(hand.cards_left(run))
    scores = [p if seat in hand.audits else min(p, 0) for seat, p in enumerate(outcome.scores)]
    return hand.scored(ledger, run, structs.replace(outcome, scores=tuple(scores)))
