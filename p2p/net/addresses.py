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
    """The addresses on a LAN, likeliest first: home networks, then those of containers."""
    found = [
        IPv4Interface((ip.ip, ip.network_prefix))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    lan = [interface for interface in found if not interface.is_loopback]
    return sorted(lan, key=lambda i: (i.is_link_local, i.packed[0] == 172, i.packed[0] != 192))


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
    parts = re.fullmatch(r"([a-z0-9][a-z0-9._-]{0,252}):([0-9]{1,5})", typed)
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
