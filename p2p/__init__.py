"""The table protocol. Names load on first use, so reading a record needs no Twisted."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from paizhuo.p2p.cheat import Cheat
    from paizhuo.p2p.core.errors import TableError
    from paizhuo.p2p.net.discovery import find_tables
    from paizhuo.p2p.plugins import load_game
    from paizhuo.p2p.sandbox import Sandbox
    from paizhuo.p2p.status import Status
    from paizhuo.p2p.storage.record import verify
    from paizhuo.p2p.storage.saved import saved_tables
    from paizhuo.p2p.table import Table

__all__ = [
    "Cheat",
    "Sandbox",
    "Status",
    "Table",
    "TableError",
    "find_tables",
    "load_game",
    "saved_tables",
    "verify",
]

_HOMES = {
    "Cheat": "cheat",
    "Sandbox": "sandbox",
    "Status": "status",
    "Table": "table",
    "TableError": "core.errors",
    "find_tables": "net.discovery",
    "load_game": "plugins",
    "saved_tables": "storage.saved",
    "verify": "storage.record",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
