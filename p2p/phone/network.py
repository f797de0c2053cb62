"""A phone's links: it calls laptops over WebSockets, and takes no calls."""

from collections.abc import Callable

from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.core.signing import Signer
from paizhuo.p2p.mesh import addresses, connection
from paizhuo.p2p.mesh.connection import Connections, Post
from paizhuo.p2p.mesh.websocket import SecureConnection, address_in
from paizhuo.p2p.phone.device import Device


class PhoneNetwork:
    """The `Network` of a phone. All that the peer sends goes through `call`, which may hold it."""

    addresses: tuple[str, ...] = ()
    phone_addresses: tuple[str, ...] = ()
    phone_problem = None

    def __init__(
        self, device: Device, signer: Signer, post: Post, call: Callable[..., None]
    ) -> None:
        self.connections = Connections(post, call, device.scheduler.now)
        self._device = device
        self._signer = signer
        self._stopped = False
        device.scheduler.later(connection.PING_SECONDS, self._check)

    def now(self) -> float:
        return self._device.scheduler.now()

    def may_dial(self, address: str) -> bool:
        on_loopback = self._device.address.startswith(("127.", "localhost:"))
        listen = addresses.LOOPBACK if on_loopback else addresses.EVERYWHERE
        return addresses.may_dial(listen, address_in(address) or "")

    def dial(self, address: str) -> None:
        if not self._stopped:
            _Call(self._device, self.connections, self._signer, address)

    def drop_strangers(self) -> None:
        """Give up the calls that are still under way."""
        for each in list(self.connections.live):
            if each.stranger:
                each.abort()

    def stop(self) -> None:
        """Close every link, after what the peer has sent on it."""
        self._stopped = True
        self.connections.call(self.connections.hang_up)

    def _check(self) -> None:
        if not self._stopped:
            self._device.scheduler.later(connection.PING_SECONDS, self._check)
            self.connections.check()


class _Call:
    """One WebSocket: the `Wire` of its connection, and the `SocketEvents` of its socket."""

    def __init__(self, device: Device, group: Connections, signer: Signer, url: str) -> None:
        self._address = address_in(url)
        self._answered = self._closed = False
        self._connection = SecureConnection(group, self, url, signer)
        self._socket = device.dial(url, self)
        device.scheduler.later(connection.DIAL_SECONDS, self._give_up)

    def _give_up(self) -> None:
        if not self._answered:
            self._connection.abort()

    def opened(self) -> None:
        if not self._closed:
            self._answered = True
            self._connection.start()

    def received(self, message: bytes) -> None:
        self._connection.message_received(message)

    def closed(self) -> None:
        if not self._closed:
            self._closed = True
            code = "table.error.not-served" if self._answered else "table.error.no-laptop"
            self._connection.lost(TableError(code, address=self._address))

    def backlog(self) -> int:
        return self._socket.buffered()

    def write(self, data: bytes) -> None:
        self._socket.send(data)

    def close(self) -> None:
        """A browser may never say that a dead socket has closed, so we do not wait to hear."""
        if not self._closed:
            self._socket.close()
            self.closed()

    abort = close

    def pause(self) -> None:
        """A browser cannot stop reading."""

    resume = pause
