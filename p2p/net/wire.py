"""A Twisted transport, as the `Wire` under a connection."""

from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IPushProducer
from zope.interface import implementer


# ruff: noqa: N802  (Twisted names these methods)
@implementer(IPushProducer)
class TransportWire:
    """It is the transport's producer, so as to count what is written while nobody reads."""

    def __init__(self, transport: Any) -> None:
        self.transport = transport
        self.closed: Deferred[None] = Deferred()
        """The protocol fires it when the socket has closed."""
        self._backlog: int | None = None
        transport.setTcpNoDelay(True)
        transport.registerProducer(self, True)

    def backlog(self) -> int:
        return self._backlog or 0

    def count(self, data: bytes) -> None:
        if self._backlog is not None:
            self._backlog += len(data)

    def write(self, data: bytes) -> None:
        self.count(data)
        self.transport.write(data)

    def close(self) -> None:
        self.transport.unregisterProducer()
        self.transport.loseConnection()
        self.resume()  # TLS waits to read the other end's goodbye.

    def abort(self) -> None:
        self.transport.abortConnection()

    def pause(self) -> None:
        self.transport.pauseProducing()

    def resume(self) -> None:
        self.transport.resumeProducing()

    def pauseProducing(self) -> None:
        self._backlog = self._backlog or 0

    def resumeProducing(self) -> None:
        self._backlog = None

    def stopProducing(self) -> None:
        """The socket is going, and its protocol says so."""
