from dataclasses import replace
from random import Random

import pytest

from paizhuo.widgets.course.guided import GuidedGame
from paizhuo.widgets.native.course import course_host
from paizhuo.widgets.native.progress import ProgressFile
from support.scheduler import ManualScheduler

GAMES = ["five-elements", "four-colours"]


@pytest.mark.parametrize("game", GAMES)
def test_a_hand_is_played_to_its_end(game):
    table = GuidedGame(course_host(), game, 4, seed=3, pace=0)
    table.press("hint")
    assert "Hint:" in table.text
    while table.view.outcome is None:
        table.play(table.hand.game.bot("easy")(table.view, Random(0)))
    tally = ProgressFile().load().items[f"guided-{game}"]
    assert (tally.done, tally.hints) == (True, 1)
    assert tally.rule.endswith("-play")
    table.press("undo")
    assert table.view.outcome is None and table.view.moves


@pytest.mark.parametrize("game", GAMES)
def test_undo_goes_back_one_decision_at_a_time(game):
    table = GuidedGame(course_host(), game, 4, seed=3, pace=0)
    views = []
    for _ in range(3):
        views.append(table.view)
        table.play(table.view.moves[-1])
    reached = table.view
    table.press("undo")
    table.play(table.view.moves[-1])
    assert table.view == reached
    for view in reversed(views):
        table.press("undo")
        assert table.view == view
    assert "undo" not in table.controls


def test_paced_bots_reach_the_same_position_and_stop_at_an_undo():
    host = replace(course_host(), scheduler=ManualScheduler())
    at_once, paced = (GuidedGame(host, "five-elements", 4, seed=3, pace=pace) for pace in (0, 1))
    for _ in range(3):
        host.scheduler.run(60)
        assert (decision := paced.view) == at_once.view
        for table in (at_once, paced):
            table.play("draw")
    assert paced.view != at_once.view
    paced.press("undo")
    host.scheduler.run(60)
    assert paced.view == decision
