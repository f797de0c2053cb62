"""The Four Colour bots and coach. They see a view, and the rules import nothing from here."""

from paizhuo.engine.four_colours.bots.advice import advise
from paizhuo.engine.four_colours.bots.levels import easy, hard, normal

__all__ = ["advise", "easy", "hard", "normal"]
