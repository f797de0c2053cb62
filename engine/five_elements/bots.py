"""The bots that do not search."""

from random import Random

from paizhuo.engine.five_elements.moves import CHALLENGE, Move
from paizhuo.engine.five_elements.view import View


def easy(view: View, rng: Random) -> Move:
    """Any honest play. With none it gives way, or one time in three challenges if it can."""
    honest = [move for move in view.moves if move.cards and not view.bluff(move)]
    if honest:
        return rng.choice(honest)
    if CHALLENGE in view.moves and rng.randrange(3) == 0:
        return CHALLENGE
    return view.table.actions()[0]
