"""Check a game against the contract: `python -m paizhuo.widgets.check_game tricks.py:GAME`.

The exit code is 0 if it keeps the contract, 1 if it does not, and 2 if it cannot be loaded.
"""

import argparse
import sys
import traceback
from collections.abc import Sequence

from paizhuo.engine import Problem
from paizhuo.engine.contract import CHECKS, Broken, check_game, samples
from paizhuo.p2p.plugins import load_game
from paizhuo.p2p.sandbox import Sandbox
from paizhuo.widgets.text.words import Words, default_language


def main(args: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m paizhuo.widgets.check_game")
    parser.add_argument("game", help="a game's name, FILE.py:GAME or MODULE:GAME")
    words = Words(default_language())
    try:
        game = load_game(parser.parse_args(args).game)
    except Problem as problem:
        print(words.tell(problem), file=sys.stderr)
        return 2
    breaches = check_game(game)
    for promise, seats, rules, error in breaches:
        print(words("engine.contract.broken", seats=seats, rules=dict(rules), promise=promise))
        if isinstance(error, Broken):
            print(f"    {error}")
        else:
            traceback.print_exception(error, limit=-3, file=sys.stdout)
    if breaches:
        return 1
    if Sandbox(game, game.seats[0], hands=2, seed=0).run().verdict != "sound":
        print(words("engine.contract.match"))
        return 1
    title, tables = words(game.title), len(samples(game))
    print(words("engine.contract.kept", game=title, checks=len(CHECKS), tables=tables))
    return 0


if __name__ == "__main__":
    sys.exit(main())
