"""The lobby, the live table and the replay viewer, as one widget."""

from paizhuo.widgets.room.entry import host, join, lobby, play, replay, resume
from paizhuo.widgets.room.room import Room

__all__ = ["Room", "host", "join", "lobby", "play", "replay", "resume"]
