"""Agreeing to go on without the absent.

A peer first only wishes, which binds nobody. When all who remain wish the same, each pledges:
it signs the successor, and from then on never speaks at the old table.
"""

from collections.abc import Callable

from paizhuo.p2p.core.charter import Succession
from paizhuo.p2p.core.errors import Garbage, TableError
from paizhuo.p2p.core.game_steps import ClaimStep, MoveStep
from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.signing import Chartered, Signer, payload_of
from paizhuo.p2p.core.steps import NextStep
from paizhuo.p2p.journal import Journal
from paizhuo.p2p.mesh.presence import Note, Roster
from paizhuo.p2p.mesh.seats import RESULT_SECONDS
from paizhuo.p2p.status import Proposal

STALL_SECONDS = 60
THINKING_SECONDS = 240
"""What a decision adds to the time allowed, at a table with no timer."""
BINDING_SECONDS = 10.0
"""Others may have pledged on our wish just as we dropped it, so we honour it this much longer."""


class Parting:
    def __init__(
        self,
        signer: Signer,
        journal: Journal,
        match: Match,
        roster: Roster,
        now: Callable[[], float],
    ) -> None:
        self._signer = signer
        self._journal = journal
        self._match = match
        self._roster = roster
        self._now = now
        self._intent: tuple[tuple[int, ...], bool] | None = None
        self._wished: dict[Succession, float] = {}
        self._stalled: tuple[object, float] = None, 0

    @property
    def absent(self) -> tuple[int, ...]:
        referee, now = self._match.referee, self._now()
        seats, timer = referee.charter.seats, referee.charter.terms.timer
        away = {key for key in referee.charter.keys if self._roster.presence(key) != "here"}
        if (referee.step, away) != self._stalled[0]:
            self._stalled = (referee.step, away), now
        # A peer can stay on the line and say nothing, as one that withholds its seed would.
        allowed = STALL_SECONDS
        if isinstance(referee.step, MoveStep | ClaimStep | NextStep):
            allowed += max(timer, RESULT_SECONDS) if timer else THINKING_SECONDS
        if now - self._stalled[1] > allowed:
            away = away | {seats[seat].key for seat in referee.waiting} - {self._signer.key}
        return tuple(number for number, seat in enumerate(seats) if seat.key in away)

    @property
    def pledged(self) -> Succession | None:
        pledge = self._journal.profile.pledge
        return pledge if pledge and pledge.table == self._match.referee.table else None

    @property
    def wish(self) -> Succession | None:
        if self.pledged or self._intent is None:
            return self.pledged
        return self._match.referee.succession(*self._intent)

    @property
    def signature(self) -> bytes | None:
        payload = self._payload(self.pledged)
        return self._signer.sign("charter", payload) if payload else None

    @property
    def proposal(self) -> Proposal | None:
        """Our own wish, or else another's that we could join."""
        charter, absent = self._match.referee.charter, self.absent
        wishes = {charter.seats_of(n.key)[0]: n.wish for n in self._notes() if n.wish}
        if ours := self.wish:
            wishes = {charter.seats_of(self._signer.key)[0]: ours, **wishes}
        for wish in wishes.values():
            if wish is ours or wish.absent == absent:
                alike = [
                    s for s, w in wishes.items() if (w.absent, w.bots) == (wish.absent, wish.bots)
                ]
                return Proposal(wish.absent, wish.bots, tuple(sorted(alike)))
        return None

    def go_on(self, bots: bool) -> None:
        if not self.absent or self._match.referee.over:
            raise TableError("table.error.nobody-absent")
        self._intent = self.absent, bots

    def keep_waiting(self) -> None:
        self._intent = None

    def work(self) -> Chartered | None:
        """Pledge if it is time to, and return the successor once all have."""
        if not (self._intent or self._wished or self.pledged):
            return None
        if self._intent and self._intent[0] != self.absent:
            self._intent = None
        now, wish, notes = self._now(), self.wish, self._notes()
        self._wished = {w: at for w, at in self._wished.items() if now - at < BINDING_SECONDS}
        if wish and self._payload(wish):
            self._wished[wish] = now
        if not self.pledged:
            ready = [note.wish for note in notes if note.pledge and note.wish in self._wished]
            if wish in self._wished and self._all_wish(wish, notes):
                ready.append(wish)
            if chosen := next((w for w in ready if self._payload(w)), None):
                self._journal.update(pledge=chosen)
        return self._collect(notes)

    def _notes(self) -> list[Note]:
        referee = self._match.referee
        notes = (self._roster.note(key) for key in referee.charter.keys if key != self._signer.key)
        return [note for note in notes if note and note.table == referee.table]

    def _all_wish(self, wish: Succession, notes: list[Note]) -> bool:
        agreed = {note.key for note in notes if note.wish == wish} | {self._signer.key}
        return agreed >= set(self._match.successor(wish).keys)

    def _payload(self, wish: Succession | None) -> str | None:
        try:
            return payload_of(self._match.successor(wish)) if wish else None
        except Garbage:
            return None

    def _collect(self, notes: list[Note]) -> Chartered | None:
        wish, ours = self.pledged, self.signature
        if wish is None or ours is None:
            return None
        charter = self._match.successor(wish)
        signatures = {note.key: note.pledge for note in notes if note.pledge and note.wish == wish}
        signatures[self._signer.key] = ours
        try:
            chartered = Chartered(payload_of(charter), tuple(signatures[k] for k in charter.keys))
            chartered.open()
        except (KeyError, Garbage):
            return None
        self._intent = None
        return chartered
