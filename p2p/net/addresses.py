"""This machine's addresses. IPv4 only."""

import os
import re
from ipaddress import AddressValueError, IPv4Address, IPv4Interface

import ifaddr

from paizhuo.engine.game import tidy
from paizhuo.p2p.core.errors import TableError
from paizhuo.p2p.mesh.addresses import EVERYWHERE
from paizhuo.p2p.mesh.addresses import LOOPBACK as LOOPBACK

_TUNNELS = re.compile(r"\A(u?tun|tap|ppp|wg|zt|ipsec)|vpn|wireguard|tailscale|zerotier|tap-", re.I)
"""How the usual VPNs name their adapters."""


def interfaces() -> list[IPv4Interface]:
    """The addresses on a LAN, likeliest first: a screen with room for one shows the first."""
    found = _adapters()
    return sorted(found, key=lambda each: (each.is_link_local, found[each], _doubts(each)))


def tunnels() -> list[IPv4Interface]:
    """Those of the `interfaces` that look like a VPN's."""
    return [interface for interface, tunnel in _adapters().items() if tunnel]


def _adapters() -> dict[IPv4Interface, bool]:
    found = {
        # Windows gives a prefix of 255 for "unknown".
        IPv4Interface((ip.ip, min(ip.network_prefix, 32))): bool(_TUNNELS.search(adapter.nice_name))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    }
    return {each: tunnel for each, tunnel in found.items() if not each.ip.is_loopback}


def _doubts(interface: IPv4Interface) -> tuple[bool, ...]:
    # A laptop is ".1" on the networks that it runs for its own containers and virtual machines.
    ip, (first, _, _, last) = interface.ip, interface.packed
    return last == 1, not ip.is_private, first == 172, first != 192


def listen_address(chosen: str | None = None) -> str:
    """The one address to use, or `EVERYWHERE`."""
    text = tidy(chosen or os.environ.get("PAIZHUO_LISTEN") or EVERYWHERE)
    try:
        return str(IPv4Address(LOOPBACK if text == "localhost" else text))
    except AddressValueError:
        raise TableError("table.error.listen-form", address=text) from None


def local_hosts(listen: str) -> list[str]:
    if listen != EVERYWHERE:
        return [listen]
    return [str(interface.ip) for interface in interfaces()] or [LOOPBACK]


def listen_error(listen: str, port: int, failure: Exception) -> TableError:
    # Twisted wraps an error from `bind`, but not one from `listen`.
    why = getattr(failure, "socketError", failure).strerror  # type: ignore[union-attr]
    return TableError("table.error.listen", address=f"{listen}:{port}", why=why)
