"""Calling a table until it lets us in."""

from collections.abc import Iterable

from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.mesh.links import REDIAL_SECONDS
from paizhuo.p2p.mesh.peer import Peer

JOIN_SECONDS = 60
POLL_SECONDS = 0.05


class Joining:
    """Tries each address in turn. Call `advance` every `POLL_SECONDS` until the peer is in."""

    def __init__(self, addresses: Iterable[str]) -> None:
        self._addresses = list(addresses)
        self._deadline: float | None = None
        self._call_at: float | None = None
        self._sent_on = False

    def advance(self, peer: Peer) -> None:
        """Make the next call if one is due, or raise why the last came to nothing."""
        links, now = peer.links, peer.network.now()
        if self._deadline is None:
            self._deadline, self._call_at = now + JOIN_SECONDS, now
        if now > self._deadline:
            raise links.trouble or TableError("table.error.unreachable", address=self._addresses[0])
        if self._call_at is None and links.trouble and peer.journal.profile.host is None:
            self._call_at = now + self._after(peer, links.trouble)
        if self._call_at is not None and now >= self._call_at:
            self._call_at = links.trouble = None
            links.redial(self._addresses[:1])

    def _after(self, peer: Peer, trouble: TableError) -> float:
        """Choose whom to call next, and say how many seconds to wait first."""
        if trouble.code == "table.refused.busy" and peer.links.tries_left > 0:
            return REDIAL_SECONDS
        del self._addresses[0]
        if trouble.code == "table.refused.not-host" and not self._sent_on:
            # Nothing vouches for these addresses, but whoever answers must still know the code.
            self._addresses[:0] = filter(peer.network.may_dial, peer.links.sent_on_to)
            self._sent_on = True
        if not self._addresses:
            raise trouble
        return 0
