"""What a browser must supply. Its callbacks come one at a time, and never from inside our call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, TypeAlias

from paizhuo.p2p.mesh.loop import Scheduler

Appended: TypeAlias = Literal["stored", "conflict", "failed"]


class Socket(Protocol):
    """A WebSocket, with binary messages."""

    def send(self, message: bytes) -> None: ...

    def close(self) -> None: ...

    def buffered(self) -> int:
        """How many bytes have been sent but have not left."""


class SocketEvents(Protocol):
    def opened(self) -> None: ...

    def received(self, message: bytes) -> None: ...

    def closed(self) -> None:
        """The socket has closed, or failed to open."""


class Storage(Protocol):
    """One journal, kept as chunks that are numbered from 0. Other tabs may have it open too."""

    def load(self, start: int, done: Callable[[Sequence[bytes] | None], None]) -> None:
        """Pass on the chunks from `start`, or None if they cannot be read."""

    def append(self, serial: int, chunk: bytes, done: Callable[[Appended], None]) -> None:
        """Add a chunk, and say `stored` once it is on the disk.

        It is a `conflict`, and nothing is added, unless there are exactly `serial` chunks. Count
        and add in one transaction: this is all that keeps two tabs from both signing.
        """

    def finish(self, record: bytes | None) -> None:
        """Delete the chunks, and keep the record if there is one, in one transaction."""


@dataclass(frozen=True, kw_only=True)
class Device:
    address: str
    """The `HOST:PORT` that served the page."""
    scheduler: Scheduler
    dial: Callable[[str, SocketEvents], Socket]
    """Opens a WebSocket to a URL."""
    records: Path
    """The folder for `Status.record`. In a browser it lasts only as long as the page."""
