"""This machine's addresses, and the `HOST:PORT` that people type. IPv4 only."""

import os
import re
from ipaddress import AddressValueError, IPv4Address, IPv4Interface

import ifaddr

from paizhuo.engine.game import tidy
from paizhuo.p2p.core.errors import TableError

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"


def interfaces() -> list[IPv4Interface]:
    """The addresses on a LAN, likeliest first: a screen with room for one shows the first."""
    found = [
        IPv4Interface((ip.ip, min(ip.network_prefix, 32)))  # Windows gives 255 for "unknown".
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return sorted((interface for interface in found if not interface.ip.is_loopback), key=_doubts)


def _doubts(interface: IPv4Interface) -> tuple[bool, ...]:
    # A laptop is ".1" on the networks that it runs for its own containers and virtual machines.
    ip, (first, _, _, last) = interface.ip, interface.packed
    return ip.is_link_local, last == 1, not ip.is_private, first == 172, first != 192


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


def split_address(text: str) -> tuple[str, int]:
    typed = "".join(tidy(text).replace("。", ".").split())
    # An empty or overlong label makes the resolver raise what Twisted does not catch.
    parts = re.fullmatch(r"((?:[a-z0-9_-]{1,63}(?:\.|(?=:))){1,16}):([0-9]{1,5})", typed)
    if parts is None or not 0 < int(parts[2]) < 65536:
        raise TableError("table.error.address-form", address=text)
    return parts[1], int(parts[2])


def clean_address(text: str) -> str:
    host, port = split_address(text)
    return f"{host}:{port}"


def may_dial(listen: str, address: str) -> bool:
    """Whether to call an address that another machine gave: a peer on loopback stays on it."""
    try:
        ip = IPv4Address(split_address(address)[0])
    except (TableError, AddressValueError):
        return False
    if ip.is_multicast or ip.is_unspecified or ip.is_reserved:
        return False
    return ip.is_loopback or not IPv4Address(listen).is_loopback
