"""The three bots."""

from random import Random

from paizhuo.engine.four_colours.bots.plans import SHORTLIST, best_by_move, first_look
from paizhuo.engine.four_colours.bots.search import best_plan
from paizhuo.engine.four_colours.melds import PASS, Move
from paizhuo.engine.four_colours.view import FourColoursView

CLOSE = 0.75
"""`hard` thinks again about the plans that have at least this share of the best one's chance."""


def _is_obvious(view: FourColoursView) -> bool:
    return len(view.moves) == 1 or view.moves[0].kind == "win"


def easy(view: FourColoursView, rng: Random) -> Move:
    """Take any win and avoid fouls; then leave the fewest loose cards, and then the most hu."""
    moves = view.moves
    if _is_obvious(view):
        return moves[0]
    safe = [move for move in moves if view.warning(move) is None] or moves
    worth = {move: max(then.worth() for then in view.outcomes(move)) for move in safe}
    best = max(worth.values())
    return PASS if worth.get(PASS) == best else rng.choice([m for m in safe if worth[m] == best])


def normal(view: FourColoursView, rng: Random) -> Move:
    """Look one claim ahead, weighing each card by its live copies."""
    if _is_obvious(view):
        return view.moves[0]
    chances = first_look(view)
    return max(chances, key=chances.__getitem__).move


def hard(view: FourColoursView, rng: Random) -> Move:
    """Settle close choices by looking further ahead, and then by trying them on sampled deals."""
    if _is_obvious(view):
        return view.moves[0]
    chances = first_look(view)
    ranked = best_by_move(chances)[:SHORTLIST]
    close = [plan for plan in ranked if chances[plan] >= CLOSE * chances[ranked[0]]]
    return (best_plan(view, close, rng) if len(close) > 1 else ranked[0]).move
