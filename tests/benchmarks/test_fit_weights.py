from random import Random

import numpy as np
import pytest

from benchmarks import fit_weights
from paizhuo.engine import LocalDealer
from paizhuo.engine.five_elements.bots.judgement import judge
from paizhuo.engine.five_elements.bots.odds import Odds


def test_the_rows_are_the_measures_that_the_bot_weighs():
    dealer = LocalDealer.deal(fit_weights.GAME, 4, seed=1)
    view = dealer.view(dealer.waiting[0])
    moves, rows = fit_weights.options(view)
    assert len(moves) > 1
    assert rows @ fit_weights.SHIPPED == pytest.approx([judge(Odds(view), m) for m in moves])


def test_the_fit_recovers_weights_that_explain_the_wins(monkeypatch):
    def hand(weights, rng):
        row = np.array([rng.gauss(0, 1) for _ in weights])
        return [(row, row @ fit_weights.SHIPPED)]

    monkeypatch.setattr(fit_weights, "play_hand", hand)
    assert fit_weights.fit(2, 500, Random(0)) == pytest.approx(fit_weights.SHIPPED, abs=0.01)


def test_the_script_prints_every_weight_and_both_standings(capsys):
    fit_weights.main(["--rounds", "1", "--hands", "5", "--trial", "4"])
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == len(fit_weights.NAMES) + 3
    assert lines[-1].startswith("The bot's own, with no search: ")
