"""A link over WebSocket messages, for a page, which cannot present a TLS key. It does no I/O.

Noise NN encrypts it, and each side then signs the handshake's hash with its key at the table.
"""

from paizhuo.p2p.core.errors import Garbage
from paizhuo.p2p.core.signing import Signer, check_signature
from paizhuo.p2p.crypto import noise
from paizhuo.p2p.crypto.errors import Invalid
from paizhuo.p2p.crypto.primitives import KEY_SIZE
from paizhuo.p2p.mesh.connection import Connection, Connections, Wire

PROLOGUE = b"paizhuo link 1"
CHUNK = 16 * 1024
"""Bytes of frames in one message that we send. Noise allows a little under 64 KB."""


def link_path(target: int | bytes) -> str:
    """Where a laptop takes a phone's call: for a table's number, or for one peer's key."""
    return f"/link/{target if isinstance(target, int) else target[:8].hex()}"


def link_url(address: str, target: int | bytes) -> str:
    return f"ws://{address}{link_path(target)}"


def address_in(url: str) -> str | None:
    """The `HOST:PORT` in a `link_url`, or None if it is anything else."""
    address, found, target = url.removeprefix("ws://").partition("/link/")
    return address if url.startswith("ws://") and found and target.isalnum() else None


class SecureConnection(Connection):
    """A `Connection` whose wire carries whole messages, and is neither private nor trusted."""

    def __init__(self, group: Connections, wire: Wire, dialled: str | None, signer: Signer) -> None:
        self._signer = signer
        self._initiator: noise.Initiator | None = None
        self._session: noise.Session | None = None
        super().__init__(group, wire, dialled)

    def start(self) -> None:
        """Begin the handshake, once the socket that we dialled has opened."""
        self._initiator = noise.Initiator(PROLOGUE)
        self.wire.write(self._initiator.opening)

    def message_received(self, message: bytes) -> None:
        if not self._open:
            return
        try:
            if self._session is None:
                self._shake_hands(message)
            elif not self.key:
                self._identify(self._session, self._session.receiving.decrypt(message))
            else:
                self.data_received(self._session.receiving.decrypt(message))
        except (Invalid, Garbage):
            self.abort()

    def _shake_hands(self, message: bytes) -> None:
        if self._initiator:
            self._session, self._initiator = self._initiator.finish(message), None
        else:
            reply, self._session = noise.respond(PROLOGUE, message)
            self.wire.write(reply)
        claim = _claim(self._session, caller=bool(self.dialled))
        self._transmit(self._signer.key + self._signer.sign("link", claim))

    def _identify(self, session: noise.Session, proof: bytes) -> None:
        key, signature = proof[:KEY_SIZE], proof[KEY_SIZE:]
        check_signature(key, "link", _claim(session, caller=not self.dialled), signature)
        self.identified(key)

    def _transmit(self, data: bytes) -> None:
        assert self._session is not None
        for start in range(0, len(data), CHUNK):
            self.wire.write(self._session.sending.encrypt(data[start : start + CHUNK]))


def _claim(session: noise.Session, *, caller: bool) -> str:
    """What one side signs. It names the side, so that a signature cannot be sent back."""
    return f"{'caller' if caller else 'answerer'} {session.handshake_hash.hex()}"
