"""A table's statuses, passed on no faster than a person can follow."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager

from paizhuo.p2p.status import Status
from paizhuo.p2p.table import Table
from paizhuo.widgets.scenes.looks import LOOKS

BACKLOG = 8
"""With more moves than this still to show, they are shown without a pause."""
_BRIEF = {"engine.dealt": 0.5}
"""The share of a pause that follows a lesser event."""


def _told(status: Status) -> int:
    return status.events[-1].serial if status.events else -1


class StatusPacer:
    """Calls `show` inside `changing`, on its own thread, since the table's must never wait."""

    def __init__(
        self,
        table: Table,
        show: Callable[[Status], None],
        changing: Callable[[], AbstractContextManager[object]],
        pace: float,
    ) -> None:
        self._show = show
        self._changing = changing
        self._pace = pace
        self._queue: deque[Status] = deque()
        self._news = threading.Condition()
        self._shown = -1
        self._not_before = 0.0
        self._stopped = False
        self._unsubscribe = table.subscribe(self._arrived)
        with self._news:
            if not self._queue:
                self._queue.append(table.status)
        self._thread = threading.Thread(target=self._run, name="paizhuo-follower", daemon=True)

    def start(self) -> None:
        self.catch_up()
        self._thread.start()

    def stop(self) -> None:
        self._unsubscribe()
        with self._news:
            self._stopped = True
            self._news.notify()

    def catch_up(self) -> None:
        """Show the latest now, and whatever comes next at once: a person has just acted.

        Like `start`, this is for a caller that is inside `changing` already.
        """
        with self._news:
            latest = self._queue[-1] if self._queue else None
            self._queue.clear()
            self._not_before = 0
        if latest:
            self._pass_on(latest)

    def _arrived(self, status: Status) -> None:
        with self._news:
            if self._queue and _told(self._queue[-1]) == _told(status):
                self._queue.pop()
            self._queue.append(status)
            self._news.notify()

    def _delay(self) -> float | None:
        """How long until the next status is due, or None if there is none."""
        if not self._queue:
            return None
        # Nobody's time may run while they are shown the past.
        hurried = len(self._queue) > BACKLOG or self._queue[-1].deadline is not None
        if hurried or _told(self._queue[0]) == self._shown:
            return 0
        return max(0, self._not_before - time.monotonic())

    def _run(self) -> None:
        while True:
            with self._news:
                while not self._stopped and (delay := self._delay()) != 0:
                    self._news.wait(delay)
            with self._changing():
                with self._news:
                    if self._stopped:
                        return
                    status = self._queue.popleft() if self._delay() == 0 else None
                if status:
                    self._pass_on(status)

    def _pass_on(self, status: Status) -> None:
        if _told(status) != self._shown:
            self._shown, code = _told(status), status.events[-1].event.code
            look = LOOKS.get(code.partition(".")[0])
            share = (
                0 if code.startswith("table") else (look.pauses if look else _BRIEF).get(code, 1)
            )
            self._not_before = time.monotonic() + share * self._pace
        self._show(status)
