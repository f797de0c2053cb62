"""A peer's links, over TCP and TLS.

The reactor only moves bytes. All that it receives is posted to the peer's thread as a job, so
pings go on while a proof is checked, and a notebook's own event loop is never involved.
"""

import errno
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from twisted.internet import error
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IHandshakeListener, IPushProducer
from twisted.internet.protocol import ClientFactory, connectionDone
from twisted.protocols.basic import Int32StringReceiver
from twisted.protocols.tls import TLSMemoryBIOFactory, TLSMemoryBIOProtocol
from twisted.python.failure import Failure
from zope.interface import implementer

from paizhuo.p2p import limits
from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.mesh.links import Links
from paizhuo.p2p.net import addresses, descriptors
from paizhuo.p2p.net.reactor import call_and_wait, shared_reactor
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
WINDOWS_SOCKETS = 500
"""On Windows, `select` waits on at most 512 sockets."""

_CALL_FAILURES: dict[type[BaseException] | None, str] = {
    error.ConnectionRefusedError: "table.error.refused",
    error.DNSLookupError: "table.doctor.unknown-host",
}

Post = Callable[[Callable[[Links], None]], None]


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
    """One connection. The peer calls `admit`, `send` and `close`; the reactor calls the rest."""

    transport: Any

    def __init__(self, network: "TcpNetwork", dialled: str | None) -> None:
        self.key = b""
        self.dialled = dialled
        self.MAX_LENGTH = limits.FRAME if dialled else limits.GREETING
        self.stranger = True
        self.opened = self.heard = time.monotonic()
        self.closed: Deferred[None] = Deferred()
        self._network = network
        self._backlog = _Backlog()
        self._unread = 0
        self._open = True

    def admit(self) -> None:
        self._network.call(self._lift_limits)

    def send(self, data: bytes) -> None:
        self._network.call(self.write, data)

    def close(self) -> None:
        self._network.call(self.hang_up)

    def _lift_limits(self) -> None:
        self.MAX_LENGTH, self.stranger = limits.FRAME, False

    def write(self, data: bytes) -> None:
        if not self._open:
            return
        if self._backlog.size is not None:
            self._backlog.size += len(data)
            if self._backlog.size > limits.BACKLOG:
                self.abort()
                return
        self.sendString(data)

    def hang_up(self) -> None:
        """Close once what was written has gone. A peer that will not take it times out."""
        if self._open:
            self._open = False
            self.transport.unregisterProducer()
            self.transport.loseConnection()
            self.resumeProducing()  # TLS waits to read the other end's goodbye.

    def abort(self) -> None:
        self._open = False
        self._network.links.pop(self, None)
        self.transport.abortConnection()

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.registerProducer(self._backlog, True)
        self._network.opened(self)

    def handshakeCompleted(self) -> None:
        self.key = peer_key(self.transport.getHandle()) or b""
        if self.key:
            self._network.post(lambda links: links.connected(self))
        else:
            self.abort()

    def dataReceived(self, data: bytes) -> None:
        if self._open:
            self.heard = time.monotonic()
            super().dataReceived(data)

    def stringReceived(self, string: bytes) -> None:
        if not string:  # a ping
            return
        self._network.post(lambda links: links.received(self, string))
        self._unread += len(string) + FRAME_COST
        if self._unread > UNREAD_BYTES and self._open:
            self.pauseProducing()
            self._network.post(lambda links: self._network.call(self._read_on))

    def _read_on(self) -> None:
        self._unread, self.heard = 0, time.monotonic()
        if self in self._network.links:
            self.resumeProducing()

    def lengthLimitExceeded(self, length: int) -> None:
        self.abort()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        unasked, self._open = self._open, False
        if unasked and self.paused:  # Twisted would drop the frames that it has not yet split.
            self.paused = False
            super().dataReceived(b"")
        self._network.links.pop(self, None)
        if self.key:
            self._network.post(lambda links: links.lost(self))
        elif self.dialled:
            self._network.failed(self.dialled, "table.error.not-a-table")
        self.closed.callback(None)


class _Factory(ClientFactory[_Link]):
    noisy = False

    def __init__(self, network: "TcpNetwork", dialled: str | None) -> None:
        self._network = network
        self._dialled = dialled

    def buildProtocol(self, addr: object) -> _Link:
        return _Link(self._network, self._dialled)

    def startedConnecting(self, connector: object) -> None:
        self._network.connectors.add(connector)

    def clientConnectionLost(self, connector: object, reason: Failure) -> None:
        self._network.connectors.discard(connector)

    def clientConnectionFailed(self, connector: object, reason: Failure) -> None:
        self._network.connectors.discard(connector)
        code = _CALL_FAILURES.get(reason.type, "table.error.unreachable")
        self._network.failed(self._dialled or "", code)


class _TlsFactory(TLSMemoryBIOFactory):
    noisy = False
    # The default one gathers small writes by a timer, but each of ours is a whole frame.
    protocol = TLSMemoryBIOProtocol


class _AnsweringFactory(_TlsFactory):
    """Turns callers away before descriptors run out, when Twisted would drop them in silence."""

    def buildProtocol(self, addr: Any) -> Any:
        crowded = sys.platform == "win32" and len(shared_reactor().getReaders()) >= WINDOWS_SOCKETS
        if crowded or not descriptors.spare(1):
            descriptors.shortage.warning("A caller was turned away: too many files are open.")
            return None
        return super().buildProtocol(addr)


class TcpNetwork:
    """The `Network` of a real peer. Its `listen`, `dial` and `stop` are for other threads."""

    now = staticmethod(time.monotonic)

    def __init__(self, secret: bytes, listen: str, post: Post) -> None:
        self.post = post
        self.links: dict[_Link, None] = {}
        """Oldest first."""
        self.connectors: set[Any] = set()
        self.port: int | None = None
        self.addresses: tuple[str, ...] = ()
        self.may_dial = partial(addresses.may_dial, listen)
        self._listen = listen
        # Any, here and below, since mypy cannot see which zope interfaces a class provides.
        self._credentials: Any = Credentials(secret)
        self._listening: Any = None
        self._next_check: Any = None
        descriptors.raise_limit()
        if not descriptors.spare(1):
            raise TableError("table.error.listen", address=listen, why=os.strerror(errno.EMFILE))
        self._reactor = shared_reactor()
        self.call = self._reactor.callFromThread
        self.call(self._check_links)

    def listen(self, port: int) -> int:
        """Take calls on a port, or on any free one if it is 0, and return its number."""
        try:
            self.port = int(call_and_wait(self._open_port, port))
        except (error.CannotListenError, OSError) as failure:
            # Twisted wraps an error from `bind`, but not one from `listen`.
            why = failure if isinstance(failure, OSError) else failure.socketError
            address = f"{self._listen}:{port}"
            raise TableError("table.error.listen", address=address, why=why.strerror) from None
        self._find_addresses()
        return self.port

    def dial(self, address: str) -> None:
        inner: Any = _Factory(self, address)
        factory = _TlsFactory(self._credentials, True, inner, self._reactor)
        host, port = addresses.split_address(address)
        self.call(self._reactor.connectTCP, host, port, factory, DIAL_SECONDS)

    def stop(self) -> None:
        """Send what is still to go, and return once every socket is closed."""
        call_and_wait(self._close_all)

    # On the reactor's thread.

    def opened(self, link: _Link) -> None:
        self.links[link] = None
        strangers = [link for link in self.links if link.stranger and not link.dialled]
        if len(strangers) > limits.STRANGERS:
            strangers[0].abort()

    def failed(self, address: str, code: str) -> None:
        self.post(lambda links: links.unreachable(address, TableError(code, address=address)))

    def _open_port(self, port: int) -> Any:
        inner: Any = _Factory(self, None)
        factory = _AnsweringFactory(self._credentials, False, inner, self._reactor)
        self._listening = self._reactor.listenTCP(port, factory, interface=self._listen)
        return self._listening.getHost().port

    def _close_all(self) -> Deferred[Any]:
        self._next_check.cancel()
        closing = [link.closed for link in self.links]
        if self._listening:
            closing.append(self._listening.stopListening())
        for connector in list(self.connectors):
            with suppress(error.NotConnectingError):  # It has a link by now.
                connector.stopConnecting()
        for link in list(self.links):
            link.hang_up()
        self._reactor.callLater(FLUSH_SECONDS, self._abort_all)
        return gatherResults(closing)

    def _abort_all(self) -> None:
        for link in list(self.links):
            link.abort()

    def _find_addresses(self) -> None:
        if self.port:
            hosts = addresses.local_hosts(self._listen)
            self.addresses = tuple(f"{host}:{self.port}" for host in hosts)

    def _check_links(self) -> None:
        """Ping each link, or drop it if it has been silent or a stranger for too long."""
        # Not a LoopingCall, which would install the global reactor in the user's process.
        self._next_check = self._reactor.callLater(PING_SECONDS, self._check_links)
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
