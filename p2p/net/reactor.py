"""A private reactor, turned by the table's thread whenever that has nothing else to do.

A frame then reaches the table with no second thread to wake, which costs more than most frames do.
While the table is busy with a proof or a bot, a stand-in thread turns it, so that links stay up.
"""

import errno
import os
import select
import threading
import time

from twisted.internet.protocol import connectionDone
from twisted.internet.selectreactor import SelectReactor

STAND_IN_SECONDS = 0.05
"""The longest that the reactor goes unturned."""


class Reactor(SelectReactor):
    """Hold `baton` to touch it or any of its links, or else use `callFromThread`."""

    # Twisted's timers follow the wall clock: setting it back would stop the pings.
    seconds = staticmethod(time.monotonic)

    def __init__(self) -> None:
        super().__init__()
        try:
            select.select([self.waker], [], [], 0)
        except ValueError:  # A descriptor past 1023. Twisted would drop it, and never wake.
            self.waker.connectionLost(connectionDone)
            raise OSError(errno.EMFILE, os.strerror(errno.EMFILE)) from None
        self.baton = threading.Lock()
        self._waking = threading.Lock()
        self._closing = threading.Event()
        self.startRunning(installSignalHandlers=False)
        self._stand_in = threading.Thread(target=self._cover, name="paizhuo-wire", daemon=True)
        self._stand_in.start()

    def turn(self, seconds: float) -> None:
        """Wait up to so long for anything to happen, and handle what has."""
        timer = self.timeout()
        wait = seconds if timer is None else min(seconds, timer)
        self.doIteration(wait)  # type: ignore[no-untyped-call]
        self.runUntilCurrent()

    def wakeUp(self) -> None:  # noqa: N802
        with self._waking:  # Any thread may call this, even as the waker is being closed.
            if self.running:
                super().wakeUp()

    def close(self) -> None:
        """Drop every link. A reactor is made to last, and would leave its waker open."""
        self._closing.set()
        self._stand_in.join()
        self.stop()
        self.runUntilCurrent()
        with self._waking:
            self.waker.connectionLost(connectionDone)

    def _cover(self) -> None:
        while not self._closing.wait(STAND_IN_SECONDS):
            if self.baton.acquire(blocking=False):
                try:
                    self.turn(0)
                finally:
                    self.baton.release()
