"""A journal in a browser's storage, which commits some time after it is asked to."""

import io
import secrets
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from paizhuo.p2p.core.errors import TableError, Unreadable
from paizhuo.p2p.core.match import Match
from paizhuo.p2p.core.signing import Chartered
from paizhuo.p2p.mesh.code import spell
from paizhuo.p2p.mesh.journal import Journal, Profile, entries
from paizhuo.p2p.phone.device import Appended, Device, Storage
from paizhuo.p2p.storage.record import write_record

WATCH_SECONDS = 1
"""How often to look whether another tab has written to the journal."""
CLAIMS = 50
"""How often a new tab tries to write before an older one that keeps writing."""


@dataclass(frozen=True)
class SavedSeat:
    """What a stored journal is about."""

    number: int
    code: str | None
    name: str | None
    """None for a watcher."""
    game: str
    role: str
    started: bool
    alone: bool
    """Whether it is this device's own table of bots."""


def describe(chunks: Sequence[bytes]) -> SavedSeat | None:
    """None if there is nothing to resume: its joiner was never let in. Raises `Unreadable`."""
    profile, started = None, False
    for _, entry in entries(io.BytesIO(b"".join(chunks))) if chunks else ():
        profile = entry if isinstance(entry, Profile) else profile
        started |= isinstance(entry, Chartered)
    if profile is None or profile.terms is None:
        return None
    return SavedSeat(
        number=profile.number,
        code=spell(profile.number, profile.code) if profile.code else None,
        name=next((each.name for each in profile.participants), None),
        game=profile.terms.game,
        role=profile.role,
        started=started,
        alone=not profile.contacts,
    )


def claim(storage: Storage, done: Callable[[Sequence[bytes] | TableError], None]) -> None:
    """Load a journal's chunks, and add an empty one, so that no other tab can add any more.

    This comes before the replay, which takes long enough for a busy tab to write again.
    """
    chunks: list[bytes] = []

    def loaded(tries: int, more: Sequence[bytes] | None) -> None:
        chunks.extend(more or ())
        if more is None:
            done(TableError("table.error.browser-storage"))
        elif not chunks:
            done(TableError("table.error.no-journal"))
        else:
            storage.append(len(chunks), b"", partial(appended, tries))

    def appended(tries: int, result: Appended) -> None:
        if result == "stored":
            done([*chunks, b""])
        elif result == "conflict" and tries < CLAIMS:
            storage.load(len(chunks), partial(loaded, tries + 1))
        else:
            done(_failure(result))

    storage.load(0, partial(loaded, 1))


def _failure(result: Appended) -> TableError:
    return TableError(f"table.error.{'taken-over' if result == 'conflict' else 'browser-storage'}")


class BrowserJournal:
    """A peer's `Store`, with its journal in memory and a copy that follows in a `Storage`.

    On a laptop `Journal.sync` returns once the lines are on disk. Here it cannot wait, so whatever
    depends on them waits instead, in `after_commit`.
    """

    def __init__(self, device: Device, storage: Storage, start: Profile | Sequence[bytes]) -> None:
        """Begin a journal with a profile, or open the one that was loaded as these chunks."""
        self.failure: TableError | None = None
        self.on_failure: list[Callable[[TableError], None]] = []
        chunks = () if isinstance(start, Profile) else start
        self._device = device
        self._storage = storage
        self._file = io.BytesIO(b"".join(chunks))
        self._serial = len(chunks)
        self._committed = self._size
        self._appending = self._released = False
        self._fence_at = 0
        """The count of chunks that must be reached, even by an empty one."""
        self._waiting: deque[tuple[int, int, Callable[[], None]]] = deque()
        """Each job, after the size and the count of chunks that it waits for."""
        self._record: Path | None = None
        self._name = secrets.token_hex(4)
        profile = start if isinstance(start, Profile) else None
        self.journal = Journal(self._file, self._append, profile)
        if self._size < self._committed:  # A chunk is stored whole, so no crash tears a line.
            raise Unreadable("table.error.journal-broken")
        device.scheduler.later(WATCH_SECONDS, self._watch)

    @property
    def _size(self) -> int:
        return self._file.getbuffer().nbytes

    def after_commit(self, function: Callable[..., None], *args: object) -> None:
        """Call a function, in its turn, once every line so far is stored; or never, on failure."""
        if not self.failure:
            self._waiting.append((self._size, self._fence_at, partial(function, *args)))
            self._append()
            self._run_waiting()

    def fence(self) -> None:
        """Let nothing more pass `after_commit` until the journal has proved to be still ours."""
        self._fence_at = self._serial + self._appending + 1
        self._append()

    def _append(self) -> None:
        due = self._size > self._committed or self._serial < self._fence_at
        if due and not self._appending and not self.failure:
            self._appending = True
            chunk = bytes(self._file.getbuffer()[self._committed :])
            self._storage.append(self._serial, chunk, partial(self._appended, len(chunk)))

    def _appended(self, size: int, result: Appended) -> None:
        self._appending = False
        if result != "stored":
            self._fail(result)
            return
        self._serial += 1
        self._committed += size
        self._append()
        self._run_waiting()

    def _run_waiting(self) -> None:
        while self._waiting:
            size, serial, job = self._waiting[0]
            if size > self._committed or serial > self._serial:
                return
            self._waiting.popleft()
            job()

    def _fail(self, result: Appended) -> None:
        if not self.failure:
            self.failure = _failure(result)
            self._waiting.clear()
            for callback in self.on_failure:
                callback(self.failure)

    def _watch(self) -> None:
        """A tab with nothing to write would otherwise never learn of its twin."""

        def loaded(serial: int, chunks: Sequence[bytes] | None) -> None:
            if chunks and serial == self._serial and not self._appending:
                self._fail("conflict")
            self._device.scheduler.later(WATCH_SECONDS, self._watch)

        if not self._released and not self.failure:
            self._storage.load(self._serial, partial(loaded, self._serial))

    # The `Store` of a `PeerLoop`.

    wanted = False
    """Nobody asks for the journal: a newer tab just takes it."""

    def save_record(self, match: Match) -> Path:
        self._record = self._device.records / f"{match.game.name}-{self._name}.jsonl"
        try:
            write_record(match, self._record)
        except OSError as error:
            path = str(self._record)
            raise TableError("table.error.file", path=path, why=error.strerror) from None
        return self._record

    def release(self, *, delete: bool = False) -> None:
        self._released = True
        if delete:
            self.fence()  # An old tab must not delete what a newer one is using.
            self.after_commit(self._storage.finish, self._record and self._record.read_bytes())
        else:
            self._append()
