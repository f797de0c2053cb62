"""Links over TCP.

The reactor only moves bytes. All that it receives is posted to the table as a job for later, so
pings go on while a proof is checked, and a notebook's own event loop is never involved.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from twisted.internet import error, tcp
from twisted.internet.interfaces import IHandshakeListener, IPushProducer
from twisted.internet.protocol import ClientFactory, Factory, connectionDone
from twisted.protocols.basic import Int32StringReceiver
from twisted.protocols.tls import TLSMemoryBIOFactory, TLSMemoryBIOProtocol
from twisted.python.failure import Failure
from zope.interface import implementer

from paizhuo.p2p import limits
from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.mesh.switchboard import Switchboard
from paizhuo.p2p.net import addresses, descriptors
from paizhuo.p2p.net.reactor import Reactor
from paizhuo.p2p.net.tls import Credentials, peer_key

PING_SECONDS = 2
DEAD_SECONDS = 12
GREETING_SECONDS = 20
DIAL_SECONDS = 5
FLUSH_SECONDS = 1
UNREAD_BYTES = 256 * 1024
"""Reading from a link pauses when this much of it waits to be handled."""
FRAME_COST = 4 * 1024
"""What each frame counts for besides its bytes, so that a flood of small ones pauses too."""

_CALL_FAILURES: dict[type[BaseException] | None, str] = {
    error.ConnectionRefusedError: "table.error.refused",
    error.DNSLookupError: "table.doctor.unknown-host",
}

Post = Callable[[Callable[[Switchboard], None]], None]


# ruff: noqa: N802  (Twisted names these methods)
@implementer(IPushProducer)
class _Backlog:
    """Counts what is written while the other end is not reading."""

    def __init__(self) -> None:
        self.size: int | None = None

    def pauseProducing(self) -> None:
        self.size = self.size or 0

    def resumeProducing(self) -> None:
        self.size = None

    def stopProducing(self) -> None:
        """The link is going, and says so itself."""


@implementer(IHandshakeListener)
class _Link(Int32StringReceiver):
    """`admit`, `send` and `close` are for the table, and take the baton. The rest run under it."""

    transport: Any

    def __init__(self, wire: "Wire", dialled: str | None) -> None:
        self.key = b""
        self.dialled = dialled
        self.MAX_LENGTH = limits.FRAME if dialled else limits.GREETING
        self.stranger = True
        self.opened = self.heard = time.monotonic()
        self._wire = wire
        self._backlog = _Backlog()
        self._unread = 0
        self._open = True

    def admit(self) -> None:
        with self._wire.baton:
            self.MAX_LENGTH, self.stranger = limits.FRAME, False

    def send(self, data: bytes) -> None:
        with self._wire.baton:
            self.write(data)

    def close(self) -> None:
        with self._wire.baton:
            self.hang_up()

    def write(self, data: bytes) -> None:
        if not self._open:
            return
        if self._backlog.size is not None:
            self._backlog.size += len(data)
            if self._backlog.size > limits.BACKLOG:
                self.abort()
                return
        self.sendString(data)
        # Twisted would go round its loop to ask whether the socket has room. It nearly always has.
        socket = self.transport.transport
        if socket.doWrite():
            socket.startWriting()  # The link has ended, which the reactor must find for itself.

    def hang_up(self) -> None:
        """Close once what was written has gone. A peer that will not take it times out."""
        if self._open:
            self._open = False
            self.transport.unregisterProducer()
            self.transport.loseConnection()
            self.resumeProducing()  # TLS waits to read the other end's goodbye.

    def abort(self) -> None:
        self._open = False
        self._wire.links.pop(self, None)
        self.transport.abortConnection()

    def connectionMade(self) -> None:
        self.transport.transport.setTcpNoDelay(True)
        self.transport.registerProducer(self._backlog, True)
        self._wire.opened(self)

    def handshakeCompleted(self) -> None:
        self.key = peer_key(self.transport.getHandle()) or b""
        if self.key:
            self._wire.post(lambda links: links.connected(self))
        else:
            self.abort()

    def dataReceived(self, data: bytes) -> None:
        if self._open:
            self.heard = time.monotonic()
            super().dataReceived(data)

    def stringReceived(self, string: bytes) -> None:
        if not string:  # a ping
            return
        self._wire.post(lambda links: links.received(self, string))
        self._unread += len(string) + FRAME_COST
        if self._unread > UNREAD_BYTES and self._open:
            self.pauseProducing()
            self._wire.post(lambda links: self._wire.call(self._read_on))

    def _read_on(self) -> None:
        self._unread, self.heard = 0, time.monotonic()
        if self in self._wire.links:
            self.resumeProducing()

    def lengthLimitExceeded(self, length: int) -> None:
        self.abort()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        unasked, self._open = self._open, False
        if unasked and self.paused:  # Twisted would drop the frames that it has not yet split.
            self.paused = False
            super().dataReceived(b"")
        self._wire.links.pop(self, None)
        if self.key:
            self._wire.post(lambda links: links.lost(self))
        elif self.dialled:
            self._wire.failed(self.dialled, "table.error.not-a-table")


class _Factory(ClientFactory[_Link]):
    noisy = False

    def __init__(self, wire: "Wire", dialled: str | None) -> None:
        self._wire = wire
        self._dialled = dialled

    def buildProtocol(self, addr: object) -> _Link:
        return _Link(self._wire, self._dialled)

    def clientConnectionFailed(self, connector: object, reason: Failure) -> None:
        code = _CALL_FAILURES.get(reason.type, "table.error.unreachable")
        self._wire.failed(self._dialled or "", code)


class _HangUp(Factory[Any]):
    def buildProtocol(self, addr: object) -> None:
        """With no protocol for a call, Twisted closes it."""


class _Port(tcp.Port):
    """Says so when it has no descriptor for a caller, whom Twisted would drop in silence."""

    def doRead(self) -> None:
        answering, self.numberAccepts = self.factory, 1
        if not descriptors.spare(1):
            descriptors.shortage.warning("A caller was turned away: too many files are open.")
            self.factory = _HangUp()
        try:
            super().doRead()
        finally:
            self.factory = answering


class Wire:
    """The `Network` of a real peer."""

    now = staticmethod(time.monotonic)

    def __init__(self, secret: bytes, listen: str, post: Post) -> None:
        self.post = post
        self.links: dict[_Link, None] = {}
        self.port: int | None = None
        self.addresses: tuple[str, ...] = ()
        self.may_dial = partial(addresses.may_dial, listen)
        self._listen = listen
        # Any, here and below, since mypy cannot see which zope interfaces a class provides.
        self._credentials: Any = Credentials(secret)
        descriptors.raise_limit()
        try:
            self._reactor: Any = Reactor()
        except OSError as failure:
            raise TableError("table.error.listen", address=listen, why=failure.strerror) from None
        self.baton = self._reactor.baton
        self.call = self._reactor.callFromThread
        self.wake = self._reactor.wakeUp
        """Cut `attend` short, from any thread."""
        self.call(self._watch)

    def listen(self, port: int) -> int:
        try:
            with self.baton:
                self.port = self._open_port(port)
        except (error.CannotListenError, OSError) as failure:
            # Twisted wraps an error from `bind`, but not one from `listen`.
            why = failure if isinstance(failure, OSError) else failure.socketError
            address = f"{self._listen}:{port}"
            raise TableError("table.error.listen", address=address, why=why.strerror) from None
        self._find_addresses()
        return self.port

    def dial(self, address: str) -> None:
        factory = self._factory(address)
        self.call(
            self._reactor.connectTCP, *addresses.split_address(address), factory, DIAL_SECONDS
        )

    def attend(self, seconds: float, idle: Callable[[], bool]) -> None:
        """Wait up to so long for news, if the table is still `idle` once it has the baton."""
        with self.baton:
            if idle():
                self._reactor.turn(seconds)

    def stop(self) -> None:
        """Send what is still to go, and close everything."""
        end = self.now() + FLUSH_SECONDS
        with self.baton:
            for link in list(self.links):
                link.hang_up()
            while self.links and (left := end - self.now()) > 0:
                self._reactor.turn(left)
        self._reactor.close()

    def opened(self, link: _Link) -> None:
        self.links[link] = None
        strangers = [link for link in self.links if link.stranger and not link.dialled]
        if len(strangers) > limits.STRANGERS:
            strangers[0].abort()

    def failed(self, address: str, code: str) -> None:
        self.post(lambda links: links.unreachable(address, TableError(code, address=address)))

    def _factory(self, dialled: str | None) -> TLSMemoryBIOFactory:
        inner: Any = _Factory(self, dialled)
        factory = TLSMemoryBIOFactory(self._credentials, bool(dialled), inner, self._reactor)
        factory.noisy = False
        # The default one gathers small writes by a timer, but each of ours is a whole frame.
        factory.protocol = TLSMemoryBIOProtocol
        return factory

    def _open_port(self, port: int) -> int:
        factory: Any = self._factory(None)
        listening: Any = _Port(port, factory, interface=self._listen, reactor=self._reactor)
        listening.startListening()
        return int(listening.getHost().port)

    def _find_addresses(self) -> None:
        if self.port:
            hosts = addresses.local_hosts(self._listen)
            self.addresses = tuple(f"{host}:{self.port}" for host in hosts)

    def _watch(self) -> None:
        # Not a LoopingCall, which would install the global reactor in the user's process.
        self._reactor.callLater(PING_SECONDS, self._watch)
        now = time.monotonic()
        for link in list(self.links):
            if link.stranger:
                if now - link.opened > GREETING_SECONDS:
                    link.abort()
            elif now - link.heard > DEAD_SECONDS and not link.paused:
                link.abort()
            else:
                link.write(b"")
        self._find_addresses()
