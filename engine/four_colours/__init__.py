"""Four Colour Cards (四色牌), by ten-hu rules."""

from paizhuo.engine.four_colours.counting import Split
from paizhuo.engine.four_colours.game import GAME
from paizhuo.engine.four_colours.holding import Offer
from paizhuo.engine.four_colours.melds import Meld, Move
from paizhuo.engine.four_colours.positions import position
from paizhuo.engine.four_colours.scoring import Score, score
from paizhuo.engine.four_colours.view import Ending, FourColoursView, Wait

__all__ = [
    "GAME",
    "Ending",
    "FourColoursView",
    "Meld",
    "Move",
    "Offer",
    "Score",
    "Split",
    "Wait",
    "position",
    "score",
]
