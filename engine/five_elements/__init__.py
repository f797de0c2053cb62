"""Five Elements Poker (五行扑克), a shedding game designed by hzsoy."""

from paizhuo.engine.five_elements.cards import (
    CONTROLLER,
    ELEMENTS,
    FACES,
    MOTHER,
    VALUES,
    VICTIM,
)
from paizhuo.engine.five_elements.game import GAME
from paizhuo.engine.five_elements.moves import CHALLENGE, DRAW, STOP, Move
from paizhuo.engine.five_elements.positions import answers, position
from paizhuo.engine.five_elements.view import View

__all__ = [
    "CHALLENGE",
    "CONTROLLER",
    "DRAW",
    "ELEMENTS",
    "FACES",
    "GAME",
    "MOTHER",
    "STOP",
    "VALUES",
    "VICTIM",
    "Move",
    "View",
    "answers",
    "position",
]
