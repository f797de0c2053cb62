"""The score of a match, and how a hand is entered in it, whole or cut short."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, NamedTuple

from paizhuo.engine import Event, Outcome
from paizhuo.engine.absence import forfeits, play_out, settle
from paizhuo.engine.hand import Known, Revealed
from paizhuo.engine.history import History, Playthrough
from paizhuo.p2p.core.dealer import Dealer
from paizhuo.p2p.core.game_steps import Audit
from paizhuo.p2p.core.seating import Seating
from paizhuo.p2p.core.summary import Handover, HandResult


@dataclass(frozen=True)
class Ledger:
    """A match's score at one moment."""

    totals: tuple[int, ...]
    """By player: see `Seating`."""
    results: tuple[HandResult, ...] = ()
    handovers: tuple[Handover, ...] = ()
    agreed: int = 0
    """How many of the results every key of the first charter has taken part in or signed for."""
    final: bool = False
    """Whether a table stalled as it signed these totals, so that its successor only signs them."""
    endorsers: frozenset[bytes] = frozenset()
    """The keys that had signed them there."""
    carry: Any = None
    """What the game wants to remember from one hand to the next."""

    @property
    def played(self) -> int:
        return len(self.results)

    def scores(self, seating: Seating) -> tuple[int, ...]:
        """The totals by seat."""
        return tuple(self.totals[player] for player in seating.players)

    def plus(self, seating: Seating, points: Sequence[int]) -> "Ledger":
        gains = dict(zip(seating.players, points, strict=True))
        totals = tuple(total + gains.get(player, 0) for player, total in enumerate(self.totals))
        return replace(self, totals=totals)

    def amend_handover(self, **changes: Any) -> "Ledger":
        *earlier, last = self.handovers
        return replace(self, handovers=(*earlier, replace(last, **changes)))


class Entered(NamedTuple):
    """A hand that has been entered in the ledger, and what there is to tell of it."""

    ledger: Ledger
    number: int
    names: tuple[str, ...]
    history: History[Any, Any]
    events: Sequence[Event]


def _forfeit_events(seats: Sequence[int], points: Sequence[int]) -> list[Event]:
    told = [{"seat": seat, "points": -points[seat]} for seat in seats if points[seat] < 0]
    return [Event("table.event.forfeit", params) for params in told]


@dataclass(frozen=True)
class PendingHand:
    """A hand that has yet to be entered. Its seats are those of the table that dealt it."""

    number: int
    dealer: Dealer
    seating: Seating
    audits: Mapping[int, Audit] = field(default_factory=dict)
    stalled: int | None = None
    """The step at which its table gave it up."""
    excused: frozenset[int] = frozenset()
    """The absent seats whose forfeit was waived."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.seating.names[: len(self.seating.players)]

    @property
    def unaudited(self) -> tuple[int, ...]:
        return tuple(s for s in range(len(self.seating.players)) if s not in self.audits)

    @property
    def faces(self) -> Known:
        return {slot: face for audit in self.audits.values() for slot, face in audit.faces.items()}

    def with_audits(self, audits: Mapping[int, Audit]) -> "PendingHand":
        return replace(self, audits={**self.audits, **audits})

    def cards_left(self, run: Playthrough[Any, Any]) -> Revealed:
        hand, faces = run.hand, self.faces
        return [
            tuple(hand.faces(held, faces)) if seat in self.audits else None
            for seat, held in enumerate(hand.held)
        ]

    def enter(self, ledger: Ledger) -> Entered:
        """Score the hand with the audits that it has, or void it if it was not decided."""
        if self.stalled is None:
            run, paying = self.dealer.run, []
        else:
            run = self._played_out(self.stalled)
            paying = [seat for seat in self.unaudited if seat not in self.excused]
        due = forfeits(run.hand, paying, sorted(self.audits))
        if not run.decided:
            return self._void(ledger, due)
        outcome = settle(run.hand, self.cards_left(run), paying)
        entered = self.scored(ledger, run, outcome)
        # A seat that lost more than its forfeit by the score simply pays that.
        fined = [seat for seat in paying if outcome.scores[seat] == due[seat]]
        *play, audit = entered.events
        return entered._replace(events=[*play, *_forfeit_events(fined, due), audit])

    def scored(self, ledger: Ledger, run: Playthrough[Any, Any], outcome: Outcome) -> Entered:
        hand, unaudited = run.hand, self.unaudited
        winner = hand.score(outcome.cards).winner
        unpaid = winner if winner != outcome.winner else None
        stand_ins = self.seating.stand_ins
        result = HandResult(self.number, self.names, outcome, stand_ins, unaudited, unpaid)
        ledger = replace(
            ledger.plus(self.seating, outcome.scores),
            results=(*ledger.results, result),
            agreed=self.number if self.seating.complete and not unaudited else ledger.agreed,
            carry=hand.carry(),
        )
        # Whatever the table had not got to when it stalled.
        told = zip(hand.events, self.dealer.hand.events, strict=False)
        events = hand.events[len(list(takewhile(lambda pair: pair[0] == pair[1], told))) :]
        if unpaid is not None:
            events.append(Event("table.event.unpaid", {"seat": unpaid}))
        if unaudited:
            events.append(Event("table.event.unaudited", {"seats": unaudited}))
        else:
            events.append(Event("table.event.audited", {"hand": self.number}))
        history = History(run.start, tuple(run.answers), {**hand.public, **self.faces}, outcome)
        return Entered(ledger, self.number, self.names, history, events)

    def void(self, ledger: Ledger) -> Entered:
        """Enter the hand as given up, with nothing to pay."""
        return self._void(ledger, (0,) * len(self.names))

    def _void(self, ledger: Ledger, points: Sequence[int]) -> Entered:
        paid = tuple(zip(self.names, points, strict=True)) if any(points) else ()
        ledger = ledger.plus(self.seating, points).amend_handover(void=self.number, forfeits=paid)
        events = [Event("table.event.void", {"hand": self.number})]
        events += _forfeit_events([s for s in self.unaudited if s not in self.excused], points)
        return Entered(ledger, self.number, self.names, self.dealer.history(), events)

    def _played_out(self, stalled: int) -> Playthrough[Any, Any]:
        dealer, faces = self.dealer, self.faces
        answers, sealed = dealer.answers_before(stalled), {}
        if claims := dealer.claims_opened_at(stalled):
            hand = Playthrough(dealer.run.start, answers).hand
            for seat in self.audits.keys() & claims.speakers:
                legal = hand.moves(seat, hand.faces(hand.held[seat], faces))
                if word := claims.sealed_word(self.audits[seat].secrets, legal):
                    sealed[seat] = word
        return play_out(dealer.run.start, answers, faces, self.unaudited, sealed)
