"""Notes: what each seated peer says of itself, signed, outside the chain, changing no state."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from paizhuo.p2p import limits
from paizhuo.p2p.core.charter import Count, Hash, Key, Strict, Succession, Word
from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.signing import Signature, Signer, check_signature, decode, payload_of
from paizhuo.p2p.mesh.frames import Noted, Seats

BEAT_SECONDS = 2.0
SILENCE_SECONDS = 7.0


class Note(Strict, frozen=True, kw_only=True):
    match: Hash
    """The first table's id."""
    key: Key
    serial: Count = 0
    table: Hash
    state: Literal["here", "left", "done"]
    addresses: Annotated[tuple[Word, ...], Meta(max_length=limits.ADDRESSES)]
    hears: Seats
    """The seats at `table` whose peers we have a link to."""
    stopping: bool
    wish: Succession | None
    pledge: Signature | None
    """Our signature on the charter that `wish` leads to."""


_NOTE = msgspec.json.Decoder(Note)


@dataclass(frozen=True)
class _Heard:
    noted: Noted
    note: Note
    at: float


class Roster:
    """The latest note of each peer."""

    def __init__(self, signer: Signer, match: Match, now: Callable[[], float]) -> None:
        self._signer = signer
        self._match = match
        self._now = now
        self._since = now()
        self._heard: dict[bytes, _Heard] = {}
        self._serial = 0

    def note(self, key: bytes) -> Note | None:
        return self._heard[key].note if key in self._heard else None

    def silence(self, key: bytes) -> float:
        return self._now() - (self._heard[key].at if key in self._heard else self._since)

    def presence(self, key: bytes) -> Literal["here", "reconnecting", "left"]:
        if key == self._signer.key:
            return "here"
        note, referee = self.note(key), self._match.referee
        if note and (note.state == "left" or self._moved_on(note)):
            return "left"
        if self.silence(key) < SILENCE_SECONDS:
            return "here"
        if note and note.state == "done":
            return "here" if referee.over else "left"
        return "reconnecting"

    def _moved_on(self, note: Note) -> bool:
        """Whether they now sit at a table that we have no part in."""
        return self._match.index(note.table) is None and not (
            (ours := self.note(self._signer.key)) and ours.pledge
        )

    def write(self, note: Note) -> Noted | None:
        """Our note to send now, if it says something new or the last has grown old."""
        last = self._heard.get(note.key)
        fresh = last and last.note.serial == self._serial and self.silence(note.key) < BEAT_SECONDS
        if last and fresh and replace(note, serial=self._serial) == last.note:
            return None
        self._serial += 1
        note = replace(note, serial=self._serial)
        payload = payload_of(note)
        noted = Noted(payload, self._signer.sign("note", payload))
        self._heard[note.key] = _Heard(noted, note, self._now())
        return noted

    def read(self, noted: Noted) -> Note | None:
        """Take in another's note, and return it if it is news."""
        note, first = decode(_NOTE, noted.payload), self._match.tables[0]
        last = self.note(note.key)
        if note.match != first.table or note.key not in first.charter.keys:
            return None
        if last and note.serial <= last.serial and note.key != self._signer.key:
            return None
        check_signature(note.key, "note", noted.payload, noted.signature)
        if note.key == self._signer.key:
            # Ours from before a restart: outnumber it, or nobody will take the new ones.
            if note != last and note.serial >= self._serial:
                self._serial = note.serial + 1
            return None
        self._heard[note.key] = _Heard(noted, note, self._now())
        return note

    def briefing(self, key: bytes) -> Iterator[Noted]:
        """For a new link: every note that still holds, and their own last."""
        for author, heard in self._heard.items():
            current = heard.note.state != "here" or self.silence(author) < BEAT_SECONDS * 2
            if current or author == key:
                yield heard.noted
