"""Going on without someone: the one charter that may follow from a log and a decision."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from paizhuo.engine import Outcome
from paizhuo.engine.game import AnyGame
from paizhuo.engine.hand import Known
from paizhuo.p2p.core.charter import Charter, Succession
from paizhuo.p2p.core.dealer import Dealer
from paizhuo.p2p.core.errors import Garbage


@dataclass(frozen=True)
class Ending:
    """A point at which the scores are fixed: a table's start, or a hand's last move."""

    head: bytes
    hand: int
    before: tuple[int, ...]
    dealer: Dealer | None
    audits: Mapping[int, Known]
    """Fills as the seeds come in."""

    @property
    def unaudited(self) -> tuple[int, ...]:
        seats = range(len(self.before)) if self.dealer else ()
        return tuple(seat for seat in seats if seat not in self.audits)

    def without(self, unaudited: tuple[int, ...]) -> Mapping[int, Known]:
        return {seat: faces for seat, faces in self.audits.items() if seat not in unaudited}

    def outcome(self, unaudited: tuple[int, ...]) -> Outcome | None:
        if self.dealer is None:
            return None
        return self.dealer.hand.settle(self.dealer.revealed(self.without(unaudited)))

    def scores(self, unaudited: tuple[int, ...]) -> tuple[int, ...]:
        outcome = self.outcome(unaudited)
        if outcome is None:
            return self.before
        return tuple(a + b for a, b in zip(self.before, outcome.scores, strict=True))


def successor(old: Charter, game: AnyGame, ending: Ending, after: Succession) -> Charter:
    """Raises `Garbage` if the log does not bear the succession out."""
    gone = {seat.key for number, seat in enumerate(old.seats) if number in after.absent}
    absent = tuple(number for number, seat in enumerate(old.seats) if seat.key in gone)
    staying = [key for key in old.keys if key not in gone]
    if not gone or not staying or absent != after.absent:
        raise Garbage("the absent must be some, and not all, of the peers")
    if not set(ending.unaudited) <= set(after.unaudited) <= set(absent):
        raise Garbage("a seat that stays must be audited")
    seats = []
    for seat, score in zip(old.seats, ending.scores(after.unaudited), strict=True):
        if seat.key not in gone:
            seats.append(replace(seat, score=score))
        elif after.bots:
            seats.append(replace(seat, score=score, key=staying[0], bot=next(iter(game.bots))))
    terms = replace(old.terms, seats=len(seats))
    return replace(old, terms=terms, seats=tuple(seats), played=ending.hand, after=after)
