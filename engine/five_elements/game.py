"""Five Elements Poker as a `Game`."""

from paizhuo.engine.five_elements import bots
from paizhuo.engine.five_elements.cards import DECK
from paizhuo.engine.five_elements.hand import FiveElements
from paizhuo.engine.five_elements.moves import Move, read_move
from paizhuo.engine.five_elements.rules import HOUSE_RULES, RULES
from paizhuo.engine.five_elements.view import View
from paizhuo.engine.game import Game

GAME: Game[Move, View] = Game(
    name="five-elements",
    title="five-elements.title",
    aliases=("五行扑克", "五行撲克"),
    version=1,
    seats=range(2, 11),
    deck=DECK,
    rules=RULES,
    house_rules=HOUSE_RULES,
    hand=FiveElements,
    move=read_move,
    bots={"easy": bots.easy, "normal": bots.normal, "hard": bots.hard},
    advise=bots.advise,
)
