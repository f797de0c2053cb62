"""What a referee remembers of its last few hands, so that a successor can start from any step."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from paizhuo.p2p.core.game_steps import Audit
from paizhuo.p2p.core.ledger import Ledger, PendingHand


@dataclass(frozen=True)
class Revealing:
    """The step at which a hand's seeds are asked for."""

    step: int
    head: bytes
    """The chain before that step."""
    seats: Mapping[int, int]
    """For each speaker, the seat that it had in the hand."""
    heard: Mapping[int, Audit]
    """By speaker. It fills as the seeds come in."""

    @property
    def missing(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.seats if seat not in self.heard)

    def audits(self, without: tuple[int, ...] = ()) -> dict[int, Audit]:
        """By seat in the hand."""
        return {self.seats[s]: audit for s, audit in self.heard.items() if s not in without}


@dataclass(eq=False)
class Period:
    """One hand at a table, up to the start of the next.

    A table's opening is a period too. Its `hand`, if any, is one that an earlier table gave up.
    """

    began: int
    before: Ledger
    hand: PendingHand | None
    revealing: Revealing | None = None
    ended: int | None = None
    """The step that followed once the hand was entered."""
    after: Ledger | None = None
    ending: tuple[int, Collection[int]] | None = None
    """If the match ends here: the step that signs the scores, and the seats that have."""

    def pending_at(self, step: int) -> PendingHand | None:
        """The hand that is left unsettled if the table stalls at this step."""
        hand = self.hand
        if hand is None or (self.ended is not None and step >= self.ended):
            return None
        return hand if hand.stalled is not None or hand.dealer.is_dealt_by(step) else None

    def ledger_at(self, step: int) -> Ledger:
        ended = self.ended is not None and step >= self.ended
        return self.after if ended and self.after else self.before
