"""A peer at work: the thread that owns it, with its wire, its beacon and its journal."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from paizhuo.engine import Problem
from paizhuo.engine.game import AnyGame
from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.mesh.peer import CHORE_SECONDS, Peer
from paizhuo.p2p.mesh.report import status_of
from paizhuo.p2p.mesh.seats import Conduct
from paizhuo.p2p.mesh.sitting import Sitting
from paizhuo.p2p.net.discovery import Announcement, Beacon
from paizhuo.p2p.net.wire import Wire
from paizhuo.p2p.record import write_record
from paizhuo.p2p.saved import HeldJournal
from paizhuo.p2p.status import Status

T = TypeVar("T")
LINGER_SECONDS = 10
"""After the match, how long to stay for a peer that has not yet seen its end."""
FAREWELL_SECONDS = 5
"""On leaving for good with no link up, how long to look for someone to tell."""
REPORT_SECONDS = 0.05
"""The least time between two reports of news, unless the second asks someone to decide."""

_log = logging.getLogger("paizhuo")


class Station:
    """Everything that touches the peer, proofs and bots too, runs on this one thread."""

    def __init__(
        self,
        held: HeldJournal,
        *,
        listen: str,
        port: int | None,
        games: Mapping[str, AnyGame],
        conduct: Conduct,
        records: Path,
        sitting: Callable[..., Sitting],
    ) -> None:
        self.held = held
        self.status = Status()
        self.changed = threading.Condition()
        self.subscribers: list[Callable[[Status], None]] = []
        self._records = records
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._record: Path | None = None
        self._recorded: object = None
        self._closing: float | None = None
        self._forget = False
        self._epoch = 0.0
        self._reported_at = self._looked_at = 0.0
        profile = held.journal.profile
        with ExitStack() as stack:
            self._wire = Wire(
                profile.secret, listen, lambda job: self._jobs.put(lambda: job(self.peer.links))
            )
            stack.callback(self._wire.stop)
            if profile.accept:
                held.journal.update(port=self._open_port(port, profile.port))
            self.peer = Peer(held.journal, self._wire, games, conduct, sitting)
            self._beacon = Beacon(listen, self._found) if profile.lan else None
            if self._beacon:
                stack.callback(self._beacon.stop)
            self._report()
            self._parts = stack.pop_all()
        self._thread = threading.Thread(target=self._run, name="paizhuo-table", daemon=True)
        self._thread.start()

    def _open_port(self, chosen: int | None, last: int) -> int:
        if chosen:
            return self._wire.listen(chosen)
        with suppress(TableError):  # The others will look for us at the old port first.
            return self._wire.listen(last)
        return self._wire.listen(0)

    def call(self, request: Callable[[Peer], T]) -> T:
        """Run a request on the peer's thread. It returns once the status shows its effect."""
        if threading.current_thread() is self._thread:
            raise RuntimeError("a subscriber must not call its table: it would wait for itself")
        result: Future[T] = Future()

        def job() -> None:
            try:
                value = request(self.peer)
            except Exception as error:
                result.set_exception(error)
                if isinstance(error, Problem) and error.code == "table.error.journal-write":
                    raise
                return
            self.peer.work()
            self._report()
            result.set_result(value)

        result.add_done_callback(lambda _: self._notify())
        self._post(job)
        with self.changed:
            self.changed.wait_for(lambda: result.done() or self.status.closed)
        if not result.done():
            raise self.status.error or TableError("table.error.closed")
        return result.result()

    def close(self, *, forget: bool) -> None:
        def begin() -> None:
            self._forget |= forget
            self._closing = self._closing or self._wire.now()
            if self.peer.sitting:
                self.peer.leave(self._forget)

        self._post(begin)
        if threading.current_thread() is not self._thread:
            self._thread.join()
            error = self.status.error
            if forget and error and error.code == "table.error.seed-lost":  # It closed before this.
                self.held.release(delete=True)

    def _post(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)
        self._wire.wake()

    def _found(self, announcements: list[Announcement]) -> None:
        def dial() -> None:
            wanted = self.peer.wanted
            self.peer.links.dial(
                a for it in announcements if it.key in wanted for a in it.addresses
            )

        self._post(dial)

    def _run(self) -> None:
        error: Problem | None = None
        try:
            self._serve()
            self.peer.leave(self._forget)
        except Problem as problem:
            error = problem
        except BaseException as fault:  # A bot's `exit()` too, or the seat would stay locked.
            _log.exception("the table has stopped")
            error = TableError("table.error.own-fault", why=type(fault).__name__)
        try:
            self._save_record()
        except TableError as problem:
            error = error or problem
        self._parts.close()
        # Without a charter there is nothing to come back to, unless this is only an interruption.
        interrupted = error is not None and not error.code.startswith("table.refused")
        kept = interrupted or self.held.journal.profile.classroom is not None
        empty = self.peer.sitting is None and not kept
        finished = self.status.over and self._record is not None
        with suppress(OSError):  # A journal that cannot be deleted just stays on offer.
            self.held.release(delete=self._forget or empty or finished)
        self._publish(replace(self.status, closed=True, error=error, asked=(), record=self._record))

    def _serve(self) -> None:
        busy = True
        while not self._may_close():
            if not busy and self._jobs.empty():
                self._wire.attend(self._idle_seconds(), self._jobs.empty)
            if not self._jobs.empty():
                self._jobs.get()()
            busy = self.peer.work()
            now = self._wire.now()
            if now - self._reported_at >= REPORT_SECONDS or self._newly_asked():
                self._report()
            else:
                self._stale = True
            if now - self._looked_at >= CHORE_SECONDS:
                self._looked_at = now
                if self.held.wanted:
                    raise TableError("table.error.taken-over")
        self._report()

    def _newly_asked(self) -> bool:
        sitting = self.peer.sitting
        return bool(sitting and not self.status.asked and sitting.may_speak and sitting.seats.asked)

    def _idle_seconds(self) -> float:
        sitting, now = self.peer.sitting, self._wire.now()
        wakes = [self._reported_at + REPORT_SECONDS if self._stale else now + CHORE_SECONDS]
        if sitting and sitting.may_speak and (wake := sitting.seats.wake):
            wakes.append(wake)
        return max(0, min(wakes) - now)

    def _may_close(self) -> bool:
        if self._closing is None:
            return False
        sitting = self.peer.sitting
        waited = self._wire.now() - self._closing
        if sitting is None:
            return True
        if sitting.match.referee.over:
            return sitting.settled or waited > LINGER_SECONDS
        untold = self._forget and sitting.is_player and not self.peer.connected
        return not untold or waited > FAREWELL_SECONDS

    def _report(self) -> None:
        now, self._stale = self._wire.now(), False
        epoch = time.time() - now
        if abs(epoch - self._epoch) > 1:  # The machine has slept, or its clock was set.
            self._epoch = epoch
        if self.peer.sitting and self.peer.sitting.match.referee.over:
            self._save_record()
        status = status_of(self.peer, self._epoch, self._record)
        if self._beacon:
            self._beacon.announcement = self._announcement(status)
            self._beacon.seeking = not status.over and (bool(status.absent) or not status.connected)
        if status != self.status:
            self._reported_at = now
            self._publish(status)

    def _announcement(self, status: Status) -> Announcement | None:
        peer, terms = self.peer, status.terms
        if terms is None or not status.addresses or not peer.takes_guests:
            return None
        match = peer.sitting.match.tables[0].table.hex() if peer.sitting else ""
        number, free = peer.journal.profile.number, terms.seats - len(status.players)
        return Announcement(peer.signer.key, number, terms.game, free, match, status.addresses)

    def _save_record(self) -> None:
        if self.peer.sitting is None:
            return
        match = self.peer.sitting.match
        state = match.referee.log.head, len(match.referee.heard), match.referee.conviction
        if state != self._recorded:
            path = self._records / f"{match.game.name}-{self.held.path.stem}.jsonl"
            try:
                write_record(match, path)
            except OSError as error:
                raise TableError("table.error.file", path=str(path), why=error.strerror) from None
            self._record, self._recorded = path, state

    def _publish(self, status: Status) -> None:
        self.status = status
        for subscriber in list(self.subscribers):
            try:
                subscriber(status)
            except BaseException:  # A front end's fault must not stall the other players.
                _log.exception("a subscriber has failed")
        self._notify()

    def _notify(self) -> None:
        with self.changed:
            self.changed.notify_all()
