from collections import Counter
from typing import get_args

import pytest

from paizhuo.p2p.status import StepKind
from support.exodus import FATES, weather_an_exodus
from support.storm import weather_a_match


def test_peers_survive_a_crash_at_every_kind_of_step():
    seen = sum((weather_a_match(seed, "pips") for seed in range(10)), Counter())
    crashes = {f"crash at {kind}" for kind in (*get_args(StepKind), "lobby")}
    mishaps = {"reordered", "repeated", "dropped", "cut link", "new address", "all crash at once"}
    assert crashes | mishaps | {"mesh tables", "star tables", "relay tables"} <= seen.keys()


@pytest.mark.parametrize("game", ["five-elements", "four-colours"])
@pytest.mark.parametrize("seed", [2, 14])
def test_real_hands_survive_the_storm(game, seed):
    seen = weather_a_match(seed, game)
    assert seen["crash at move"] and seen["crash at shares"]


def test_whoever_remains_finishes_and_is_told_no_lie():
    unseen = {*FATES, "died in a vote", "ended partial"}
    # Any change to when a peer acts changes what a seed brings, so play on until all have come.
    for seed in range(60):
        unseen -= weather_an_exodus(seed, "pips").keys()
        if seed >= 7 and not unseen:
            break
    assert not unseen
