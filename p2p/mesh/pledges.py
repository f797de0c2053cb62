"""Signatures on a successor's charter: making our own, and gathering others' from their notes."""

from contextlib import suppress

from paizhuo.p2p.core.charter import Succession
from paizhuo.p2p.core.errors import Garbage
from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.signing import Chartered, Signer, check_signature, payload_of
from paizhuo.p2p.mesh.journal import Pledge
from paizhuo.p2p.mesh.presence import Roster


class Pledges:
    """It signs whatever it is asked to. `AbsenceVote` decides when, and journals the result."""

    def __init__(self, signer: Signer, match: Match, roster: Roster) -> None:
        self._signer = signer
        self._match = match
        self._roster = roster

    def offer(self, after: Succession) -> Pledge | None:
        """Our signature alone. None if the log does not bear the succession out."""
        charter, signer = self._match.charter_after(after), self._signer
        if charter is None:
            return None
        return Pledge(after, ((signer.key, signer.sign("charter", payload_of(charter))),))

    def make(self, after: Succession) -> Pledge | None:
        """Ours with those of the returning players. None also while one of theirs is missing.

        They sign first, so that they cannot hold up a table that has pledged.
        """
        ours, found = self.offer(after), self._in_notes(after)
        if ours is None or not self.returners_have_signed(after):
            return None
        theirs = [(key, found[key]) for key in sorted(self._returners(after))]
        return Pledge(after, (*theirs, *ours.signatures))

    def returners_have_signed(self, after: Succession) -> bool:
        keys = self._returners(after)
        return not keys or keys <= self._in_notes(after).keys()

    def signatures(self, pledge: Pledge) -> dict[bytes, bytes]:
        """By key, all the good signatures that we hold for a charter that we have signed."""
        return self._in_notes(pledge.after) | dict(pledge.signatures)

    def complete(self, pledge: Pledge) -> Chartered | None:
        """The successor, once all its keys have signed."""
        charter, signatures = self._match.charter_after(pledge.after), self.signatures(pledge)
        if charter is None or not signatures.keys() >= set(charter.keys):
            return None
        return Chartered(payload_of(charter), tuple(signatures[key] for key in charter.keys))

    def _returners(self, after: Succession) -> set[bytes]:
        return set(map(self._match.referee.seating.owner, after.back))

    def _in_notes(self, after: Succession) -> dict[bytes, bytes]:
        charter, found = self._match.charter_after(after), {}
        notes = filter(None, map(self._roster.note, self._match.tables[0].charter.keys))
        pledges = (p for note in notes for p in note.pledges if p.after == after)
        for key, signature in {pair for pledge in pledges for pair in pledge.signatures}:
            if charter and key in charter.keys:
                with suppress(Garbage):
                    check_signature(key, "charter", payload_of(charter), signature)
                    found[key] = signature
        return found
