"""A peer in a browser: one thread, WebSockets that it dials, and storage that answers later."""

from paizhuo.p2p.phone.device import Device, Socket, SocketEvents, Storage
from paizhuo.p2p.phone.journal import SavedSeat, describe
from paizhuo.p2p.phone.table import PhoneTable

__all__ = ["Device", "PhoneTable", "SavedSeat", "Socket", "SocketEvents", "Storage", "describe"]
