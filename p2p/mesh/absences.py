"""Who counts as absent, so that the rest may go on without them."""

from collections.abc import Callable

from paizhuo.p2p.core.charter import Succession
from paizhuo.p2p.core.game_steps import ClaimStep, MoveStep
from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.steps import NextStep
from paizhuo.p2p.mesh.presence import Note, Roster
from paizhuo.p2p.mesh.seats import RESULT_SECONDS
from paizhuo.p2p.status import Presence

STALL_SECONDS = 60
THINKING_SECONDS = 240
"""What a decision adds to the time allowed, at a table with no timer."""


class Absences:
    """A peer is absent if it is off the line, cannot play on, or holds everyone up too long."""

    def __init__(self, key: bytes, match: Match, roster: Roster, now: Callable[[], float]) -> None:
        self._key = key
        self._match = match
        self._roster = roster
        self._now = now
        self._step: tuple[object, float] = None, 0
        self._stall: tuple[object, float] = None, 0
        self._asked: tuple[object, float] = None, 0
        self._holdouts: dict[bytes, None] = {}

    @property
    def waited(self) -> float:
        """Seconds since the present step was first seen."""
        self._step = self._since(self._step, self._match.referee.step)
        return self._now() - self._step[1]

    @property
    def reasons(self) -> dict[bytes, Presence]:
        """Why each absent peer is so."""
        referee, roster = self._match.referee, self._roster
        presences = {key: roster.presence(key) for key in referee.charter.keys if key != self._key}
        away: dict[bytes, Presence] = {k: p for k, p in presences.items() if p != "here"}
        if referee.over:
            return away
        away |= dict.fromkeys(self._sidelined("seed-lost") - away.keys(), "sidelined")
        # A peer can stay on the line and say nothing, as one that withholds its seed would.
        self._stall = self._since(self._stall, (referee.step, set(away)))
        stalling = set(self._holdouts)
        if self._now() - self._stall[1] > self._allowance:
            stalling |= {referee.charter.seats[seat].key for seat in referee.waiting}
        stranded = self.stranded
        away |= dict.fromkeys(stalling - away.keys() - stranded - {self._key}, "stalling")
        # Beside another absence, one who is stranded can simply sign the new successor too.
        return away or dict.fromkeys(stranded, "sidelined")

    @property
    def stranded(self) -> set[bytes]:
        """The others who have pledged to a successor that came to nothing."""
        return self._sidelined("signed-away")

    def _sidelined(self, why: str) -> set[bytes]:
        referee = self._match.referee
        notes = filter(None, map(self._roster.note, set(referee.charter.keys) - {self._key}))
        return {note.key for note in notes if (note.table, note.sidelined) == (referee.table, why)}

    @property
    def seats(self) -> tuple[int, ...]:
        seats, reasons = self._match.referee.charter.seats, self.reasons
        return tuple(number for number, seat in enumerate(seats) if seat.key in reasons)

    def ask(self, wish: Succession | None, pledged: bool) -> None:
        """Note our wish. One who will neither play nor vote must not block the rest for ever."""
        referee = self._match.referee
        if wish is None or wish.back:
            self._asked, self._holdouts = (None, 0), {}
            return
        self._asked = self._since(self._asked, (wish, pledged))
        if self._now() - self._asked[1] <= STALL_SECONDS + (0 if pledged else THINKING_SECONDS):
            return
        for key in set(referee.charter.keys) - {self._key}:
            if not _goes_along(self._roster.note(key), wish, pledged):
                self._holdouts[key] = None

    @property
    def _allowance(self) -> float:
        referee = self._match.referee
        if not isinstance(referee.step, MoveStep | ClaimStep | NextStep):
            return STALL_SECONDS
        timer = referee.charter.terms.timer
        return STALL_SECONDS + (max(timer, RESULT_SECONDS) if timer else THINKING_SECONDS)

    def _since(self, last: tuple[object, float], state: object) -> tuple[object, float]:
        return last if last[0] == state else (state, self._now())


def _goes_along(note: Note | None, wish: Succession, pledged: bool) -> bool:
    if note is None:
        return False
    if note.wish and set(note.wish.absent) > set(wish.absent):
        return True  # They have given up on a holdout sooner than we.
    return wish in note.stance.pledged if pledged else wish == note.wish
