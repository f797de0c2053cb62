"""What other threads hand to the one that runs the terminal: statuses, and typed lines."""

import io
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from paizhuo.p2p.status import Status

if TYPE_CHECKING:
    from paizhuo.p2p import Table

_LONGEST_LINE = 10_000
_TICK = 0.25
"""Seconds in one wait. On Windows, Ctrl-C does not interrupt a wait."""


def _lines(read: Callable[[int], bytes]) -> Iterator[bytes]:
    """Each line once. One that is too long is cut and marked, so that no part of it is obeyed."""
    line = b""
    while chunk := read(1 << 16):
        for piece in io.BytesIO(chunk):
            line += piece
            if len(line) > _LONGEST_LINE:
                line = line[:_LONGEST_LINE] + "…".encode()
            if piece.endswith(b"\n"):
                yield line
                line = b""
    if line:
        yield line


class Inbox:
    def __init__(self) -> None:
        self.lines: deque[str | None] = deque()
        """None is the end of input."""
        self._statuses: list[Status] = []
        self._changed = threading.Condition()
        self._news = False

    def follow(self, table: "Table") -> None:
        # Under the lock, so that the first status cannot land after a newer one.
        with self._changed:
            table.subscribe(self.put_status)
            self.put_status(table.status)

    def put_status(self, status: Status) -> None:
        """A newer status replaces an unread one, unless it has moved on to another hand."""
        with self._changed:
            if self._statuses and self._statuses[-1].hand == status.hand:
                self._statuses.pop()
            self._statuses.append(status)
            self._wake()

    def put_line(self, line: str | None) -> None:
        with self._changed:
            self.lines.append(line)
            self._wake()

    def take_line(self) -> str | None:
        with self._changed:
            self._wake()
            return self.lines.popleft()

    def wait(self, *, briefly: bool = False) -> list[Status]:
        """Wait for anything to happen, and take the statuses that have come."""
        with self._changed:
            while not (self._changed.wait_for(lambda: self._news, _TICK) or briefly):
                pass
            statuses, self._statuses, self._news = self._statuses, [], False
            return statuses

    def _wake(self) -> None:
        self._news = True
        self._changed.notify_all()

    def read_stdin(self) -> None:
        """Start to take lines from standard input, one at a time, so that a flood waits there."""
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        # Unbuffered, since Python cannot exit while a thread holds a buffered reader's lock.
        with (
            suppress(OSError, AttributeError),
            open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin,
        ):
            for line in _lines(stdin.read):
                self.put_line(line.decode("utf-8-sig", "replace"))
                with self._changed:
                    self._changed.wait_for(lambda: not self.lines)
        self.put_line(None)
