import pickle
from random import Random

import pytest

from paizhuo.engine import NotationError
from paizhuo.engine.five_elements import GAME
from paizhuo.engine.games import GAMES
from paizhuo.engine.tournament import Tournament, share


def standings(tournament):
    return tournament.standings(map(tournament.play, tournament.deals))


def test_every_bot_plays_every_seat_of_the_same_deal():
    first = {}

    def watcher(name):
        def bot(view, rng):
            first.setdefault((name, view.seat), view.cards)
            # Taking the penalty at every turn lets each seat see its cards as dealt.
            return view.moves[-1]

        return bot

    Tournament(GAME, [watcher(name) for name in "abc"], hands=3).play(0)
    assert len(first) == 9
    assert len({(seat, cards) for (_, seat), cards in first.items()}) == 3


def test_wins_and_points_follow_the_bot_round_the_table():
    def idle(view, rng):
        return view.current.actions()[0]

    lazy, keen = standings(Tournament(GAME, [idle, " Easy"], hands=21))
    assert (lazy.bot, lazy.share, lazy.low, lazy.hands) == ("idle", 0, 0, 21)
    assert (keen.bot, keen.share, keen.high) == ("easy", 1, 1)
    assert keen.points == -lazy.points > 0


@pytest.mark.parametrize("game", GAMES)
def test_a_deal_pickles_and_depends_only_on_its_number(game):
    tournament = Tournament(game, ["easy", "normal"], hands=6, seed=5)
    results = list(map(tournament.play, tournament.deals))
    elsewhere = pickle.loads(pickle.dumps(tournament.play))
    assert pickle.loads(pickle.dumps(elsewhere(2))) == results[2]
    assert len(set(results)) > 1


@pytest.mark.parametrize(
    ("bots", "hands"), [(["easy"], 4), (["easy", "expert"], 4), (["easy", "easy"], 0)]
)
def test_a_tournament_that_cannot_be_played(bots, hands):
    with pytest.raises(NotationError):
        Tournament(GAME, bots, hands=hands)


def test_independent_hands_get_wilsons_interval():
    assert share([1] * 81 + [0] * 182, [1] * 263) == pytest.approx((0.308, 0.255, 0.366), abs=1e-3)
    assert share([0, 0], [0, 0]) == (0, 0, 1)


def test_hands_that_move_together_count_as_one():
    wins = [1] * 30 + [0] * 70
    assert share([4 * n for n in wins], [4] * 100) == pytest.approx(share(wins, [1] * 100))


def test_the_interval_covers_the_truth_when_deals_are_correlated():
    rng, covered = Random(0), 0
    for _ in range(1000):
        luck = [rng.choice([0.05, 0.75]) for _ in range(40)]
        _, low, high = share([sum(rng.random() < p for _ in range(4)) for p in luck], [4] * 40)
        covered += low <= 0.4 <= high
    assert 930 <= covered <= 975
