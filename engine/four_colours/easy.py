"""The `easy` bot: it melds what it can and throws away what is loose."""

from random import Random

from paizhuo.engine.four_colours.holding import Holding
from paizhuo.engine.four_colours.melds import PASS, Move
from paizhuo.engine.four_colours.view import FourColoursView


def easy(view: FourColoursView, rng: Random) -> Move:
    """Win if possible, and otherwise leave the fewest loose cards and then the most hu."""
    moves = view.moves
    if len(moves) == 1 or moves[0].kind == "win":
        return moves[0]
    holding = view.holding()
    after: dict[Move, list[Holding]]
    if view.offer is None:
        after = {move: [holding.without(move.cards[0])] for move in moves}
    else:
        after = {move: [holding.laying(claim) for claim in view.claims(move)] for move in moves}
        if PASS in after:
            after[PASS] = [holding.taking(view.offer.card) if view.takes_general(PASS) else holding]
    worth = {move: max(then.worth() for then in after[move]) for move in moves}
    best = max(worth.values())
    return PASS if worth.get(PASS) == best else rng.choice([m for m in moves if worth[m] == best])
