"""Four Colour Cards (四色牌), by ten-hu rules."""

from collections.abc import Mapping, Sequence
from random import Random

from paizhuo.engine.four_colours.bots import advise, easy, hard, normal
from paizhuo.engine.four_colours.cards import DECK, HAND_SIZE
from paizhuo.engine.four_colours.counting import Split
from paizhuo.engine.four_colours.hand import FourColours
from paizhuo.engine.four_colours.holding import Offer
from paizhuo.engine.four_colours.melds import Meld, Move
from paizhuo.engine.four_colours.notation import read_card, read_cards, read_line, read_move
from paizhuo.engine.four_colours.positions import set_up
from paizhuo.engine.four_colours.rules import HOUSE_RULES, RULES, Rules
from paizhuo.engine.four_colours.scoring import Score, score_line
from paizhuo.engine.four_colours.view import Ending, FourColoursView, Wait
from paizhuo.engine.game import Game
from paizhuo.engine.local import LocalDealer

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

GAME: Game[Move, FourColoursView] = Game(
    name="four-colours",
    title="four-colours.title",
    aliases=("four-colors", "四色牌"),
    version=1,
    seats=range(2, 5),
    deck=DECK,
    rules=RULES,
    house_rules=HOUSE_RULES,
    hand=lambda seats, settings, dealer: FourColours(seats, Rules.read(settings), dealer),
    move=read_move,
    bots={"easy": easy, "normal": normal, "hard": hard},
    advise=advise,
)


def score(text: str, rules: Mapping[str, object] | None = None) -> Score:
    """Count a hand or a fragment of one, or raise `NotationError`.

    >>> score("[rP yP gP] [wRRR] [gK] rAAAA + gK").hu
    14
    """
    return score_line(text, Rules.read(GAME.settings(rules)))


def position(
    hands: Sequence[str | None],
    *,
    turn: int = 0,
    drawn: str | None = None,
    discarded: str | None = None,
    to_discard: bool | None = None,
    stock: str = "",
    left: int | None = None,
    dead: str = "",
    dealer: int = 0,
    rules: Mapping[str, object] | None = None,
    seed: int | str = 0,
) -> LocalDealer[Move, FourColoursView]:
    """A hand in mid-play, or `NotationError` if it cannot be.

    `hands` has a line of notation for each seat. A fragment stays as short as it is written, and
    None is a full hand dealt by `seed`. The seat whose `turn` it is has just `drawn` or `discarded`
    the card on offer; or it is `to_discard`, as it is by default with 21 cards; or else it draws.
    `stock` is the top of the stock, and `left` how many cards can be drawn: any more are dead.

    >>> table = position(["rHC gAA wP", None], turn=1, discarded="rR")
    >>> [str(move) for move in table.moves(0)]
    ['chow', 'pass']
    """
    GAME.check_seats(len(hands))
    in_force = Rules.read(GAME.settings(rules))
    offers = [
        Offer(read_card(text), turn, was_drawn)
        for text, was_drawn in ((drawn, True), (discarded, False))
        if text is not None
    ]
    if to_discard is None:
        own = hands[turn] if turn in range(len(hands)) else None
        to_discard = own is not None and len(read_line(own, in_force).every_card()) > HAND_SIZE
    return set_up(
        hands,
        rules=in_force,
        turn=turn,
        dealer=dealer,
        offers=offers,
        discards=to_discard,
        top=read_cards(stock),
        left=left,
        dead=read_cards(dead),
        rng=Random(seed),
    )
