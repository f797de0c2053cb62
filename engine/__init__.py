"""The rules of both games, with no sockets, clocks, files or global randomness."""

from paizhuo.engine.errors import NotationError, Problem, Refusal
from paizhuo.engine.game import Bot, Game
from paizhuo.engine.hand import Event, Outcome, View
from paizhuo.engine.local import LocalDealer

__all__ = [
    "Bot",
    "Event",
    "Game",
    "LocalDealer",
    "NotationError",
    "Outcome",
    "Problem",
    "Refusal",
    "View",
]
