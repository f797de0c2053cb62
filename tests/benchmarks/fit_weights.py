"""Refit the weights of the hard Five Elements bot's first impression, starting from none.

    cd tests && python -m benchmarks.fit_weights

It is policy iteration with least squares. In each round a learner plays `easy` bots at 2 to 6
seats, choosing moves at random but leaning towards those that the last round's weights favour.
Whether it won is then regressed on how each chosen move's measures differed from its average
choice. The script prints the new weights beside the bot's own, and has both play the same deals.
"""

import argparse
from functools import partial
from math import exp
from random import Random
from unittest.mock import patch

import numpy as np

from paizhuo.engine import LocalDealer
from paizhuo.engine.five_elements import GAME
from paizhuo.engine.five_elements.bots import judgement
from paizhuo.engine.five_elements.bots.odds import Odds, evident
from paizhuo.engine.tournament import Tournament

NAMES = list(judgement.WEIGHTS)
SHIPPED = np.array(list(judgement.WEIGHTS.values()))
SEATS = range(2, 7)
TEMPERATURE = 0.15
"""In log-odds. A move that looks this much worse is chosen e times less often."""
RIDGE = 1.0
"""Some measures nearly repeat others. This keeps their weights from growing to cancel out."""
_UNITS = dict(zip(NAMES, np.eye(len(NAMES)), strict=True))


def options(view):
    """The moves that `hard` would weigh, with a row of measures for each if there is a choice."""
    going_out = [move for move in view.moves if len(move.cards) == len(view.cards)]
    if going_out or len(view.moves) == 1:
        return (going_out or view.moves)[:1], None
    facing, odds = view.current.facing, Odds(view)
    moves = [m for m in view.moves if not ((play := view.play(m)) and evident(facing, play))]
    # With a unit vector for each weight, the bot's own weighted sum is the row of its measures.
    with patch.object(judgement, "WEIGHTS", _UNITS):
        return moves, np.array([judgement.judge(odds, move) for move in moves])


def greedy(weights, view, rng):
    """A bot that makes the move that looks best, with no search."""
    moves, rows = options(view)
    return moves[0] if rows is None else moves[np.argmax(rows @ weights)]


def rough_chance(view):
    """The mover's chance of winning, by the sizes of the hands alone."""
    pace = [exp(-len(hand) / 10) / len(hand) for hand in view.hands]
    return pace[view.seat] / sum(pace)


def play_hand(weights, rng):
    """For each of a learner's decisions, a row of the regression and the value that it explains.

    Near a chance p, a step in log-odds moves the chance p(1 - p) times as far. So the rows are
    scaled by that, and the weights come out in log-odds.
    """
    decisions = []

    def learner(view, rng):
        moves, rows = options(view)
        if rows is None:
            return moves[0]
        looks = rows @ weights / TEMPERATURE
        shares = np.exp(looks - looks.max())
        shares /= shares.sum()
        (chosen,) = rng.choices(range(len(moves)), shares)
        p = rough_chance(view)
        decisions.append((p * (1 - p) * (rows[chosen] - shares @ rows), p))
        return moves[chosen]

    bots = [GAME.bot("easy")] * rng.choice(SEATS)
    seat = rng.randrange(len(bots))
    bots[seat] = learner
    outcome = LocalDealer.deal(GAME, len(bots), seed=rng.getrandbits(64)).play(bots, rng)
    return [(row, (outcome.winner == seat) - p) for row, p in decisions]


def fit(rounds, hands, rng):
    """The weights after so many rounds of so many hands. Earlier rounds count half as much."""
    weights = np.zeros(len(NAMES))
    squares, products = np.zeros((len(NAMES), len(NAMES))), np.zeros(len(NAMES))
    for _ in range(rounds):
        samples = [sample for _ in range(hands) for sample in play_hand(weights, rng)]
        rows, values = map(np.array, zip(*samples, strict=True))
        squares, products = squares / 2 + rows.T @ rows, products / 2 + rows.T @ values
        weights = np.linalg.solve(squares + RIDGE * np.eye(len(NAMES)), products)
    return weights


def against_easy(weights, hands):
    """The standing of the greedy bot against three `easy` bots, on deals that no fit has seen."""
    tournament = Tournament(GAME, [partial(greedy, weights), *["easy"] * 3], hands=hands, seed=1225)
    return tournament.standings(map(tournament.play, tournament.deals))[0]


def main(args=None):
    parser = argparse.ArgumentParser("python -m benchmarks.fit_weights")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--hands", type=int, default=10_000, help="in each round")
    parser.add_argument("--trial", type=int, default=4000, help="hands to compare the results on")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args(args)
    if min(given.rounds, given.hands, given.trial) < 1:
        parser.error("--rounds, --hands and --trial must each be at least 1")
    weights = fit(given.rounds, given.hands, Random(given.seed))
    for name, new, old in zip(NAMES, weights, SHIPPED, strict=True):
        print(f'    "{name}": {new:.3f},  # now {old:.3f}')
    print(f"Correlation with the bot's own weights: {np.corrcoef(weights, SHIPPED)[0, 1]:.2f}")
    for title, each in ("Refitted", weights), ("The bot's own", SHIPPED):
        won = against_easy(each, given.trial)
        print(f"{title}, with no search: {won.share:.1%} ({won.low:.1%} to {won.high:.1%}) of wins")


if __name__ == "__main__":
    main()
