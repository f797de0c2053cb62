"""The `easy` bot: it melds what it can and throws away what is loose."""

from random import Random

from paizhuo.engine.four_colours.melds import PASS, Move
from paizhuo.engine.four_colours.view import FourColoursView


def easy(view: FourColoursView, rng: Random) -> Move:
    """Take any win and avoid fouls; then leave the fewest loose cards, and then the most hu."""
    moves = view.moves
    if len(moves) == 1 or moves[0].kind == "win":
        return moves[0]
    safe = [move for move in moves if view.warning(move) is None] or moves
    worth = {move: max(then.worth() for then in view.outcomes(move)) for move in safe}
    best = max(worth.values())
    return PASS if worth.get(PASS) == best else rng.choice([m for m in safe if worth[m] == best])
