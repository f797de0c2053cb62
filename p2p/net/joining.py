"""From a typed code to a place at the table: where to call, and calling until admitted."""

import time

from paizhuo.p2p import limits
from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.mesh.links import REDIAL_SECONDS
from paizhuo.p2p.mesh.peer import Peer
from paizhuo.p2p.net import discovery
from paizhuo.p2p.net.addresses import clean_address
from paizhuo.p2p.net.peer_thread import PeerThread

JOIN_SECONDS = 60
SEARCHES = 1, 2, 3
"""Seconds for each look at the LAN, until one finds the table."""


def where_to_call(number: int, at: str | None, listen: str) -> list[str]:
    """The address given; or else lobbies with this number, and one peer of each table in play."""
    if at:
        return [clean_address(at)]
    for seconds in SEARCHES:
        announced = [it for it in discovery.announced(listen, seconds) if it.number == number]
        if alive := discovery.alive(announced):
            ranked = sorted(alive, key=lambda it: bool(it.match))
            return [it.addresses[0] for it in ranked[: limits.HOSTS_TRIED]]
    raise TableError("table.error.not-found", number=number)


def enter(thread: PeerThread, addresses: list[str]) -> None:
    """Try each address in turn until one lets us in, or raise why the last did not."""
    links, deadline = thread.peer.links, time.monotonic() + JOIN_SECONDS

    def call(peer: Peer) -> None:
        links.trouble = None
        links.dial(addresses[:1])

    thread.call(call)
    while (status := thread.status).phase == "joining":
        trouble = links.trouble
        if status.closed or time.monotonic() > deadline:
            late = TableError("table.error.unreachable", address=addresses[0])
            raise status.error or trouble or late
        if trouble and thread.peer.journal.profile.host is None:
            if trouble.code == "table.refused.busy" and links.tries_left > 0:
                time.sleep(REDIAL_SECONDS + 0.1)  # Windows' clock ticks only every 16 ms.
            elif not (addresses := addresses[1:]):
                raise trouble
            thread.call(call)
        with thread.changed:
            thread.changed.wait(0.05)
